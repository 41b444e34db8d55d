"""Which batches of a recording belong to which trial. Batches count from 0, across segments."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pagiclient.recording import Batch, Header, marks, read_records


class Span(NamedTuple):
    start: int
    stop: int


class TrialSpan(NamedTuple):
    span: Span
    items: tuple[str, ...] = ()  # those that the task watches for this trial
    is_alone: bool = True  # no other trial ran at the same time

    @property
    def marked(self) -> tuple[str, ...]:
        return () if self.is_alone else self.items


@dataclass
class Contents:
    batches: int = 0
    segment_starts: list[int] = field(default_factory=list)
    trials: dict[int, TrialSpan] = field(default_factory=dict)


def read_contents(path: Path, until: Collection[int] = ()) -> Contents:
    """Find where each trial lies. If `until` names trials, stop once all of those are found.

    A trial lasts from the release of its items, or else from the end of the trial before it.
    """
    contents, wanted = Contents(), set(until)
    start = ended_at = 0
    is_alone = True
    watched: dict[int, tuple[int, list[str]]] = {}
    for record in read_records(path):
        now = contents.batches
        if isinstance(record, Batch):
            contents.batches += 1
        elif isinstance(record, Header):
            contents.segment_starts.append(now)
            start = ended_at = now
            watched.clear()
        elif record.is_a(marks.WATCH):
            for name, trial in record.data["items"].items():
                watched.setdefault(trial, (now, []))[1].append(name)
            is_alone = len(watched) < 2
        elif record.is_a(marks.TRIAL) or record.is_a(marks.SPOILT):
            if now > ended_at:  # otherwise it ran along with the one before
                start, ended_at = ended_at, now
            first, items = watched.pop(trial := record.data["trial"], (start, []))
            if record.mark == marks.TRIAL:
                span = Span(max(min(first, now - 1), 0), now)
                contents.trials.setdefault(trial, TrialSpan(span, tuple(items), is_alone))
                wanted.discard(trial)
                if until and not wanted:
                    break
    return contents
