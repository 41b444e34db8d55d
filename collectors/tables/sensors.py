"""A row for each sensor reading.

An hour's recording has millions of readings, and most of them repeat an earlier one. So the lines
are taken a stretch at a time, each different line is read once, and the table's columns are
packed: they point at those few values instead of copying them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collectors.readings import FIELDS
from collectors.tables.pose_readings import read_poses
from collectors.tables.rows import MAP, NUMBER, TEXT, Described, Layout, as_text, gather
from collectors.tables.wire import WHEN, WORLD_TIME, time_cells, with_world_times
from collectors.tables.world_time import Times
from collectors.task import Column
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import CODECS, Codec
from pagiclient.protocol.sensors import MAPS
from pagiclient.recording import Batch, Header, Record

_FIELD_TYPES = {"touching": pa.bool_(), "name": TEXT, "category": TEXT}
_READING: Layout = {
    "code": (TEXT, Column("chosen", "", "The sensor.")),
    **{name: (_FIELD_TYPES.get(name, NUMBER), column) for name, column in FIELDS.items()},
    **{
        code: (
            MAP,
            Column("sensed", "", f"The names seen: {f.rows} rows of {f.columns}, bottom first."),
        )
        for code, f in MAPS.items()
    },
}
_LAYOUT: Layout = {**WHEN, **_READING, **WORLD_TIME}
_READING_TYPES = {name: kind for name, (kind, _) in _READING.items()}
_MOMENT_TYPES = {name: kind for name, (kind, _) in {**WHEN, **WORLD_TIME}.items()}
_OF_A_POSE = ["code", "x", "y", "degrees"]
_MOST_LINES, _MOST_MOMENTS = 50_000, 2500  # of a stretch. The second limits the vision maps.


@dataclass
class _Stretch:
    """Lines from one connection. A moment is a row of times, which `counts` lines share."""

    segment: int
    codec: Codec
    lines: list[str] = field(default_factory=list)
    moments: list[tuple[int, float, float | None]] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)

    def add(self, batch: Batch, times: Times) -> None:
        self.lines += batch.recv
        if isinstance(times, list):
            self.moments += [(self.segment, *time_cells(batch, time)) for time in times]
            self.counts += [1] * len(times)
        else:
            self.moments.append((self.segment, *time_cells(batch, times)))
            self.counts.append(len(batch.recv))


def sensors(records: Iterator[Record], path: Path) -> Described:
    parts = [*map(_packed_table, _stretches(records))]
    table = pa.concat_tables(parts, promote_options="default")  # only some may have maps
    names = [name for name in _LAYOUT if name in table.column_names]
    return table.select(names), {name: column for name, (_, column) in _LAYOUT.items()}


def _stretches(records: Iterator[Record]) -> Iterator[_Stretch]:
    stretch = _Stretch(0, CODECS["text"])
    for record, times in with_world_times(records):
        if isinstance(record, Batch):
            stretch.add(record, times)
            if len(stretch.lines) >= _MOST_LINES or len(stretch.moments) >= _MOST_MOMENTS:
                yield stretch
                stretch = _Stretch(stretch.segment, stretch.codec)
        elif isinstance(record, Header):
            if stretch.lines:
                yield stretch
            stretch = _Stretch(stretch.segment + 1, CODECS[record.dialect])
    yield stretch


def _packed_table(stretch: _Stretch) -> pa.Table:
    try:
        lines = pa.array(stretch.lines, pa.string()).dictionary_encode()
    except UnicodeError:  # half of a character, which only an edited recording can hold
        lines = pa.array(map(as_text, stretch.lines), pa.string()).dictionary_encode()
    positions, readings, first_pose = _read(lines.dictionary, stretch.codec)
    row_of_distinct = np.full(len(lines.dictionary), -1, np.int32)
    row_of_distinct[positions] = np.arange(len(positions))
    row_of_line = row_of_distinct[lines.indices.to_numpy()]
    moment_of_line = np.arange(len(stretch.counts), dtype=np.int32).repeat(stretch.counts)
    is_reading = row_of_line >= 0
    # Arrow filters them, so that they lie in its own memory, which it can hand back to the system.
    moment_rows, reading_rows = (
        pc.filter(rows, is_reading) for rows in (moment_of_line, row_of_line)
    )
    # Poses are nearly all different, but one of them can stand for all where they have only gaps.
    other_rows = pc.min_element_wise(reading_rows, pa.scalar(first_pose, pa.int32()))
    return pa.table(
        _pack(gather(stretch.moments, _MOMENT_TYPES), moment_rows)
        | _pack(readings.select(_OF_A_POSE), reading_rows)
        | _pack(readings.drop_columns(_OF_A_POSE).slice(0, first_pose + 1), other_rows)
    )


def _read(lines: pa.StringArray, codec: Codec) -> tuple[NDArray[np.intp], pa.Table, int]:
    """The positions of the lines that are readings, their rows, and the first row of the poses."""
    poses = [*read_poses(lines, codec.dialect)]
    unread = np.ones(len(lines), bool)
    for positions, _ in poses:
        unread[positions] = False
    for opening in codec.never(m.Reading):
        unread[np.flatnonzero(pc.starts_with(lines, opening))] = False
    messages = zip(
        np.flatnonzero(unread), map(codec.decode, lines.filter(unread).to_pylist()), strict=True
    )
    others = {at: message for at, message in messages if isinstance(message, m.Reading)}
    tables = [gather(map(_row, others.values()), _READING_TYPES)]
    tables += (table.set_column(0, "code", table["code"].dictionary_encode()) for _, table in poses)
    return (
        np.concatenate([np.array([*others], np.intp), *(positions for positions, _ in poses)]),
        pa.concat_tables(tables, promote_options="default"),
        len(others),
    )


def _row(reading: m.Reading) -> list[object]:
    maps = dict.fromkeys(MAPS)
    if type(reading) is m.VisionMap:
        names, width = reading.names, MAPS[reading.code].columns
        maps[reading.code] = [names[i : i + width] for i in range(0, len(names), width)]
    return [reading.code, *(getattr(reading, name, None) for name in FIELDS), *maps.values()]


def _pack(values: pa.Table, rows: pa.Int32Array) -> dict[str, pa.Array]:
    """The columns of `values.take(rows)`, without any vision map that was never read."""
    packed = {}
    for name, column in zip(values.column_names, values.columns, strict=True):
        if name not in MAPS:
            packed[name] = pa.DictionaryArray.from_arrays(rows, column.combine_chunks(), safe=False)
        elif column.null_count < len(column):
            packed[name] = column.combine_chunks().take(rows)
    return packed
