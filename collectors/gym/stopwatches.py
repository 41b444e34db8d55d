"""How much of a running world's time passes from one step to the next.

PAGI World reports no time. A task's clock needs ordinary gravity, and an episode may have any, so
the time is read from a hidden item that was thrown sideways.
"""

import contextlib
import logging
import math
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from collectors.clock import PICTURE
from collectors.worlds import raise_unless_lost
from pagiclient import CommandFailed, InputError, ItemInfo, Message, PagiError, Style, SyncWorld
from pagiclient.errors import InvalidCommand, ItemNotFound
from pagiclient.facts import STEP
from pagiclient.protocol.commands import Command, CreateItem, DestroyItem, PushItem, QueryItem

_NAME = "pagi-stopwatch"
_START_X, _SPEED = 150.0, 20.0  # far from the scene, and on the way out of the world
_LONGEST_FLIGHT = 0.25  # seconds: too short for even strong gravity to take the item away
_log = logging.getLogger(__name__)


class Stopwatch(Protocol):
    def restart(self) -> None:
        """Forget the time so far, since the scene has been replaced."""

    def commands(self) -> Sequence[Command]:
        """What to send with the next step."""

    def lap(self, outcomes: Sequence[Message | PagiError], expected: float) -> float:
        """The seconds since the last step, from those commands' outcomes. May be infinite."""


class ItemStopwatch:
    """Right at any speed of the world, in lockstep and under replay."""

    def __init__(self, world: SyncWorld, creation: CreateItem) -> None:
        self._world = world
        self._throw = creation, PushItem(_NAME, _SPEED / STEP, 0)
        self.restart()

    def restart(self) -> None:
        self._flown = math.inf

    def commands(self) -> Sequence[Command]:
        return QueryItem(_NAME), *(self._throw if self._flown >= _LONGEST_FLIGHT else ())

    def lap(self, outcomes: Sequence[Message | PagiError], expected: float) -> float:
        item, *thrown = outcomes
        if self._flown == math.inf:
            seconds = expected
        elif isinstance(item, ItemInfo):
            mean_speed = (_SPEED + item.vx) / 2  # gravity may pull sideways
            seconds = (item.x - _START_X) / mean_speed - self._flown if mean_speed > 0 else math.inf
        else:  # it has left the world, or else its reply was lost and the next will make up for it
            seconds = math.inf if isinstance(item, ItemNotFound) else expected
        if seconds == math.inf and not thrown:  # at once, or the next step could not be timed
            thrown = self._world.attempt(*self._throw)
        raise_unless_lost(thrown)
        self._flown = 0.0 if thrown else self._flown + seconds
        return seconds


class WallStopwatch:
    """For a world in which no item can be made. Right only while it runs at speed 1."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._last: float | None = None

    def commands(self) -> Sequence[Command]:
        return []

    def lap(self, outcomes: Sequence[Message | PagiError], expected: float) -> float:
        last, self._last = self._last, time.perf_counter()
        return expected if last is None else self._last - last


@contextlib.contextmanager
def stopwatch_for(world: SyncWorld, task: object) -> Iterator[Stopwatch]:
    """The best stopwatch that this world allows. Raises `InputError` if none would be right."""
    with tempfile.TemporaryDirectory(prefix="pagi-") as scratch:
        # Any file that the world can read will do as the image of a hidden item.
        image = PICTURE.write(Path(scratch)) if world.is_local else task
        if isinstance(image, str | os.PathLike):
            creation = CreateItem(_NAME, os.fspath(image), _START_X, 0, style=Style.UPRIGHT_GHOST)
            if _can_run(world, creation):
                try:
                    yield ItemStopwatch(world, creation)
                finally:
                    with contextlib.suppress(PagiError):  # or it leaves the world by itself
                        world.attempt(DestroyItem(_NAME))
                return
    if world.source == "sim" and _is_in_lockstep(world):
        raise InputError(
            "This simulator runs in lockstep and cannot see this machine's files, so its steps "
            "cannot be timed. Give task= as a path on its machine, or start it without --lockstep."
        )
    yield WallStopwatch()


def _can_run(world: SyncWorld, creation: CreateItem) -> bool:
    try:
        raise_unless_lost(world.attempt(creation))
    except InvalidCommand:  # a path that the wire cannot carry
        return False
    except CommandFailed as error:
        _log.warning("%s That leaves a stray block in the world until a task is loaded.", error)
        return False
    return True


def _is_in_lockstep(world: SyncWorld) -> bool:
    """There, a state outlasts its lifetime while nothing is sent."""
    world.states.set(_NAME, 0.5)
    time.sleep(0.6)
    return _NAME in world.states.active()
