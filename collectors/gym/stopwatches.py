"""Measure how much of a running world's time passes from one round trip to the next.

PAGI World never reports its time. So we throw a hidden item sideways at a known speed, and see how
far it has flown. A task's clock drops an item instead, but that needs normal gravity, and an
episode may have any gravity.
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
_START_X, _SPEED = 150.0, 20.0  # it starts far from the scene, and flies away from it
_LONGEST_FLIGHT = 0.25  # seconds, in which even strong gravity cannot pull it out of the world
_log = logging.getLogger(__name__)


class Stopwatch(Protocol):
    async def lap(self) -> float:
        """The seconds from the last call to the latest round trip. May be infinite."""


class ItemStopwatch:
    """Times the thrown item. This works at any speed of the world, in lockstep and in a replay."""

    def __init__(self, world: World, creation: CreateItem) -> None:
        self._world = world
        self._throw = creation, PushItem(_NAME, _SPEED / STEP, 0)
        self._flown = math.inf  # seconds since the throw, or infinite while there is no item
        self._lap = self._last_trip = 0.0

    async def lap(self) -> float:
        if self._flown == math.inf:  # there is no item, and the next lap needs one
            await self._world.tick()
        seconds, self._lap = self._lap, 0.0
        return seconds

    def commands(self) -> Sequence[Command]:
        if self._flown < _LONGEST_FLIGHT:
            return [QueryItem(_NAME)]
        # Ask twice before the item is replaced. If this reading were lost, so would its time be.
        return QueryItem(_NAME), QueryItem(_NAME), *self._throw

    def read(self, outcomes: Sequence[Message | PagiError]) -> None:
        item, thrown = outcomes[0], outcomes[2:]
        raise_unless_lost(thrown)
        if self._flown == math.inf:
            seconds = 0.0
        elif isinstance(item, ReplyLost):  # guess, and let the next reading correct the total
            seconds = self._last_trip
        elif isinstance(item, ItemInfo) and item.vx > -_SPEED:
            # Gravity may pull sideways, so divide the distance by the mean of the two speeds.
            seconds = self._last_trip = 2 * (item.x - _START_X) / (_SPEED + item.vx) - self._flown
        else:  # the item is gone: it flew off during a long pause, or a scene was loaded
            seconds = math.inf
        self._lap += seconds
        self._flown = 0.0 if thrown else self._flown + seconds


class WallStopwatch:
    """Uses this computer's clock, if no item can be made. The world must run at speed 1."""

    def __init__(self) -> None:
        self._last = time.perf_counter()

    async def lap(self) -> float:
        last, self._last = self._last, time.perf_counter()
        return self._last - last


@contextlib.asynccontextmanager
async def stopwatch_for(world: World, task: object) -> AsyncIterator[Stopwatch]:
    """The best stopwatch that this world allows. Raises `InputError` if none would work."""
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
                    with contextlib.suppress(PagiError):  # if this fails, the item flies away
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
    """In lockstep no time passes while we are silent, so a short-lived state does not expire."""
    await world.states.set(_NAME, 0.5)
    await asyncio.sleep(0.6)
    return _NAME in await world.states.active()
