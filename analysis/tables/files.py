"""Open a table, whatever its format. The content decides, since names often mislead."""

import csv
import io
import itertools
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import charset_normalizer
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import python_calamine as calamine

from analysis.errors import InputError
from analysis.tables.about import companion_of, with_about
from analysis.tables.columns import canonical_names, name_key, unify_spellings, use_columns
from analysis.tables.layout import HEAD_ROWS, Row, Wanted, known_names, to_frame

MAX_BYTES = 1_000_000_000

_SEPARATORS = "\t;|,"  # commas come last and lose a tie, as they may be decimal
_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_FORMATS = 'Save the table as "CSV UTF-8", Excel or Parquet.'

logger = logging.getLogger(__name__)


def read_table(
    path: str | os.PathLike[str],
    expect: Iterable[str] = (),
    *,
    typed: Iterable[str] | None = None,
    as_written: bool = False,
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file.

    `expect` names the columns that the caller knows. They help to find the header, and come back
    in that spelling whatever their case and spacing in the file. None of them has to be there.
    Columns of numbers arrive as numbers, and all others as they were written.

    `typed` names the only columns whose values the caller computes with. Any other is never
    refused, and becomes numbers only if its cells are plain decimals that stay distinct; with
    `as_written`, not even then.

    Raises `InputError` for a file that is damaged or could be read in two ways.
    """
    theirs = {name_key(ours): name for ours, name in (columns or {}).items()}
    expect = tuple(theirs.get(name_key(name), name) for name in expect)
    typed = None if typed is None else tuple(theirs.get(name_key(name), name) for name in typed)
    wanted = Wanted(expect, typed, as_written)
    try:
        frame = use_columns(_read(Path(path), wanted), columns or {})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    passing = wanted.passing(frame.columns)
    for name in frame.columns.intersection(list(wanted.expect)):
        if name not in passing and pd.api.types.infer_dtype(frame[name]) == "string":
            frame[name] = unify_spellings(frame[name])
    return frame


def _read(path: Path, wanted: Wanted) -> pd.DataFrame:
    if path.name.lower().endswith((".jsonl", ".jsonl.gz")):
        raise InputError(
            "This is a recording, not a table. Make one with `pagi export RECORDING trials.csv`."
        )
    if (size := path.stat().st_size) > MAX_BYTES:
        raise InputError(f"The file has {size:,} bytes; the limit is {MAX_BYTES:,}.")
    file = io.BytesIO(path.read_bytes())  # read once, since it may be a pipe
    if file.getvalue().startswith(_PARQUET):
        frame = _read_parquet(file, wanted.expect)
        return with_about(frame, (pq.read_schema(file).metadata or {}).get(b"about"))
    if file.getvalue().startswith(_WORKBOOKS):
        return _read_workbook(file, wanted)
    return with_about(_read_text(file, wanted), companion_of(path))


def _read_parquet(file: io.BytesIO, expect: Sequence[str]) -> pd.DataFrame:
    try:
        frame = pd.read_parquet(file)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged ({error}).") from None
    frame = frame.reset_index(drop=not any(frame.index.names))
    return frame.set_axis(canonical_names(list(map(str, frame.columns)), expect), axis="columns")


def _read_workbook(file: io.BytesIO, wanted: Wanted) -> pd.DataFrame:
    try:
        book = calamine.load_workbook(file)
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
        ]
    except calamine.CalamineError as error:
        raise InputError(f"The file cannot be read as a workbook ({error}). {_FORMATS}") from None
    known = {
        sheet: max(known_names(_sheet_rows(sheet, HEAD_ROWS), wanted.expect))
        for sheet in sheets
        if sheet.height
    }
    if not known:
        raise InputError("The workbook is empty.")
    most = max(known.values())
    sheet, *rivals = (sheet for sheet in known if known[sheet] == most)
    if rivals and most > 1:
        logger.warning("Reading only the sheet %r, not %r.", sheet.name, rivals[0].name)
    return to_frame(_sheet_rows(sheet), wanted, unit=f"Sheet {sheet.name!r}, row", usual_mark=".")


def _sheet_rows(sheet: calamine.CalamineSheet, limit: int | None = None) -> Iterator[Row]:
    top, _ = sheet.start or (0, 0)
    rows: Sequence[Sequence[object]] = sheet.to_python(nrows=limit, preserve_errors=True)
    for number, cells in enumerate(rows, start=top + 1):
        yield number, list(map(_cell_text, cells))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")  # Excel has no integers
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


def _read_text(file: io.BytesIO, wanted: Wanted) -> pd.DataFrame:
    lines = _lines(file)
    head = [line.lstrip("\ufeff") for line in itertools.islice(lines, HEAD_ROWS)]
    if "".join(head).lstrip().startswith(('{"', "[{", "{\n", "[\n")):
        raise InputError(f"This is JSON. {_FORMATS} For a recording, use `pagi export`.")
    if head and head[0].strip('"').lower().startswith("sep="):  # Excel's hint
        separator, head[0] = head[0].strip('"')[4:5].strip("\n") or ",", "\n"
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(head, candidate, wanted.expect))
    rows = _text_rows(itertools.chain(head, lines), separator)
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    return to_frame(rows, wanted, unit="Line", usual_mark=None if separator == ";" else ".")


def _lines(file: io.BytesIO) -> Iterator[str]:
    # A table has too little prose to guess a code page from: left free, the guess garbles most
    # Windows files and some UTF-8. With next to no sample, the first encoding that fits wins.
    decoded = charset_normalizer.from_bytes(
        file.getvalue(), steps=1, chunk_size=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if decoded is None or str(decoded).count("\0", 0, 1000) > 3:
        raise InputError(f"The file is not text. {_FORMATS}")
    encoding = decoded.encoding
    del decoded  # it holds a second copy of the file
    if not encoding.startswith(("ascii", "utf")):
        logger.warning(
            "Reading the table as Western European text. "
            'If its letters look wrong, save it as "CSV UTF-8".'
        )
    with io.TextIOWrapper(file, encoding) as text:  # closing frees the bytes
        yield from text


def _fit(head: list[str], separator: str, expect: Sequence[str]) -> tuple[int, float]:
    """Rate a separator by the names it reveals, then by the share of rows that it splits alike."""
    rows = list(_text_rows(head, separator, strict=False))
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    alike = max(widths.values()) / len(rows) if widths else 0
    return max(known_names(rows, expect), default=0), alike


def _text_rows(lines: Iterable[str], separator: str, *, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"Line {line} cannot be split into cells ({error}). "
                'Look for a quote (") that is not closed, or not doubled inside a quoted cell.'
            ) from None
