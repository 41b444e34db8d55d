"""`pagi sweep` with two jobs, beside one job and beside a loop of `pagi collect`."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import PAGI, Result, best_time, duration

DENSITIES, SEEDS = ("1", "1.5", "2", "3"), 3


def pagi(*words: object) -> None:
    subprocess.run([PAGI, *map(str, words)], check=True, capture_output=True)


def sweep(out: Path, jobs: int) -> None:
    values = f"water_density={','.join(DENSITIES)}"
    pagi("sweep", "floating", "--out", out, "--set", values, "--seeds", SEEDS, "--jobs", jobs)


def loop(out: Path) -> None:
    """What a shell script would do. It gives the joined table, but no report."""
    recordings = []
    for density in DENSITIES:
        for seed in range(SEEDS):
            recordings.append(path := out / f"{density}-{seed}.jsonl")
            pagi("collect", "floating", "--out", path, "--water-density", density, "--seed", seed)
    pagi("export", *recordings, out / "trials.csv")


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # They take turns, so that both meet the machine's quick and slow spells.
        turns = [
            [best_time(partial(sweep, folder / f"{jobs}-{turn}", jobs), 1) for jobs in (2, 1)]
            for turn in (1, 2, 3)
        ]
        two, one = map(min, zip(*turns, strict=True))
        looped = best_time(lambda: loop(folder / "loop"), 1)
        again = best_time(lambda: sweep(folder / "2-1", 2), 1)
        tables = {(folder / way / "trials.csv").read_bytes() for way in ("2-1", "1-1", "loop")}
    assert len(tables) == 1, "the three ways must give the same table"
    what = f"Sweep {len(DENSITIES) * SEEDS} floating runs of 300 trials with two jobs, and report"
    yield Result(
        what, duration(two), f"{duration(one)} with one job", one / two, "1.7×", one / two >= 1.7
    )
    yield Result("The same", duration(two), f"{duration(looped)} in a shell loop", looped / two)
    yield Result("The same sweep again, with nothing left to record", duration(again))
