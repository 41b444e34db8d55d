"""Run a recording again, once, and fill clips on the way."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from collectors.playback.clips import Clip
from collectors.playback.rerun import DamagedJournal, Rerun
from collectors.playback.spans import Contents
from pagiclient.errors import RecordingError
from pagiclient.recording import Batch, Header, Mark, Record, read_records

Progress = Callable[[int, int], None]
_OPENING = 60  # how many records are read to judge whether a segment ran in lockstep
_BETWEEN_REPORTS = 200  # batches between two reports of progress


def film(
    path: Path, contents: Contents, clips: Iterable[Clip], progress: Progress
) -> Iterator[Clip]:
    """Yield each clip when it is full. It reads no further into the recording than it must.

    Raises `RecordingError` if the recording is damaged.
    """
    waiting = deque(sorted(clips, key=lambda clip: clip.span))
    total = max(clip.span.stop for clip in waiting)
    running: list[Clip] = []
    try:
        for number, rerun, batch in _batches(path, contents, waiting[0].span.start):
            if not number % _BETWEEN_REPORTS:
                progress(number, total)
            while waiting and waiting[0].span.start <= number:
                running.append(clip := waiting.popleft())
                clip.began = rerun.began + rerun.now
            for _ in rerun.play(batch):
                for clip in running:
                    clip.offer(rerun.began + rerun.now, rerun.game)
            for clip in [*running]:
                clip.doubt = clip.doubt or rerun.doubt
                if clip.is_over or number + 1 >= clip.span.stop:
                    clip.offer(rerun.began + rerun.now, rerun.game, is_last=True)
                    running.remove(clip)
                    yield clip
            if not (waiting or running):
                return
    except DamagedJournal as error:
        raise RecordingError(f"{path} has a damaged journal: {error}.") from None


def _batches(path: Path, contents: Contents, first: int) -> Iterator[tuple[int, Rerun, Batch]]:
    """Each batch with its number and its world. Segments before batch `first` are skipped."""
    number, rerun = 0, None
    skipped = max(start for start in contents.segment_starts if start <= first)
    for header, records in _segments(read_records(path)):
        if number < skipped:
            number += sum(isinstance(record, Batch) for record in records)
            continue
        opening = [*itertools.islice(records, _OPENING)]
        rerun = Rerun(header, [record for record in opening if isinstance(record, Batch)], rerun)
        for record in itertools.chain(opening, records):
            if isinstance(record, Batch):
                yield number, rerun, record
                number += 1
            elif isinstance(record, Mark):
                rerun.note(record)
    if rerun and not number:  # nothing was sent, but there is a world to show
        yield 0, rerun, Batch(0, 0, [], [])


def _segments(records: Iterable[Record]) -> Iterator[tuple[Header, Iterator[Record]]]:
    headers = 0

    def count(record: Record) -> int:
        nonlocal headers
        headers += isinstance(record, Header)
        return headers

    for _, segment in itertools.groupby(records, count):
        if isinstance(header := next(segment), Header):
            yield header, segment  # noqa: B031 - only its header has been taken
