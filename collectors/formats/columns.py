"""What all formats need: a table in small batches, and the cells of its vision maps."""

import json
import math
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from collectors.formats.packing import is_packed

_CELLS_PER_BATCH = 500_000


def map_shape(maps: pa.ChunkedArray) -> tuple[int, int]:
    """The rows and columns that all maps of a column share."""
    for chunk in maps.chunks:
        for grid in chunk.drop_null():
            return len(grid), len(grid[0])
    return 0, 0


def is_map(kind: pa.DataType) -> bool:
    """Maps are plain lists. As fixed-size lists, even missing ones would take up memory."""
    return bool(pa.types.is_list(kind))


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string()) or bool(pa.types.is_dictionary(kind))


def batches(table: pa.Table) -> Iterator[pa.RecordBatch]:
    """The rows, in runs of one size however the table is chunked. Packed columns stay packed."""
    cells_per_row = sum(math.prod(map_shape(c)) if is_map(c.type) else 1 for c in table.columns)
    size = max(1, _CELLS_PER_BATCH // max(1, cells_per_row))
    if any(map(is_packed, table.schema.types)):  # their chunks are long, and slow to combine
        yield from filter(len, table.to_batches(max_chunksize=2 * size))
        return
    for start in range(0, table.num_rows, size):
        yield from table.slice(start, size).combine_chunks().to_batches()


def map_cells(maps: pa.Array) -> pa.DictionaryArray:
    """The cells of the maps that are not null, end to end."""
    return pc.dictionary_encode(maps.flatten().flatten())


def maps_as_json(maps: pa.Array) -> pa.StringArray:
    """Each map as a JSON list of rows."""
    cells = map_cells(maps)
    labels = [json.dumps(label, ensure_ascii=False) for label in cells.dictionary.to_pylist()]
    quoted = pa.array(labels, pa.string()).take(cells.indices).fill_null("null")
    rows = _join(quoted, maps.flatten(), ",")
    return pc.binary_join_element_wise("[[", _join(rows, maps, "],["), "]]", "")


def _join(texts: pa.StringArray, lists: pa.ListArray, separator: str) -> pa.StringArray:
    """Join `texts`, which stand for the items of `lists`, into one text for each list."""
    offsets = pc.subtract(lists.offsets, lists.offsets[0])
    return pc.binary_join(pa.ListArray.from_arrays(offsets, texts, mask=lists.is_null()), separator)
