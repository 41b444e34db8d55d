"""How closely the collision task's measurements agree with what was chosen, and how fast it is."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import collectors
import mocks
from benchmarks.harness import Result
from collectors.tasks.collision.events import EVENTS
from pagiclient.constants import STEP

ENDS = {"speed": (1.5, 3), "gap": (0.25, 1), "delay": (0.2, 5)}


def collect(folder: Path, faults: mocks.Faults | None = None, **options: object) -> pd.DataFrame:
    path = Path(tempfile.mkdtemp(dir=folder), "run.jsonl")
    with mocks.simulator(faults=faults) as sim:
        collectors.collect("collision", path, port=sim.port, events=[*EVENTS], **options)
    return collectors.load(path)


def agreement(what: str, runs: list[pd.DataFrame], steps: int) -> Result:
    trials = pd.concat(runs)
    delay = ((trials.delay - trials.chosen_delay) / STEP).abs().max()
    gap = ((trials.gap - trials.chosen_gap) / trials.speed / STEP).abs().max()
    return Result(
        f"collision, {what}: the worst error of {len(trials):,} trials, in steps",
        f"delay {delay:.2f}, gap {gap:.2f}; {trials.reruns.sum()} reruns",
        target=f"{steps} steps",
        met=max(delay, gap) <= steps,
    )


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, start = Path(scratch), time.perf_counter()
        runs = [collect(folder, seed=seed, trials=30) for seed in range(30)]
        yield Result("collision in lockstep", f"{900 / (time.perf_counter() - start):.0f} trials/s")
        yield agreement("30 seeds", runs, 2)

        runs = []
        for seed, ends in enumerate(itertools.product(*ENDS.values())):
            at_ends = zip(ENDS, ends, strict=True)
            fixed = {f"{end}_{name}": value for name, value in at_ends for end in ("min", "max")}
            runs.append(collect(folder, seed=seed, trials=24, max_mass=3, **fixed))
        yield agreement("the ends of the settings", runs, 2)

        for rate in 34, 15:
            slow = mocks.Faults(stall=1, stall_seconds=1 / rate)
            runs = [collect(folder, slow, seed=0, trials=120)]
            yield agreement(f"{rate} round trips a second", runs, 3)
