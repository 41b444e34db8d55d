"""Decide whether a connection uses the speed-up, by how well it has worked so far. No I/O.

The world waits 1 ms before each line that it sends, so 23 readings take it nearly two frames.
It skips the wait while it has unread input. So the speed-up is one write of many empty lines,
made just after the first reply. If the world finishes reading them before it has sent its last
line, it may lose one line. `BatchState.may_lose_the_rest` says when that would do no harm.
"""

import math
import statistics
from collections import deque
from typing import Literal, NamedTuple

from pagiclient.constants import FRAME
from pagiclient.protocol.json_requests import READ_SIZE

USEFUL_LINES = range(11, 65)  # fewer fit in a frame anyway, and far more are untried
_LINES_PER_READ = 6  # so 24 lines get the 1,024 bytes that were measured on the game's code
_LONGEST_IDLE = 0.05  # seconds between two trips, beyond which the caller would gain little
# The speed-up pauses for this long after a line from a reflex or another client.
_QUIET_SECONDS = 2.0
# It pauses for this many seconds if replies come late soon after it has started.
_FIRST_REST = 0.25
_FRAME_SLACK = FRAME / 2

_PLAIN_TRIPS = 3  # trips without the speed-up that are timed before its first use
_SHORTEST_WAIT = 0.0005  # seconds for a line, below which a world is not waiting at all
_TRIPS_TO_JUDGE, _TRIPS_KEPT = 16, 64
_MOST_LOSSES = 16  # in the trips kept, which is about 1% of lines; the game's code loses 0.1%
_LEAST_GAIN = 1.3

Verdict = Literal["untried", "in use", "not needed", "late replies", "shared", "lossy", "no gain"]

_EXPLANATIONS: dict[Verdict, str] = {
    "untried": "not used: no run of long round trips has needed it",
    "in use": "in use",
    "not needed": "not used: this world sends its replies without waiting",
    "late replies": (
        "not used: replies take more than a frame to begin, so it could lose events. The world "
        "is slow or far away, or it sends its lines before it runs its commands"
    ),
    "shared": "paused: it could lose the lines of a reflex or of another client",
    "lossy": "given up: it lost too many lines",
    "no gain": "given up: replies came no sooner with it",
}


class SpeedUpStatus(NamedTuple):
    """What a connection has made of the speed-up. Print it to get a sentence.

    Attributes:
        verdict: "in use", or why it is not. "lossy" and "no gain" last for the whole connection.
            "untried", "not needed", "late replies" and "shared" can change.
        trips: How many round trips have used it.
        losses: How many of those lost a line.
    """

    verdict: Verdict
    trips: int
    losses: int

    def __str__(self) -> str:
        counts = f" ({self.losses} of {self.trips} round trips lost a line)" if self.trips else ""
        return _EXPLANATIONS[self.verdict] + counts


def empty_lines(lines_to_come: int) -> bytes:
    """Enough to keep the world reading while it sends this many lines."""
    return b"\n" * (READ_SIZE * max(4, math.ceil(lines_to_come / _LINES_PER_READ)))


class SpeedUp:
    """Judges the speed-up by the round trips whose number of lines is in `USEFUL_LINES`."""

    def __init__(self) -> None:
        self._verdict: Verdict = "untried"
        self._trips = self._losses = self._trips_in_a_row = 0
        self._shared_until = self._late_until = -math.inf
        self._rest = _FIRST_REST
        self._same_frame = deque[bool](maxlen=9)
        self._plain_times = deque[float](maxlen=9)  # seconds for a line
        self._quick_times = deque[float](maxlen=_TRIPS_KEPT)
        self._lost = deque[bool](maxlen=_TRIPS_KEPT)

    @property
    def status(self) -> SpeedUpStatus:
        return SpeedUpStatus(self._verdict, self._trips, self._losses)

    def note_sharing(self, now: float) -> None:
        """A reflex or another client is at work. Their lines follow ours, and could be lost."""
        self._shared_until = now + _QUIET_SECONDS

    def note_first_reply(self, waited: float, idle: float) -> None:
        """Learn whether the world answers in the same frame in which it runs a command.

        Only then do a frame's events go out before its replies, where our write cannot hit them.
        A batch that closely follows the last one has a whole frame to wait, so it is given slack.
        """
        self._same_frame.append(waited + min(idle, _FRAME_SLACK) < FRAME + _FRAME_SLACK)

    def note_trip(self, seconds_per_line: float, *, was_used: bool, lost_a_line: bool) -> None:
        """Take the time from a trip's first reply to its last."""
        if not was_used:
            self._plain_times.append(seconds_per_line)
            return
        self._trips += 1
        self._trips_in_a_row += 1
        self._losses += lost_a_line
        self._lost.append(lost_a_line)
        self._quick_times.append(seconds_per_line)
        if sum(self._lost) >= _MOST_LOSSES:
            self._verdict = "lossy"
        elif self._trips % _TRIPS_TO_JUDGE == 0:
            plain, quick = map(statistics.median, (self._plain_times, self._quick_times))
            if plain < quick * _LEAST_GAIN:
                self._verdict = "no gain"

    def is_wanted(self, now: float, idle: float) -> bool:
        """Whether to use it in a trip that began `idle` seconds after the last one ended."""
        if self._verdict not in ("lossy", "no gain"):
            self._verdict = self._judge(now)
        if self._verdict == "late replies":
            # Slow trips can hide late replies, which then show in the first few quick ones. A busy
            # moment looks the same, so we do try again, but each time after twice as long.
            if 0 < self._trips_in_a_row < _TRIPS_TO_JUDGE:
                self._late_until, self._rest = now + self._rest, 2 * self._rest
            self._trips_in_a_row = 0
        return self._verdict == "in use" and idle < _LONGEST_IDLE

    def _judge(self, now: float) -> Verdict:
        if len(self._plain_times) < _PLAIN_TRIPS:
            return "untried"
        if statistics.median(self._plain_times) < _SHORTEST_WAIT:
            return "not needed"
        if now < self._shared_until:
            return "shared"
        is_prompt = now >= self._late_until and statistics.fmean(self._same_frame) > 0.5
        return "in use" if is_prompt else "late replies"
