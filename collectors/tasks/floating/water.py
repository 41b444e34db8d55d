"""The water of the floating task: the push that an object gets after each round trip.

A force on an item acts for exactly one physics step, whatever the frame rate. So the task adds up
the impulse (force times time) that water would have given during a round trip, and sends it as one
force. We say that the object is "owed" this impulse, and that the task "pays" it.

Each payment arrives one round trip late, and the object falls in the meantime. So in a slow world,
some of its weight is paid in advance. `calculate_rise` shows whether the pace still matters.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from collectors.tasks.floating.tank import DEPTH
from pagiclient.constants import STEP

DRAG = 4.0  # per second
_CONTACT = 0.03  # physics engines keep a little room between things that touch
_EVEN_STEPS = (1, 1, 0, 1, 1, 0, 1)  # the steps in each frame after `Clock.align`


class Trip(NamedTuple):
    """One round trip.

    Attributes:
        steps: How many physics steps it took.
        advance: For how many seconds an object's weight should be paid in advance after it.
    """

    steps: int
    advance: float = 0.0


def advance(recent_steps: Sequence[int]) -> float:
    """The seconds to pay in advance: 1.5 times what a trip takes beyond the usual 1/70 s."""
    cycle = len(_EVEN_STEPS)
    return 1.5 * STEP * (sum([*recent_steps][-cycle:]) - sum(_EVEN_STEPS)) / cycle


def even_trips(seconds: float) -> Iterator[Trip]:
    """The round trips of a trial in a world that keeps 70 frames a second."""
    yield Trip(0)
    total = 0
    for steps in itertools.cycle(_EVEN_STEPS):
        if is_over(total, seconds):
            return
        total += steps
        yield Trip(steps)


def is_over(steps: int, seconds: float) -> bool:
    return steps >= seconds / STEP - 0.01


class Support:
    """What the water owes one square. Heights are from its start, half way down the tank."""

    def __init__(self, mass: float, side: float, water_density: float, gravity: float) -> None:
        self._mass, self._side, self._floor = mass, side, (side - DEPTH) / 2
        self._water_density, self._gravity = water_density, gravity

    def first_impulse(self, trip: Trip) -> float:
        """The impulse to send with its release: the first step's buoyancy, and the advance."""
        self.touched_floor = False
        self._rise = self._advance = 0.0
        owed = self._water(0.0, Trip(1, trip.advance))
        self._free_speed = owed / self._mass  # its last speed, with what has been paid since
        self._sent = 0.0  # with the round trip that is under way
        return owed

    def impulse(self, rise: float, speed: float, trip: Trip) -> float:
        """What it is owed for a round trip, at the end of which it has this rise and speed."""
        owed = self._water(rise, trip)
        if trip.steps:
            free_speed = self._free_speed - self._gravity * trip.steps * STEP
            if (
                rise < self._floor + _CONTACT
            ):  # the floor held it up, so paying too would make it hop
                self.touched_floor = True
                owed -= max(min(self._mass * (speed - free_speed), owed), 0)
            self._free_speed = speed
        self._free_speed += self._sent / self._mass
        self._sent = owed
        return owed

    def _water(self, rise: float, trip: Trip) -> float:
        """Buoyancy less drag, and any change of the advance."""
        depth = min(max((DEPTH + self._side) / 2 - rise, 0), self._side)
        buoyancy = self._water_density * self._side * depth * self._gravity * trip.steps * STEP
        drag = DRAG * self._mass * (rise - self._rise)
        ahead = self._mass * self._gravity * (trip.advance - self._advance)
        self._rise, self._advance = rise, trip.advance
        return buoyancy - drag + ahead

    def calculate_rise(self, trips: Iterable[Trip]) -> float:
        """Where it would end after these round trips, of which the first releases it."""
        release, *later = trips
        rise, speed, owed = 0.0, self.first_impulse(release) / self._mass, 0.0
        for trip in later:
            for _ in range(trip.steps):
                speed -= self._gravity * STEP
                rise += speed * STEP
                if rise < self._floor:
                    rise, speed = self._floor, 0.0
            sent, owed = owed, self.impulse(rise, speed, trip)
            speed += sent / self._mass
        return rise
