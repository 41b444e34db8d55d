"""The world's own time, read from a hidden item in free fall.

PAGI World does not report the time. The computer's clock cannot stand in for it, since a world may
stall, run in lockstep or be replayed. But a falling item gains the same speed in each step of the
world's physics, so its speed tells how many steps have passed.
"""

import contextlib
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Sequence
from typing import NoReturn

from pagiclient import (
    Command,
    InputError,
    ItemInfo,
    ItemNotFound,
    Message,
    PagiError,
    ReplyLost,
    Style,
    World,
    expect,
)
from pagiclient.actions import CreateItem, QueryItem
from pagiclient.constants import GRAVITY, STEP
from pagiclient.pictures import Picture

NAME = "pagi-clock"
PICTURE = Picture(2, 2, (0, 0, 0), opacity=0)
CYCLE = 7  # frames of 1/70 s, after which frames and steps are in line again
_HEIGHT = 100_000.0  # the world has no ceiling, and the fall from here takes over two minutes
_TOP_SPEED = 50.0  # units/s, at which the item is replaced while its speed is still precise
_MOST_STILL_TRIPS = 200
_QUERY = QueryItem(NAME)


class StepCounter:
    """Turns the falling item's speeds into physics steps, during a run or from its recording."""

    def __init__(self, gravity: float, speed: float = 0.0) -> None:
        self.speed = speed
        self._gain = gravity * STEP

    def steps_until(self, speed: float) -> int:
        """The steps since the last reading. If the item has slowed down, it has been replaced."""
        if not 0 <= speed < 1e9:
            return 0
        gained = speed - self.speed if speed >= self.speed else speed
        self.speed = speed
        return round(gained / self._gain)


class Clock:
    """The world's own time. A task finds it as `session.clock`, within `session.using`.

    Every round trip to the world reads the clock, whichever call caused that trip.

    Attributes:
        steps: How many physics steps of 0.02 s had passed at the last round trip.
        recent: How many steps each of the latest 13 round trips took, with the newest last.
        readings: In how many round trips the time was read. A trip whose reply was lost does not
            count.
        gravity: The world's gravity as the clock measured it, in units a second squared.
    """

    def __init__(self, world: World, image: str) -> None:
        self.steps = self.readings = 0
        self.recent = deque[int](maxlen=2 * CYCLE - 1)
        self.gravity = GRAVITY  # until it is measured
        self._world, self._image = world, image
        self._counter: StepCounter | None = None  # none until gravity is measured
        self._replace_at: float | None = 0.0  # the height, if the next trip is to bring a new item
        self._still_trips = 0
        self._read_at = time.monotonic()

    def __repr__(self) -> str:
        return f"<Clock at {self.now:.2f} s of the world's time>"

    @property
    def now(self) -> float:
        """The world's time at the last round trip, in seconds since the clock was started."""
        return self.steps * STEP

    @property
    def speed(self) -> float:
        """The falling item's downward speed at the last round trip, in units a second."""
        return self._counter.speed if self._counter else 0.0

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Measure gravity, and then keep time until the block ends or is cancelled.

        `session.using` does this for you.

        Raises:
            PagiError: Things do not fall straight down in this world, or do not fall at all.
        """
        with self._world.every_trip(self._commands, self._read):
            while self._counter is None:
                await self._world.tick()
            self.steps = 0
            yield

    async def wait(self, seconds: float) -> None:
        """Let the world run for a while. Cancelling ends the wait, and the clock stays right.

        Args:
            seconds: How long, in the world's own time. With 0 or less, it returns at once.

        Raises:
            InputError: `seconds` is infinite or not a number.
        """
        if not math.isfinite(seconds):
            raise InputError(f"The clock waits for a finite number of seconds, not {seconds}.")
        if seconds <= 0:
            return
        before = self.steps
        await self._world.tick()  # the world may have run on since the last round trip
        until = max(before, self.steps - 1) + seconds / STEP
        while self.steps < until - 0.01:
            await self._world.tick()

    async def align(self) -> None:
        """Let a few frames pass, so that a trial that starts next can be repeated exactly.

        A frame lasts 1/70 s and a physics step 1/50 s. So some frames hold a step and some do not,
        in a pattern that repeats every seven frames. This waits for the start of that pattern.
        PAGI World itself is not so regular, and there it returns at once. Cancelling it is safe.
        """
        if self._world.origin != "sim":
            return
        while len(self.recent) < 2 * CYCLE - 1:
            await self._world.tick()
        for _ in range(CYCLE - 1):
            recent = [*self.recent]
            if recent[-CYCLE:] == max(recent[i : i + CYCLE] for i in range(CYCLE)):
                return
            await self._world.tick()

    def _commands(self) -> Sequence[Command]:
        if self._replace_at is None:
            return (_QUERY,)
        style = Style.UPRIGHT_GHOST
        return _QUERY, CreateItem(NAME, self._image, 150, self._replace_at, style=style)

    def _read(self, outcomes: Sequence[Message | PagiError]) -> None:
        reading, replaced_at, before = outcomes[0], self._replace_at, self.steps
        self._replace_at = None
        if replaced_at == 0:  # there was nothing to read
            self._guess_steps()
        elif isinstance(reading, ItemNotFound):
            self._start_again()
        elif not isinstance(reading, ReplyLost):
            self._count_steps(expect(reading, ItemInfo))
        elif replaced_at is not None:  # otherwise the next reading makes up for the lost one
            self._guess_steps()
        if replaced_at is not None and self._counter:
            self._counter.speed = 0.0
        elif self.speed > _TOP_SPEED:
            self._replace_at = _HEIGHT

        self._read_at = time.monotonic()
        self._still_trips = 0 if self.steps > before and self._counter else self._still_trips + 1
        if self._still_trips > _MOST_STILL_TRIPS:
            _refuse("Nothing falls in this world, so it has no gravity or is paused")

    def _count_steps(self, item: ItemInfo) -> None:
        if item.vy > 0 or abs(item.vx) > 1e-3:
            _refuse("Things do not fall straight down in this world")
        if self._counter is None and item.vy < 0 and item.y < 0:
            # After n steps from 0, the speed is n·g·h and the fall is g·h²·n(n+1)/2.
            steps = max(round(2 * item.y / (item.vy * STEP) - 1), 1)
            self.gravity = float(f"{-item.vy / (steps * STEP):.5g}")
            self._counter, self._replace_at = StepCounter(self.gravity), _HEIGHT
        self.recent.append(self._counter.steps_until(-item.vy) if self._counter else 0)
        self.steps += self.recent[-1]
        self.readings += 1

    def _guess_steps(self) -> None:
        """A round trip that could not be timed probably took as long as the one seven before it."""
        if len(self.recent) >= CYCLE:
            self.recent.append(self.recent[-CYCLE])
            self.steps += self.recent[-1]

    def _start_again(self) -> None:
        """Loading a scene deletes the item, and may change gravity."""
        unread = time.monotonic() - self._read_at
        if unread > math.sqrt(2 * _HEIGHT / self.gravity) / 2:
            raise PagiError(
                f"The task made no round trip for {unread:.0f} s, so the world's time is lost. "
                "Let time pass with `await session.clock.wait(seconds)`."
            )
        self._counter, self._replace_at = None, 0.0
        self._guess_steps()


def _refuse(problem: str) -> NoReturn:
    raise PagiError(
        f"{problem}, and the task keeps time by a falling item. Set gravity to (0, -9.81) and the "
        "speed to 1 in its control panel (Tab), or load a newer task file."
    )
