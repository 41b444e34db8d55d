"""The floating task with several tanks at PAGI World's pace, beside one tank."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import collectors
from benchmarks.client import without_quick_ack
from benchmarks.harness import PAGI, Result, serving

ROUNDS = 25  # of three objects in each tank, which makes the task's usual 300 trials with four


def paced(folder: Path, dialect: str, tanks: int, rounds: int) -> tuple[float, pd.DataFrame]:
    """Trials a minute, with connecting and clearing up included, and the trials themselves."""
    path, trials = Path(tempfile.mkdtemp(dir=folder), "run.jsonl"), 3 * tanks * rounds
    with serving(PAGI, "sim", "--dialect", dialect, "--port", 0) as (port, _):
        start = time.perf_counter()
        collectors.collect("floating", path, trials=trials, seed=0, port=port, tanks=tanks)
        rate = trials * 60 / (time.perf_counter() - start)
    return rate, collectors.load(path)


def differences(trials: pd.DataFrame, one_tank: pd.DataFrame) -> str:
    even = one_tank.head(len(trials))
    shift = (trials.height_change - even.height_change)[even.height_change.abs() < 0.5]
    other = even.height_change[trials.outcome != even.outcome]
    words = f"outcomes that differ: {len(other)}"
    if len(other):
        words += f", within {(other.abs() - 0.25).abs().max():.3f} of a threshold"
    return (
        f"{words}; heights under 0.5 within {shift.abs().max():.3f}; {trials.reruns.sum()} reruns"
    )


def run(rounds: int = ROUNDS) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        collectors.collect("floating", folder / "lockstep.jsonl", trials=24 * rounds, seed=0)
        in_lockstep = collectors.load(folder / "lockstep.jsonl")
        one, _ = paced(folder, "text", 1, rounds)
        cases = [(4, dialect, quick) for dialect in ("text", "json") for quick in (True, False)]
        for tanks, dialect, quick in [*cases, (8, "text", True)]:
            with contextlib.nullcontext() if quick else without_quick_ack():
                rate, trials = paced(folder, dialect, tanks, rounds)
            yield Result(
                f"{len(trials)} floating trials in {tanks} tanks at PAGI World's pace, {dialect}"
                + ("" if quick else ", no TCP_QUICKACK"),
                f"{rate:.0f} trials/min; {differences(trials, in_lockstep)}",
                f"{one:.0f} trials/min in one tank",
                rate / one,
                "400 trials/min",
                rate >= 400,
            )
