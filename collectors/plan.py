"""What a run is to do: a new plan from the user's choices, or the rest of a recorded one."""

import dataclasses
import operator
import secrets
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from collectors.task import Column, Task, require
from pagiclient import RecordingError
from pagiclient.recording import Header, Mark, marks, read_records

MAX_TRIALS = 10_000_000
MAX_SEED = 2**53  # above this, spreadsheets and JavaScript would round it


class Plan(NamedTuple):
    task: Task
    seed: int
    trials: int
    finished: frozenset[int] = frozenset()
    reruns: Mapping[int, int] = {}
    earlier: Header | None = None

    @classmethod
    def _new(
        cls, kind: type[Task], seed: int | None, trials: int | None, settings: Mapping[str, Any]
    ) -> Self:
        known = [field.name for field in dataclasses.fields(kind)]
        for name in settings:
            require(name in known, f"{kind.name} has no setting {name!r}, only {known}.")
        seed = secrets.randbits(32) if seed is None else operator.index(seed)
        trials = kind.default_trials if trials is None else operator.index(trials)
        require(0 <= seed <= MAX_SEED, f"A seed is a whole number from 0 to {MAX_SEED}.")
        require(1 <= trials <= MAX_TRIALS, f"A run has from 1 to {MAX_TRIALS:,} trials.")
        return cls(kind(**settings), seed, trials)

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
        if path is None:
            return cls._new(kind, seed, trials, settings)
        finished, reruns = set(), Counter[int]()
        for record in read_records(path):
            if isinstance(record, Header):
                header = record
            elif isinstance(record, Mark) and record.mark == marks.TRIAL:
                finished.add(record.data["trial"])
            elif isinstance(record, Mark) and record.mark == marks.SPOILT:
                reruns[record.data["trial"]] += 1
        if header.task != kind.name or header.trials is None:
            holds = f"the {header.task} task" if header.task else "no task"
            raise RecordingError(f"{path} holds {holds}, so it cannot go on as {kind.name}.")
        stored = {**header.settings, "seed": header.seed}
        for name, value in {**settings, **({} if seed is None else {"seed": seed})}.items():
            require(
                stored.get(name) == value,
                f"{path} was made with {name} = {stored.get(name)}, and cannot go on with {value}.",
            )
        trials = header.trials if trials is None else trials
        require(trials >= header.trials, f"{path} was planned with {header.trials}, not fewer.")
        plan = cls._new(kind, header.seed, trials, header.settings)
        return plan._replace(finished=frozenset(finished), reruns=reruns, earlier=header)

    def header_fields(self) -> dict[str, Any]:
        columns = {
            "trial": Column("chosen", "", "The trial's number, from 1.", "integer", "bookkeeping"),
            **self.task.columns(),
            "reruns": Column(
                "derived",
                "",
                "How often it was spoilt before it succeeded.",
                "integer",
                "bookkeeping",
            ),
        }
        return {
            "task": self.task.name,
            "seed": self.seed,
            "trials": self.trials,
            "settings": dataclasses.asdict(self.task),
            "columns": {name: column._asdict() for name, column in columns.items()},
        }
