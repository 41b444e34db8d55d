"""Each command as a user meets it, start-up included, on a small and a large input."""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.harness import PAGI, Result, best_time, duration, serving


def seconds(*command: object) -> float:
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([*map(str, command)], check=True, **quiet)
    return time.perf_counter() - start


def write_ratings(path: str, rows: int) -> None:
    rng = np.random.default_rng(rows)
    with_cause, without = rng.integers(0, 33, (2, rows))
    counts = {
        "e1_c1": with_cause,
        "e0_c1": 32 - with_cause,
        "e1_c0": without,
        "e0_c0": 32 - without,
    }
    rating = np.clip(3 * (with_cause - without) + rng.normal(0, 5, rows), 0, 100).round(1)
    pd.DataFrame({**counts, "query": "strength", "rating": rating}).to_csv(path, index=False)


def small_and_large(command: str, unit: str, small: int, large: int) -> Result:
    times = [seconds(PAGI, *command.replace("N", str(n)).split()) for n in (small, large)]
    name = command.partition("N")[0].partition(" --")[0].strip()
    what = f"pagi {name}: {small:,} / {large:,} {unit}"
    return Result(what, " / ".join(map(duration, times)))


def run() -> Iterator[Result]:
    ours = best_time(lambda: seconds(PAGI, "--help"), 20)
    floor = best_time(lambda: seconds(sys.executable, "-c", "import click"), 20)
    yield Result(
        "pagi --help",
        duration(ours),
        f"{duration(floor)} import click",
        floor / ours,
        "0.4× (within 2.5×)",
        ours < 2.5 * floor,
    )
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for command in (
            "study --out N --trials N --seed 3",
            "collect floating --out N.jsonl.gz --trials N",
            "export N/recording.jsonl N.csv",
            "report N/recording.jsonl N.html",
            "render N/recording.jsonl N.gif --trial N",
            "features N/trials.csv",
            "explain N/trials.csv",
            "learn N/trials.csv",
            "replicate floating N/trials.csv",
        ):
            yield small_and_large(command, "trials", 300, 3000)
        for task in ("interview", "conditioning", "collision", "sensors"):
            command = f"study {task} --out {task}-N --trials N --seed 3"
            yield small_and_large(command, "trials", 30, 300)
        command = "sweep floating --out sweep-N --set water_density=1,2 --trials N"
        yield small_and_large(command, "trials in each of 2 runs", 30, 300)
        for rows in (30, 300, 100_000):
            write_ratings(f"{rows}-tables.csv", rows)
        yield small_and_large("support N-tables.csv", "tables", 30, 100_000)
        yield small_and_large("fit N-tables.csv", "tables", 30, 300)
        yield small_and_large("design --size N", "cases", 8, 64)
        yield Result("pagi replicate causal", duration(seconds(PAGI, "replicate", "causal")))
        with serving(PAGI, "sim", "--port", 0) as (port, _):
            for name, *arguments in (["doctor"], ["send", "sensorRequest,BP"]):
                yield Result(
                    f"pagi {name}", duration(seconds(PAGI, name, *arguments, "--port", port))
                )
            proxy = ["proxy", "--out", "proxy.jsonl", "--world-port", port]
            for name, *arguments in (["sim"], ["replay", "3000/recording.jsonl"], proxy):
                start = time.perf_counter()
                with serving(PAGI, name, *arguments, "--port", 0):
                    waited = time.perf_counter() - start
                yield Result(f"pagi {name}, until it listens", duration(waited))
