"""Split text into rows of cells: plain stretches with Arrow, and the rest with `csv`."""

import csv
import io
import itertools
import logging
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

import charset_normalizer
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from analysis.errors import InputError
from analysis.tables.cells import matches
from analysis.tables.header import Row, is_blank, known_names

FORMATS = 'Save the table as "CSV UTF-8", Excel or Parquet.'
MAX_LINE = 10_000_000

_HEAD_ROWS = 100  # the header lies among these
_OPENING, _BLOCK, _BLOCK_PER_COLUMN = 100_000, 2_000_000, 1000  # characters
_SEPARATORS = "\t;|,"  # commas come last and lose a tie, as they may be decimal
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]

logger = logging.getLogger(__name__)


class Block(NamedTuple):
    """Rows of one width, after their line numbers."""

    lines: Sequence[int]
    columns: list[pa.ChunkedArray]

    def rows(self) -> Iterator[Row]:
        cells = zip(*(pc.ascii_ltrim(c, " ").to_pylist() for c in self.columns), strict=True)
        return zip(self.lines, map(list, cells), strict=True)


def encoding_of(file: io.BytesIO) -> str:
    # A table has too little prose to guess a code page from: left free, the guess garbles most
    # Windows files and some UTF-8. With next to no sample, the first encoding that fits wins.
    match = charset_normalizer.from_bytes(
        file.getvalue(), steps=1, chunk_size=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(f"The file is not text. {FORMATS}")
    if not match.encoding.startswith("utf"):
        logger.warning(
            "Reading the table as Western European text. "
            'If its letters look wrong, save it as "CSV UTF-8".'
        )
    return match.encoding


class Rows:
    """The rows of a text, or of a `sheet` as CSV. `head` has the first few that are filled."""

    def __init__(self, file: io.BytesIO, expect: Sequence[str], sheet: str = "") -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        self.sheet = sheet
        self.unit = f"Sheet {sheet!r}, row" if sheet else "Line"
        self._file, self._size, self._width = file, len(file.getvalue()), 1
        self._text = io.TextIOWrapper(file, "utf-8" if sheet else encoding_of(file))
        self.opening = self._read(_OPENING, lines=5).lstrip("\ufeff")
        if self.opening.count("\0", 0, 1000) > 3:
            raise InputError(f"The file is not text. {FORMATS}")
        if self.opening.lstrip().startswith(('{"', "[{", "{\n", "[\n")):
            raise InputError(f"This is JSON. {FORMATS} For a recording, use `pagi export`.")
        separators = "," if sheet else _SEPARATORS
        if hint := re.match(r'(?i)"?sep=(.).*', self.opening):  # Excel's
            separators, self.opening = hint[1], self.opening[hint.end() :]
        elif re.match(r'"[^"]*"( "[^"]*")+\n', self.opening):  # R's write.table
            separators = " "
        heads = {separator: self._head(separator) for separator in separators}
        self.separator = max(heads, key=lambda separator: _fit(heads[separator], expect))
        self.head = heads[self.separator]

    def __iter__(self) -> Iterator[Row | Block]:
        line, text = 1, self.opening
        with self._text:  # closing frees the bytes
            while text:
                if line > 1 and (columns := _split_plain(text, self.separator, self._width)):
                    yield Block(range(line, line := line + len(columns[0])), columns)
                else:
                    line = yield from self._split(text, self.separator, line, self._text)
                text = self._read(max(_BLOCK, _BLOCK_PER_COLUMN * self._width), lines=1)

    def _read(self, characters: int, lines: int) -> str:
        """Read so many characters, and then up to the end of so many lines."""
        text, *ends = self._text.read(characters), *map(self._text.readline, [MAX_LINE] * lines)
        if MAX_LINE in map(len, ends):
            raise InputError(f"A line is longer than the limit of {MAX_LINE:,} characters.")
        self.share_read = self._file.tell() / (self._size or 1)
        return "".join([text, *ends])

    def _head(self, separator: str) -> list[Row]:
        rows = self._split(self.opening, separator, 1, None)
        return list(itertools.islice((row for row in rows if not is_blank(row[1])), _HEAD_ROWS))

    def _split(
        self, text: str, separator: str, start: int, more: Iterable[str] | None
    ) -> Generator[Row, None, int]:
        """Yield rows, and return the next line's number. An open quote runs on into `more`."""
        lines = io.StringIO(text).readlines()
        reader = csv.reader(
            itertools.chain(lines, more or ()),
            delimiter=separator,
            skipinitialspace=True,
            strict=more is not None,
        )
        line = start
        try:
            while reader.line_num < len(lines):
                cells = next(reader)
                self._width = len(cells) or self._width
                yield line, cells
                line = line + 1 if self.sheet else start + reader.line_num
        except csv.Error as error:
            raise InputError(
                f"Line {line} cannot be split into cells ({error}). "
                'Look for a quote (") that is not closed, or not doubled inside a quoted cell.'
            ) from None
        return line


def _fit(head: list[Row], expect: Sequence[str]) -> tuple[int, float]:
    """Rate a separator by the names it reveals, then by the share of rows that it splits alike."""
    widths = Counter(len(cells) for _, cells in head if len(cells) > 1)
    alike = max(widths.values()) / len(head) if widths else 0
    return max((known_names(cells, expect) for _, cells in head), default=0), alike


def _split_plain(text: str, separator: str, width: int) -> list[pa.ChunkedArray] | None:
    """Split rows of one width, unless their quotes are such that Arrow would misread them."""
    cell = rf'"([^"\n]|"")*"| *([^" \n{separator}][^\n{separator}]*)?'
    pattern = rf"(({cell})[\n{separator}])*({cell})"
    if separator not in _SEPARATORS or (
        '"' in text and not matches(pa.array([text]), pattern)[0].as_py()
    ):
        return None
    data, names = text.encode(), list(map(str, range(width)))
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)
