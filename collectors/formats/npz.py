"""NumPy's archive: an array for each column, and none that needs pickle."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collectors.formats.columns import batches, is_map, is_text, map_cells, map_shape
from collectors.formats.packing import unpack
from pagiclient.errors import InputError

MAX_TEXT_BYTES = 2_000_000_000  # of one column, whose every cell is as wide as its longest


def write(table: pa.Table, about: Mapping[str, Any], path: Path) -> None:
    # np.savez would need all the arrays in memory at once.
    with zipfile.ZipFile(path, "w") as archive:
        _add(archive, "__about__", np.array(json.dumps(about)))
        for position, name in enumerate(table.column_names):
            column = unpack(table.select([position])).column(0)
            if is_map(column.type):
                codes, labels = _coded_maps(column)
                _add(archive, name, codes)
                _add(archive, f"{name}.labels", _text(name, pa.array(labels)))
            else:
                _add(
                    archive, name, _text(name, column) if is_text(column.type) else _numbers(column)
                )
            if column.null_count:
                _add(archive, f"{name}.missing", np.asarray(column.is_null()))


def _add(archive: zipfile.ZipFile, key: str, values: NDArray[Any]) -> None:
    if f"{key}.npy" in archive.namelist():
        raise InputError(f"Two arrays would be named {key!r}. Export as Parquet instead.")
    with archive.open(f"{key}.npy", "w", force_zip64=True) as file:
        np.save(file, values, allow_pickle=False)


def _numbers(column: pa.ChunkedArray) -> NDArray[Any]:
    """A missing value becomes NaN. If the integers are too long for floats, it becomes 0."""
    try:
        return np.asarray(column.cast(pa.float64()) if column.null_count else column)
    except pa.ArrowInvalid:
        return np.asarray(column.fill_null(0))


def _text(name: str, column: pa.ChunkedArray) -> NDArray[np.str_]:
    text = column.cast(pa.string()).fill_null("")
    labels = pc.unique(text)
    if pc.any(pc.ends_with(labels, "\0")).as_py():
        raise InputError(
            f"Column {name!r} has text that ends in a NUL character, which NumPy would drop. "
            "Export as Parquet instead."
        )
    longest = pc.max(pc.utf8_length(labels)).as_py() or 0
    if 4 * longest * len(text) > MAX_TEXT_BYTES:
        raise InputError(
            f"Column {name!r} would take over {MAX_TEXT_BYTES:,} bytes, since NPZ pads every cell "
            f"to the longest one's {longest:,} characters. Export as Parquet or CSV instead."
        )
    return np.array(labels.to_pylist(), dtype=str).take(np.asarray(pc.index_in(text, labels)))


def _coded_maps(column: pa.ChunkedArray) -> tuple[NDArray[Any], list[str]]:
    """Maps as positions in a list of labels: as text, a cell would take 40 bytes instead of 1."""
    shape = map_shape(column)
    codes: NDArray[Any] = np.zeros((len(column), *shape), np.uint8)
    code_of = {"": 0}  # also fills the maps that are missing
    start = 0
    for (maps,) in (batch.columns for batch in batches(pa.table({"maps": column}))):
        cells = map_cells(maps)
        known = [code_of.setdefault(label, len(code_of)) for label in cells.dictionary.to_pylist()]
        codes = codes.astype(np.min_scalar_type(len(code_of) - 1), copy=False)
        values = pa.array(known, pa.int32()).take(cells.indices).fill_null(0)
        rows = start + np.flatnonzero(maps.is_valid())
        codes[rows] = np.asarray(values).reshape(-1, *shape)
        start += len(maps)
    return codes, list(code_of)
