"""Rebuild the world of one segment of a recording, by sending it the same requests again."""

import contextlib
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from collectors.playback.corrections import correct, remove_eaten
from collectors.playback.line_check import LineCheck
from collectors.playback.recorded_files import RecordedFiles
from mocks.lockstep import MAX_FRAME_SECONDS, FrameRule, Turn, frame_length
from mocks.sim.game import Game
from mocks.sim.physics import clamp
from mocks.sim.remarks import ScriptError
from pagiclient.constants import FRAME
from pagiclient.errors import ProtocolError, TaskFileError
from pagiclient.protocol import commands as c
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.housekeeping import BARRIER_PREFIX, SOURCE_QUERY, asks_for_journal
from pagiclient.recording import Batch, Header, Mark, marks
from pagiclient.scenes import Setup

LONGEST_WAIT = 600.0  # seconds without a request; any more are left out
_QUICK_TRIP = 0.004  # seconds; a world that keeps its own pace takes half a frame at least

_LIVE = "it was recorded from PAGI World, so the simulator guesses whatever was not read"
_PACED = "the simulator kept its own pace, and its frames were not recorded"
_UNTOLD = "the recording does not say how its world began, or whether it ran in lockstep"
_GAP = "not all that happened in its world is in the recording"
_DIFFERS = "running it again gave other replies than the recorded ones"


class DamagedJournal(Exception):
    pass


