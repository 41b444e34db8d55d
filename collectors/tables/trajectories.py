"""A row for each time that the world said where an item, or PAGI guy, was."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collectors.running import clock
from collectors.tables.item_reports import read_item_reports
from collectors.tables.rows import NUMBER, TEXT, WHOLE, Described, Layout, gather, lay_out
from collectors.tables.wire import WHEN
from collectors.tables.world_time import Times, WorldTime
from collectors.task import Column
from pagiclient.constants import STEP
from pagiclient.protocol.codec import CODECS, Codec
from pagiclient.protocol.messages import Vector
from pagiclient.recording import Batch, Header, Record, marks

BODY = "mainBody"  # the world's own name for PAGI guy's body
_LAYOUT: Layout = {
    **WHEN,
    "name": (TEXT, Column("chosen", "", f"The item; {BODY} is PAGI guy.")),
    "x": (NUMBER, Column("sensed", "units", "The x of an item's left edge, or of his centre.")),
    "y": (NUMBER, Column("sensed", "units", "The y of an item's lower edge, or of his centre.")),
    "vx": (NUMBER, Column("sensed", "units/s", "The sideways velocity, where it was read.")),
    "vy": (NUMBER, Column("sensed", "units/s", "The upward velocity, where it was read.")),
    "trial": (
        WHOLE,
        Column("chosen", "", "The trial that the item belongs to, in a task.", role="bookkeeping"),
    ),
    "world_time": (
        NUMBER,
        Column(
            "sensed",
            "s",
            "The world's time since the item's trial began. For anything else, simulated time "
            "since the connection began.",
            role="bookkeeping",
        ),
    ),
}
_TYPES = {name: kind for name, (kind, _) in _LAYOUT.items()}
_LINES_AT_ONCE = 50_000
_NO_TRIAL, _LEFT_OUT = 0, -1


@dataclass
class _Watch:
    """One attempt at some trials, from the batch numbered `start` until the next attempt."""

    start: int
    items: Mapping[str, int]
    gravity: float
    speed: float  # of the clock's item
    kept: set[int] = field(default_factory=set)

    def trial_of(self, name: str) -> int:
        if name not in self.items:
            return _NO_TRIAL
        return self.items[name] if self.items[name] in self.kept else _LEFT_OUT

    def seconds(self, clock_speeds: NDArray[np.float64]) -> NDArray[np.float64]:
        """The time before the clock's first reading, and then at each."""
        counter = clock.StepCounter(self.gravity, self.speed)
        steps: NDArray[np.float64] = np.cumsum(
            [0.0, *map(counter.steps_until, clock_speeds.tolist())]
        )
        return (steps * STEP).round(3)


@dataclass
class _Stretch:
    """Batches that are decoded together. It never ends in the middle of a watch."""

    segment: int
    codec: Codec
    lines: list[str] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)  # where each batch ends among the lines
    times: list[float] = field(default_factory=list)
    world_times: list[Times] = field(default_factory=list)
    watches: list[_Watch] = field(default_factory=list)


def trajectories(records: Iterator[Record], path: Path) -> Described:
    empty, columns = lay_out([], _LAYOUT)
    parts = (_table(stretch) for stretch in _stretches(records) if stretch.lines)
    return pa.concat_tables([empty, *parts]), columns


def _stretches(records: Iterator[Record]) -> Iterator[_Stretch]:
    stretch = _Stretch(0, CODECS["text"])
    world_time = WorldTime(stretch.codec)
    for record in records:
        if isinstance(record, Batch):
            stretch.lines += record.recv
            stretch.ends.append(len(stretch.lines))
            stretch.times.append(record.t + record.took)
            stretch.world_times.append(world_time.of(record))
            if not stretch.watches and len(stretch.lines) > _LINES_AT_ONCE:
                yield stretch
                stretch = _Stretch(stretch.segment, stretch.codec)
        elif isinstance(record, Header):
            yield stretch
            stretch = _Stretch(stretch.segment + 1, CODECS[record.dialect])
            world_time = WorldTime(stretch.codec)
        elif record.mark == marks.JOURNAL:
            world_time.note(record)
        elif record.is_a(marks.WATCH):
            if len(stretch.lines) > _LINES_AT_ONCE:
                yield stretch
                stretch = _Stretch(stretch.segment, stretch.codec)
            note = record.data
            watch = _Watch(len(stretch.ends), note["items"], note["gravity"], note.get("speed", 0))
            stretch.watches.append(watch)
        elif record.mark == marks.WATCH and stretch.watches and stretch.watches[-1].kept:
            # The mark is malformed. It still shows that the finished trials have ended here.
            stretch.watches.append(_Watch(len(stretch.ends), {}, gravity=1, speed=0))
        elif record.is_a(marks.TRIAL) and stretch.watches:
            stretch.watches[-1].kept.add(record.data["trial"])
    yield stretch


