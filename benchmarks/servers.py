"""The simulator's speed on the floating task, its pace, and a replay of a gigabyte."""

import itertools
import socket
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import collectors
import mocks
from benchmarks.harness import PAGI, Result, megabytes_of, serving
from pagiclient.recording import Batch, read_records

GIGABYTE = 10**9
FRAMES_A_SECOND = 70
# Measured on PAGI World's game code, on Linux: by readings a batch, and by use of TCP_QUICKACK.
GAME_ROUND_TRIPS = {(7, False): 20, (23, False): 18, (7, True): 70, (23, True): 25}


def batches_of(path: Path) -> list[Batch]:
    return [record for record in read_records(path) if isinstance(record, Batch)]


def times_real_time(path: Path, dialect: str) -> float:
    path.unlink(missing_ok=True)
    with mocks.simulator(dialect) as server:
        start = time.perf_counter()
        collectors.collect("floating", path, seed=1, port=server.port)
        seconds = time.perf_counter() - start
    return len(batches_of(path)) / FRAMES_A_SECOND / seconds


def round_trips_a_second(port: int, readings: int, acknowledges: bool) -> float:
    """A bare controller that writes one batch, then waits for all of its replies."""
    with socket.create_connection(("127.0.0.1", port), timeout=10) as world:
        start, trips = time.perf_counter(), 0
        while (seconds := time.perf_counter() - start) < 2:
            world.sendall(b"sensorRequest,A\n" * readings + b"getInfoAboutItem,end\n")
            lines = 0
            while lines <= readings:
                lines += world.recv(2**16).count(b"\n")
                if acknowledges:
                    world.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            trips += 1
    return trips / seconds


def pace() -> Iterator[Result]:
    with serving(PAGI, "sim", "--port", 0) as (port, _):
        for (readings, acknowledges), real in GAME_ROUND_TRIPS.items():
            rate = round_trips_a_second(port, readings, acknowledges)
            how = "at once" if acknowledges else "late"
            yield Result(
                f"The paced simulator, {readings} readings a batch, acknowledged {how}",
                f"{rate:.0f} round trips/s",
                target=f"within 15% of the game code's {real}",
                met=abs(rate / real - 1) <= 0.15,
            )


def replay_a_gigabyte(sample: Path, *options: str) -> tuple[float, float]:
    """Repeat a session until it is that long, and send it one batch at a time."""
    header, body = sample.read_bytes().split(b"\n", 1)
    repeats = -(-GIGABYTE // len(body))
    if not (large := sample.with_name("large.jsonl")).exists():
        with large.open("wb") as file:
            file.writelines([header + b"\n", *[body] * repeats])
    batches = batches_of(sample)
    writes = [("\n".join([*batch.send, ""]).encode(), len(batch.recv)) for batch in batches]
    lines = repeats * sum(len(batch.send) + len(batch.recv) for batch in batches)
    with (
        serving(PAGI, "replay", large, "--port", 0, *options) as (port, pid),
        socket.create_connection(("127.0.0.1", port), timeout=10) as world,
    ):
        start = time.perf_counter()
        for data, count in itertools.chain.from_iterable([writes] * repeats):
            world.sendall(data)
            while count > 0:
                replies = world.recv(2**16)
                assert replies
                count -= replies.count(b"\n")
        return lines / (time.perf_counter() - start), megabytes_of(pid)


def run() -> Iterator[Result]:
    yield from pace()
    with tempfile.TemporaryDirectory() as folder:
        for dialect, target in (("text", 50), ("json", 30)):
            path = Path(folder, f"{dialect}.jsonl")
            speed = max(times_real_time(path, dialect) for _ in range(3))
            yield Result(
                f"Floating task in lockstep, with vision and recording, {dialect}",
                f"{speed * FRAMES_A_SECOND:,.0f} frames/s",
                "70 frames/s in real time",
                speed,
                f"{target}×",
                speed >= target,
            )
        # JSON is the slower dialect to replay.
        for mode, options in (("strict", ()), ("loose", ("--loose",))):
            rate, memory = replay_a_gigabyte(path, *options)
            yield Result(
                f"Replay of a gigabyte of JSON, {mode}",
                f"{rate:,.0f} lines/s, {memory:.0f} MB",
                target="50,000 lines/s, 200 MB",
                met=rate >= 50_000 and memory < 200,
            )
