"""Find the recorded requests that no controller sent, which fail a strict replay."""

import contextlib
from pathlib import Path

from mocks.replay.cursor import StrictCursor
from mocks.replay.misses import explain_unplayed, miss_in_segment
from mocks.replay.steps import read_steps
from pagiclient.errors import ReplayMiss
from pagiclient.protocol.codec import CODECS
from pagiclient.recording import Header, read_records, read_segment


class UnplayedRequests:
    """Each connection that sends a request must send them all, and some connection must."""

    def __init__(self, path: Path, segment: int | None) -> None:
        self._path, self._segment = path, segment
        self.begun: set[int] = set()  # segments
        self._stopped_early: ReplayMiss | None = None

    def note_end(self, segment: int, cursor: StrictCursor, was_dropped: bool) -> None:
        """A controller is not to blame if the server cut its connection."""
        if cursor.count or was_dropped:
            self.begun.add(segment)
            if not was_dropped:
                self._stopped_early = self._stopped_early or _unplayed(segment, cursor)

    def check_connections(self) -> None:
        """Raise `ReplayMiss` if a connection has ended before its segment did."""
        if self._stopped_early:
            raise self._stopped_early

    def check_segments(self) -> None:
        """Raise `ReplayMiss` if a segment with requests was never begun."""
        for segment in [self._segment] if self._segment else self._all_segments():
            if segment not in self.begun:
                header, records = read_segment(self._path, segment)
                steps = read_steps(records, CODECS[header.dialect])
                with contextlib.closing(StrictCursor(steps)) as cursor:
                    if miss := _unplayed(segment, cursor):
                        raise miss

    def _all_segments(self) -> range:
        return range(1, 1 + sum(isinstance(record, Header) for record in read_records(self._path)))


def _unplayed(segment: int, cursor: StrictCursor) -> ReplayMiss | None:
    ahead = cursor.requests_ahead()
    return miss_in_segment(segment, explain_unplayed(cursor.count, ahead)) if ahead else None
