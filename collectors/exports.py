"""A recording's tables, as data frames or as files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from collectors.formats import check_destination, write_table
from collectors.formats.columns import is_map
from collectors.tables import Recordings, Table, make_table

if TYPE_CHECKING:
    import pandas as pd


def load(recordings: Recordings, table: str = "trials") -> "pd.DataFrame":
    """Read `trials`, `counts`, `trajectories`, `sensors` or `events` from one or more recordings.

    `attrs["about"]` holds the provenance and describes each column. A vision map is an array.
    """
    return as_frame(make_table(recordings, table))


def export(
    recordings: Recordings, out: str | os.PathLike[str], table: str = "trials"
) -> dict[str, Any]:
    """Write a table as `.csv`, `.parquet`, `.xlsx` or `.npz`, and return its provenance."""
    check_destination(Path(out))
    data, about = make_table(recordings, table)
    write_table(data, about, Path(out))
    return about | {"rows": len(data)}


def as_frame(table: Table) -> "pd.DataFrame":
    maps = [field.name for field in table.data.schema if is_map(field.type)]
    frame: pd.DataFrame = table.data.drop_columns(maps).to_pandas()
    for name in maps:
        # Objects, so that all cells with one name share one string.
        grids = table.data[name].to_pandas()
        frame[name] = grids.map(np.stack, na_action="ignore")
    frame = frame.reindex(columns=table.data.column_names)
    frame.attrs["about"] = table.about
    return frame
