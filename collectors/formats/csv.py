"""CSV. The lines are built here, since Arrow's writer quotes all text and writes 2.0 as 2."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from collectors.formats.columns import batches, is_map, is_text, maps_as_json
from collectors.formats.packing import is_packed
from pagiclient.text import spreadsheet_safe


def write(table: pa.Table, about: Mapping[str, Any], path: Path) -> None:
    """Write the table alone: a CSV has no room for `about`."""
    with path.open("wb") as file:
        file.write(_lines([pa.array([name]) for name in table.column_names]))
        for batch in batches(table):
            file.write(_lines(batch.columns))


def _lines(columns: list[pa.Array]) -> pa.Buffer:
    gap = "" if len(columns) > 1 else '""'  # readers skip an empty line
    groups = [[*group] for _, group in itertools.groupby(columns, _shared_positions)]
    ends = [*"," * (len(groups) - 1), "\n"]
    lines = pc.binary_join_element_wise(*map(_joined, groups, ends, itertools.repeat(gap)), "")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()


def _shared_positions(column: pa.Array) -> int | None:
    return column.indices.buffers()[1].address if is_packed(column.type) else None


def _joined(columns: list[pa.Array], end: str, gap: str) -> pa.StringArray:
    """The fields of some neighbouring columns. Packed values are written once, not for each row."""
    if is_packed(columns[0].type):
        return _joined([column.dictionary for column in columns], end, gap).take(columns[0].indices)
    fields = pc.binary_join_element_wise(*(_fields(c).fill_null(gap) for c in columns), ",")
    return pc.binary_join_element_wise(fields, "", end)


def _fields(column: pa.Array) -> pa.StringArray:
    if is_map(column.type):
        return _quoted(maps_as_json(column))
    if is_text(column.type):
        return _text_fields(column)
    text = column.cast(pa.string())  # for a float, the fewest digits that give it back exactly
    if pa.types.is_floating(column.type):
        looks_whole = pc.ascii_is_decimal(pc.ascii_ltrim(text, "-"))
        return pc.if_else(looks_whole, pc.binary_join_element_wise(text, ".0", ""), text)
    return text


def _text_fields(column: pa.Array) -> pa.StringArray:
    encoded = pc.dictionary_encode(column.cast(pa.string()))  # each label is looked at once
    labels = pa.array(map(spreadsheet_safe, encoded.dictionary.to_pylist()), pa.string())
    needs_quotes = pc.match_substring_regex(labels, r'[",\r\n]|^$')  # "" is empty text, not a gap
    return pc.if_else(needs_quotes, _quoted(labels), labels).take(encoded.indices)


def _quoted(text: pa.StringArray) -> pa.StringArray:
    return pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
