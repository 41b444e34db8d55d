"""How each object moved, from its recorded trajectory, in the few numbers that a page needs."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from collectors.tables.trajectories import trajectories
from pagiclient.facts import STEP
from pagiclient.recording import Mark, Record, marks, read_records

PARTS_OF_A_UNIT = 100  # about a pixel each, on the page
_MOST_SECONDS = 61  # more than the task allows, so only a damaged clock is cut short


def read_rises(recording: Path, start_y: dict[int, float]) -> dict[int, list[int]]:
    """How far above its start each of these trials' objects was at each step, until it rested."""
    with contextlib.closing(read_records(recording)) as records:
        table, _ = trajectories(_until_finished(records, start_y), recording)
    readings = table.select(["trial", "world_time", "y"]).to_pandas().dropna()
    readings = readings[np.isfinite(readings["y"])]
    seconds, heights = readings["world_time"].to_numpy(), readings["y"].to_numpy()
    return {
        int(trial): _at_each_step(seconds[rows], heights[rows] - start_y[trial])
        for trial, rows in readings.groupby("trial").indices.items()
        if trial in start_y
    }


def _until_finished(records: Iterator[Record], trials: Iterable[int]) -> Iterator[Record]:
    """Spare the rest of a long recording."""
    unfinished = set(trials)
    for record in records:
        yield record
        if type(record) is Mark and record.mark == marks.TRIAL:
            unfinished.discard(record.data["trial"])
            if not unfinished:
                return


def _at_each_step(seconds: ArrayLike, rises: ArrayLike) -> list[int]:
    seconds, rises = np.append(0, seconds), np.append(0, rises)
    steps = np.arange(math.ceil(min(seconds[-1], _MOST_SECONDS) / STEP) + 1) * STEP
    path = np.rint(np.interp(steps, seconds, rises) * PARTS_OF_A_UNIT).astype(int)
    moving = len(np.trim_zeros(abs(path - path[-1]) > 1, "b"))
    return [*path[: max(moving, 1)].tolist(), int(path[-1])]
