"""A row for each step of a Gymnasium environment."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from collectors.tables.rows import NUMBER, WHOLE, Described, Layout, Row, lay_out
from collectors.tables.wire import WORLD_TIME, with_world_times
from collectors.task import Column
from pagiclient import RecordingError
from pagiclient.recording import Batch, Mark, Record, marks

_PLACE: Layout = {
    "episode": (WHOLE, Column("derived", "", "The episode, from 1.", role="bookkeeping")),
    "step": (WHOLE, Column("derived", "", "The step in its episode, from 1.", role="bookkeeping")),
}
_ACTION = NUMBER, Column("chosen", "", "One number of the action, from -1 to 1.", role="feature")
_ENDS = {
    "terminated": "Whether the step ended the episode, by a meal or a fall.",
    "truncated": "Whether the episode was cut off after this step, without having ended.",
}
_RESULT: Layout = {
    "reward": (NUMBER, Column("sensed", "endorphins", "What he ate in the step.", role="outcome")),
    **{
        name: (pa.bool_(), Column("derived", "", description, role="bookkeeping"))
        for name, description in _ENDS.items()
    },
    **WORLD_TIME,
}


def steps(records: Iterator[Record], path: Path) -> Described:
    taken = _timed_steps(records)
    first = next(taken, None)
    if first is None:
        raise RecordingError(f"{path} holds no steps. Gymnasium's record= makes a file that does.")
    names = [name for name in first["action"] if name not in {*_PLACE, *_RESULT}]
    rows = _rows(itertools.chain([first], taken), names, path)
    return lay_out(rows, {**_PLACE, **dict.fromkeys(names, _ACTION), **_RESULT})


def _timed_steps(records: Iterator[Record]) -> Iterator[dict[str, Any]]:
    """A step is marked just after its round trips, and has the time of the first of them."""
    starts = deque[float | None](maxlen=marks.MAX_STEP_TRIPS)
    for record, times in with_world_times(records):
        if isinstance(record, Batch) and record.send:
            starts.append(min(times, default=None) if isinstance(times, list) else times)
        elif isinstance(record, Mark) and record.is_a(marks.STEP):
            trips = record.data.get("trips", 1)
            start = starts[-trips] if len(starts) >= trips else None
            yield record.data | {"world_time": start and round(start, 6)}


def _rows(taken: Iterable[dict[str, Any]], names: list[str], path: Path) -> Iterator[Row]:
    """The environment does not know of a step limit. Only the next step shows that it was hit."""
    for step, following in itertools.pairwise(itertools.chain(taken, [{"step": 1}])):
        action, ended = step["action"], step["terminated"]
        if [*action] != names:
            raise RecordingError(f"The steps in {path} do not all have the same actions.")
        is_cut_off = following["step"] == 1 and not ended
        result = step["reward"], ended, is_cut_off, step["world_time"]
        yield step["episode"], step["step"], *action.values(), *result
