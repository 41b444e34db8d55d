"""Parquet, with `about` as JSON in the file's metadata."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from collectors.formats.columns import batches, is_map
from collectors.formats.packing import unpack_array, unpacked_schema

_MAP = pa.list_(pa.list_(pa.string()))


def write(table: pa.Table, about: Mapping[str, Any], path: Path) -> None:
    fields = [
        field.with_type(_MAP) if is_map(field.type) else field
        for field in unpacked_schema(table.schema)
    ]
    schema = pa.schema(fields, metadata={"about": json.dumps(about)})
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for batch in batches(table):
            columns = [*map(unpack_array, batch.columns)]
            writer.write_batch(pa.record_batch(columns, schema.names).cast(schema))
