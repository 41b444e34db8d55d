"""The world's own time, read from a hidden item in free fall.

PAGI World reports no time, and the wall's is no guide to a world that stalls, runs in lockstep
or is replayed. But a falling item gains exactly g of speed in each second of the world's.
"""

import math
from typing import NoReturn

from collectors.pictures import Picture
from pagiclient import ItemInfo, ItemNotFound, Message, PagiError, ReplyLost, Style, World
from pagiclient.client.channel import expect
from pagiclient.facts import STEP
from pagiclient.protocol.commands import Command, CreateItem, QueryItem

NAME = "pagi-clock"
PICTURE = Picture(2, 2, (0, 0, 0), opacity=0)
_LONGEST_FALL = 60.0  # units: half way to where the world deletes things
_TOP_SPEED = 50.0  # units/s: half of the physics engine's limit
_MOST_STILL_TRIPS = 200
_QUERY = QueryItem(NAME)


class Clock:
    """`now` is the world's time in seconds. `gap` is how much the last round trip added to it,
    and is infinite if that is not known."""

    def __init__(self, world: World, image: str) -> None:
        self.now = self.gap = 0.0
        self.gravity = 9.81  # until it is measured
        self._world = world
        self._renewal = CreateItem(NAME, image, 150, 0, style=Style.UPRIGHT_GHOST)
        self._last = ItemInfo(NAME, 150, 0, 0, 0)
        self._still_trips = 0

    async def start(self) -> None:
        """Measure gravity. Refuses a world in which things do not fall straight down."""
        await self.trip(renew=True)
        while not -math.inf < self._last.y <= -0.25:  # which is infinite if the item has gone
            await self.trip()
            if self._last.vy > 0 or abs(self._last.vx) > 1e-3:
                _refuse("Things do not fall straight down in this world")
        # After n steps, the speed is n·g·h and the fall is g·h²·n(n+1)/2.
        fall, speed = -self._last.y, -self._last.vy
        self.gravity, self.now = round(speed**2 / (2 * fall - STEP * speed), 3), 0.0

    async def trip(self, *commands: Command, renew: bool = False) -> list[Message | PagiError]:
        """`World.attempt`, reading the time too. Renew where a lost moment would do no harm."""
        worn = self._last.y < -_LONGEST_FALL or self._last.vy < -_TOP_SPEED
        renewal = [self._renewal] if renew or worn else []
        outcomes = await self._world.attempt(*commands, _QUERY, *renewal)
        reading = outcomes[len(commands)]
        if isinstance(reading, ItemNotFound):  # it fell out of the world while nobody looked
            self.gap, self._last = math.inf, ItemInfo(NAME, 0, -math.inf, 0, 0)
        elif isinstance(reading, ReplyLost):
            self.gap = math.inf
        else:
            self._advance(expect(reading, ItemInfo))
        self._still_trips = 0 if 0 < self.gap < math.inf else self._still_trips + 1
        if self._still_trips > _MOST_STILL_TRIPS:
            _refuse("Nothing falls in this world, so it has no gravity or is paused")
        if renewal:
            self._last = ItemInfo(NAME, 150, 0, 0, 0)
        return outcomes[: len(commands)]

    async def wait(self, seconds: float) -> None:
        until = self.now + seconds
        while self.now < until - STEP / 100:
            await self.trip()

    def _advance(self, reading: ItemInfo) -> None:
        gained, self._last = self._last.vy - reading.vy, reading
        if gained < 0:  # gravity has turned, or somebody else has touched the item
            self.gap = math.inf
            return
        self.gap = gained / self.gravity
        self.now += self.gap


def _refuse(problem: str) -> NoReturn:
    raise PagiError(
        f"{problem}, and the task keeps time by a falling item. Set gravity to (0, -9.81) and the "
        "speed to 1 in its control panel (Tab), or load a newer task file."
    )
