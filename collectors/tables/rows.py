"""Gather rows into Arrow's compact columns, a few at a time, so that memory stays small."""

import contextlib
import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from collectors.task import Column, ColumnType

Row = Sequence[object]
Layout = Mapping[str, tuple[pa.DataType, Column]]
Described = tuple[pa.Table, Mapping[str, Column]]

NUMBER, WHOLE = pa.float64(), pa.int64()
TEXT = pa.dictionary(pa.int32(), pa.string())
MAP = pa.list_(pa.list_(TEXT))
_STORED_AS = {"number": NUMBER, "integer": WHOLE, "boolean": pa.bool_(), "text": pa.string()}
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
    """Where a type is None, the values decide it. Values of mixed types become text."""
    remaining, parts = iter(rows), []
    while some := list(itertools.islice(remaining, _ROWS_AT_ONCE)):
        columns = map(_array, zip(*some, strict=True), types.values())
        parts.append(pa.table([*columns], names=[*map(as_text, types)]))
    if not parts:
        return pa.schema({name: kind or pa.null() for name, kind in types.items()}).empty_table()
    return stack(parts)


def stack(parts: Sequence[pa.Table]) -> pa.Table:
    """One table under another. A column becomes text if no other type holds all its values."""
    try:
        return pa.concat_tables(parts, promote_options="permissive")
    except pa.ArrowException:
        names = dict.fromkeys(name for part in parts for name in part.column_names)
        return pa.table({name: _stack_column(name, parts) for name in names})


def _stack_column(name: str, parts: Sequence[pa.Table]) -> pa.ChunkedArray:
    pieces = [part[name] if name in part.column_names else pa.nulls(len(part)) for part in parts]
    try:
        tables = [pa.table({name: piece}) for piece in pieces]
        return pa.concat_tables(tables, promote_options="permissive")[name]
    except pa.ArrowException:
        return pa.chunked_array(_texts(piece.to_pylist()) for piece in pieces)


def _array(values: Sequence[Any], kind: pa.DataType | None) -> pa.Array:
    if kind is not None:
        return pa.array(values, kind)
    found = {*map(type, values)} - {type(None)}
    if found <= {int, float} or found in ({bool}, {str}):
        with contextlib.suppress(pa.ArrowException, OverflowError, UnicodeError):
            return pa.array(values)
    return _texts(values)


def _texts(values: Iterable[object]) -> pa.Array:
    return pa.array([None if value is None else as_text(value) for value in values], pa.string())


def as_text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


def settle_types(table: pa.Table, columns: Mapping[str, Column]) -> pa.Table:
    """Use a column's declared type where the values hide it: none at all, or all whole numbers."""

    def settled(field: pa.Field) -> pa.Field:
        declared = columns[field.name].type
        if pa.types.is_null(field.type) or (declared == "number" and field.type == WHOLE):
            return field.with_type(_STORED_AS[declared or "number"])
        return field

    schema = pa.schema(map(settled, table.schema))
    return table if schema == table.schema else table.cast(schema, safe=False)
