"""What the blocks did, from the places and speeds that the world reported and from nothing else.

The moment at which a block arrives or leaves falls between two readings. The block's speed is
almost constant before that moment and after it, so the moment is where those two lines cross.
"""

from typing import NamedTuple

from collectors import Row, Spoilt
from collectors.tasks.collision.track import SIDE
from pagiclient import ItemInfo

TOUCHING = 0.05  # units; Box2D keeps a skin of about 0.02 between boxes that touch
AT_ONCE = 0.1  # seconds; a block that leaves later than this is late
LONGEST_UNSEEN = 0.1  # seconds that may pass between the readings around an arrival or departure
_JOLT = 0.4  # units/s; a greater loss of speed between two readings cannot be friction
_STIRRED = 0.01  # units; a block that has shifted further than this has moved


class Sample(NamedTuple):
    """Both blocks, as one round trip read them."""

    time: float
    first: ItemInfo
    second: ItemInfo

    @property
    def gap(self) -> float:
        return self.second.x - self.first.x - SIDE


class Arrival(NamedTuple):
    """The end of the first block's approach: it hit the second, stopped or turned back."""

    time: float
    gap: float
    speed: float
    speed_after: float


class Departure(NamedTuple):
    """The start of the second block's movement."""

    time: float
    speed: float


class Measurement:
    """Takes a trial's readings in order, and finds the arrival and the departure."""

    def __init__(self, start: Sample) -> None:
        self._start = self.last = start
        self._least_gap = start.gap
        self.arrival: Arrival | None = None
        self.departure: Departure | None = None

    def add(self, sample: Sample) -> None:
        """Raises `Spoilt` if a moment fell between readings that are too far apart."""
        before, self.last = self.last, sample
        self._least_gap = min(self._least_gap, sample.gap)
        if not self.arrival and before.first.vx - sample.first.vx > _JOLT:
            self.arrival = _arrival(before, sample)
        shift = sample.second.x - self._start.second.x
        if not self.departure and abs(shift) > _STIRRED:
            seconds, speed = _seconds_between(before, sample), sample.second.vx
            moving_for = shift / speed if shift * speed > 0 else seconds
            self.departure = Departure(sample.time - moving_for, speed)

    def row(self) -> Row:
        """The measured columns. Raises `Spoilt` if the first block's approach had no end."""
        arrival, departure = self.arrival, self.departure
        if arrival is None:
            raise Spoilt("the first block never arrived")
        contact = min(arrival.gap, self._least_gap) <= TOUCHING
        return {
            "contact": contact,
            "moved": departure is not None,
            "delay": round(departure.time - arrival.time, 3) + 0.0 if departure else None,
            "gap": round(max(0.0, arrival.gap), 3),
            "turned": not contact and arrival.speed_after < -_JOLT,
            "first_speed": round(arrival.speed, 3),
            "second_speed": round(departure.speed, 3) if departure else None,
        }


def _arrival(before: Sample, after: Sample) -> Arrival:
    seconds, old, new = _seconds_between(before, after), before.first, after.first
    at_old_speed = (new.x - old.x - new.vx * seconds) / (old.vx - new.vx)
    return Arrival(before.time + at_old_speed, before.gap - old.vx * at_old_speed, old.vx, new.vx)


def _seconds_between(before: Sample, after: Sample) -> float:
    if (seconds := round(after.time - before.time, 3)) > LONGEST_UNSEEN:
        raise Spoilt(f"the blocks went unread for {seconds:g} s, just when something happened")
    return seconds
