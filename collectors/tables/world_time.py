"""The world's own time in a lockstep recording, counted in frames without running any."""

from collections import defaultdict

from mocks.lockstep import FrameRule, Turn, frame_length
from pagiclient.constants import FRAME
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.housekeeping import BARRIER_PREFIX, asks_for_journal
from pagiclient.protocol.matching import match
from pagiclient.recording import Batch, Mark, marks
from pagiclient.recording.journal import GAP

Times = float | list[float] | None
"""Seconds since the segment began: one number for a whole batch, one for each line, or None."""


class WorldTime:
    """Works out the world's time. Give it each record of one segment in turn.

    A reply has the time at which its frame began. What follows a frame's replies, such as a
    reward, has the time at which that frame ended.
    """

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._rule: FrameRule | None = None  # None until the world is known to run in lockstep
        self._now = 0.0
        self._frames = 0
        self._last_barrier = ""
        self._unseen: defaultdict[int, float] = defaultdict(float)  # seconds before each frame
        self._stalls: dict[int, float] = {}

    def note(self, mark: Mark) -> None:
        if not mark.is_a(marks.JOURNAL):
            return
        note = mark.data
        if "lockstep" in note:
            rule = FrameRule(self._codec.dialect, bool(note.get("barriers")))
            self._rule, self._frames = rule if note["lockstep"] else None, 0
            self._unseen.clear()
            self._stalls.clear()
        elif note["entries"] == [GAP]:  # a gap in the time before the segment does no harm
            self._rule = None
        elif "frame" in note:
            frame = max(note["frame"], self._frames)
            lengths = (frame_length(e) for e in note["entries"] if type(e) in (int, float))
            self._unseen[frame] += sum(lengths)
            if note.get("stall"):
                self._stalls[frame] = frame_length(note["stall"])

    def of(self, batch: Batch) -> Times:
        send, recv, rule = batch.send, batch.recv, self._rule
        if rule is None:
            return None
        if not send:
            return self._now
        is_one_trip = rule.has_barriers and recv and "".join(send).count(BARRIER_PREFIX) == 1
        if is_one_trip and BARRIER_PREFIX in recv[-1] and self._is_new_barrier(send[-1]):
            return self._frame()
        return self._of_each_line(batch, rule)

    def _is_new_barrier(self, request: str) -> bool:
        if BARRIER_PREFIX not in request or request.strip() == self._last_barrier:
            return False
        self._last_barrier = request.strip()
        return True

    def _frame(self) -> float:
        """Let one frame pass, and return the time at which it began."""
        began = self._now + self._unseen.pop(self._frames, 0)
        self._now = began + self._stalls.pop(self._frames, FRAME)
        self._frames += 1
        return began

    def _of_each_line(self, batch: Batch, rule: FrameRule) -> list[float]:
        commands = [*map(self._codec.parse, batch.send)]
        latest = self._now + self._unseen.get(self._frames, 0)
        replied, followed = [], []  # the time of each request's reply, and of the lines after it
        for request, command in zip(batch.send, commands, strict=True):
            replied.append(began := self._now + self._unseen.get(self._frames, 0))
            is_repeat = BARRIER_PREFIX in request and not self._is_new_barrier(request)
            is_idle = is_repeat or asks_for_journal(request, self._codec.parse)
            if not is_idle and rule.turn(request, command) is Turn.FRAME:
                self._frame()
            followed.append(max(began, self._now))
        times = []
        for owner in match(commands, [*map(self._codec.decode, batch.recv)]):
            times.append(latest if owner is None else replied[owner])
            latest = latest if owner is None else followed[owner]
        return times
