"""Gather the rows below the header into columns, leaving out what is only margin."""

import itertools
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.errors import FILE_ROW, InputError
from analysis.tables.cells import all_match, first
from analysis.tables.columns import canonical_names, name_key
from analysis.tables.header import BLANK, Header, Row, find_header, is_blank
from analysis.tables.text import Block, Rows
from analysis.tables.values import WHOLE, typed_columns, typed_if_lossless

MAX_COLUMNS = 16_384
MAX_CELLS = 100_000_000

_CELLS_PER_BATCH = 50_000
_FOOTER = "END OF FILE"  # Gorilla's last row
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # as pandas saves a column that it read without a name
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


class Wanted(NamedTuple):
    """The arguments of `read_table`."""

    expect: Sequence[str]
    typed: Sequence[str] | None
    as_written: bool
    progress: Callable[[float], None]

    def is_typed(self, name: str) -> bool:
        return self.typed is None or name_key(name) in map(name_key, self.typed)


def check_size(height: int, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    if height * width > MAX_CELLS:
        raise InputError(f"The table has more than the limit of {MAX_CELLS:,} cells. Split it.")


def to_frame(rows: Rows, wanted: Wanted) -> pd.DataFrame:
    is_sure = rows.separator != "," or rows.opening.startswith('"')
    header = find_header(rows.head, wanted.expect, rows.unit, is_sure=is_sure)
    check_size(0, len(header.names))
    lines: list[Sequence[int]] = []
    chunks: list[list[pa.Array]] = [[] for _ in header.names]
    left_out, height = array("i"), 0
    for block in _body(rows, header, left_out):
        lines.append(block.lines)
        check_size(height := height + len(block.lines), len(chunks))
        for column, cells in zip(chunks, block.columns, strict=False):
            column += pc.utf8_trim_whitespace(cells).chunks
        wanted.progress(rows.share_read / 2)

    def place(row: int) -> str:
        return f"{rows.unit} {next(itertools.islice(itertools.chain(*lines), row, None))}"

    texts = [pa.chunked_array(column, pa.string()) for column in chunks]
    columns = _named_columns(header.names, texts, wanted, place)
    chunks = texts = []  # so that each column's text is freed once it has a type
    _refuse_summary_row(columns, place)
    passing = {name for name in columns if not wanted.is_typed(name)}
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    usual_mark = None if rows.separator == ";" else "."
    series = dict.fromkeys(columns)
    for done, (name, cells) in enumerate(typed_columns(columns, place, usual_mark, passing), 1):
        if name in passing and not wanted.as_written:
            cells = typed_if_lossless(cells)
        series[name] = cells if isinstance(cells, np.ndarray) else cells.to_pandas()
        if cells.nbytes > 10_000_000:
            pa.default_memory_pool().release_unused()
        wanted.progress(0.5 + done / len(series) / 2)
    frame = pd.DataFrame(series, copy=False)
    if left_out and left_out[0] < len(frame):
        skipped = np.bincount(left_out, minlength=len(frame))[: len(frame)].cumsum()
        frame.index = pd.Index(frame.index + skipped, name=FILE_ROW)
    return frame


def _body(rows: Rows, header: Header, left_out: "array[int]") -> Iterator[Block]:
    """Yield the data, and note in `left_out` how many rows of it precede each other row."""
    width, height = len(header.names), 0
    batch: list[Row] = []

    def as_block() -> Block:
        lines, cells = zip(*batch, strict=True)
        batch.clear()
        columns = [pa.chunked_array([column], pa.string()) for column in zip(*cells, strict=True)]
        return Block(array("i", lines), columns)

    for part in rows:
        if isinstance(part, Block) and _is_all_data(part, header):
            yield from [as_block(), part] if batch else [part]
            height += len(part.lines)
            continue
        for line, cells in part.rows() if isinstance(part, Block) else [part]:
            if line <= header.line:
                continue
            is_footer = cells[:1] == [_FOOTER] and is_blank(cells[1:])
            if line <= header.last_line or is_blank(cells) or cells == header.cells or is_footer:
                left_out.append(height)
                continue
            fitted = cells if len(cells) == width else _cut(cells, width, f"{rows.unit} {line}")
            batch.append((line, fitted))
            height += 1
        if len(batch) > max(100, _CELLS_PER_BATCH // width):
            yield as_block()
    if batch:
        yield as_block()


def _is_all_data(block: Block, header: Header) -> bool:
    """Whether the rows fit the header, and none of them is blank, the header or the footer."""
    width = len(header.names)
    if len(block.columns) < width or not all(all_match(c, " *") for c in block.columns[width:]):
        return False
    is_other = True
    for name, cells in zip(header.cells, block.columns, strict=False):
        others = pa.array(["", name.strip(BLANK), _FOOTER])
        is_other = pc.and_(is_other, pc.is_in(pc.utf8_trim(cells, BLANK), others))
        if not pc.any(is_other).as_py():
            return True
    return False


def _cut(cells: list[str], width: int, place: str) -> list[str]:
    if len(cells) < width:
        raise InputError(
            f"{place} has {len(cells)} of the header's {width} cells, and starts {cells[0]!r}. "
            "Add separators for its empty cells, or delete it if it is not data."
        )
    if extra := next(filter(str.strip, cells[width:]), None):
        raise InputError(
            f"{place} has {extra!r} beyond the header's {width} columns. Name that column, "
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
            is_spare = firsts.setdefault(name, position) < position and not wanted.is_typed(name)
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
