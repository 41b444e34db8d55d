"""Split text into rows of cells."""

import csv
import io
import itertools
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, InvalidRow, ParseOptions, ReadOptions, read_csv

from analysis.errors import InputError
from analysis.tables.columns import name_key

Rows = dict[int, list[str]]  # by line number, or by position in a block

FORMATS = 'Save the table as "CSV UTF-8", Excel or Parquet.'
BLANK = " \t\n\xa0\u3000-"  # dashes alone are a ruled line, or a row that says it has nothing
MAX_COLUMNS, MAX_CELLS, MAX_ROW = 16_384, 100_000_000, 10_000_000

_OPENING, _STRETCH, _STRETCH_PER_COLUMN = 100_000, 2_000_000, 1000  # characters
_SEPARATORS = "\t;|,"  # commas come last and lose a tie, as they may be decimal
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_QUOTED = '"[^"]*(?:""[^"]*)*"'

logger = logging.getLogger(__name__)


def check_size(height: int, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    if height * width > MAX_CELLS:
        raise InputError(f"The table has more than the limit of {MAX_CELLS:,} cells. Split it.")


class Text:
    """A text file, or a `sheet` as CSV. `head` has its first filled rows, by line number."""

    def __init__(self, file: io.BytesIO, expect: Sequence[str], sheet: str = "") -> None:
        csv.field_size_limit(2**31 - 1)
        self.sheet, self.unit = sheet, f"Sheet {sheet!r}, row" if sheet else "Line"
        self.expect, self._size = expect, len(file.getvalue())
        self._file = io.TextIOWrapper(file, "utf-8" if sheet else _encoding(file.getvalue()))
        lines = [self._file.read(_OPENING), *(self._file.readline(MAX_ROW) for _ in range(5))]
        self.opening = "".join(lines).lstrip("\ufeff")
        self.separator = "," if sheet else max(_SEPARATORS, key=self._rating)
        if hint := re.match(r'(?i)"?sep=([\t -~]).*', self.opening):  # Excel's
            self.separator, self.opening = hint[1], self.opening[hint.end() :]
        elif re.match(r'"[^"]*"( "[^"]*")+\n', self.opening):  # R's write.table
            self.separator = " "
        rows = self._rows(self.opening, self.separator, 1)
        self.head = dict(itertools.islice((r for r in rows if "".join(r[1]).strip(BLANK)), 100))

    def known_names(self, cells: list[str]) -> int:
        return len(set(map(name_key, self.expect)).intersection(map(name_key, set(cells))))

    def blocks(self, width: int) -> Iterator[tuple[Sequence[int], pa.Table, Rows, float]]:
        """Yield line numbers, their rows and misfits as `_split` gives them, and the share read."""
        line, height, rest = 1, 0, self.opening
        with self._file:  # closing frees the bytes
            stretches = iter(lambda: self._file.read(_STRETCH + _STRETCH_PER_COLUMN * width), "")
            for stretch in itertools.chain(stretches, "\n"):
                text, rest = _whole_rows(rest + stretch, self.separator)
                if breaks := text.count("\n"):
                    check_size(height + breaks, width)
                    block, misfits = _split(text, self.separator, width)
                    lines: Sequence[int] = range(line, line + len(block))
                    if len(block) < breaks:  # some cells have several lines
                        lines = [start for start, _ in self._rows(text, self.separator, line)]
                    yield lines, block, misfits, self._file.buffer.tell() / self._size
                    line += len(block) if self.sheet else breaks
                    height += len(block)
                if len(rest) > MAX_ROW:
                    break
        if rest:
            raise InputError(
                f'Line {line} cannot be split into cells. Look for a quote (") that is not closed, '
                f"or not doubled inside a quoted cell. A row may have {MAX_ROW:,} characters."
            )

    def _rating(self, separator: str) -> tuple[int, float]:
        """Rate a separator by the names it reveals, then by the share of rows it splits alike."""
        rows = [row for _, row in itertools.islice(self._rows(self.opening, separator, 1), 100)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        alike = max(widths.values()) / len(rows) if widths else 0
        return max(map(self.known_names, rows), default=0), alike

    def _rows(self, text: str, separator: str, start: int) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        line = start
        for cells in reader:
            yield line, cells
            line = line + 1 if self.sheet else start + reader.line_num


def _encoding(data: bytes) -> str:
    # A table has too little prose to guess a code page from: left free, the guess garbles most
    # Windows files and some UTF-8. With next to no sample, the first encoding that fits wins.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or str(match).count("\0", 0, 1000) > 3:
        raise InputError(f"The file is not text. {FORMATS}")
    if not match.encoding.startswith("utf"):
        logger.warning(
            "Reading the table as Western European text. "
            'If its letters look wrong, save it as "CSV UTF-8".'
        )
    return match.encoding


def _whole_rows(text: str, separator: str) -> tuple[str, str]:
    """Cut before the first row that is unfinished or badly quoted, which Arrow would let pass."""
    if '"' not in text:
        return text[: (end := text.rfind("\n") + 1)], text[end:]
    ends = rf"\n\x{ord(separator):02x}"
    cell = rf' *({_QUOTED}|[^" {ends}][^{ends}]*)?'
    rest = pc.replace_substring_regex(text, rf"^(({cell}[{ends}])*{cell}\n)?", "").as_py()
    text = text.removesuffix(rest)
    if ' "' in text:  # Arrow takes a quote after a space for part of the text
        text = re.sub(rf"(?<![^{ends}]) *({_QUOTED})", r"\1", text)
    return text, rest


def _split(text: str, separator: str, width: int) -> tuple[pa.Table, Rows]:
    """Return all rows, cut or padded to `width`, and by position those that had to be."""
    data, names, misfits = text.encode(), list(map(str, range(width))), {}

    def note(row: InvalidRow) -> str:
        misfits[row.number - 1] = next(csv.reader([row.text], delimiter=separator))
        return "skip"

    block = read_csv(
        pa.py_buffer(data),
        ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        ParseOptions(delimiter=separator, ignore_empty_lines=False, invalid_row_handler=note),
        ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    if misfits:
        columns = list(itertools.zip_longest(names, *misfits.values(), fillvalue=""))[:width]
        block = pa.concat_tables([block, pa.table({name: cells for name, *cells in columns})])
        others = np.delete(np.arange(len(block)), list(misfits))
        block = block.take(np.argsort([*others, *misfits]))
    return block, misfits
