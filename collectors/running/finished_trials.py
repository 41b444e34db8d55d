"""The rows of a run so far, for a task that chooses each trial by the earlier ones."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pagiclient import InputError
from pagiclient.recording import Mark, marks, read_records

if TYPE_CHECKING:
    from collectors.task import Row, Task


class FinishedTrials(Mapping[int, "Row"]):
    """Each finished trial's row by its number, those from before a resume included.

    They are read from the recording when first asked for, so other tasks spend no memory on them.
    """

    def __init__(self, recording: Path, task: "Task") -> None:
        self._recording, self._task = recording, task
        self._rows: dict[int, Row] | None = None

    def add(self, row: "Row") -> None:
        """The runner calls this once it has recorded the row."""
        if self._rows is not None:
            self._rows[row["trial"]] = row

    def __getitem__(self, number: int) -> "Row":
        return self._read()[number]

    def __iter__(self) -> Iterator[int]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def _read(self) -> "dict[int, Row]":
        if not self._task.depends_on_earlier_trials:
            raise InputError(
                "To read session.finished, add `depends_on_earlier_trials = True` to your task's "
                "class. A sweep then knows not to count its trials as independent evidence."
            )
        if self._rows is None:
            notes = (record for record in read_records(self._recording) if isinstance(record, Mark))
            self._rows = {note.data["trial"]: note.data for note in notes if note.is_a(marks.TRIAL)}
        return self._rows
