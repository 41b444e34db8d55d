"""Find the table in a file's rows: its header, its body, and what is only margin."""

import itertools
import logging
import re
import statistics
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.errors import FILE_ROW, InputError
from analysis.tables.cells import all_match, first
from analysis.tables.columns import canonical_names, name_key
from analysis.tables.values import ANY_NUMBER, GAPS, WHOLE, typed_columns, typed_if_lossless

Row = tuple[int, list[str]]  # the cells, after their line number in the file

HEAD_ROWS = 100  # the header lies among these
MAX_COLUMNS = 16_384
_CELLS_PER_BATCH = 50_000
_BLANK = " \t\n\xa0\u3000-"
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # as pandas saves a column that it read without a name
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)

logger = logging.getLogger(__name__)


class Wanted(NamedTuple):
    """The arguments of `read_table`."""

    expect: Sequence[str]
    typed: Sequence[str] | None
    as_written: bool

    def passing(self, names: Iterable[str]) -> set[str]:
        """The columns that only pass through."""
        if self.typed is None:
            return set()
        keys = set(map(name_key, self.typed))
        return {name for name in names if name_key(name) not in keys}


def known_names(head: Iterable[Row], expect: Sequence[str]) -> list[int]:
    """Count the expected names in each row."""
    keys = set(map(name_key, expect))
    return [len(keys.intersection(map(name_key, cells))) for _, cells in head]


def to_frame(
    rows: Iterable[Row], wanted: Wanted, *, unit: str, usual_mark: str | None
) -> pd.DataFrame:
    """Make a data frame. Messages call a row of the file a `unit`, such as "Line"."""
    left_out = array("q")

    def those(rows: Iterable[Row], keep: Callable[[list[str]], object]) -> Iterator[Row]:
        for row in rows:
            if keep(row[1]):
                yield row
            else:
                left_out.append(row[0])

    # Dashes alone are a ruled line, or a row that says it has nothing.
    filled = those(rows, lambda cells: "".join(cells).strip(_BLANK))
    head = list(itertools.islice(filled, HEAD_ROWS))
    if not head:
        raise InputError("The file is empty.")
    start = _header_position(head, wanted.expect)
    names = _names(head[start], unit)
    if start:
        logger.warning(
            "%s %d is the header; what stands above it is left out.", unit, head[start][0]
        )
    _refuse_units_row(head[start + 1 :], unit)
    top, header = head[start]  # it comes again wherever files were joined end to end
    body = those(itertools.chain(head[start:], filled), header.__ne__)
    lines, cells = _gather(body, len(names), unit)

    def place(row: int) -> str:
        return f"{unit} {lines[row]}"

    columns = _named_columns(names, cells, wanted, place)
    del cells
    _refuse_summary_row(columns, place)
    passing = wanted.passing(columns)
    columns = typed_columns(columns, place, usual_mark, passing)
    if not wanted.as_written:
        columns |= {name: typed_if_lossless(columns[name]) for name in passing}
    frame: pd.DataFrame = pa.table(columns).to_pandas()
    skipped = np.searchsorted(sorted(line for line in left_out if line > top), lines)
    if skipped.any():
        frame.index = pd.Index(frame.index + skipped, name=FILE_ROW)
    return frame


def _header_position(head: list[Row], expect: Sequence[str]) -> int:
    known = known_names(head, expect)
    if max(known) > 1:  # one name alone may be a title or a value
        return known.index(max(known))
    # The header is the wordiest row down to the first that is as full as most. The first column
    # does not count towards being full: a title fills it, and a header may leave it empty.
    fullness = [len(_filled(cells[1:])) for _, cells in head]
    usual = statistics.median_high(fullness)
    first_full = next(i for i, count in enumerate(fullness) if count >= usual)
    return max(range(first_full + 1), key=lambda i: len(_words(head[i][1])))


