"""Split text into rows of cells."""

import contextlib
import csv
import io
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import charset_normalizer
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from analysis.errors import InputError
from analysis.tables.columns import name_key
from analysis.tables.values import matches

FORMATS = 'Save the table as "CSV UTF-8", Excel or Parquet.'
BLANK = " \t\n\xa0\u3000-"  # a row of dashes is a ruled line
FOOTER = "END OF FILE"  # the last row of Gorilla's exports
MAX_ROWS, MAX_COLUMNS, MAX_CELLS, MAX_ROW_BYTES = 20_000_000, 16_384, 100_000_000, 10_000_000

_SEPARATORS = "\t;|,"  # the first wins a tie. Commas are last, as they may be decimal marks.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]

logger = logging.getLogger(__name__)


def check_size(height: int, width: int) -> None:
    if height > MAX_ROWS or width > MAX_COLUMNS or height * width > MAX_CELLS:
        raise InputError(
            f"The table has {height:,} rows and {width:,} columns. The limits are {MAX_ROWS:,} "
            f"rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Split it."
        )


def as_utf8(data: bytes) -> bytes:
    # A table has too few words for a good guess at its encoding, and a free guess garbles most
    # Windows files. So we give the library a tiny sample, and the first encoding that fits wins.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or str(match).count("\0", 0, 1000) > 3:
        raise InputError(f"The file is not text. {FORMATS}")
    if not match.encoding.startswith("utf"):
        logger.warning('Reading it as Western European text. For other letters, use "CSV UTF-8".')
    text = io.TextIOWrapper(io.BytesIO(data), match.encoding.replace("utf_8", "utf_8_sig"))
    del match  # it holds the whole text, at up to four bytes a letter
    return b"".join(map(str.encode, iter(lambda: text.read(2**20), "")))


class Text:
    """A text file, or a `sheet` as CSV. `head` has its first filled rows, counted from 0."""

    def __init__(self, data: bytes, expect: Sequence[str], sheet: str = "") -> None:
        csv.field_size_limit(MAX_ROW_BYTES)
        self.data, self.expect, self.sheet = data, expect, sheet
        self.separator = "," if sheet else max(_SEPARATORS, key=self._rating)
        if hint := re.match(rb'(?i)"?sep=([\t -~]).*', data):  # Excel's line such as sep=;
            self.separator, self.data = hint[1].decode(), data[hint.end() :]
        elif re.match(rb'"[^"]*"( "[^"]*")+\n', data):  # R's write.table
            self.separator = " "
        self.head = self._head(self.separator)

    def known_names(self, cells: list[str]) -> int:
        return len(set(map(name_key, self.expect)).intersection(map(name_key, set(cells))))

    def place(self, row: int) -> str:
        """Say where a row is. In a text file, one cell may hold several lines."""
        if self.sheet:
            return f"Sheet {self.sheet!r}, row {row + 1}"
        above = islice(_rows(self.data, self.separator), row)
        return f"Line {row + 1 + sum(''.join(cells).count(chr(10)) for cells in above)}"

    def rows_from(self, start: int, width: int) -> pa.Table:
        """Split the rows from `start` on. Arrow needs a tidy file, so any other is tidied."""
        check_size(self.data.count(b"\n"), width)
        ends = rf"\r\n\x{ord(self.separator):02x}"
        cell = rf'("[^"]*")+| *([^" {ends}][^{ends}]*)?'  # Arrow would let bad quotes pass
        if b'"' not in self.data or matches(self.data, rf"(({cell})([{ends}]|$))*").as_py():
            with contextlib.suppress(pa.ArrowInvalid):
                trailing = max(len(self.head[max(self.head)]) - width, 0)
                return self._split(self.data, start, width, trailing)
        tidy = io.TextIOWrapper(file := io.BytesIO(), "utf-8", newline="", write_through=True)
        write, row = csv.writer(tidy, delimiter=self.separator).writerow, -1
        try:
            for row, cells in enumerate(_rows(self.data, self.separator, strict=True)):
                is_margin = row < start or "".join(cells).strip(BLANK) in ("", FOOTER)
                write([""] * width if is_margin else self._fit(row, cells, width))
            return self._split(file.getvalue(), start, width)
        except (csv.Error, pa.ArrowInvalid):
            raise InputError(
                f'{self.place(row + 1)} cannot be split into cells. Look for a quote (") that is '
                f"not closed, or not doubled. A row may have {MAX_ROW_BYTES:,} bytes."
            ) from None

    def _split(self, data: bytes, start: int, width: int, empty: int = 0) -> pa.Table:
        kinds = {str(i): pa.string() if i < width else pa.null() for i in range(width + empty)}
        read = ReadOptions(column_names=list(kinds), use_threads=False, block_size=MAX_ROW_BYTES)
        read.skip_rows_after_names = start
        parse = ParseOptions(delimiter=self.separator, ignore_empty_lines=False)
        parse.newlines_in_values = b'"' in data
        convert = ConvertOptions(check_utf8=False, column_types=kinds, null_values=[""])
        return read_csv(pa.py_buffer(data), read, parse, convert).select(range(width))

    def _fit(self, row: int, cells: list[str], width: int) -> list[str]:
        if len(cells) < width:
            raise InputError(
                f"{self.place(row)} has {len(cells)} of the header's {width} cells, and starts "
                f"{cells[0]!r}. Add separators for its empty cells, or delete it if it is not data."
            )
        if extra := next(filter(str.strip, cells[width:]), None):
            raise InputError(
                f"{self.place(row)} has {extra!r} beyond the header's {width} columns. Put quotes "
                "around a value that holds the separator, such as a decimal comma. If each row "
                "starts with its name, as in R, start the header with a separator. Or add a name."
            )
        return cells[:width]

    def _head(self, separator: str) -> dict[int, list[str]]:
        rows = enumerate(_rows(self.data[: MAX_ROW_BYTES // 10], separator))
        return dict(islice((r for r in rows if "".join(r[1]).strip(BLANK + _SEPARATORS)), 100))

    def _rating(self, separator: str) -> tuple[int, float]:
        """Score a separator by the expected names that it finds, then by rows of equal width."""
        rows = self._head(separator).values()
        widths = [len(cells) for cells in rows if len(cells) > 1]
        alike = max(map(widths.count, widths)) / len(rows) if widths else 0
        return max(map(self.known_names, rows), default=0), alike


def _rows(data: bytes, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", "ignore")  # a letter may be cut in two
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
