"""What a run is to do: a new plan from the user's choices, or the rest of a recorded one."""

import contextlib
import dataclasses
import operator
import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from collectors.clock import STOCK_GRAVITY
from collectors.task import Row, Task, require
from collectors.values import RUN_COLUMNS, RowChecker, are_same, as_recorded
from pagiclient import InputError, RecordingError
from pagiclient.recording import Header, Mark, holds_nothing, marks, read_header, read_records

MAX_TRIALS = 10_000_000
MAX_SEED = 2**53  # above this, spreadsheets and JavaScript would round it
_TRIALS_TO_RECOGNISE = 100


class Plan:
    """`finished` and `reruns` say how far a run had come, and `earlier` is its last header."""

    def __init__(self, task: Task, seed: int | None, trials: int | None) -> None:
        self.task = task
        self.seed = secrets.randbits(32) if seed is None else operator.index(seed)
        self.trials = task.default_trials if trials is None else operator.index(trials)
        require(0 <= self.seed <= MAX_SEED, f"A seed is a whole number from 0 to {MAX_SEED}.")
        require(1 <= self.trials <= MAX_TRIALS, f"A run has from 1 to {MAX_TRIALS:,} trials.")
        self.settings = {n: as_recorded(n, getattr(task, n)) for n in _defaults(type(task))}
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
        """With a `path`, the rest of that recording's run. Only its number of trials may grow."""
        known = [*_defaults(kind)]
        for name in settings:
            require(name in known, f"{kind.name} has no setting {name!r}, only {known}.")
        if path is None or holds_nothing(path):
            return cls(kind(**settings), seed, trials)

        header = read_header(path)
        plan = cls(_recorded_task(kind, header, path), header.seed, header.trials)
        stored = {**plan.settings, "seed": plan.seed}
        for name, value in {**settings, **({} if seed is None else {"seed": seed})}.items():
            require(
                are_same(stored[name], as_recorded(name, value)),
                f"{path} was made with {name} = {stored[name]}, and cannot go on with {value}.",
            )
        plan._read_progress(path)
        if trials is not None:
            require(trials >= plan.trials, f"{path} was planned with {plan.trials}, not fewer.")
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
        """The unfinished trials among each `at_once`, so that none changes its place in a group."""
        size = self.task.at_once
        for first in range(1, self.trials + 1, size):
            group = range(first, min(first + size, self.trials + 1))
            if unfinished := [number for number in group if number not in self.finished]:
                yield unfinished

    def header_fields(self) -> dict[str, Any]:
        columns = {"trial": RUN_COLUMNS["trial"], **self.task.columns(), **RUN_COLUMNS}
        return {
            "task": self.task.name,
            "seed": self.seed,
            "trials": self.trials,
            "settings": self.settings,
            "columns": {name: column._asdict() for name, column in columns.items()},
        }


def _defaults(kind: type[Task]) -> dict[str, Any]:
    return {field.name: field.default for field in dataclasses.fields(kind) if field.init}


def _recorded_task(kind: type[Task], header: Header, path: Path) -> Task:
    """The task with the recording's settings, unless it may not be the one that made it."""
    bases = (base for base in kind.__mro__ if issubclass(base, Task) and base is not Task)
    owner = next((base for base in bases if base.name == header.task), None)
    # Version 0.1.0, whose columns have no type, recorded a subclass under its parent's name.
    if owner is kind or (owner and _is_untyped(header) and _misfit(owner, header, path)):
        if misfit := _misfit(kind, header, path):
            raise RecordingError(
                f"{path} cannot go on as {kind.name}, since {misfit}. It was made by a task that "
                "derives from this one, or by another version of it."
            )
        return _with_settings(kind, header)
    holds = f"the {header.task} task" if header.task else "no task"
    raise RecordingError(f"{path} holds {holds}, so it cannot go on as {kind.name}.")


def _misfit(kind: type[Task], header: Header, path: Path) -> str | None:
    """What shows that this task did not make the recording, if anything does."""
    if foreign := sorted(header.settings.keys() - _defaults(kind).keys()):
        return f"it has the setting {foreign[0]}"
    try:
        task = _with_settings(kind, header)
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


def _with_settings(kind: type[Task], header: Header) -> Task:
    tuples = {name for name, default in _defaults(kind).items() if isinstance(default, tuple)}
    return kind(**{n: _as_tuples(v) if n in tuples else v for n, v in header.settings.items()})


def _as_tuples(setting: object) -> object:
    return tuple(map(_as_tuples, setting)) if isinstance(setting, list) else setting


def _sample(path: Path, header: Header) -> tuple[list[Row], float]:
    """The first trials, and the gravity that they ran in."""
    rows: list[Row] = []
    gravity = STOCK_GRAVITY
    with contextlib.closing(read_records(path)) as records:
        for mark in (record for record in records if isinstance(record, Mark)):
            if mark.is_a(marks.WATCH):
                gravity = mark.data["gravity"]
            elif mark.is_a(marks.TRIAL) and mark.holds(header.columns):
                rows.append(mark.data)
            if len(rows) == _TRIALS_TO_RECOGNISE:
                break
    return rows, gravity
