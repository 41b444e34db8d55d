"""What an experiment is. A new one is a dataclass that derives from `Task`."""

import contextlib
import dataclasses
import inspect
import random
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

from collectors.pictures import Picture
from collectors.session import Session
from pagiclient import InputError

_Value = TypeVar("_Value")
Row = dict[str, Any]
ColumnType = Literal["number", "integer", "boolean", "text"]
Role = Literal["feature", "outcome", "bookkeeping"]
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


class Spoilt(Exception):
    """Raise this in a trial that cannot be trusted. It is counted and run again."""


def setting(default: _Value, help: str) -> _Value:
    """A task's field: stored in the recording, and an option of `pagi collect`."""
    return dataclasses.field(default=default, metadata={"help": help})


def draws(seed: int, trial: int) -> random.Random:
    """A trial's own random numbers: the same whenever, and however often, it is run."""
    return random.Random(f"{seed}/{trial}")


@dataclasses.dataclass
class Task:
    """Override `columns` and `trial`; the rest as needed. The fields are the settings."""

    name: ClassVar[str]  # by default that of the class, and never that of a parent
    default_trials: ClassVar[int] = 100
    at_once: ClassVar[int] = 1  # how many trials `trials` is given together
    keeps_wall_time: ClassVar[bool] = False  # if so, an embedded simulator keeps it too

    def __init_subclass__(cls) -> None:
        # Under its parent's name, its trials could be added to a recording of other physics.
        cls.name = vars(cls).get("name", cls.__name__.lower())
        while cls.name in (getattr(parent, "name", None) for parent in cls.__mro__[1:]):
            cls.name += "-derived"
        taken = _RUNNER_OPTIONS & inspect.get_annotations(cls).keys()
        require(
            not taken, f"A setting cannot be named {', '.join(taken)}: every run has that option."
        )

    def columns(self) -> Mapping[str, Column]:
        """The columns of a trial's row, in order."""
        raise NotImplementedError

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
        return {number: await self.trial(session, number) for number in numbers}

    def could_have_made(self, seed: int, rows: Sequence[Row], gravity: float) -> bool:
        """Whether recorded trials may be this task's, and not those of one derived from it.

        It is asked before going on with a recording whose task's name leaves that open.
        """
        return True


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise InputError(problem)