def _filled(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _words(cells: list[str]) -> list[str]:
    return [cell for cell in _filled(cells) if not re.fullmatch(ANY_NUMBER, cell)]


def _names(header: Row, unit: str) -> list[str]:
    line, cells = header
    if not _words(cells):
        raise InputError(f"{unit} {line} holds only numbers. Put the columns' names above it.")
    names = [cell.strip() for cell in cells]
    while not names[-1]:
        names.pop()
    if len(names) > MAX_COLUMNS:
        raise InputError(f"The table has {len(names):,} columns; the limit is {MAX_COLUMNS:,}.")
    return names


def _gather(body: Iterable[Row], width: int, unit: str) -> tuple[Sequence[int], list[pa.Array]]:
    """Return the rows' line numbers and the trimmed columns, holding few Python strings at once."""
    lines = array("q")

    def fitted() -> Iterator[list[str]]:
        for line, cells in body:
            lines.append(line)
            yield cells if len(cells) == width else _cut(cells, width, f"{unit} {line}")

    stream = itertools.chain.from_iterable(fitted())
    batch_size = width * max(100, _CELLS_PER_BATCH // width)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while batch := list(itertools.islice(stream, batch_size)):
        for position, column in enumerate(chunks):
            column.append(pc.utf8_trim_whitespace(pa.array(batch[position::width], pa.string())))
    return lines, [pa.chunked_array(column, pa.string()) for column in chunks]


def _cut(cells: list[str], width: int, place: str) -> list[str]:
    if len(cells) < width:
        raise InputError(
            f"{place} has {len(cells)} of the header's {width} cells, and starts {cells[0]!r}. "
            "Add separators for its empty cells, or delete it if it is not data."
        )
    if extra := _filled(cells[width:]):
        raise InputError(
            f"{place} has {extra[0]!r} beyond the header's {width} columns. Name that column, "
            "or put quotes around a value that holds the separator, such as a decimal comma."
        )
    return cells[:width]


def _named_columns(
    names: list[str], cells: list[pa.Array], wanted: Wanted, place: Callable[[int], str]
) -> dict[str, pa.Array]:
    """Drop empty margins and the row numbers that R and pandas save; keep their row names."""
    kept: list[tuple[str, pa.Array]] = []
    firsts: dict[str, int] = {}
    for position, (name, column) in enumerate(zip(names, cells, strict=True), start=1):
        if not _UNNAMED.fullmatch(name):
            is_spare = firsts.setdefault(name, position) < position and wanted.passing([name])
            kept.append((f"{name}_{position}" if is_spare else name, column))
        elif (row := first(pc.not_equal(column, ""))) is None:
            continue
        elif kept and wanted.typed is not None:
            kept.append((f"column_{position}", column))
        elif kept:
            raise InputError(
                f"{place(row)} has {column[row].as_py()!r} in column {position}, which has no "
                "name. Name the column or delete it."
            )
        elif not all_match(column, WHOLE):
            kept.append(("row_name", column))
    spelt = canonical_names([name for name, _ in kept], wanted.expect)
    return {name: column for name, (_, column) in zip(spelt, kept, strict=True)}


def _refuse_units_row(body: list[Row], unit: str) -> None:
    """A second header row would turn every column of numbers into text."""
    if len(body) < 2 or any(re.match(r"\W*\d", cell) for cell in body[0][1]):
        return
    columns = zip(*(cells for _, cells in body), strict=False)
    units = [
        top
        for top, *rest in columns
        if top.strip().lower() not in GAPS and _filled(rest) and not _words(rest)
    ]
    if units:
        raise InputError(
            f"{unit} {body[0][0]} has text, such as {units[0]!r}, where the rows below have "
            "numbers. Delete it if it holds units or notes: the header must be a single row."
        )


def _refuse_summary_row(columns: dict[str, pa.Array], place: Callable[[int], str]) -> None:
    """A row of totals would pass for one more observation."""
    filled = (column for column in columns.values() if len(column) > 1 and column[-1].as_py())
    if (column := next(filled, None)) is None:
        return
    label, last = column[-1].as_py(), len(column) - 1
    if _SUMMARY.fullmatch(label) and first(pc.equal(column, label)) == last:
        raise InputError(
            f"{place(last)} starts with {label!r}, so it seems to sum up the rows above. "
            "Delete it, or give it another label if it is data."
        )
