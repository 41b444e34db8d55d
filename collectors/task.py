"""What an experiment is: its settings, columns and trials, and what it adds to its report."""

import abc
import contextlib
import copy
import dataclasses
import inspect
import random
from collections.abc import AsyncIterator, Awaitable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeVar

from collectors.running.session import Session
from pagiclient import InputError
from pagiclient.pictures import Picture as Picture

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

    from collectors.reports.findings import Findings
    from collectors.reports.section import Section

_Value = TypeVar("_Value")
Row = dict[str, Any]
ColumnType = Literal["number", "integer", "boolean", "text"]
Role = Literal["feature", "outcome", "bookkeeping"]
_DIRECTIONS = "generative", "preventive"
_RUNNER_OPTIONS = {
    *("task", "out", "trials", "seed", "host", "port", "timeout"),
    *("resume", "images", "write_images", "help"),
}


class Column(NamedTuple):
    """What a column of a table holds.

    `kind` says whether the controller chose the value, the world reported it, or neither.
    Without a `type`, the first value fixes it; whole numbers and fractions may then mix.
    `role` tells the models what to do with it: a feature may explain the outcome, and whatever
    gives the outcome away, or says when and where a trial ran, is bookkeeping.
    """

    kind: Literal["chosen", "sensed", "derived"]
    unit: str
    description: str
    type: ColumnType | None = None
    role: Role | None = None


@dataclasses.dataclass(frozen=True)
class Contingency:
    """A row of the `counts` table: a possible cause, set against an effect.

    `has_cause` and `has_effect` say for each trial whether it had them; a trial that lacks either
    value is not counted. Without a `direction`, generative or preventive, the counts decide it.
    `details` fills the columns of `Task.contingency_details`.

    Raises `InputError` unless both are columns of yes and no, of one length.
    """

    cause: str
    effect: str
    has_cause: "ArrayLike"
    has_effect: "ArrayLike"
    direction: str | None = None
    details: Mapping[str, object] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        import numpy as np  # collecting needs neither
        import pandas as pd

        for name, column in (self.cause, self.has_cause), (self.effect, self.has_effect):
            values = np.asarray(column)
            require(
                values.shape == (np.size(self.has_cause),)
                and all(pd.Series(values).dropna().isin([True, False])),
                f"A Contingency needs True or False for {name!r} in each trial, as in "
                'trials["force"] > 5.',
            )
        require(
            self.direction is None or self.direction in _DIRECTIONS,
            f"A Contingency's direction is generative or preventive, not {self.direction!r}.",
        )


class Spoilt(Exception):
    """Raise this in a trial that cannot be trusted. It is counted and run again."""


def setting(default: _Value, help: str) -> _Value:
    """A task's field: stored in the recording, and an option of `pagi collect`."""
    about = {"help": help}
    if isinstance(default, list | dict):  # each run gets its own, which it may change
        return dataclasses.field(default_factory=lambda: copy.deepcopy(default), metadata=about)
    return dataclasses.field(default=default, metadata=about)


def draws(seed: int, trial: int) -> random.Random:
    """A trial's own random numbers: the same whenever, and however often, it is run."""
    return random.Random(f"{seed}/{trial}")


@dataclasses.dataclass
class Task(abc.ABC):
    """An experiment. Derive a dataclass from it, whose fields are the settings.

    Write `columns`, and either `trial` or `trials`. All the rest has a default. `check_task`
    tests that a task keeps the rules.
    """

    name: ClassVar[str]  # by default that of the class, and never that of a parent
    default_trials: ClassVar[int] = 100
    at_once: ClassVar[int] = 1  # how many trials `trials` is given together
    keeps_wall_time: ClassVar[bool] = False  # if so, an embedded simulator keeps it too
    report_title: ClassVar[str] = ""
    report_note: ClassVar[str] = ""  # what the controller made up, said beside the data's source
    contingency_details: ClassVar[Mapping[str, Column]] = {}  # more columns for `counts`

    def __init_subclass__(cls) -> None:
        # Under its parent's name, its trials could be added to a recording of other physics.
        cls.name = vars(cls).get("name", cls.__name__.lower())
        while cls.name in (getattr(parent, "name", None) for parent in cls.__mro__[1:]):
            cls.name += "-derived"
        taken = _RUNNER_OPTIONS & inspect.get_annotations(cls).keys()
        require(
            not taken, f"A setting cannot be named {', '.join(taken)}: every run has that option."
        )

    @abc.abstractmethod
    def columns(self) -> Mapping[str, Column]:
        """The columns of a trial's row, in order."""

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        """Every picture that a run will show, so that they can be copied to another machine."""
        return iter(())

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        """Set the scene before the `yield`, and restore it afterwards."""
        yield

    async def trial(self, session: Session, number: int) -> Row:
        """Run one trial and return its row. Trials count from 1."""
        raise NotImplementedError

    async def trials(self, session: Session, numbers: Sequence[int]) -> Mapping[int, Row | Spoilt]:
        """Run several trials together, and return a row or a `Spoilt` for each number.

        With `at_once = 3`, the numbers are the unfinished ones among 1 to 3, then 4 to 6, and
        so on. Place a trial by its number, so that its company makes no difference to it.
        """
        return {number: await awaited("trial", self.trial(session, number)) for number in numbers}

    def contingencies(self, trials: "pd.DataFrame") -> Iterable[Contingency]:
        """The rows of the `counts` table, given the `trials` table.

        By default, each yes/no feature is set against each yes/no outcome, in the direction that
        a setting named `direction` gives. Without roles, those are the columns `cue` and `reward`.
        """
        chosen = getattr(self, "direction", None)
        direction = chosen if chosen in _DIRECTIONS else None
        for effect in self._yes_no_columns(trials, "outcome", "reward"):
            for cause in self._yes_no_columns(trials, "feature", "cue"):
                yield Contingency(cause, effect, trials[cause], trials[effect], direction)

    def _yes_no_columns(self, trials: "pd.DataFrame", role: Role, usual_name: str) -> list[str]:
        return [
            name
            for name, column in self.columns().items()
            if (column.role == role if column.role else name == usual_name)
            and column.type in (None, "boolean")
            and trials[name].dropna().isin([True, False]).all()
        ]

    def report_sections(self, findings: "Findings") -> Iterable["Section"]:
        """The task's own part of its report, which comes before the models'."""
        return ()

    def could_have_made(self, seed: int, rows: Sequence[Row], gravity: float) -> bool:
        """Whether recorded trials may be this task's, and not those of one derived from it.

        It is asked before going on with a recording whose task's name leaves that open.
        """
        return True


async def awaited(method: str, call: Awaitable[_Value]) -> _Value:
    """What a task's method returns, or a plain message if it was written without `async`."""
    require(inspect.isawaitable(call), f"Write `async def {method}`, and `await` calls within it.")
    return await call


def require(condition: bool, problem: str) -> None:
    """Refuse a setting, or any other mistake of the user's, with one plain message."""
    if not condition:
        raise InputError(problem)
