"""Parquet, with `about` as JSON in the file's metadata."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from collectors.formats.columns import batches, is_map

_MAP = pa.list_(pa.list_(pa.string()))


def write(table: pa.Table, about: Mapping[str, Any], path: Path) -> None:
    fields = [field.with_type(_MAP) if is_map(field.type) else field for field in table.schema]
    schema = pa.schema(fields, metadata={"about": json.dumps(about)})
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for batch in batches(table):
            writer.write_batch(batch.cast(schema))
