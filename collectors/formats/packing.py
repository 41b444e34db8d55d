"""Packed columns, which keep a long table small.

Each chunk of a packed column is a list of values, and for each row the position of its value in
that list. Neighbouring columns may share those positions. In Arrow's terms it is a dictionary
array, but one whose dictionary may have repeats and gaps, and is never of plain text.
"""

import pyarrow as pa


def is_packed(kind: pa.DataType) -> bool:
    return bool(pa.types.is_dictionary(kind) and kind.value_type != pa.string())


def unpacked_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if is_packed(kind) else kind


def unpacked_schema(schema: pa.Schema) -> pa.Schema:
    return pa.schema(field.with_type(unpacked_type(field.type)) for field in schema)


def unpack_array(cells: pa.Array) -> pa.Array:
    return cells.dictionary.take(cells.indices) if is_packed(cells.type) else cells


def unpack(table: pa.Table) -> pa.Table:
    """The same table with ordinary columns, which may take several times the memory."""
    schema = unpacked_schema(table.schema)
    columns = (
        pa.chunked_array(map(unpack_array, column.chunks), field.type)
        for column, field in zip(table.columns, schema, strict=True)
    )
    return pa.table([*columns], schema=schema)