def _table(stretch: _Stretch) -> pa.Table:
    lines = pa.array(stretch.lines, pa.string())
    batch_of_line = np.repeat(np.arange(len(stretch.ends)), np.diff(stretch.ends, prepend=0))
    positions, reports = read_item_reports(lines, stretch.codec)
    world_times = _world_times(stretch, batch_of_line)
    items = _with_trials(reports, batch_of_line[positions], world_times[positions], stretch.watches)
    types = {column.name: column.type for column in items.schema}
    body = gather(_body_rows(stretch, lines, batch_of_line, world_times), types)
    places = pa.concat_tables([body, items]).sort_by("batch")
    when = pa.repeat(stretch.segment, len(places)), np.round(stretch.times, 6)[places["batch"]]
    return pa.table([*when, *places.drop_columns("batch").columns], pa.schema(_TYPES))


def _world_times(stretch: _Stretch, batch_of_line: NDArray[np.intp]) -> NDArray[np.float64]:
    """The world's time of each line, or NaN where it is unknown."""
    shared = [None if isinstance(times, list) else times for times in stretch.world_times]
    seconds = np.array(shared, float)[batch_of_line]
    for end, times in zip(stretch.ends, stretch.world_times, strict=True):
        if isinstance(times, list):
            seconds[end - len(times) : end] = times
    return seconds.round(6)


def _with_trials(
    items: pa.Table,
    batches: NDArray[np.intp],
    world_times: NDArray[np.float64],
    watches: list[_Watch],
) -> pa.Table:
    """Add each item's trial and time. The clock and the items of spoilt trials are left out."""
    names = pc.dictionary_encode(items["name"].combine_chunks())
    codes, labels = np.asarray(names.indices), names.dictionary.to_pylist()
    is_clock, speeds = np.asarray(pc.equal(items["name"], clock.NAME)), -np.asarray(items["vy"])
    trials, seconds = np.full(len(items), _NO_TRIAL), np.zeros(len(items))
    starts = np.searchsorted(batches, [watch.start for watch in watches])
    for watch, rows in zip(watches, map(slice, starts, [*starts[1:], None]), strict=True):
        trials[rows] = np.array([*map(watch.trial_of, labels)])[codes[rows]]
        readings = np.searchsorted(batches[rows][is_clock[rows]], batches[rows], side="right")
        seconds[rows] = watch.seconds(speeds[rows][is_clock[rows]])[readings]
    untimed = trials == _NO_TRIAL
    return pa.table(
        {
            "batch": batches,
            "name": names,
            **{axis: items[axis] for axis in ("x", "y", "vx", "vy")},
            "trial": pa.array(trials, mask=untimed),
            "world_time": pa.array(np.where(untimed, world_times, seconds), from_pandas=True),
        }
    ).filter(~is_clock & (trials != _LEFT_OUT))


def _body_rows(
    stretch: _Stretch,
    lines: pa.StringArray,
    batch_of_line: NDArray[np.intp],
    world_times: NDArray[np.float64],
) -> Iterator[tuple[object, ...]]:
    """His places, each with his velocity if the same batch read it."""
    irrelevant = [np.asarray(pc.starts_with(lines, start)) for start in stretch.codec.never(Vector)]
    rest = np.flatnonzero(~np.any(irrelevant, axis=0))
    messages = (stretch.codec.decode(stretch.lines[position]) for position in rest.tolist())
    vectors = [
        (b, v, None if math.isnan(now) else now)
        for b, v, now in zip(
            batch_of_line[rest].tolist(), messages, world_times[rest].tolist(), strict=True
        )
        if isinstance(v, Vector)
    ]
    velocities = {batch: (v.x, v.y) for batch, v, _ in vectors if v.code == "S"}
    for batch, v, now in vectors:
        if v.code == "BP":
            yield batch, BODY, v.x, v.y, *velocities.get(batch, (None, None)), None, now
