"""Decide what to write to the world, and when. No I/O, and no clock: each call is given the time.

Between a batch and its barrier's echo we write only these, since any write can lose a line:

- the barrier again, while its echo is overdue;
- an empty line that acknowledges the replies so far (see `acknowledging`);
- many empty lines at once, which make the world send faster (see `speed_up`).
"""

import math
from dataclasses import dataclass
from enum import Enum, auto

from pagiclient.connection.acknowledging import SendingTime
from pagiclient.connection.speed_up import USEFUL_LINES, SpeedUp, empty_lines
from pagiclient.connection.state import BatchState
from pagiclient.errors import WorldTimeout
from pagiclient.protocol.housekeeping import PAUSE_NOTICE

NEVER = math.inf
PATIENCE = 0.25  # seconds before an echo counts as overdue
_SECONDS_PER_REPLY = 0.003  # added to `PATIENCE` and to the time-out, for each request
# After the speed-up the lines come at once, so a short silence means that the world has finished.
_SILENCE_TO_ACKNOWLEDGE, _SILENCE_TO_REPEAT = 0.004, 0.04

SILENCE_ADVICE = (
    "If an earlier controller was killed, the world has stopped talking to new ones: press "
    "Shift+Ctrl+R in its window. If a bad reflex has stalled it, restart it. If it is a simulator "
    "that was paused from its page, resume it."
)


class Signal(Enum):
    QUICK_ACK = auto()  # acknowledge by `TCP_QUICKACK`, which writes nothing


Output = list[str] | bytes | Signal
"""Requests, empty lines that no recording holds, or a signal."""


@dataclass(slots=True)
class _Trip:
    """The timing of one batch."""

    sent_at: float
    idle: float  # seconds since the batch before it ended
    lines: int
    patience: float
    first_reply_at: float | None = None
    is_sped_up: bool = False
    has_acknowledged: bool = False  # by an empty line
    acknowledged_early: bool = False
    may_have_lost_echo: bool = False  # to one of our own writes
    has_repeated: bool = False


