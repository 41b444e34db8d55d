"""Gather rows into Arrow's compact columns, a few at a time, so that memory stays small."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa

from collectors.task import Column, ColumnType

Row = Sequence[object]
Layout = Mapping[str, tuple[pa.DataType, Column]]
Described = tuple[pa.Table, Mapping[str, Column]]

NUMBER, WHOLE = pa.float64(), pa.int64()
TEXT = pa.dictionary(pa.int32(), pa.string())
MAP = pa.list_(pa.list_(TEXT))
_ROWS_AT_ONCE = 2000


def column_type(stored: pa.DataType) -> ColumnType:
    """A vision map counts as text, which is what its cells hold."""
    if pa.types.is_boolean(stored):
        return "boolean"
    if pa.types.is_integer(stored):
        return "integer"
    return "number" if pa.types.is_floating(stored) else "text"


def lay_out(rows: Iterable[Row], layout: Layout) -> Described:
    types = {name: kind for name, (kind, _) in layout.items()}
    return gather(rows, types), {name: column for name, (_, column) in layout.items()}


def gather(rows: Iterable[Row], types: Mapping[str, pa.DataType | None]) -> pa.Table:
    """A type of None is left to the values."""
    remaining, parts = iter(rows), []
    while some := list(itertools.islice(remaining, _ROWS_AT_ONCE)):
        columns = map(pa.array, zip(*some, strict=True), types.values())
        parts.append(pa.table([*columns], names=[*types]))
    if not parts:
        return pa.schema({name: kind or pa.float64() for name, kind in types.items()}).empty_table()
    table = pa.concat_tables(parts, promote_options="permissive")
    unknown = pa.types.is_null  # a column with no value at all
    return table.cast(
        pa.schema(f.with_type(pa.float64()) if unknown(f.type) else f for f in table.schema)
    )
