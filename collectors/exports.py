"""A recording's tables, as data frames or as files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collectors.formats import check_destination, write_table
from collectors.tables import Recordings, make_table
from collectors.tables.frames import move_into_frame
from collectors.tasks.lookup import TaskChoice

if TYPE_CHECKING:
    import pandas as pd


def load(
    recordings: Recordings, table: str = "trials", *, task: TaskChoice | None = None
) -> "pd.DataFrame":
    """Read `trials`, `counts`, `trajectories`, `sensors`, `events` or `steps` from recordings.

    `attrs["about"]` holds the provenance and describes each column. A vision map is an array.
    `task` is your own task's class or file, which only its own kind of `counts` needs.
    """
    data, about = make_table(recordings, table, task)
    columns = dict(zip(data.column_names, data.columns, strict=True))
    del data  # so that each column's memory is freed as soon as the frame has its values
    frame = move_into_frame(columns)
    frame.attrs["about"] = about
    return frame


def export(
    recordings: Recordings,
    out: str | os.PathLike[str],
    table: str = "trials",
    *,
    task: TaskChoice | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Write a table as `.csv`, `.parquet`, `.xlsx` or `.npz`, and return its provenance.

    An earlier export is replaced, unless it was edited. Any other file at `out` raises
    `InputError`, as does a table that the format cannot hold. `force` replaces any file but a
    recording.
    """
    check_destination(Path(out), force=force)
    data, about = make_table(recordings, table, task)
    write_table(data, about, Path(out), force=force)
    return about | {"rows": len(data)}
