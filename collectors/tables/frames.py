"""A table as a data frame."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from collectors.formats.columns import is_map
from collectors.formats.packing import is_packed

if TYPE_CHECKING:
    import pandas as pd


def as_frame(data: pa.Table) -> "pd.DataFrame":
    """Each vision map becomes an array."""
    return move_into_frame(dict(zip(data.column_names, data.columns, strict=True)))


def move_into_frame(columns: dict[str, pa.ChunkedArray]) -> "pd.DataFrame":
    """Empty `columns` into a frame, so that a long table is never in memory twice."""
    import pandas as pd  # exporting does not need it

    converted: dict[str, Any] = {}
    for name in [*columns]:
        converted[name] = _as_series(columns.pop(name))
        pa.default_memory_pool().release_unused()
    return pd.DataFrame(converted, copy=False)


def _as_series(column: pa.ChunkedArray) -> Any:
    if is_map(column.type):  # of objects, so that all cells with one name share one string
        return column.to_pandas().map(np.stack, na_action="ignore")
    if is_packed(column.type):
        return _unpacked(column)
    series = column.to_pandas()
    return series.copy() if series.dtype.kind in "iuf" else series  # Arrow's own is read-only


def _unpacked(column: pa.ChunkedArray) -> Any:
    import pandas as pd

    kind = column.type.value_type
    lists = [chunk.dictionary for chunk in column.chunks]
    if pa.types.is_dictionary(kind):
        labels = pa.chunked_array(lists, kind).unify_dictionaries()
        names = labels.chunk(0).dictionary.to_pandas()
        small = np.min_scalar_type(-len(names) - 1)
        codes = [chunk.indices.fill_null(-1) for chunk in labels.chunks]
        return pd.Categorical.from_codes(_take(column, codes, small), names, validate=False)
    if pa.types.is_boolean(kind):
        answers = _take(column, [values.fill_null(False) for values in lists], bool)
        return pd.arrays.BooleanArray(answers, _take(column, [v.is_null() for v in lists], bool))
    if pa.types.is_integer(kind):  # only the number of the connection, which is small
        return _take(column, lists, np.int32)
    return _take(column, lists, np.float64)


def _take(column: pa.ChunkedArray, lists: list[pa.Array], dtype: Any) -> Any:
    """Each row's value, from the list that stands for its chunk's own."""
    cells, start = np.empty(len(column), dtype), 0
    for chunk, values in zip(column.chunks, lists, strict=True):
        known = values.to_numpy(zero_copy_only=False).astype(dtype, copy=False)
        cells[start : start + len(chunk)] = known[chunk.indices.to_numpy()]
        start += len(chunk)
    return cells
