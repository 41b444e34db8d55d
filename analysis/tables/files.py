"""Open a table, whatever its format. The content decides, since names often mislead."""

import logging
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from analysis.errors import InputError
from analysis.tables import workbooks
from analysis.tables.about import about_of_sheet, companion_of, with_about
from analysis.tables.columns import canonical_names, name_key, unify_spellings, use_columns
from analysis.tables.layout import to_frame
from analysis.tables.text import FORMATS, Text, as_utf8, check_size

MAX_BYTES = 500_000_000

logger = logging.getLogger(__name__)


def read_table(
    path: str | os.PathLike[str],
    expect: Iterable[str] = (),
    *,
    typed: Iterable[str] | None = None,
    as_written: bool = False,
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file as a data frame.

    Args:
        path: The file.
        expect: Column names to look for, in any case and spacing. They help to find the header,
            and come back in your spelling. It is no error if one is missing.
        typed: The columns that you will compute with, or all by default. Other columns cause no
            errors. They become numbers only if no two different cells, like 1.1 and 1.10, merge.
        as_written: Keep the columns that are not `typed` as text, whatever they hold.
        columns: The file's name for each of ours, as in `use_columns`.

    Raises:
        InputError: The file is damaged, is too large, or could be read in two ways.
    """
    theirs = {name_key(ours): name for ours, name in (columns or {}).items()}
    expect = [theirs.get(name_key(name), name) for name in expect]
    keys = None if typed is None else {name_key(theirs.get(name_key(n), n)) for n in typed}

    def is_typed(name: str) -> bool:
        return keys is None or name_key(name) in keys

    try:
        source, about = _open(Path(path), expect)
        if isinstance(source, Text):
            source = to_frame(source, is_typed, as_written)
        frame = use_columns(with_about(source, about), columns or {})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for name in filter(is_typed, frame.columns.intersection(expect)):
        if pd.api.types.infer_dtype(frame[name]) == "string":
            frame[name] = unify_spellings(frame[name])
    return frame


def _open(path: Path, expect: list[str]) -> tuple[Text | pd.DataFrame, str | bytes | None]:
    """Return the table, and what its export says about it."""
    if (size := path.stat().st_size) > MAX_BYTES:
        raise InputError(f"The file has {size:,} bytes; the limit is {MAX_BYTES:,}. Split it.")
    data = path.read_bytes()
    if re.match(rb'\x1f\x8b|(\xef\xbb\xbf)?\s*(\{["\r\n]|\[[{\r\n])', data):
        raise InputError(f"This is JSON or gzip. {FORMATS} For a recording, use `pagi export`.")
    if data.startswith(b"PAR1"):
        return _open_parquet(data, expect)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # .xlsx and .ods; .xls
        return _open_workbook(data, expect)
    return Text(as_utf8(data), expect), companion_of(path)


def _open_parquet(data: bytes, expect: list[str]) -> tuple[pd.DataFrame, bytes | None]:
    try:
        with pq.ParquetFile(pa.py_buffer(data), pre_buffer=False) as parquet:
            schema, batches, size = parquet.schema_arrow, [], 0
            check_size(parquet.metadata.num_rows, len(schema))
            # Repeated text is stored only once, so we learn the true size only by reading.
            for batch in parquet.iter_batches(2048, use_threads=False):
                if (size := size + batch.get_total_buffer_size()) > workbooks.MAX_UNPACKED:
                    raise InputError(f"The file unpacks to over {workbooks.MAX_UNPACKED:,} bytes.")
                batches.append(batch)
        frame = pa.Table.from_batches(batches, schema).to_pandas(use_threads=False)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as error:
        raise InputError(f"The Parquet file is damaged ({error}).") from None
    frame = frame.reset_index(drop=not any(frame.index.names))
    frame.columns = canonical_names(list(map(str, frame.columns)), expect)
    return frame, (schema.metadata or {}).get(b"about")


def _open_workbook(data: bytes, expect: list[str]) -> tuple[Text, str]:
    command = [sys.executable, "-P", workbooks.__file__]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if re.search("(?i)^$|memory|backtrace|cell limit", reason):
            raise InputError(f"The workbook is too large: the limits are {workbooks.LIMITS}.")
        raise InputError(f"The file cannot be read as a workbook ({reason}). {FORMATS}")
    texts = pickle.loads(done.stdout) or {"": b""}
    sheets = [Text(text, expect, name) for name, text in texts.items()]
    known = {s: max(map(s.known_names, s.head.values()), default=-1) for s in sheets}
    sheet, *rivals = (sheet for sheet in known if known[sheet] == max(known.values()))
    if rivals and known[sheet] > 1:
        logger.warning("Reading only the sheet %r, not %r.", sheet.sheet, rivals[0].sheet)
    return sheet, about_of_sheet(texts.get("columns", b""))
