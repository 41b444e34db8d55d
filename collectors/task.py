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
    from collectors.sweeps.findings import SweepFindings

_Value = TypeVar("_Value")
Row = dict[str, Any]
"""The result of one trial: a dict with a value for each of the task's columns."""
ColumnType = Literal["number", "integer", "boolean", "text"]
Role = Literal["feature", "outcome", "bookkeeping"]
_DIRECTIONS = "generative", "preventive"
_RUNNER_OPTIONS = {
    *("task", "out", "trials", "seed", "host", "port", "timeout"),
    *("resume", "accept_edits", "images", "write_images", "help"),
}


class Column(NamedTuple):
    """The description of one column of a table.

    Attributes:
        kind: Where the values come from. They are "chosen" by the task, "sensed" from the world,
            or "derived" from other values.
        unit: The unit, such as "s". It may be empty.
        description: What the column means, in a sentence.
        type: "number", "integer", "boolean" or "text". If it is left out, the first value decides,
            and whole numbers may then mix with fractions.
        role: What the models should do with the column. A "feature" may explain the "outcome".
            They ignore "bookkeeping", which is the role for anything that gives the outcome away
            or says when and where a trial ran.

    Examples:
        >>> Column("sensed", "units", "How high he jumped.", "number", "outcome").role
        'outcome'
    """

    kind: Literal["chosen", "sensed", "derived"]
    unit: str
    description: str
    type: ColumnType | None = None
    role: Role | None = None


@dataclasses.dataclass(frozen=True)
class Contingency:
    """A possible cause and an effect, which the `counts` table sets against each other in one row.

    Attributes:
        cause: The cause's name.
        effect: The effect's name.
        has_cause: For each trial, True if it had the cause and False if not. A trial whose value
            is missing is not counted.
        has_effect: The same for the effect.
        direction: "generative" if the cause should bring the effect about, or "preventive" if it
            should stop it. If it is left out, the counts decide.
        details: The row's values for the columns of `Task.contingency_details`.

    Raises:
        InputError: `has_cause` and `has_effect` are not yes/no columns of the same length, or the
            direction is unknown.
    """

    cause: str
    effect: str
    has_cause: "ArrayLike"
    has_effect: "ArrayLike"
    direction: str | None = None
    details: Mapping[str, object] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        import numpy as np  # imported here, so that collecting starts without them
        import pandas as pd

        for name, column in (self.cause, self.has_cause), (self.effect, self.has_effect):
            values = np.asarray(column)
            require(
                values.shape == (np.size(self.has_cause),)
                and (values.dtype == bool or all(pd.Series(values).dropna().isin([True, False]))),
                f"A Contingency needs True or False for {name!r} in each trial, as in "
                'trials["force"] > 5.',
            )
        require(
            self.direction is None or self.direction in _DIRECTIONS,
            f"A Contingency's direction is generative or preventive, not {self.direction!r}.",
        )


class Spoilt(Exception):
    """Raise this in a trial that cannot be trusted, with the reason as its message.

    The trial gets no row. It is run again, and its column `reruns` counts how often.
    """


def setting(default: _Value, help: str) -> _Value:
    """Declare a setting of a task. It becomes a command-line option, and the recording stores it.

    Args:
        default: Its value unless the user gives another. JSON must be able to hold it.
        help: The sentence that `--help` shows for it.

    Returns:
        A dataclass field. Use it as in `force: float = setting(100.0, "The push.")`.
    """
    about = {"help": help}
    if isinstance(default, list | dict):  # each run gets its own, which it may change
        return dataclasses.field(default_factory=lambda: copy.deepcopy(default), metadata=about)
    return dataclasses.field(default=default, metadata=about)


def draws(seed: int, trial: int) -> random.Random:
    """Give a trial its own random numbers, which are the same every time that it is run.

    Args:
        seed: The run's seed, which is `session.seed`.
        trial: The trial's number.

    Returns:
        A new generator of random numbers.

    Examples:
        >>> draws(7, 1).random() == draws(7, 1).random()
        True
        >>> draws(7, 1).random() == draws(7, 2).random()
        False
    """
    return random.Random(f"{seed}/{trial}")


