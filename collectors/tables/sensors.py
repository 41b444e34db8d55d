"""A row for each sensor reading."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from collectors.readings import FIELDS
from collectors.tables.rows import MAP, NUMBER, TEXT, Described, Layout, Row, lay_out
from collectors.tables.wire import WHEN, WORLD_TIME, each_message
from collectors.task import Column
from pagiclient.protocol import messages as m
from pagiclient.protocol.sensors import MAPS
from pagiclient.recording import Record

_FIELD_TYPES = {"touching": pa.bool_(), "name": TEXT, "category": TEXT}
_LAYOUT: Layout = {
    **WHEN,
    "code": (TEXT, Column("chosen", "", "The sensor.")),
    **{name: (_FIELD_TYPES.get(name, NUMBER), column) for name, column in FIELDS.items()},
    **{
        code: (
            MAP,
            Column("sensed", "", f"The names seen: {f.rows} rows of {f.columns}, bottom first."),
        )
        for code, f in MAPS.items()
    },
    **WORLD_TIME,
}


def sensors(records: Iterator[Record], path: Path) -> Described:
    table, columns = lay_out(_rows(records), _LAYOUT)
    return table.drop_columns([c for c in MAPS if table[c].null_count == len(table)]), columns


def _rows(records: Iterator[Record]) -> Iterator[Row]:
    for segment, time, reading, world_time in each_message(records, m.Reading):
        maps = dict.fromkeys(MAPS)
        if type(reading) is m.VisionMap:
            names, width = reading.names, MAPS[reading.code].columns
            maps[reading.code] = [names[i : i + width] for i in range(0, len(names), width)]
        fields = [getattr(reading, field, None) for field in FIELDS]
        yield segment, time, reading.code, *fields, *maps.values(), world_time
