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
    recordings: Recordings,
    out: str | os.PathLike[str],
    table: str = "trials",
    *,
    force: bool = False,
) -> dict[str, Any]:
    """Write a table as `.csv`, `.parquet`, `.xlsx` or `.npz`, and return its provenance.

    An earlier export is replaced, unless it was edited. Any other file at `out` raises
    `InputError`, as does a table that the format cannot hold. `force` replaces any file but a
    recording.
    """
    check_destination(Path(out), force=force)
    data, about = make_table(recordings, table)
    write_table(data, about, Path(out), force=force)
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
