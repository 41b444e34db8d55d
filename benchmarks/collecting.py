"""Collecting and exporting: pace, growth with size, and reading speed."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import analysis
import collectors
import mocks
from benchmarks.harness import PAGI, Result, best_time, duration, peak_megabytes, serving
from benchmarks.sensor_recordings import SWEEPS_IN_AN_HOUR, write_sweeps
from collectors.tables import make_table
from pagiclient import Reading
from pagiclient.protocol.codec import CODECS
from pagiclient.recording import read_header

_WHOLE_JOB = """
import collectors
collectors.collect("floating", {path!r}, trials={trials}, seed=2)
for table in ("trials", "trajectories", "sensors"):
    collectors.export({path!r}, {path!r} + ".parquet", table)
"""


def bare_loop(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)


def paced_trials(folder: Path) -> Iterator[Result]:
    for dialect in ("text", "json"):
        with serving(PAGI, "sim", "--dialect", dialect, "--port", 0) as (port, _):
            start = time.perf_counter()
            collectors.collect("floating", folder / f"{dialect}.jsonl", trials=30, port=port)
            rate = 30 * 60 / (time.perf_counter() - start)
        what = f"30 floating trials at PAGI World's pace, set-up included, {dialect}"
        yield Result(what, f"{rate:.0f} trials/min", target="100 trials/min", met=rate >= 100)


def pace_bias(folder: Path) -> Iterator[Result]:
    """Objects of about the water's density, since a slow world moves those across a threshold."""
    settings = {"min_mass": 0.8, "max_mass": 1.25, "min_area": 0.48, "max_area": 0.52}

    def collect(chance: float, seconds: float) -> pd.DataFrame:
        path = folder / f"pace-{chance}-{seconds}.jsonl"
        with mocks.simulator(faults=mocks.Faults(stall=chance, stall_seconds=seconds)) as server:
            collectors.collect("floating", path, trials=60, seed=1, port=server.port, **settings)
        return collectors.load(path)

    even = collect(0, 0).height_change
    for what, paces in (
        ("34, 23, 15 and 10 round trips a second", [(1, 1 / rate) for rate in (34, 23, 15, 10)]),
        ("stalls of 0.1 s in 10% and 50% of frames", [(0.1, 0.1), (0.5, 0.1)]),
    ):
        runs = [collect(*pace) for pace in paces]
        worst = max((run.height_change - even)[even.abs() < 0.5].abs().max() for run in runs)
        reruns = sum(run.reruns.sum() for run in runs)
        yield Result(
            f"Worst change of a height under 0.5, at {what}",
            f"{worst:.3f}, with {reruns} reruns for {60 * len(runs)} trials",
            target="0.06",
            met=bool(worst <= 0.06),
        )


def growth(folder: Path) -> Result:
    seconds, memory = {}, {}
    for trials in (1000, 10_000):
        start = time.perf_counter()
        job = _WHOLE_JOB.format(path=str(folder / f"{trials}.jsonl"), trials=trials)
        memory[trials] = peak_megabytes(job)
        seconds[trials] = time.perf_counter() - start
    return Result(
        "Collect 10,000 trials and export three tables",
        f"{duration(seconds[10_000])}, {memory[10_000]:.0f} MB",
        f"{duration(seconds[1000])}, {memory[1000]:.0f} MB for 1,000",
        target="about 10× the time, 500 MB",
        met=seconds[10_000] < 12 * seconds[1000] and memory[10_000] < 500,
    )


def reading(path: Path) -> Iterator[Result]:
    bare = best_time(lambda: bare_loop(path), 3)
    for table in ("trials", "events", "sensors", "trajectories"):
        seconds = best_time(lambda table=table: make_table(path, table), 3)
        yield Result(
            f"Read the {table} of 1,000 trials",
            duration(seconds),
            f"{duration(bare)} json.loads",
            bare / seconds,
            "0.5×",
            bare / seconds >= 0.5,
        )


def line_by_line(path: Path) -> list[tuple]:
    """The plain way to the readings, which does not even make a table of them."""
    decode = CODECS[read_header(path).dialect].decode
    with path.open(encoding="utf-8") as file:
        records = map(json.loads, file)
        messages = ((r["t"], decode(line)) for r in records for line in r.get("recv", ()))
        return [(t, message) for t, message in messages if isinstance(message, Reading)]


def reading_sensors(folder: Path, dialect: str) -> Iterator[Result]:
    """An hour of the JSON dialect takes 2 GB of disk, and is deleted afterwards."""
    path = folder / f"sensors-{dialect}.jsonl"
    readings = write_sweeps(path, dialect, SWEEPS_IN_AN_HOUR // 10)
    ours = best_time(lambda: collectors.load(path, "sensors"), 3)
    plain = best_time(lambda: line_by_line(path), 3)
    yield Result(
        f"Load the sensors table of {readings:,} readings, {dialect}",
        f"{readings / ours:,.0f} readings/s",
        f"{readings / plain:,.0f} readings/s decoding each line",
        plain / ours,
    )
    path.unlink()

    readings = write_sweeps(path, dialect, SWEEPS_IN_AN_HOUR)
    for how, call in {
        "load": f"load({str(path)!r}, 'sensors')",
        "CSV": f"export({str(path)!r}, {str(folder / 'hour.csv')!r}, 'sensors')",
        "Parquet": f"export({str(path)!r}, {str(folder / 'hour.parquet')!r}, 'sensors')",
    }.items():
        start = time.perf_counter()
        memory = peak_megabytes(f"import collectors; collectors.{call}")
        yield Result(
            f"An hour's {readings:,} readings, start-up included, {dialect}, {how}",
            f"{duration(time.perf_counter() - start)}, {memory:.0f} MB",
            target="500 MB",
            met=memory < 500,
        )
    path.unlink()


def coverage(folder: Path, runs: int = 100) -> Result:
    hits = 0
    for seed in range(runs):
        direction, path = ("generative", "preventive")[seed % 2], folder / f"cue-{seed}.jsonl"
        collectors.collect("conditioning", path, trials=40, seed=seed, direction=direction)
        counts = collectors.load(path, "counts")
        (row,) = analysis.causal_table(counts, prior="uniform", interval=True).itertuples()
        hits += row.strength_low <= 0.7 <= row.strength_high
    what = "Conditioning runs whose 95% interval holds the planted strength"
    return Result(what, f"{hits} of {runs}", target="about 95", met=hits >= 0.9 * runs)


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from paced_trials(folder)
        yield from pace_bias(folder)
        yield growth(folder)
        yield from reading(folder / "1000.jsonl")
        for dialect in CODECS:
            yield from reading_sensors(folder, dialect)
        yield coverage(folder)
