"""Read many item reports at once.

An item report is the world's answer about an item's place and speed. They are most of a task's
lines. Each is a CSV row or a JSON object, which Arrow reads several times as fast as the codec
does. The codec decides on any that Arrow refuses.
"""

import dataclasses

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json
from numpy.typing import NDArray

from pagiclient.protocol.codec import JSON, Codec
from pagiclient.protocol.messages import Failure, ItemInfo, Reason

_SCHEMA = pa.schema(
    (field.name, pa.string() if field.type is str else pa.float64())
    for field in dataclasses.fields(ItemInfo)
)


def read_item_reports(lines: pa.StringArray, codec: Codec) -> tuple[NDArray[np.intp], pa.Table]:
    """The positions of the lines that decode to `ItemInfo`, and a table of their fields."""
    (opening,) = (start for start, kinds in codec.openings.items() if ItemInfo in kinds)
    not_found = codec.render(Failure(Reason.NO_ITEM, "", "")).rpartition(",")[2]
    likely = pc.and_not(pc.starts_with(lines, opening), pc.ends_with(lines, not_found))
    positions, reports = np.flatnonzero(likely), lines.filter(likely)
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(reports)], reports), "\n")[0]
    try:
        table = (_read_json if codec is JSON else _read_csv)(pa.BufferReader(whole.as_buffer()))
        if len(table) == len(positions) and not any(column.null_count for column in table.columns):
            return positions, table
    except pa.ArrowInvalid:
        pass
    messages = [*map(codec.decode, reports.to_pylist())]
    found = [i for i, message in enumerate(messages) if isinstance(message, ItemInfo)]
    columns = {name: [getattr(messages[i], name) for i in found] for name in _SCHEMA.names}
    return positions[found], pa.table(columns, _SCHEMA)


def _read_csv(rows: pa.BufferReader) -> pa.Table:
    return pyarrow.csv.read_csv(
        rows,
        pyarrow.csv.ReadOptions(column_names=["verb", *_SCHEMA.names], use_threads=False),
        pyarrow.csv.ParseOptions(quote_char=False),
        pyarrow.csv.ConvertOptions(
            column_types=_SCHEMA, include_columns=_SCHEMA.names, null_values=[]
        ),
    )


def _read_json(objects: pa.BufferReader) -> pa.Table:
    options = pyarrow.json.ParseOptions(explicit_schema=_SCHEMA, unexpected_field_behavior="ignore")
    return pyarrow.json.read_json(objects, pyarrow.json.ReadOptions(use_threads=False), options)