class Rerun:
    """A segment's world. Give it each mark with `note` and each batch with `play`, in order.

    The journal is the simulator's own account of what else happened in its world, such as a stall
    or another client's commands. A recording holds it as marks.

    Attributes:
        game: The world as it is now.
        began: The world's seconds in the segments before it.
        now: The world's seconds since the segment began.
    """

    now: float
    _header: Header

    def __init__(self, header: Header, opening: Sequence[Batch], earlier: "Rerun | None") -> None:
        """Without a journal, the `opening` batches show whether the world ran in lockstep."""
        self.began: float = earlier.began + earlier.now if earlier else 0.0
        if earlier and (header.task or earlier._header.dialect != header.dialect):
            earlier = None  # a resumed task most likely met a new world; a proxy keeps its own
        self._header, self._codec = header, CODECS[header.dialect]
        self._files: RecordedFiles = earlier._files if earlier else RecordedFiles()
        self._check = LineCheck(self._codec)
        self._doubt: str | None = _LIVE if header.origin == "live" else _UNTOLD
        self._has_strayed = header.origin == "live"
        asked = [batch for batch in opening if batch.send]
        is_quick = statistics.median([batch.took for batch in asked] or [0]) < _QUICK_TRIP
        self._is_lockstep = header.origin == "sim" and is_quick
        has_barriers = any(BARRIER_PREFIX in line for batch in asked[:1] for line in batch.send)
        self._rule = FrameRule(header.dialect, has_barriers)
        self._last_barrier: str | None = None
        self._notes: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
        self._frames = 0
        self._stall = self._wall_time = self._owed = self.now = 0.0
        self.game: Game = earlier.game if earlier else self._new_game(None)
        if not earlier:
            self.game.frame()  # the handshake took one frame

    @property
    def doubt(self) -> str | None:
        """Why the pictures so far are a reconstruction, or None if they are exact."""
        if name := self._files.missing:
            lack = f"the recording does not hold the file {name[:60]}, so a plain one stands in"
            return f"{self._doubt}; {lack}" if self._doubt else lack
        return self._doubt

    def note(self, mark: Mark) -> None:
        """Take in a mark, which may be part of the journal. Raises `DamagedJournal`."""
        if mark.is_a(marks.JOURNAL):
            note = mark.data
            if "lockstep" in note:
                self._begin_journal(bool(note["lockstep"]), bool(note.get("barriers")))
            if "frame" not in note:
                self._apply_now(note["entries"])
                return
            if note["frame"] < self._frames:
                self._doubt = self._doubt or _GAP
            self._notes[max(note["frame"], self._frames)].append(note)

    def play(self, batch: Batch) -> Iterator[None]:
        """Run a batch, and stop at each frame. Raises `DamagedJournal`."""
        requests = [r for r in batch.send if not asks_for_journal(r, self._codec.parse)]
        if self._is_lockstep:
            yield from self._in_lockstep(batch, requests)
        else:
            yield from self._by_the_wall(batch, requests)

    def _begin_journal(self, is_lockstep: bool, has_barriers: bool) -> None:
        self._is_lockstep, self._has_strayed = is_lockstep, not is_lockstep
        self._doubt = None if is_lockstep else _PACED
        self._rule = FrameRule(self._header.dialect, has_barriers)
        self._frames = 0
        self._notes.clear()

    def _in_lockstep(self, batch: Batch, requests: list[str]) -> Iterator[None]:
        if self._has_strayed:
            self._correct(batch)
        for request in requests:
            if BARRIER_PREFIX in request:
                if request.strip() == self._last_barrier:
                    continue
                self._last_barrier = request.strip()
            if self._frames in self._notes:
                for note in self._notes.pop(self._frames):
                    self._stall = frame_length(note.get("stall", self._stall))
                    yield from self._apply(note["entries"])
            turn = self._rule.turn(request, self.game.submit(request))
            if turn is Turn.FRAME:
                yield from self._frame(self._stall or FRAME)
                self._frames, self._stall = self._frames + 1, 0.0
            elif turn is Turn.ANSWER:
                self._check.add(self.game.frame(0))
        if not (self._has_strayed or self._agrees(batch)):
            self._has_strayed, self._doubt = True, self._doubt or _DIFFERS

    def _agrees(self, batch: Batch) -> bool:
        try:
            return self._check.agrees(batch)
        except ProtocolError:
            return False

    def _by_the_wall(self, batch: Batch, requests: list[str]) -> Iterator[None]:
        moment = batch.t + (min(batch.took, FRAME) if batch.send else batch.took)
        # A replay answers at once, where its world took a frame at least.
        least = FRAME if batch.send and self._header.source == "replay" else 0
        self._owed += clamp(moment - self._wall_time, least, LONGEST_WAIT)
        self._wall_time = moment
        frames, self._owed = divmod(self._owed + 1e-9, FRAME)
        for _ in range(int(frames)):
            yield from self._frame(FRAME)
        commands = [*map(self.game.submit, requests)]
        if any(not command.is_read for command in commands):
            self.game.run_queue()  # the readings come after these changes, and already show them
        if not any(command == SOURCE_QUERY for command in commands if type(command) is c.QueryItem):
            self._correct(batch)

    def _correct(self, batch: Batch) -> None:
        messages = []
        for line in batch.recv:
            with contextlib.suppress(ProtocolError):  # a proxy records decimal commas too
                messages.append(self._codec.decode(line))
        correct(self.game, messages)
        for reward in (message for message in messages if isinstance(message, m.Reward)):
            remove_eaten(self.game, reward.amount)

    def _frame(self, seconds: float) -> Iterator[None]:
        if self._has_strayed and self.now:  # while the bodies are where they were reported
            yield
        lines = self.game.frame(seconds)
        self.now += seconds
        if not self._has_strayed:
            self._check.add(lines)
            yield

    def _apply_now(self, entries: list[Any]) -> None:
        """Apply what happened before the segment began, without moving the segment's clock."""
        now = self.now
        for _ in self._apply(entries):
            pass
        self.now = now

    def _apply(self, entries: list[Any]) -> Iterator[None]:
        try:
            for entry in entries:
                if type(entry) not in (int, float):
                    self._do(entry)
                elif entry <= MAX_FRAME_SECONDS:
                    yield from self._frame(frame_length(entry))
                else:  # the frames of a world that kept its own pace
                    for _ in range(round(clamp(entry, 0, LONGEST_WAIT) / FRAME)):
                        yield from self._frame(FRAME)
        except (ValueError, OverflowError, TaskFileError) as error:
            raise DamagedJournal(error) from None

    def _do(self, entry: Any) -> None:
        match entry:
            case str():
                self.game.submit(entry)
            case ["start", setup]:
                self.game = self._new_game(None if setup is None else Setup.from_data(setup))
            case ["restart"]:
                self.game.reset()
            case ["reset"]:
                self.game.reset_world()
            case ["drop", str(name), int(x) | float(x), int(y) | float(y)]:
                with contextlib.suppress(ScriptError):
                    self.game.drop(name, float(x), float(y))
            case ["image" | "task" as kind, str(path), content]:
                self._files.add(kind, path, content)
            case _:  # a gap, or what a later release has added
                self._doubt, self._has_strayed = self._doubt or _GAP, True

    def _new_game(self, setup: Setup | None) -> Game:
        return Game(self._codec, setup, read_file=self._files.read, remark=lambda text: None)
