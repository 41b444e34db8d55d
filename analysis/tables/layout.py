"""Gather the rows below the header into columns, without empty rows and repeated headers."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.errors import FILE_ROW, InputError
from analysis.tables.columns import canonical_names
from analysis.tables.header import find_header
from analysis.tables.text import BLANK, FOOTER, Text
from analysis.tables.values import WHOLE, IsTyped, Place, all_match, typed_columns

_Named = tuple[str, pa.Array]
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # as pandas saves a column that it read without a name
_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|mean|average):?")


def to_frame(text: Text, is_typed: IsTyped, as_written: bool) -> pd.DataFrame:
    top, names, header = find_header(text)
    cells = text.rows_from(top + 1, len(names)).columns
    is_data = ~_is_among(cells, [*header, [], [FOOTER]])  # joined files repeat the header

    def place(row: int) -> str:
        return text.place(top + 1 + np.flatnonzero(is_data)[row])

    kept = (cells.pop(0) if is_data.all() else cells.pop(0).filter(is_data) for _ in names)
    named = list(_named_columns(zip(names, kept, strict=True), is_typed, place))
    names = canonical_names([name for name, _ in named], text.expect)
    columns = {name: named.pop(0)[1] for name in names}  # so that each is freed once it is typed
    _refuse_summary_row(columns.values(), place)
    frame = typed_columns(columns, is_typed, as_written, text.separator, place)
    if not is_data[: len(frame)].all():
        frame.index = pd.Index(np.flatnonzero(is_data), name=FILE_ROW)
    return frame


def _is_among(columns: list[pa.Array], rows: list[list[str]]) -> NDArray[np.bool_]:
    """Which rows of the table say the same as one of `rows`."""
    is_alike = np.ones((len(rows), len(columns[0])), bool)
    for column, *cells in zip(columns, *(row + [""] * len(columns) for row in rows), strict=False):
        if is_alike.any():
            bare = pc.utf8_trim(column, BLANK)
            is_alike &= [np.asarray(pc.equal(bare, cell.strip(BLANK))) for cell in cells]
    return np.asarray(is_alike.any(axis=0))


def _named_columns(columns: Iterable[_Named], is_typed: IsTyped, place: Place) -> Iterator[_Named]:
    """Drop unnamed columns that are empty or hold row numbers. Keep a column of row names."""
    firsts: dict[str, int] = {}
    for position, (name, column) in enumerate(columns, start=1):
        if not _UNNAMED.fullmatch(name):
            is_spare = firsts.setdefault(name, position) < position and not is_typed(name)
            yield f"{name}_{position}" if is_spare else name, column
        elif (row := pc.index(pc.match_substring_regex(column, r"[^\s\pZ]"), True).as_py()) < 0:
            continue
        elif firsts and is_typed(f"column_{position}"):
            raise InputError(
                f"{place(row)} has {column[row].as_py()!r} in column {position}, which has no "
                "name. Name the column or delete it."
            )
        elif firsts or not all_match(column, f" *{WHOLE} *"):
            yield f"column_{position}" if firsts else "row_name", column
            firsts[""] = position  # so that no later column is taken for the row names


def _refuse_summary_row(columns: Iterable[pa.Array], place: Place) -> None:
    """Refuse a last row of totals, which would be mistaken for one more observation."""
    column: pa.Array = next((c for c in columns if len(c) > 1 and c[-1].as_py().strip()), [])
    is_sum = len(column) and _SUMMARY.fullmatch(label := column[-1].as_py().strip())
    if is_sum and (row := pc.index(column, column[-1]).as_py()) == len(column) - 1:
        raise InputError(
            f"{place(row)} starts with {label!r}, so it seems to sum up the rows above. "
            "Delete it, or give it another label if it is data."
        )
