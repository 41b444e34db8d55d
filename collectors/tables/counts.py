"""A row for each of a task's contingencies, with the four counts that `pagi support` takes."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import analysis
from analysis.causal import COUNTS
from collectors.tables.frames import as_frame
from collectors.tables.rows import Described, gather
from collectors.tables.trials import misfit, read_trials
from collectors.task import Column, Contingency, Row, Task
from collectors.tasks.lookup import TaskChoice
from pagiclient import RecordingError
from pagiclient.recording import Record

if TYPE_CHECKING:
    import pandas as pd

_NAMES = {
    "cause": Column("chosen", "", "What may produce or prevent the effect.", "text"),
    "effect": Column("chosen", "", "The outcome.", "text"),
}
_COUNTED = {
    "direction": Column("chosen", "", "generative (produces it) or preventive.", "text"),
    "e1_c1": Column("derived", "trials", "Trials with the cause and the effect.", "integer"),
    "e0_c1": Column("derived", "trials", "Trials with the cause but not the effect.", "integer"),
    "e1_c0": Column("derived", "trials", "Trials with the effect but not the cause.", "integer"),
    "e0_c0": Column("derived", "trials", "Trials with neither.", "integer"),
}


def counts(records: Iterator[Record], path: Path, task: TaskChoice | None) -> Described:
    table, _, maker = read_trials(records, path, task)
    if problem := misfit(maker, table):
        raise RecordingError(f"{path} has no counts, since {problem}.")
    rows = count_rows(maker, as_frame(table, {}))
    if len(table) and not rows:
        raise RecordingError(
            f"{path} has no counts, since its trials have no yes/no feature and outcome. If your "
            "own task says what to count, name its file with --task."
        )
    columns = {**maker.contingency_details, **({} if len(rows) == 1 else _NAMES), **_COUNTED}
    cells = ([row.get(name) for name in columns] for row in rows)
    return gather(cells, dict.fromkeys(columns)), columns


def count_rows(task: Task, trials: "pd.DataFrame") -> list[Row]:
    return [*map(_counted, task.contingencies(trials))]


def _counted(link: Contingency) -> Row:
    import pandas as pd

    cause, effect = np.asarray(link.has_cause), np.asarray(link.has_effect)
    known = ~(pd.isna(cause) | pd.isna(effect))
    table = analysis.count_table(cause[known].astype(bool), effect[known].astype(bool))
    return {
        **link.details,
        "cause": link.cause,
        "effect": link.effect,
        "direction": link.direction or str(analysis.causal_direction(*table)),
        **dict(zip(COUNTS, table, strict=True)),
    }
