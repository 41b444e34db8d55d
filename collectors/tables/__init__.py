"""Recordings in, one table out, with its provenance."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from collectors.formats.packing import unpacked_schema
from collectors.tables import counts, events, sensors, steps, trajectories, trials
from collectors.tables.frames import as_frame
from collectors.tables.joining import check_same_task, join
from collectors.tables.rows import Described, column_type, settle_types
from collectors.task import require
from collectors.tasks.lookup import TaskChoice, task_class
from pagiclient.recording import Header, Record, marks, read_records

if TYPE_CHECKING:
    import pandas as pd

Recordings = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_OF_A_TASK: dict[str, Callable[[Iterator[Record], Path, TaskChoice | None], Described]] = {
    "trials": trials.trials,
    "counts": counts.counts,
}
_OF_ANY_RECORDING: dict[str, Callable[[Iterator[Record], Path], Described]] = {
    "trajectories": trajectories.trajectories,
    "sensors": sensors.sensors,
    "events": events.events,
    "steps": steps.steps,
}
_WITHOUT_TRIALS = {"sensors", "events"}  # the tables that have no use for a trial's row


class Table(NamedTuple):
    """`about` says where the `data` came from, and what each column means. Some may be packed."""

    data: pa.Table
    about: dict[str, Any]

    def frame(self) -> "pd.DataFrame":
        return as_frame(self.data, self.about)


def make_table(
    recordings: Recordings,
    name: str,
    task: TaskChoice | None = None,
    *,
    labels: Collection[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Table:
    """Read one table from each recording, and join them.

    Args:
        recordings: One file or several.
        name: The table's name.
        task: A user's own task.
        labels: Settings that get a column even if they are the same in all the recordings.
        progress: Is told how many of the recordings have been read.
    """
    known = [*_OF_A_TASK, *_OF_ANY_RECORDING]
    require(name in known, f"There is no table {name!r}, only {', '.join(known)}.")
    kind = None if task is None else task_class(task)
    one = isinstance(recordings, str | os.PathLike)
    paths = [Path(path) for path in ([recordings] if one else recordings)]  # type: ignore[arg-type,union-attr]
    require(bool(paths), "Name at least one recording.")
    require(len({p.resolve() for p in paths}) == len(paths), "A recording is named twice.")

    parts, provenance = [], []
    for path in paths:
        headers: list[Header] = []
        records = _noting_headers(path, headers, marks.TRIAL if name in _WITHOUT_TRIALS else None)
        if name in _OF_A_TASK:
            parts.append(_OF_A_TASK[name](records, path, kind))
        else:
            parts.append(_OF_ANY_RECORDING[name](records, path))
        provenance.append(_provenance(path, headers))
        progress(len(parts), len(paths))
    if name in _OF_A_TASK:
        check_same_task(provenance)

    data, columns = join(parts, provenance, labels) if labels or len(parts) > 1 else parts[0]
    data = settle_types(data, columns)
    described = [
        {"name": field.name, **columns[field.name]._asdict(), "type": column_type(field.type)}
        for field in unpacked_schema(data.schema)
    ]
    return Table(data, {"table": name, "recordings": provenance, "columns": described})


def _noting_headers(
    path: Path, headers: list[Header], without_mark: str | None
) -> Iterator[Record]:
    for record in read_records(path, without_mark=without_mark):
        if type(record) is Header:
            headers.append(record)
        yield record


def _provenance(path: Path, headers: list[Header]) -> dict[str, Any]:
    facts = {"file": path.name, **headers[0]._asdict(), "trials": headers[-1].trials}
    del facts["columns"]
    for fact in ("source", "dialect"):  # a resumed run may have met another world
        facts[fact] = "+".join(dict.fromkeys(getattr(header, fact) for header in headers))
    return facts | {"segments": len(headers)}
