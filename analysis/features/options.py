"""How Algorithm 1 builds, trains and judges its networks."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal

from analysis.checks import check_choice, check_count
from analysis.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of Algorithm 1. The defaults favour no column for its position or its unit.

    Attributes:
        learning_rate: The step of gradient descent on half the squared error.
        weight_range: Weights and biases start uniform between minus and plus this.
        hidden_units: The size of the hidden layer.
        activation: Of the hidden units. Output units are always logistic.
        scaling: "range" maps a column's least and greatest values to 0 and 1, "rank" spreads its
            values evenly from 0 to 1, and "none" leaves them. "auto" is "rank" for constructed
            candidates, because ratios are skewed, and otherwise "range".
        ranges: Columns to stretch after scaling, from 0–1 to, say, `{"age": (1, 255)}`.
        error: What the winner has least of: "squared" error or "misclassified" examples.
        ties: Go to a "random" one of the best candidates, or to the "first", which is a bias.
        new_examples: Whether each iteration draws its own examples, or all share one draw.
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

    def __post_init__(self) -> None:
        if not 0 < self.learning_rate <= 100:
            raise InputError(
                f"learning_rate must be above 0, up to 100, not {self.learning_rate!r}"
            )
        if not 0 <= self.weight_range <= 100:
            raise InputError(f"weight_range must be from 0 to 100, not {self.weight_range!r}")
        check_count("hidden_units", self.hidden_units, most=100)
        check_choice("activation", self.activation, ("logistic", "tanh"))
        check_choice("scaling", self.scaling, ("auto", "range", "rank", "none"))
        check_choice("error", self.error, ("squared", "misclassified"))
        check_choice("ties", self.ties, ("random", "first"))