@dataclasses.dataclass
class Task(abc.ABC):
    """An experiment. To make your own, derive a dataclass from this, with settings as its fields.

    You must write `columns`, and either `trial` or `trials`. Everything else has a default.
    `check_task` tests whether a task keeps the rules.
    """

    name: ClassVar[str]
    """Its name in recordings. By default it is the class's name in lower case, never a parent's."""
    default_trials: ClassVar[int] = 100
    """How many trials a run has, unless the user says otherwise."""
    at_once: ClassVar[int] = 1
    """How many trials the method `trials` is given together."""
    keeps_wall_time: ClassVar[bool] = False
    """Whether it reads the computer's clock. If so, the embedded simulator runs in real time."""
    depends_on_earlier_trials: ClassVar[bool] = False
    """Whether a trial builds on those before it. If so, a sweep compares whole runs, and the task
    may read `session.finished`."""
    report_title: ClassVar[str] = ""
    """The heading of its report."""
    report_note: ClassVar[str] = ""
    """What the task made up and did not measure. The report says it beside the data's source."""
    contingency_details: ClassVar[Mapping[str, Column]] = {}
    """Further columns for the `counts` table, which each `Contingency` fills from its `details`."""

    def __init_subclass__(cls) -> None:
        # With its parent's name, it could resume the parent's recording and mix two experiments.
        cls.name = vars(cls).get("name", cls.__name__.lower())
        while cls.name in (getattr(parent, "name", None) for parent in cls.__mro__[1:]):
            cls.name += "-derived"
        taken = _RUNNER_OPTIONS & inspect.get_annotations(cls).keys()
        require(
            not taken, f"A setting cannot be named {', '.join(taken)}: every run has that option."
        )

    @abc.abstractmethod
    def columns(self) -> Mapping[str, Column]:
        """Describe the columns of a trial's row.

        Returns:
            A `Column` for each name, in the order of the table. The runner adds `trial` and
            `reruns` itself.
        """

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        """List the pictures that a run may show, so that they can be copied to another machine.

        Args:
            seed: The run's seed.
            trials: How many trials the run has.

        Returns:
            Every picture that the task may give to `session.image`. By default there are none.
        """
        return iter(())

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        """Set the scene before the first trial, and restore it after the last.

        Write it with `@contextlib.asynccontextmanager` and one `yield`, during which the trials
        run. An error or Ctrl+C cancels the run at that `yield`, so clean up in a `with` block or
        after `finally`.

        Args:
            session: The run's session.
        """
        yield

    async def trial(self, session: Session, number: int) -> Row:
        """Run one trial. If it is cancelled, as by Ctrl+C, a resumed run starts it again.

        Args:
            session: The run's session.
            number: The trial's number, counting from 1.

        Returns:
            A dict with a value for each of the `columns`. None stands for a missing value.

        Raises:
            Spoilt: The trial cannot be trusted, and should be run again.
        """
        raise NotImplementedError

    async def trials(self, session: Session, numbers: Sequence[int]) -> Mapping[int, Row | Spoilt]:
        """Run several trials together. If it is cancelled, a resumed run starts them all again.

        Decide where a trial takes place from its number alone. It then goes the same way whichever
        other trials run with it.

        Args:
            session: The run's session.
            numbers: The trials to run. With `at_once = 3`, these are the unfinished ones among
                1 to 3, then those among 4 to 6, and so on.

        Returns:
            A dict that holds, for each number, the trial's row or a `Spoilt`.

        Raises:
            Spoilt: None of the trials can be trusted, and all should be run again.
        """
        return {number: await awaited("trial", self.trial(session, number)) for number in numbers}

    def contingencies(self, trials: "pd.DataFrame") -> Iterable[Contingency]:
        """Say which causes and effects the `counts` table sets against each other.

        By default, each yes/no feature is set against each yes/no outcome. Columns named `cue` and
        `reward` need no role for that. A setting named `direction` gives the direction.

        Args:
            trials: The `trials` table.

        Returns:
            A `Contingency` for each row of the `counts` table.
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
        """Write the task's own part of its report, which comes before the general sections.

        Args:
            findings: The trials, and what the models make of them.

        Returns:
            The sections. By default there are none.
        """
        return ()

    def sweep_sections(self, sweep: "SweepFindings") -> Iterable["Section"]:
        """The task's own part of a sweep's report, which comes before the general comparison.

        Args:
            sweep: The joined trials, and the settings that were varied. The task itself has the
                settings of the first run.

        Returns:
            The sections. By default there are none.
        """
        return ()

    def could_have_made(self, seed: int, rows: Sequence[Row], gravity: float) -> bool:
        """Say whether this task could have made the trials in a recording of version 0.1.0.

        That version recorded a derived task under its parent's name. So before such a recording
        is resumed, the task is asked whether the trials are really its own.

        Args:
            seed: The recording's seed.
            rows: Its first trials, up to 100.
            gravity: The gravity that they ran in, in units a second squared.

        Returns:
            False if another task must have made them. By default it is True.
        """
        return True


async def awaited(method: str, call: Awaitable[_Value]) -> _Value:
    """What a task's method returns, or a plain message if it was written without `async`."""
    require(inspect.isawaitable(call), f"Write `async def {method}`, and `await` calls within it.")
    return await call


def require(condition: bool, problem: str) -> None:
    """Refuse a bad setting, or any other mistake of the user's, with one plain message.

    Args:
        condition: What must be true.
        problem: The message if it is not. For a setting, say which values are allowed.

    Raises:
        InputError: The condition is false.

    Examples:
        >>> require(0 <= 1.5 <= 1, "A chance lies between 0 and 1.")
        Traceback (most recent call last):
        pagiclient.errors.InputError: A chance lies between 0 and 1.
    """
    if not condition:
        raise InputError(problem)
