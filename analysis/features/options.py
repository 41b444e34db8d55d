"""How Algorithm 1 builds, trains and judges its networks."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from analysis.checks import check_choice, check_count, check_flag, check_number, check_range
from analysis.errors import InputError, listed, shown


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of Algorithm 1. The defaults favour no column for its position or its unit.

    Attributes:
        learning_rate: The size of each step of learning. It is above 0 and at most 100.
        weight_range: Weights and biases start at random between minus and plus this, from 0 to 100.
        hidden_units: How many hidden units a network has, from 1 to 100.
        activation: The hidden units' function, "logistic" or "tanh". Outputs are always logistic.
        scaling: How a column is brought to the range 0 to 1. "range" maps its least and greatest
            values to 0 and 1, "rank" spreads its values evenly, and "none" leaves them alone.
            "auto" means "rank" for constructed candidates, whose ratios are skewed, and otherwise
            "range".
        ranges: Columns to stretch to another range after scaling, as in `{"mass": (1, 255)}`.
        error: What the winner has least of: "squared" error, or "misclassified" examples.
        ties: A tie goes to a "random" one of the best candidates, or to the "first" of them.
        new_examples: Whether each iteration draws its own examples. If not, all share one draw.
    """

    learning_rate: float = 0.5
    weight_range: float = 0.5
    hidden_units: int = 5
    activation: Literal["logistic", "tanh"] = "logistic"
    scaling: Literal["auto", "range", "rank", "none"] = "auto"
    ranges: Mapping[Hashable, tuple[float, float]] | None = None
    error: Literal["squared", "misclassified"] = "squared"
    ties: Literal["random", "first"] = "random"
    new_examples: bool = True

    def __repr__(self) -> str:
        changed = (
            f"{name}={value!r}"
            for name, value in vars(self).items()
            if value != getattr(Options, name)
        )
        return f"Options({', '.join(changed)})"

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Make options from a caller's keyword arguments.

        Args:
            keywords: A value for each attribute that is to differ from its default.

        Returns:
            The options.

        Raises:
            InputError: If a keyword is unknown, or its value is not allowed.
        """
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in keywords if name not in known]:
            raise InputError(f"there is no option {unknown[0]!r}; the options are {listed(known)}")
        return cls(**keywords)

    def __post_init__(self) -> None:
        check_number("learning_rate", self.learning_rate)
        if not 0 < self.learning_rate <= 100:
            raise InputError(
                f"learning_rate must be above 0, up to 100, not {self.learning_rate!r}"
            )
        check_range("weight_range", self.weight_range, 0, 100)
        check_count("hidden_units", self.hidden_units, most=100)
        check_choice("activation", self.activation, ("logistic", "tanh"))
        check_choice("scaling", self.scaling, ("auto", "range", "rank", "none"))
        check_choice("error", self.error, ("squared", "misclassified"))
        check_choice("ties", self.ties, ("random", "first"))
        check_flag("new_examples", self.new_examples)
        if self.ranges is not None:
            _check_ranges(self.ranges)


def _check_ranges(ranges: Any) -> None:
    try:
        ends = [end for low, high in ranges.values() for end in (low, high)]
    except (AttributeError, TypeError, ValueError):
        raise InputError(f"ranges must be like {{'mass': (1, 255)}}, not {shown(ranges)}") from None
    for end in ends:
        check_number("each end in ranges", end)
