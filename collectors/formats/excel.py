"""An Excel workbook: the sheet `data`, then `columns` and `provenance` from `about`."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from collectors.formats.columns import batches, is_map, is_text, maps_as_json
from collectors.formats.packing import unpack
from pagiclient.errors import InputError

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767

_SHOWN_DIGITS = 15  # Excel shows a longer integer with zeros at the end
_ADVICE = "Export as CSV or Parquet instead."
_COLUMN_WIDTHS = {"name": 20, "unit": 16, "kind": 10, "type": 10, "role": 14, "description": 90}

Row = Sequence[object]


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and a float may need 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def write(table: pa.Table, about: Mapping[str, Any], path: Path) -> None:
    _check_size(table)
    table = unpack(table)
    _check_texts(table)
    columns = ([column.get(key) for key in _COLUMN_WIDTHS] for column in about.get("columns", ()))
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(path, options) as book:
            widths = [max(12, len(name) + 2) for name in table.column_names]
            _add_sheet(
                book, "data", dict(zip(table.column_names, widths, strict=True)), _rows(table)
            )
            _add_sheet(book, "columns", _COLUMN_WIDTHS, columns)
            _add_sheet(
                book, "provenance", {"recording": 11, "item": 32, "value": 48}, _provenance(about)
            )
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError, such as a full disk


def _check_size(table: pa.Table) -> None:
    for what, count, limit in (
        ("rows", table.num_rows, MAX_ROWS),
        ("columns", table.num_columns, MAX_COLUMNS),
    ):
        if count > limit:
            raise InputError(
                f"The table has {count:,} {what}, and Excel holds {limit:,}. {_ADVICE}"
            )


def _check_texts(table: pa.Table) -> None:
    for batch in batches(table):
        for name, column in zip(table.column_names, batch.columns, strict=True):
            if is_map(column.type) or is_text(column.type):
                text = _storable(column).cast(pa.string())
                # Few cells are long enough in bytes to be worth counting in characters.
                for cell in text.filter(pc.greater(pc.binary_length(text), MAX_CHARACTERS)):
                    _check_length(cell.as_py(), f"Column {name!r}")


def _check_length(text: str, place: str) -> None:
    length = len(text.encode("utf-16-le")) // 2  # as Excel counts: an emoji is two
    if length > MAX_CHARACTERS:
        raise InputError(
            f"{place} has a text of {length:,} characters, "
            f"and an Excel cell holds {MAX_CHARACTERS:,}. {_ADVICE}"
        )


def _storable(column: pa.Array) -> pa.Array:
    return maps_as_json(column) if is_map(column.type) else column


def _rows(table: pa.Table) -> Iterator[Row]:
    for batch in batches(table):
        yield from zip(*(_storable(column).to_pylist() for column in batch.columns), strict=True)


def _provenance(about: Mapping[str, Any]) -> Iterator[Row]:
    general = {key: value for key, value in about.items() if key not in ("columns", "recordings")}
    for number, facts in enumerate([general, *about.get("recordings", ())]):
        for item, value in _flatten(facts):
            yield number or None, item, value


def _flatten(facts: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in facts.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", json.dumps(value) if isinstance(value, list | tuple) else value


def _add_sheet(
    book: xlsxwriter.Workbook, name: str, widths: Mapping[str, int], rows: Iterable[Row]
) -> None:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    for column, (heading, width) in enumerate(widths.items()):
        sheet.set_column(column, column, width)
        _write_cell(sheet, 0, column, heading)
    for row, values in enumerate(rows, start=1):
        for column, value in enumerate(values):
            if value is not None:
                _write_cell(sheet, row, column, value)


def _write_cell(sheet: Worksheet, row: int, column: int, value: object) -> None:
    """Never `sheet.write`, which makes formulas and links out of text."""
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, float) and math.isfinite(value):
        sheet.write_number(row, column, _Exact(value))
    elif isinstance(value, int) and abs(value) < 10**_SHOWN_DIGITS:
        sheet.write_number(row, column, value)
    else:
        text = str(value)
        _check_length(text, f"The sheet {sheet.name!r}")
        sheet.write_string(row, column, text)
