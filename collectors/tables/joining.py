"""Stack the tables of several recordings, with columns that tell the recordings apart."""

import json
import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from collectors.running.settings import are_same, as_recorded, default_settings
from collectors.tables.rows import Described, as_text, gather, stack
from collectors.task import Column, require
from collectors.tasks import TASKS

Provenance = Sequence[Mapping[str, Any]]

_RECORDING = Column(
    "derived", "", "Which of the joined recordings the row is from, from 1.", role="bookkeeping"
)
_SEED = Column("chosen", "", "The seed of the row's recording.", role="bookkeeping")
_log = logging.getLogger(__name__)


def join(parts: Sequence[Described], provenance: Provenance, labels: Collection[str]) -> Described:
    """Add a column for the recording, its seed, and each setting that differs or is in `labels`.

    If the table already has a column of that name, the new one gets `run_` before its name.
    """
    data = stack([table for table, _ in parts])
    columns: dict[str, Column] = {}
    for _, described in parts:  # an older recording may lack a column's role
        columns |= {n: c for n, c in described.items() if c.role or n not in columns}
    part_of_row = np.repeat(np.arange(len(parts)), [len(table) for table, _ in parts])
    for name, column, values in _differences(provenance, labels):
        name = as_text(name)
        while name in columns:
            name = f"run_{name}"
        per_part = gather(zip(values), {name: None}).column(0)
        data, columns[name] = data.append_column(name, per_part.take(part_of_row)), column
    return data, columns


def check_same_task(provenance: Provenance) -> None:
    names = sorted({facts["task"] for facts in provenance})
    require(len(names) == 1, f"Trials of different tasks cannot be joined: {', '.join(names)}.")
    runs = {json.dumps([facts["seed"], facts["settings"]], sort_keys=True) for facts in provenance}
    if len(runs) < len(provenance):
        _log.warning("Some of these recordings share a seed, so their trials repeat each other.")


def _differences(
    provenance: Provenance, labels: Collection[str]
) -> Iterator[tuple[str, Column, Sequence[object]]]:
    yield "recording", _RECORDING, range(1, len(provenance) + 1)
    if any(facts["task"] for facts in provenance):
        yield "seed", _SEED, [facts["seed"] for facts in provenance]
    for name in dict.fromkeys(name for facts in provenance for name in facts["settings"]):
        values = [_setting(facts, name) for facts in provenance]
        if name in labels or not all(are_same(value, values[0]) for value in values):
            description = f"The setting {name} of the row's recording."
            yield name, Column("chosen", "", description, role="feature"), values


def _setting(facts: Mapping[str, Any], name: str) -> object:
    """If a recording was made before its task had this setting, it counts as the default."""
    if name in facts["settings"] or facts["task"] not in TASKS or facts["task_file"]:
        return facts["settings"].get(name)
    return as_recorded(name, default_settings(TASKS[facts["task"]]).get(name))
