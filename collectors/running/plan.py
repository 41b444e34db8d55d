"""What a run is to do: a new plan from the user's choices, or the rest of a recorded one."""

import dataclasses
import operator
import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from collectors.running.resuming import task_to_resume
from collectors.running.row_checks import RUN_COLUMNS, RowChecker
from collectors.running.settings import are_same, as_recorded, default_settings
from collectors.running.task_checks import check_class
from collectors.running.task_code import code_checksum
from collectors.task import Task, require
from collectors.tasks.lookup import file_name
from pagiclient.recording import Header, Mark, holds_nothing, marks, read_header, read_records

MAX_TRIALS = 10_000_000
MAX_SEED = 2**53  # above this, spreadsheets and JavaScript would round it


class Plan:
    """The task, seed and number of trials of a run, and how far it has come.

    Attributes:
        finished: The numbers of the trials that have a row.
        reruns: How often each trial has been spoilt.
        earlier: The recording's last header if the run is being resumed, or else None.
    """

    def __init__(self, task: Task, seed: int | None, trials: int | None) -> None:
        self.task = task
        self.seed = secrets.randbits(32) if seed is None else operator.index(seed)
        self.trials = task.default_trials if trials is None else operator.index(trials)
        require(0 <= self.seed <= MAX_SEED, f"A seed is a whole number from 0 to {MAX_SEED}.")
        require(1 <= self.trials <= MAX_TRIALS, f"A run has from 1 to {MAX_TRIALS:,} trials.")
        require(task.at_once >= 1, f"at_once must be 1 or more, not {task.at_once}.")
        self.settings = {n: as_recorded(n, getattr(task, n)) for n in default_settings(type(task))}
        self.rows = RowChecker(task.columns())
        self.finished: set[int] = set()
        self.reruns = Counter[int]()
        self.earlier: Header | None = None

    @classmethod
    def choose(
        cls,
        kind: type[Task],
        seed: int | None,
        trials: int | None,
        settings: Mapping[str, Any],
        path: Path | None,
    ) -> Self:
        """Make a new plan or, if there is a `path`, plan the rest of that recording's run."""
        check_class(kind, settings)
        if path is None or holds_nothing(path):
            for name, value in {**default_settings(kind), **settings}.items():
                require(value is not dataclasses.MISSING, f"The setting {name} needs a value.")
            return cls(kind(**settings), seed, trials)

        header = read_header(path)
        plan = cls(task_to_resume(kind, header, path), header.seed, header.trials)
        stored = {**plan.settings, "seed": plan.seed}
        for name, value in {**settings, **({} if seed is None else {"seed": seed})}.items():
            require(
                are_same(stored[name], as_recorded(name, value)),
                f"{path} was made with {name} = {stored[name]}, and cannot go on with {value}.",
            )
        plan._read_progress(path)
        if trials is not None:
            require(
                trials >= plan.trials,
                f"{path} was planned with {plan.trials} trials, so it can go on with that many or "
                "more, not fewer.",
            )
            plan.trials = cls(plan.task, plan.seed, trials).trials
        return plan

    def _read_progress(self, path: Path) -> None:
        for record in read_records(path):
            if isinstance(record, Header):
                self.earlier, self.trials = record, record.trials or self.trials
                columns = record.columns
            elif isinstance(record, Mark) and record.is_a(marks.SPOILT):
                self.reruns[record.data["trial"]] += 1
            elif isinstance(record, Mark) and record.is_a(marks.TRIAL) and record.holds(columns):
                self.finished.add(record.data["trial"])
                self.rows.learn(record.data)

    def groups(self) -> Iterator[list[int]]:
        """The trials to run together. A resume leaves finished ones out, and never regroups."""
        size = self.task.at_once
        for first in range(1, self.trials + 1, size):
            group = range(first, min(first + size, self.trials + 1))
            if unfinished := [number for number in group if number not in self.finished]:
                yield unfinished

    def would_mix_edits(self) -> bool:
        """Whether the task was edited since it made the finished trials."""
        recorded = self.earlier and self.earlier.task_code
        if not (recorded and self.finished):
            return False
        return code_checksum(type(self.task)) not in (recorded, None)

    def header_fields(self) -> dict[str, Any]:
        columns = {"trial": RUN_COLUMNS["trial"], **self.task.columns(), **RUN_COLUMNS}
        return {
            "task": type(self.task).name,
            "seed": self.seed,
            "trials": self.trials,
            "settings": self.settings,
            "columns": {name: column._asdict() for name, column in columns.items()},
            "task_file": file_name(type(self.task)),
            "task_code": code_checksum(type(self.task)),
        }
