"""How much of a running world's time passes from one step to the next.

PAGI World reports no time. A task's clock needs ordinary gravity, and an episode may have any, so
the time is read from a hidden item that was thrown sideways.
"""

import asyncio
import contextlib
import logging
import math
import os
import time
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Protocol

from collectors.running.clock import PICTURE
from collectors.running.worlds import raise_unless_lost
from pagiclient import CommandFailed, InputError, ItemInfo, Message, PagiError, Style, World
from pagiclient.constants import STEP
from pagiclient.errors import InvalidCommand, ReplyLost
from pagiclient.pictures import scratch_folder
from pagiclient.protocol.commands import Command, CreateItem, DestroyItem, PushItem, QueryItem

_NAME = "pagi-stopwatch"
_START_X, _SPEED = 150.0, 20.0  # far from the scene, and on the way out of the world
_LONGEST_FLIGHT = 0.25  # seconds: too short for even strong gravity to take the item away
_log = logging.getLogger(__name__)


class Stopwatch(Protocol):
    async def lap(self) -> float:
        """The seconds from the last call to the latest round trip. May be infinite."""


class ItemStopwatch:
    """Right at any speed of the world, in lockstep and under replay."""

    def __init__(self, world: World, creation: CreateItem) -> None:
        self._world = world
        self._throw = creation, PushItem(_NAME, _SPEED / STEP, 0)
        self._flown = math.inf  # seconds since the throw, or infinite while there is no item
        self._lap = self._last_trip = 0.0

    async def lap(self) -> float:
        if self._flown == math.inf:  # throw it at once, or the next lap could not be timed
            await self._world.tick()
        seconds, self._lap = self._lap, 0.0
        return seconds

    def commands(self) -> Sequence[Command]:
        if self._flown < _LONGEST_FLIGHT:
            return [QueryItem(_NAME)]
        # No later reading could make up for a flight's last one, so that is asked for twice.
        return QueryItem(_NAME), QueryItem(_NAME), *self._throw

    def read(self, outcomes: Sequence[Message | PagiError]) -> None:
        item, thrown = outcomes[0], outcomes[2:]
        raise_unless_lost(thrown)
        if self._flown == math.inf:
            seconds = 0.0
        elif isinstance(item, ReplyLost):  # a guess, for which the next reading makes up
            seconds = self._last_trip
        elif isinstance(item, ItemInfo) and item.vx > -_SPEED:  # gravity may pull sideways
            seconds = self._last_trip = 2 * (item.x - _START_X) / (_SPEED + item.vx) - self._flown
        else:  # it has left the world, during a long pause or with the old scene
            seconds = math.inf
        self._lap += seconds
        self._flown = 0.0 if thrown else self._flown + seconds


class WallStopwatch:
    """For a world in which no item can be made. Right only while it runs at speed 1."""

    def __init__(self) -> None:
        self._last = time.perf_counter()

    async def lap(self) -> float:
        last, self._last = self._last, time.perf_counter()
        return self._last - last


@contextlib.asynccontextmanager
async def stopwatch_for(world: World, task: object) -> AsyncIterator[Stopwatch]:
    """The best stopwatch that this world allows. Raises `InputError` if none would be right."""
    with scratch_folder() as scratch:
        # Any file that the world can read will do as the image of a hidden item.
        image = PICTURE.write(Path(scratch)) if world.is_local else task
        if isinstance(image, str | os.PathLike):
            creation = CreateItem(_NAME, os.fspath(image), _START_X, 0, style=Style.UPRIGHT_GHOST)
            if await _can_run(world, creation):
                stopwatch = ItemStopwatch(world, creation)
                try:
                    with world.every_trip(stopwatch.commands, stopwatch.read, may_lose=True):
                        yield stopwatch
                finally:
                    with contextlib.suppress(PagiError):  # or it leaves the world by itself
                        await world.attempt(DestroyItem(_NAME))
                return
    if world.source == "sim" and await _is_in_lockstep(world):
        raise InputError(
            "This simulator runs in lockstep and cannot see this machine's files, so its steps "
            "cannot be timed. Give task= as a path on its machine, or start it without --lockstep."
        )
    yield WallStopwatch()


async def _can_run(world: World, creation: CreateItem) -> bool:
    try:
        raise_unless_lost(await world.attempt(creation))
    except InvalidCommand:  # a path that the wire cannot carry
        return False
    except CommandFailed as error:
        _log.warning("%s That leaves a stray block in the world until a task is loaded.", error)
        return False
    return True


async def _is_in_lockstep(world: World) -> bool:
    """There, a state outlasts its lifetime while nothing is sent."""
    await world.states.set(_NAME, 0.5)
    await asyncio.sleep(0.6)
    return _NAME in await world.states.active()
