"""A row for each finished trial."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa

from collectors.running.row_checks import RUN_COLUMNS
from collectors.tables.rows import WHOLE, Described, Row, as_text, column_type, gather
from collectors.task import Column, Task
from collectors.tasks.lookup import TaskChoice, UnknownTask, recorded_task
from pagiclient import RecordingError
from pagiclient.recording import Header, Mark, Record, marks

_log = logging.getLogger(__name__)
_NUMERIC = {"number", "integer"}


def trials(records: Iterator[Record], path: Path, task: TaskChoice | None) -> Described:
    table, columns, _ = read_trials(records, path, task)
    return table, columns


def read_trials(
    records: Iterator[Record], path: Path, task: TaskChoice | None
) -> tuple[pa.Table, Mapping[str, Column], Task]:
    """The trials, their columns, and their task, which supplies any role that was not recorded."""
    header = _task_header(records, path)
    maker = recorded_task(header, task)
    declared = {**RUN_COLUMNS, **maker.columns()}
    columns = {
        as_text(name): column._replace(role=column.role or declared.get(name, column).role)
        for name, column in UnknownTask(header).columns().items()
    }
    return _finished_trials(records, header, path), columns, maker


def misfit(task: Task, table: pa.Table) -> str | None:
    """Why the task's own code cannot work with these trials, or None if it can."""
    for name, column in task.columns().items():
        stored = table[as_text(name)].type
        types = {column.type, column_type(stored)}
        if column.type and len(types) > 1 and not (types <= _NUMERIC or pa.types.is_null(stored)):
            return f"its column {name} is not of the type {column.type}"
    return None


def _task_header(records: Iterator[Record], path: Path) -> Header:
    header = next(records)
    if not isinstance(header, Header) or header.task is None:
        raise RecordingError(
            f"{path} was not made by a task, so it has no trials. `pagi render` plays it back. "
            "`pagi export --table` writes its trajectories, sensors or events, and its steps if "
            "Gymnasium made it."
        )
    return header


def _finished_trials(records: Iterator[Record], header: Header, path: Path) -> pa.Table:
    table = gather(_trial_rows(records, [*header.columns], path), dict.fromkeys(header.columns))
    return table.sort_by("trial") if table["trial"].type == WHOLE else table


def _trial_rows(records: Iterator[Record], names: list[str], path: Path) -> Iterator[Row]:
    """If one connection recorded a trial twice, both rows are kept, since either may be right."""
    earlier: set[int] = set()
    latest: set[int] = set()
    incomplete = 0
    for record in records:
        if type(record) is Header:
            earlier |= latest
            latest.clear()
        elif type(record) is Mark and record.mark == marks.TRIAL:
            if not record.holds(names):
                incomplete += 1
                continue
            if record.is_a(marks.TRIAL):
                latest.add(number := record.data["trial"])
                if number in earlier:
                    raise RecordingError(
                        f"{path} holds a trial twice. Export joined runs as separate files."
                    )
            yield [record.data[name] for name in names]
    if incomplete:
        _log.warning(
            "%s has %s marks that lack some of a trial's columns. The table leaves out those %d.",
            *(path, marks.TRIAL, incomplete),
        )
