"""Check that a run is resumed by the same task that began it."""

import contextlib
from pathlib import Path

from collectors.running.row_checks import RUN_COLUMNS
from collectors.running.settings import default_settings, restored_settings
from collectors.task import Row, Task
from pagiclient import InputError, RecordingError
from pagiclient.constants import GRAVITY
from pagiclient.recording import Header, Mark, marks, read_records

_TRIALS_TO_RECOGNISE = 100


def task_to_resume(kind: type[Task], header: Header, path: Path) -> Task:
    """The task with the recording's settings. Raises `RecordingError` if another task made it."""
    bases = (base for base in kind.__mro__ if issubclass(base, Task) and base is not Task)
    owner = next((base for base in bases if base.name == header.task), None)
    # Version 0.1.0, whose columns have no type, recorded a subclass under its parent's name.
    if owner is kind or (owner and _is_untyped(header) and _misfit(owner, header, path)):
        if misfit := _misfit(kind, header, path):
            raise RecordingError(
                f"{path} cannot go on as {kind.name}, since {misfit}. It was made by a task that "
                "derives from this one, or by another version of it."
            )
        return kind(**restored_settings(kind, header.settings))
    holds = f"the {header.task} task" if header.task else "no task"
    problem = f"{path} holds {holds}, so it cannot go on as {kind.name}."
    if owner and _is_untyped(header):
        problem += (
            " Version 0.1.0 recorded a task under its parent's name, and nothing in this recording "
            f"shows that {kind.__name__} made it. Collect further trials into a new file."
        )
    raise RecordingError(problem)


def _misfit(kind: type[Task], header: Header, path: Path) -> str | None:
    """The reason why this task cannot have made the recording, or None if it may have."""
    if foreign := sorted(header.settings.keys() - default_settings(kind).keys()):
        return f"it has the setting {foreign[0]}"
    try:
        task = kind(**restored_settings(kind, header.settings))
    except InputError as error:
        return f"its settings are refused ({str(error).rstrip('.')})"
    columns = task.columns()
    if different := sorted(header.columns.keys() ^ {*columns, *RUN_COLUMNS}):
        return f"only one of the two has the column {different[0]}"
    for name, column in columns.items():
        if (recorded := header.columns[name]["type"]) not in (None, column.type):
            return f"its column {name} has the type {recorded}"
    if _is_untyped(header) and not task.could_have_made(header.seed or 0, *_sample(path, header)):
        return "its trials would have gone differently"
    return None


def _is_untyped(header: Header) -> bool:
    return header.columns["trial"]["type"] is None


def _sample(path: Path, header: Header) -> tuple[list[Row], float]:
    """The first trials, and the gravity that they ran in."""
    rows: list[Row] = []
    gravity = GRAVITY
    with contextlib.closing(read_records(path)) as records:
        for mark in (record for record in records if isinstance(record, Mark)):
            if mark.is_a(marks.WATCH):
                gravity = mark.data["gravity"]
            elif mark.is_a(marks.TRIAL) and mark.holds(header.columns):
                rows.append(mark.data)
            if len(rows) == _TRIALS_TO_RECOGNISE:
                break
    return rows, gravity
