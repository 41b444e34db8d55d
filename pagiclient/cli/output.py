"""Results go to stdout, as text, JSON or CSV; remarks go to stderr."""

import csv
import itertools
import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import click

from pagiclient.text import printable, printable_lines, spreadsheet_safe

TableFormat = Literal["json", "csv"] | None
Row = Sequence[object]

_ROWS_THAT_SET_WIDTHS = 1000


def remark(message: str) -> None:
    """Tell the user something that is not part of the result. Control characters are spelt out."""
    # Click's own stderr would go past a progress display, and garble it.
    click.echo(printable_lines(message), file=sys.stderr, err=True)


def print_text(text: str = "") -> None:
    """Print words that are part of the result. Control characters are spelt out."""
    click.echo(printable_lines(text))


def print_table(columns: Iterable[object], rows: Iterable[Row], table_format: TableFormat) -> None:
    """Print rows as they come. None and NaN are missing values; no cell is ever cut short."""
    names = [str(column) for column in columns]
    if table_format == "csv":
        cells = ([_csv_cell(cell) for cell in row] for row in itertools.chain([names], rows))
        if sys.stdout.isatty():  # a file gets the text as it is
            cells = ([printable(c) if isinstance(c, str) else c for c in row] for row in cells)
        csv.writer(sys.stdout, lineterminator="\n").writerows(cells)
    else:
        layout = _json_lines if table_format == "json" else _aligned_lines
        sys.stdout.writelines(layout(names, iter(rows)))


def _csv_cell(cell: object) -> object:
    if isinstance(cell, str):
        return spreadsheet_safe(cell)
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _json_lines(names: list[str], rows: Iterator[Row]) -> Iterator[str]:
    encode = json.JSONEncoder(default=_as_builtin).encode
    yield "["
    for number, row in enumerate(rows):
        cells = (None if isinstance(c, float) and not math.isfinite(c) else c for c in row)
        yield (",\n" if number else "\n") + encode(dict(zip(names, cells, strict=True)))
    yield "\n]\n"


def _as_builtin(cell: object) -> object:
    return cell.item() if hasattr(cell, "item") else str(cell)  # NumPy scalars; dates


def _aligned_lines(names: list[str], rows: Iterator[Row]) -> Iterator[str]:
    head = list(itertools.islice(rows, _ROWS_THAT_SET_WIDTHS))
    fields = []
    for column in zip(names, *head, strict=True):
        side = "<" if any(isinstance(cell, str) for cell in column[1:]) else ">"
        fields.append(f"{{:{side}{max(len(_text(cell)) for cell in column)}}}")
    template = "  ".join(fields)
    for row in itertools.chain([names], head, rows):
        yield template.format(*map(_text, row)).rstrip() + "\n"


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.6g}"
    return "" if cell is None else printable(str(cell))
