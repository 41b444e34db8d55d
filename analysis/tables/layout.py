"""Gather the rows below the header into columns, leaving out what is only margin."""

import bisect
import itertools
import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.errors import FILE_ROW, InputError
from analysis.progress import Progress
from analysis.tables.columns import canonical_names
from analysis.tables.header import find_header
from analysis.tables.text import BLANK, Text
from analysis.tables.values import WHOLE, all_match, typed_columns

IsTyped = Callable[[str], bool]

_FOOTER = ["END OF FILE"]  # Gorilla's last row
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # as pandas saves a column that it read without a name
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def to_frame(text: Text, is_typed: IsTyped, as_written: bool, report: Progress) -> pd.DataFrame:
    top, names, header = find_header(text)  # it comes again where files were joined end to end
    width = max(len(names), len(text.head[max(text.head)]))  # with the usual trailing separators
    blocks, numbering, masks = [], [], []
    for lines, block, misfits, share in text.blocks(width):
        is_data = ~_is_among(block, [*header, [], _FOOTER])
        is_data[: bisect.bisect(lines, top)] = False
        is_long = ~_is_among(block.select(range(len(names), width)), [[]])
        for row in sorted({*misfits, *np.flatnonzero(is_long)}):
            cells = misfits.get(row) or [column[row].as_py() for column in block.columns]
            if lines[row] > top and (is_data[row] or "".join(cells[len(names) :]).strip(BLANK)):
                _check_width(cells, len(names), f"{text.unit} {lines[row]}")
        blocks.append(block if is_data.all() else block.filter(is_data))
        numbering.append(lines)
        masks.append(is_data)
        report(int(50 * share), 100)
    is_data = np.concatenate(masks)

    def place(row: int) -> str:
        lines = itertools.compress(itertools.chain(*numbering), is_data)
        return f"{text.unit} {next(itertools.islice(lines, row, None))}"

    kept = _named_columns(names, pa.concat_tables(blocks), is_typed, place)
    names = canonical_names([name for name, _ in kept], text.expect)
    columns = {name: column for name, (_, column) in zip(names, kept, strict=True)}
    del blocks, kept  # so that each column's text is freed once it has a type
    _refuse_summary_row(columns, place)
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    usual_mark = None if text.separator == ";" else "."
    typed, series = typed_columns(columns, is_typed, as_written, usual_mark, place), {}
    for name, cells in zip(names, typed, strict=True):
        series[name] = cells
        report(50 + 50 * len(series) // len(names), 100)
    frame = pd.DataFrame(series, copy=False)
    below = is_data[bisect.bisect(numbering[0], top) :]
    if not below[: len(frame)].all():
        frame.index = pd.Index(np.flatnonzero(below), name=FILE_ROW)
    return frame


def _is_among(block: pa.Table, rows: list[list[str]]) -> NDArray[np.bool_]:
    """Which rows of the block say the same as one of `rows`."""
    padded = (row + [""] * block.num_columns for row in rows)
    is_alike = np.ones((len(rows), len(block)), bool)
    for column, *cells in zip(block.columns, *padded, strict=False):
        if is_alike.any():
            bare = pc.utf8_trim(column, BLANK)
            is_alike &= [np.asarray(pc.equal(bare, cell.strip(BLANK))) for cell in cells]
    return np.asarray(is_alike.any(axis=0))


def _check_width(cells: list[str], width: int, place: str) -> None:
    if len(cells) < width:
        raise InputError(
            f"{place} has {len(cells)} of the header's {width} cells, and starts {cells[0]!r}. "
            "Add separators for its empty cells, or delete it if it is not data."
        )
    if extra := next(filter(None, map(str.strip, cells[width:])), None):
        raise InputError(
            f"{place} has {extra!r} beyond the header's {width} columns. Put quotes around a value "
            "that holds the separator, such as a decimal comma. If each row starts with its name, "
            "as R writes, start the header with a separator. Or else name that column."
        )


def _named_columns(
    names: list[str], table: pa.Table, is_typed: IsTyped, place: Callable[[int], str]
) -> list[tuple[str, pa.Array]]:
    """Drop empty margins and the row numbers that R and pandas save; keep their row names."""
    kept: list[tuple[str, pa.Array]] = []
    firsts: dict[str, int] = {}
    for position, (name, column) in enumerate(zip(names, table.columns, strict=False), start=1):
        if not _UNNAMED.fullmatch(name):
            is_spare = firsts.setdefault(name, position) < position and not is_typed(name)
            kept.append((f"{name}_{position}" if is_spare else name, column))
        elif (row := pc.index(pc.match_substring_regex(column, r"[^\s\pZ]"), True).as_py()) < 0:
            continue
        elif kept and not is_typed(f"column_{position}"):
            kept.append((f"column_{position}", column))
        elif kept:
            raise InputError(
                f"{place(row)} has {column[row].as_py()!r} in column {position}, which has no "
                "name. Name the column or delete it."
            )
        elif not all_match(column, f" *{WHOLE} *"):
            kept.append(("row_name", column))
    return kept


def _refuse_summary_row(columns: dict[str, pa.Array], place: Callable[[int], str]) -> None:
    """A row of totals would pass for one more observation."""
    filled = (column for column in columns.values() if len(column) > 1)
    column: pa.Array = next((c for c in filled if c[-1].as_py().strip()), [])
    is_sum = len(column) and _SUMMARY.fullmatch(label := column[-1].as_py().strip())
    if is_sum and (row := pc.index(column, column[-1]).as_py()) == len(column) - 1:
        raise InputError(
            f"{place(row)} starts with {label!r}, so it seems to sum up the rows above. "
            "Delete it, or give it another label if it is data."
        )
