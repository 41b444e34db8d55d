"""Tell a client that records all that happens to the game besides its own requests."""

from mocks.lockstep import frame_length
from mocks.sim.journal import Backlog, Frames, Journal, note_lines
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.housekeeping import asks_for_journal
from pagiclient.recording.journal import GAP
from pagiclient.scenes import Setup


class Follower:
    """One client's place in the journal. Within `with`, requests and frames are its own.

    It does nothing until the client asks. In lockstep, each note says before which of the client's
    frames its entries belong.
    """

    def __init__(self, journal: Journal, codec: Codec, setup: Setup | None) -> None:
        self._journal, self._codec, self._setup = journal, codec, setup
        self._backlog: Backlog | None = None
        self._frame: int | None = None
        self._notes: list[str] = []
        self._known = 0  # entries that were in the backlog after its last request
        self.is_mid_frame = False  # some of its requests wait in the game's queue

    def __enter__(self) -> None:
        if (backlog := self._backlog) and self.is_mid_frame and len(backlog.entries) > self._known:
            # A note cannot say where among this client's requests the new entries came.
            backlog.entries.append(GAP)
        self._journal.author = backlog

    def __exit__(self, *error: object) -> None:
        self._journal.author = None
        self._known = len(self._backlog.entries) if self._backlog else 0

    def is_asked_by(self, request: str) -> bool:
        return asks_for_journal(request, self._codec.parse)

    def start(self, lockstep: bool, barriers: bool = False) -> None:
        self.close()
        self._backlog = self._journal.author = Backlog(Frames.EACH if lockstep else Frames.NONE)
        self._journal.followers.append(self._backlog)
        self._frame = 0 if lockstep else None
        past = self._journal.past(self._setup)
        self._notes += note_lines(past, None, lockstep=lockstep, barriers=barriers)

    def end_frame(self, stall: float) -> None:
        if self._backlog and self._frame is not None:
            if stall or self._backlog.entries:
                facts = {"stall": frame_length(stall)} if stall else {}
                self._notes += note_lines(self._backlog.take(), self._frame, **facts)
            self._frame += 1

    def take_notes(self) -> list[str]:
        if self._backlog and self._backlog.entries and self._frame is None:
            self._notes += note_lines(self._backlog.take(), None)
        notes, self._notes = self._notes, []
        return notes

    def close(self) -> None:
        if self._backlog:
            self._journal.followers.remove(self._backlog)
