"""Reading a CSV, beside pandas, which checks nothing of what `read_table` checks."""

import functools
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from analysis import read_table
from benchmarks.harness import Result, best_time, duration, peak_megabytes

ROWS = 20_000  # at a time


def _tables(block: int) -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(block)
    trials = {
        "trial": range(block * ROWS, (block + 1) * ROWS),
        "mass": random.random(ROWS) * 3,
        "area": random.random(ROWS).round(3),
        "red": random.integers(0, 256, ROWS),
        "seconds": random.random(ROWS).round(4),
        "outcome": random.choice(["float", "sink"], ROWS),
    }
    counts = random.integers(0, 100, (ROWS, 4))
    return {
        "trials": pd.DataFrame(trials),
        "counts": pd.DataFrame(counts, columns=["e1_c1", "e0_c1", "e1_c0", "e0_c0"]),
    }


def _write(path: Path, name: str, megabytes: int) -> None:
    with path.open("w") as file:
        for block in itertools.count():
            _tables(block)[name].to_csv(file, index=False, header=not block)
            if file.tell() >= megabytes * 1e6:
                return


def _time(path: Path, what: str) -> Result:
    ours = best_time(functools.partial(read_table, path), repeat=2)
    plain, arrow = (
        best_time(functools.partial(pd.read_csv, path, engine=engine), repeat=2)
        for engine in ("c", "pyarrow")
    )
    theirs = f"pandas.read_csv {duration(plain)}, with pyarrow {duration(arrow)}"
    return Result(f"Read {what}", duration(ours), theirs, min(plain, arrow) / ours)


def _memory(path: Path, what: str) -> Result:
    ours = peak_megabytes(f"import analysis; analysis.read_table({str(path)!r})")
    theirs = min(
        peak_megabytes(f"import pandas; pandas.read_csv({str(path)!r}, engine={engine!r})")
        for engine in ("c", "pyarrow")
    )
    return Result(
        f"Peak memory for {what}", f"{ours:,.0f} MB", f"pandas {theirs:,.0f} MB", theirs / ours
    )


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, megabytes in (("trials", 1), ("trials", 20), ("trials", 200), ("counts", 200)):
            _write(path, name, megabytes)
            what = f"{megabytes} MB of {name}"
            yield _time(path, what)
            if megabytes == 200:
                yield _memory(path, what)
