"""Playing back: pages, GIFs, a report's player, and growth with a recording's length."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import collectors
import mocks
from benchmarks.harness import Result, best_time, duration, peak_megabytes
from collectors.playback.trials import trial_player
from pagiclient.actions import AddForce, Sense


def rendered(what: str, recording: Path, name: str, **options: object) -> Result:
    """In a fresh interpreter, so that its start counts too."""
    out = recording.with_name(name)
    code = f"import collectors; collectors.render({str(recording)!r}, {str(out)!r}, **{options})"
    start = time.perf_counter()
    memory = peak_megabytes(code)
    seconds, size = time.perf_counter() - start, out.stat().st_size / 2**20
    return Result(what, f"{duration(seconds)}, {memory:.0f} MB of memory, a file of {size:.2f} MB")


def walk(path: Path, seconds: int) -> Path:
    with mocks.simulator() as sim, sim.connect_sync(record=path) as world:
        for frame in range(70 * seconds):
            world.run(push(3000 if frame % 140 < 70 else -3000), Sense("BP"), Sense("S"))
    return path


def push(force: float) -> AddForce:
    return AddForce("BMH", (force,))


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seconds in 12, 600:
            path = walk(folder / f"{seconds}.jsonl", seconds)
            for kind in "html", "gif":
                yield rendered(f"render {seconds} s of walking as .{kind}", path, f"walk.{kind}")
        collectors.collect("floating", tank := folder / "tank.jsonl", trials=300, seed=1)
        yield rendered("render the last of 300 floating trials as .gif", tank, "a.gif", trial=300)
        seconds = best_time(lambda: trial_player(tank, lambda done, total: None), 3)
        yield Result("a report's player of 300 floating trials", duration(seconds))