class Schedule:
    """Its driver calls `send` when it `wants_to_send`, and `receive` with the lines that arrive.

    After each call the driver carries out and empties `output`. It calls `wake` once the time
    reaches `deadline` or `acknowledge_at`. Calling `wake` earlier or more often does no harm.
    """

    def __init__(
        self, state: BatchState, address: str, timeout: float, *, has_quick_ack: bool
    ) -> None:
        self.output: list[Output] = []
        self.acknowledge_at = NEVER
        self.speed_up = SpeedUp()
        self._state = state
        self._address, self._timeout, self._has_quick_ack = address, timeout, has_quick_ack
        self._sending_time = SendingTime()
        self._trip = _Trip(0, 0, 0, 0)
        self._ended_at = -NEVER
        self._repeat_at = self._time_out_at = NEVER
        self._unasked_replies = 0

    @property
    def deadline(self) -> float:
        """When the barrier is to be sent again, or the callers are to be failed."""
        return min(self._repeat_at, self._time_out_at)

    @property
    def wants_to_send(self) -> bool:
        """Whether somebody is waiting for a batch, and no batch is being waited for."""
        return self._time_out_at == NEVER and bool(self._state.calls)

    def send(self, now: float) -> None:
        """Start the next batch. After a time-out, try again to end the old one first."""
        if self._state.in_flight:
            self._wait_afresh(now)
            self._repeat_barrier(now)
        elif requests := self._state.start_batch():
            self.output.append(requests)
            answering = len(requests) * _SECONDS_PER_REPLY
            self._trip = _Trip(now, now - self._ended_at, len(requests), PATIENCE + answering)
            self._repeat_at = now + self._trip.patience
            self._time_out_at = now + self._timeout + answering

    def receive(self, lines: list[str], now: float) -> None:
        """Take lines from the world. Raises as `BatchState.receive` does."""
        if PAUSE_NOTICE in lines:  # a paused simulator is alive, so its silence does not count
            if self._time_out_at != NEVER:
                self._wait_afresh(now)
            if not (lines := [line for line in lines if line != PAUSE_NOTICE]):
                return
        was_in_flight = self._state.in_flight
        self._state.receive(lines)
        if self._state.in_flight:
            self._consider_speed_up(now)
            self._acknowledge(now)
            self._expect_echo_soon(now)
        elif was_in_flight:
            self._end_trip(now)

    def wake(self, now: float) -> None:
        """Do whatever is due. Raises as `BatchState.receive` does."""
        if now >= self._time_out_at:
            self._repeat_at = self._time_out_at = NEVER
            silence = f"The world at {self._address} did not answer within {self._timeout:g} s."
            self._state.abandon(WorldTimeout(f"{silence} {SILENCE_ADVICE}"))
        elif now >= self._repeat_at:
            self._repeat_barrier(now)
        if now >= self.acknowledge_at:
            self.acknowledge_at = NEVER
            self._trip.has_acknowledged = True
            self.output.append(b"\n")

    def _wait_afresh(self, now: float) -> None:
        self._trip.patience = PATIENCE
        self._repeat_at, self._time_out_at = now + PATIENCE, now + self._timeout

    def _repeat_barrier(self, now: float) -> None:
        trip = self._trip
        is_surely_lost = trip.may_have_lost_echo and not trip.has_repeated
        self.output.append(self._state.repeat_barrier(may_be_stuck=not is_surely_lost))
        trip.has_repeated = True
        self._repeat_at = now + trip.patience

    def _consider_speed_up(self, now: float) -> None:
        trip, state = self._trip, self._state
        if trip.lines not in USEFUL_LINES or trip.is_sped_up or trip.has_repeated:
            return
        if trip.first_reply_at is None:
            if not state.has_a_reply():
                return
            trip.first_reply_at = now
            self.speed_up.note_first_reply(now - trip.sent_at, trip.idle)
        ownership = state.ownership
        if ownership.has_reflexes or ownership.unasked_replies != self._unasked_replies:
            self._unasked_replies = ownership.unasked_replies
            self.speed_up.note_sharing(now)
        if (
            self.speed_up.is_wanted(now, trip.idle)
            and not trip.has_acknowledged
            and state.lines_to_come() + 1 in USEFUL_LINES
            and state.may_lose_the_rest()
        ):
            trip.is_sped_up = True
            self.output.append(empty_lines(state.lines_to_come()))

    def _acknowledge(self, now: float) -> None:
        trip = self._trip
        if self._has_quick_ack:
            self.output.append(Signal.QUICK_ACK)
        elif trip.is_sped_up:
            self.acknowledge_at = now + _SILENCE_TO_ACKNOWLEDGE
        else:
            # A write that came late enough would have brought all the lines at once.
            trip.acknowledged_early = trip.has_acknowledged
            self.acknowledge_at = now + self._sending_time.of(self._state.lines_to_come())

    def _expect_echo_soon(self, now: float) -> None:
        """Ask for the echo again after a short silence, if one of our writes may have lost it."""
        trip = self._trip
        is_next = trip.has_acknowledged and self._state.lines_to_come() == 1
        if (trip.is_sped_up or is_next) and not trip.has_repeated and self._time_out_at != NEVER:
            trip.may_have_lost_echo = True
            self._repeat_at = now + _SILENCE_TO_REPEAT

    def _end_trip(self, now: float) -> None:
        trip = self._trip
        self._repeat_at = self._time_out_at = self.acknowledge_at = NEVER
        self._ended_at = now
        if not (self._has_quick_ack or trip.is_sped_up):
            self._sending_time.learn(was_early=trip.acknowledged_early)
        if trip.first_reply_at is not None:
            self.speed_up.note_trip(
                (now - trip.first_reply_at) / trip.lines,
                was_used=trip.is_sped_up,
                lost_a_line=trip.has_repeated or self._state.lost_a_reply,
            )
