"""Open a table, whatever its format. The content decides, since names often mislead."""

import io
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from analysis.errors import InputError
from analysis.tables import workbooks
from analysis.tables.about import about_of_sheet, companion_of, with_about
from analysis.tables.columns import canonical_names, name_key, unify_spellings, use_columns
from analysis.tables.header import known_names
from analysis.tables.layout import Wanted, check_size, to_frame
from analysis.tables.text import FORMATS, Rows

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000

logger = logging.getLogger(__name__)


def read_table(
    path: str | os.PathLike[str],
    expect: Iterable[str] = (),
    *,
    typed: Iterable[str] | None = None,
    as_written: bool = False,
    columns: Mapping[str, str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file.

    `expect` names the columns that the caller knows. They help to find the header, and come back
    in that spelling whatever their case and spacing in the file. None of them has to be there.
    Columns of numbers arrive as numbers, and all others as they were written.

    `typed` names the only columns whose values the caller computes with. Any other is never
    refused, and becomes numbers only if its cells are plain decimals that stay distinct; with
    `as_written`, not even then.

    `columns` maps our names to the file's, as in `use_columns`. `progress` is called with the
    percentage done, and 100. What an export says about itself is in `attrs["about"]`.

    Raises `InputError` for a file that is damaged, too large, or could be read in two ways.
    """
    theirs = {name_key(ours): name for ours, name in (columns or {}).items()}
    expect = [theirs.get(name_key(name), name) for name in expect]
    typed = None if typed is None else [theirs.get(name_key(name), name) for name in typed]
    report = progress or (lambda done, total: None)
    wanted = Wanted(expect, typed, as_written, lambda share: report(int(100 * share), 100))
    try:
        frame = use_columns(_read(Path(path), wanted), columns or {})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for name in frame.columns.intersection(expect):
        if wanted.is_typed(name) and pd.api.types.infer_dtype(frame[name]) == "string":
            frame[name] = unify_spellings(frame[name])
    return frame


def _read(path: Path, wanted: Wanted) -> pd.DataFrame:
    if path.name.lower().endswith((".jsonl", ".jsonl.gz")):
        raise InputError(
            "This is a recording, not a table. Make one with `pagi export RECORDING trials.csv`."
        )
    if (size := path.stat().st_size) > MAX_BYTES:
        raise InputError(
            f"The file has {size:,} bytes; the limit is {MAX_BYTES:,}. "
            "Split it, or save it as Parquet, which is smaller."
        )
    file = io.BytesIO(path.read_bytes())  # read once, since it may be a pipe
    if file.getvalue().startswith(b"PAR1"):
        return _read_parquet(file, wanted)
    if file.getvalue().startswith(workbooks.SIGNATURES):
        return _read_workbook(file, wanted)
    return with_about(to_frame(Rows(file, wanted.expect), wanted), companion_of(path))


def _read_parquet(file: io.BytesIO, wanted: Wanted) -> pd.DataFrame:
    try:
        with file, pq.ParquetFile(file, pre_buffer=False) as parquet:
            schema, height = parquet.schema_arrow, parquet.metadata.num_rows
            check_size(height, len(schema))
            batches, size, done = [], 0, 0
            # Only reading shows the unpacked size: a text that recurs is stored once.
            for batch in parquet.iter_batches(2048, use_threads=False):
                if (size := size + batch.get_total_buffer_size()) > MAX_UNPACKED_BYTES:
                    raise InputError(f"The file unpacks to over {MAX_UNPACKED_BYTES:,} bytes.")
                batches.append(batch)
                wanted.progress((done := done + len(batch)) / height)
        frame = pa.Table.from_batches(batches, schema).to_pandas(use_threads=False)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as error:
        raise InputError(f"The Parquet file is damaged ({error}).") from None
    frame = frame.reset_index(drop=not any(frame.index.names))
    frame.columns = canonical_names(list(map(str, frame.columns)), wanted.expect)
    return with_about(frame, (schema.metadata or {}).get(b"about"))


def _read_workbook(file: io.BytesIO, wanted: Wanted) -> pd.DataFrame:
    texts = workbooks.sheets_as_csv(file)
    if isinstance(texts, str):
        raise InputError(f"The file cannot be read as a workbook ({texts}). {FORMATS}")
    sheets = {name: Rows(io.BytesIO(text), wanted.expect, name) for name, text in texts.items()}
    known = {
        name: max(known_names(cells, wanted.expect) for _, cells in rows.head)
        for name, rows in sheets.items()
        if rows.head
    }
    if not known:
        raise InputError("The workbook is empty.")
    most = max(known.values())
    name, *rivals = (name for name in known if known[name] == most)
    if rivals and most > 1:
        logger.warning("Reading only the sheet %r, not %r.", name, rivals[0])
    return with_about(to_frame(sheets[name], wanted), about_of_sheet(texts.get("columns", b"")))
