"""Make one event happen, reading both blocks in every round trip."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from collectors import Session, Spoilt
from collectors.tasks.collision.events import EVENTS, Event
from collectors.tasks.collision.measuring import Measurement, Sample
from collectors.tasks.collision.track import BOUNCE, FIRST, FRICTION, RUN_UP, SECOND, Track
from pagiclient import Command, ItemInfo, Message, PagiError, ReplyLost, Style, expect
from pagiclient.actions import DestroyItem, PushItem, QueryItem
from pagiclient.constants import STEP

_STILL = 0.1  # seconds for which the blocks stand before the push
_LONGEST_APPROACH = 2.0  # seconds; the slowest takes 1.2
_FOLLOWED = 0.35  # seconds for which the second block is watched, before it can reach the end
_QUERIES = QueryItem(FIRST.name), QueryItem(SECOND.name)


class Choice(NamedTuple):
    """What was chosen for a trial. The fields are its columns."""

    event: str
    speed: float
    first_mass: float
    second_mass: float
    chosen_delay: float | None
    chosen_gap: float

    @property
    def kind(self) -> Event:
        return EVENTS[self.event]

    @property
    def launch_speed(self) -> float:
        """What a real impact would give the second block."""
        return (1 + BOUNCE) * self.speed * self.first_mass / (self.first_mass + self.second_mass)


class Staging:
    """One attempt at a trial.

    Args:
        longest_delay: A second block that stays is watched for longer than this, in seconds.
    """

    def __init__(self, session: Session, track: Track, choice: Choice, longest_delay: float):
        self._session, self._track, self._choice = session, track, choice
        self._longest_delay = longest_delay
        self._slowing = FRICTION * session.clock.gravity
        self._replies: Sequence[Message | PagiError] = ()
        self._now = 0.0  # the time of the last round trip, estimated if the clock went unheard

    async def run(self, trial: int) -> Measurement:
        """Raises `Spoilt` if the event could not be measured."""
        session = self._session
        await session.clock.align()
        await session.do(*self._blocks())
        await session.watch({FIRST.name: trial, SECOND.name: trial})
        # An ordinary read would be repeated if its reply were lost, and so get the wrong time.
        with session.world.every_trip(lambda: _QUERIES, self._keep_replies):
            measurement = await self._play()
        await session.do(DestroyItem(FIRST.name), DestroyItem(SECOND.name))
        return measurement

    def _blocks(self) -> tuple[Command, Command]:
        """Only a launch bounces. In any other contact, a fixed block stops the first one dead."""
        choice, create = self._choice, self._track.create
        launch = choice.event == "launch"
        style = Style.FIXED if choice.kind.contact and not launch else Style.UPRIGHT
        return (
            create(FIRST, Style.UPRIGHT, choice.first_mass, bouncy=launch),
            create(SECOND, style, choice.second_mass, bouncy=launch),
        )

    async def _play(self) -> Measurement:
        choice, start = self._choice, self._session.clock.steps
        while not (sample := await self._round_trip(start)) or sample.time < _STILL:
            pass
        measurement = Measurement(sample)
        run_up = RUN_UP - choice.chosen_gap
        speed = math.sqrt(choice.speed**2 + 2 * self._slowing * run_up)
        commands: Sequence[Command] = [_push(FIRST.name, choice.first_mass, speed)]
        is_due = choice.event not in ("launch", "no_reaction")  # those need nothing more
        while not self._is_over(measurement):
            if sample := await self._round_trip(start, *commands):
                measurement.add(sample)
            commands = self._intervention(measurement) if is_due else ()
            is_due = is_due and not commands
        return measurement

    def _is_over(self, measurement: Measurement) -> bool:
        arrival, departure, now = measurement.arrival, measurement.departure, measurement.last.time
        if arrival is None:
            return now > _STILL + _LONGEST_APPROACH
        return now > _FOLLOWED + (
            departure.time if departure else arrival.time + self._longest_delay
        )

    def _intervention(self, measurement: Measurement) -> Sequence[Command]:
        """The commands that stage the event, if they are due in the next round trip."""
        choice, trip = self._choice, self._trip_seconds()
        start_second = _push(SECOND.name, choice.second_mass, choice.launch_speed)
        if choice.chosen_delay:
            arrival = measurement.arrival
            if arrival is None or self._now + 1.5 * trip < arrival.time + choice.chosen_delay:
                return ()
            return self._track.create(SECOND, Style.UPRIGHT, choice.second_mass), start_second

        last = measurement.last
        ahead = self._now + trip - last.time
        speed = last.first.vx - self._slowing * ahead
        if last.gap - speed * (ahead + trip / 2) > choice.chosen_gap:
            return ()
        change = -speed * (1 + BOUNCE if choice.kind.turned else 1)
        stop_first = _push(FIRST.name, choice.first_mass, change)
        return (stop_first, start_second) if choice.kind.moved else (stop_first,)

    def _trip_seconds(self) -> float:
        """How long a round trip takes at present, leaving out one stall."""
        return statistics.fmean(sorted(self._session.clock.recent)[:-1] or [1]) * STEP

    async def _round_trip(self, start: int, *commands: Command) -> Sample | None:
        """Send the commands and read both blocks. Returns None if a reply was lost."""
        clock = self._session.clock
        steps, readings = clock.steps, clock.readings
        await self._session.do(*commands)
        if clock.readings == readings:
            if clock.steps != steps:
                raise Spoilt("a lost reply left the world's time uncertain")
            self._now += self._trip_seconds()
            return None
        self._now = (clock.steps - start) * STEP
        if any(isinstance(reply, ReplyLost) for reply in self._replies):
            return None
        first, second = (expect(reply, ItemInfo) for reply in self._replies)
        return Sample(self._now, first, second)

    def _keep_replies(self, replies: Sequence[Message | PagiError]) -> None:
        self._replies = replies


def _push(name: str, mass: float, speed_change: float) -> PushItem:
    return PushItem(name, float(f"{mass * speed_change / STEP:.5g}"), 0)
