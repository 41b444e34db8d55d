"""A table as a data frame."""

from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collectors.formats.columns import is_map
from collectors.formats.packing import is_packed

if TYPE_CHECKING:
    import pandas as pd


def as_frame(data: pa.Table, about: dict[str, Any]) -> "pd.DataFrame":
    """Each vision map becomes an array."""
    return move_into_frame(dict(zip(data.column_names, data.columns, strict=True)), about)


def move_into_frame(columns: dict[str, pa.ChunkedArray], about: dict[str, Any]) -> "pd.DataFrame":
    """Empty `columns` into a frame, so that a long table is never in memory twice."""
    import pandas as pd  # exporting does not need it

    from analysis.tables.about import describe_frame

    names = [*columns]
    packed = {name: _Unpacker(columns.pop(name)) for name in names if is_packed(columns[name].type)}
    # A chunk of every column at a time, since they share memory that is only freed together.
    while sum(unpacker.move_a_chunk() for unpacker in packed.values()):
        pa.default_memory_pool().release_unused()
    cells = {n: packed[n].result() if n in packed else _as_series(columns.pop(n)) for n in names}
    frame = pd.DataFrame(cells, copy=False)
    describe_frame(frame, about)
    return frame


def _as_series(column: pa.ChunkedArray) -> Any:
    if is_map(column.type):  # of objects, so that all cells with one name share one string
        return column.to_pandas().map(np.stack, na_action="ignore")
    series = column.to_pandas()
    return series.copy() if series.dtype.kind in "iuf" else series  # Arrow's own is read-only


class _Unpacker:
    """Moves a packed column into a NumPy array. Text and yes/no are coded, with -1 for a gap."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        self._chunks, self._filled = deque(column.chunks), 0
        kind = column.type.value_type
        self._labels: pa.Array | None = None
        dtype: Any = np.int32 if pa.types.is_integer(kind) else np.float64  # `segment` is small
        if pa.types.is_boolean(kind):
            self._labels = pa.array([False, True])
        elif pa.types.is_dictionary(kind):
            lists = [chunk.dictionary.dictionary for chunk in self._chunks]
            self._labels = pa.chunked_array(lists, pa.string()).unique()
        if self._labels is not None:
            dtype = np.min_scalar_type(-len(self._labels) - 2)
        self._cells = np.empty(len(column), dtype)  # which takes memory only as it is filled

    def move_a_chunk(self) -> bool:
        """Returns False when none was left."""
        if not self._chunks:
            return False
        chunk = self._chunks.popleft()
        values = chunk.dictionary
        if self._labels is not None:
            values = pc.index_in(values, self._labels).fill_null(-1)
        start, self._filled = self._filled, self._filled + len(chunk)
        known = values.to_numpy(zero_copy_only=False)
        self._cells[start : self._filled] = known[chunk.indices.to_numpy()]
        return True

    def result(self) -> Any:
        import pandas as pd

        if self._labels is None:
            return self._cells
        if pa.types.is_boolean(self._labels.type):
            return pd.arrays.BooleanArray(self._cells == 1, self._cells < 0)
        return pd.Categorical.from_codes(self._cells, self._labels.to_pandas(), validate=False)
