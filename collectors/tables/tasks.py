"""The tables of a task: its trials, and the counts that `pagi support` takes."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from collectors.tables.rows import WHOLE, Described, Row, as_text, gather
from collectors.task import Column
from pagiclient import RecordingError
from pagiclient.recording import Header, Mark, Record, marks

_log = logging.getLogger(__name__)
_SIDES = {
    "mass": ("heavy", "light"),
    "area": ("large", "small"),
    **{colour: (f"more {colour}", f"less {colour}") for colour in ("red", "green", "blue")},
}
_COUNTS = {
    "direction": Column("chosen", "", "Whether the cause is meant to bring the effect or stop it."),
    "e1_c1": Column("derived", "trials", "The effect, with the cause."),
    "e0_c1": Column("derived", "trials", "No effect, with the cause."),
    "e1_c0": Column("derived", "trials", "The effect, without the cause."),
    "e0_c0": Column("derived", "trials", "No effect, without the cause."),
}
_SPLITS = {
    "feature": Column("chosen", "", "The property that is split at its median."),
    "median": Column("derived", "the feature's", "Values equal to it count as the low side."),
    "cause": Column("derived", "", "The side of the median."),
    "effect": Column("chosen", "", "The outcome."),
    **_COUNTS,
}


def trials(records: Iterator[Record], path: Path) -> Described:
    header = _task_header(records, path)
    columns = {as_text(name): Column(**about) for name, about in header.columns.items()}  # type: ignore[arg-type]
    return _finished_trials(records, header, path), columns


def counts(records: Iterator[Record], path: Path) -> Described:
    header = _task_header(records, path)
    table = _finished_trials(records, header, path)
    if header.task == "floating":
        return median_splits(table), _SPLITS
    if not {"cue", "reward"} <= header.columns.keys():
        raise RecordingError(f"{path} has no counts: its trials have no `cue` and `reward`.")
    direction = header.settings.get("direction", "generative")
    row = direction, *_count(np.asarray(table["cue"], bool), np.asarray(table["reward"], bool))
    return gather([row], dict.fromkeys(_COUNTS)), _COUNTS


def _task_header(records: Iterator[Record], path: Path) -> Header:
    header = next(records)
    if not isinstance(header, Header) or header.task is None:
        raise RecordingError(
            f"{path} was not made by a task, so it has no trials. Its tables are trajectories, "
            "sensors and events: choose one with --table."
        )
    return header


def _finished_trials(records: Iterator[Record], header: Header, path: Path) -> pa.Table:
    table = gather(_trial_rows(records, [*header.columns], path), dict.fromkeys(header.columns))
    return table.sort_by("trial") if table["trial"].type == WHOLE else table


def _trial_rows(records: Iterator[Record], names: list[str], path: Path) -> Iterator[Row]:
    """A number that one connection gave twice is kept twice: nothing says which row is right."""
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
            "%s has %s marks that lack some of a trial's columns. The table is without those %d.",
            *(path, marks.TRIAL, incomplete),
        )


def median_splits(floating_trials: pa.Table) -> pa.Table:
    """The counts of each side of each feature's median, for floating and for sinking."""
    return gather(_split_rows(floating_trials), dict.fromkeys(_SPLITS))


def _split_rows(table: pa.Table) -> Iterator[tuple[object, ...]]:
    outcomes = np.asarray(table["outcome"])
    for feature, sides in _SIDES.items() if len(table) else ():
        values = np.asarray(table[feature])
        median = float(np.median(values))
        for side, cause in zip(sides, (values > median, values <= median), strict=True):
            for effect in ("float", "sink"):
                yield (
                    feature,
                    median,
                    side,
                    effect,
                    "generative",
                    *_count(cause, outcomes == effect),
                )


def _count(cause: NDArray[np.bool_], effect: NDArray[np.bool_]) -> list[int]:
    return [int(np.sum(c & e)) for c in (cause, ~cause) for e in (effect, ~effect)]
