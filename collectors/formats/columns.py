"""What the formats share: slices that spare memory, and the parts of a vision map."""

import json
import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_CELLS_PER_BATCH = 500_000


def cell_shape(kind: pa.DataType) -> tuple[int, ...]:
    """(rows, columns) for a vision map; () for anything else."""
    return (kind.list_size, *cell_shape(kind.value_type)) if is_map(kind) else ()


def is_map(kind: pa.DataType) -> bool:
    return bool(pa.types.is_fixed_size_list(kind))


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string()) or bool(pa.types.is_dictionary(kind))


def batches(table: pa.Table) -> Iterator[pa.RecordBatch]:
    """The rows, in runs of one size however the table is chunked."""
    cells_per_row = sum(math.prod(cell_shape(kind)) for kind in table.schema.types)
    size = max(1, _CELLS_PER_BATCH // max(1, cells_per_row))
    for start in range(0, table.num_rows, size):
        yield from table.slice(start, size).combine_chunks().to_batches()


def map_cells(maps: pa.Array) -> pa.DictionaryArray:
    """The cells of the maps that are not null, end to end."""
    return pc.dictionary_encode(maps.flatten().flatten())


def nest(cells: pa.Array, maps: pa.Array) -> pa.ListArray:
    """Undo `map_cells` with lists of free length, which old and new Parquet readers all take."""
    height, width = cell_shape(maps.type)
    present = _runs(_runs(cells, width), height)
    rank = pc.subtract(pc.cumulative_sum(maps.is_valid().cast(pa.int32())), 1)
    return present.take(pc.if_else(maps.is_valid(), rank, None)) if maps.null_count else present


def maps_as_json(maps: pa.Array) -> pa.StringArray:
    """Each map as a JSON list of rows."""
    cells = map_cells(maps)
    labels = [json.dumps(label, ensure_ascii=False) for label in cells.dictionary.to_pylist()]
    grids = nest(pa.array(labels, pa.string()).take(cells.indices).fill_null("null"), maps)
    rows = pc.binary_join(grids.values, ",")
    rows_by_map = pa.ListArray.from_arrays(grids.offsets, rows, mask=grids.is_null())
    return pc.binary_join_element_wise("[[", pc.binary_join(rows_by_map, "],["), "]]", "")


def _runs(values: pa.Array, length: int) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.arange(0, len(values) + 1, length, dtype=np.int32), values)
