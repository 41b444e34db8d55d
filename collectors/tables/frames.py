"""A table as a data frame."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from collectors.formats.columns import is_map

if TYPE_CHECKING:
    import pandas as pd


def as_frame(data: pa.Table) -> "pd.DataFrame":
    """Each vision map becomes an array."""
    maps = [field.name for field in data.schema if is_map(field.type)]
    frame: pd.DataFrame = data.drop_columns(maps).to_pandas()
    for name in maps:
        # Objects, so that all cells with one name share one string.
        frame[name] = data[name].to_pandas().map(np.stack, na_action="ignore")
    return frame.reindex(columns=data.column_names)
