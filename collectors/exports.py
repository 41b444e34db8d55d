"""A recording's tables, as data frames or as files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collectors.formats import check_destination, write_table
from collectors.tables import Recordings, make_table
from collectors.tables.frames import move_into_frame
from collectors.tasks.lookup import TaskChoice
from pagiclient.cli import progress

if TYPE_CHECKING:
    import pandas as pd


def load(
    recordings: Recordings, table: str = "trials", *, task: TaskChoice | None = None
) -> "pd.DataFrame":
    """Read one of a recording's tables as a data frame.

    Args:
        recordings: A recording, or a list of recordings whose tables are to be joined.
        table: Which table: "trials", "counts", "trajectories", "sensors", "events" or "steps".
        task: Your own task's class or file. It is needed only for "counts", and only if the task
            says for itself what to count.

    Returns:
        The table. Its `attrs["about"]` says where the data came from and what each column means.
        A cell that holds a vision map is a NumPy array.

    Raises:
        InputError: There is no such table, or the recordings are of different tasks.
        RecordingError: A recording is missing or damaged, or does not have this table.
    """
    with progress("Reading"):
        data, about = make_table(recordings, table, task)
    columns = dict(zip(data.column_names, data.columns, strict=True))
    del data  # so that each column's memory is freed as soon as the frame has its values
    return move_into_frame(columns, about)


def export(
    recordings: Recordings,
    out: str | os.PathLike[str],
    table: str = "trials",
    *,
    task: TaskChoice | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Write one of a recording's tables to a file.

    An earlier export of the same name is replaced, unless you have edited it.

    Args:
        recordings: A recording, or a list of recordings whose tables are to be joined.
        out: The file. Its ending chooses the format: `.csv`, `.parquet`, `.xlsx` or `.npz`.
        table: Which table: "trials", "counts", "trajectories", "sensors", "events" or "steps".
        task: Your own task's class or file. It is needed only for "counts", and only if the task
            says for itself what to count.
        force: Replace any file at `out`, unless it is a recording.

    Returns:
        A dict that says where the data came from, what each column means, and under "rows" how
        many rows were written.

    Raises:
        InputError: `out` must not be replaced, there is no such table, or the format cannot
            hold the table.
        RecordingError: A recording is missing or damaged, or does not have this table.
    """
    check_destination(Path(out), force=force)
    with progress("Exporting"):
        data, about = make_table(recordings, table, task)
        write_table(data, about, Path(out), force=force)
    return about | {"rows": len(data)}
