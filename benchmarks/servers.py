"""The simulator's speed on the floating task, its pace, and a replay of a gigabyte."""

import contextlib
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
# Measured on PAGI World's game code, on Linux. By the readings in a batch, what the controller does
# after the first reply, and whether lines go out first: round trips a second, and % of lines lost.
GAME = {
    (7, "nothing", False): (20, 0),
    (23, "nothing", False): (18, 0),
    (7, "TCP_QUICKACK", False): (70, 0),
    (23, "TCP_QUICKACK", False): (25, 0),
    (7, "one empty line", False): (18, 1),
    (23, "one empty line", False): (20, 1),
    (23, "1,024 empty lines", False): (62.5, 0.1),
    (23, "TCP_QUICKACK", True): (18, 0),
    (23, "1,024 empty lines", True): (33, 0.1),
}
WRITES = {"one empty line": b"\n", "1,024 empty lines": b"\n" * 1024}


def batches_of(path: Path) -> list[Batch]:
    return [record for record in read_records(path) if isinstance(record, Batch)]


def times_real_time(path: Path, dialect: str) -> float:
    path.unlink(missing_ok=True)
    with mocks.simulator(dialect) as server:
        start = time.perf_counter()
        collectors.collect("floating", path, seed=1, port=server.port)
        seconds = time.perf_counter() - start
    return len(batches_of(path)) / FRAMES_A_SECOND / seconds


def trips_and_losses(port: int, readings: int, tactic: str) -> tuple[float, float]:
    """Round trips a second and % of lines lost, for a bare controller with one batch in flight."""
    with socket.create_connection(("127.0.0.1", port), timeout=0.15) as world:
        world.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        start, trips, lines = time.perf_counter(), 0, 0
        while (seconds := time.perf_counter() - start) < (10 if tactic in WRITES else 2):
            world.sendall(b"sensorRequest,A\n" * readings + b"getInfoAboutItem,end\n")
            replies = b""
            with contextlib.suppress(TimeoutError):  # the last line is the one that was lost
                while b"end" not in replies:
                    is_first, replies = not replies, replies + world.recv(2**16)
                    if is_first and tactic in WRITES:
                        world.sendall(WRITES[tactic])
                    if tactic in ("TCP_QUICKACK", "1,024 empty lines"):
                        world.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            trips, lines = trips + 1, lines + replies.count(b"\n")
    return trips / seconds, 100 * (1 - lines / trips / (readings + 1))


def pace() -> Iterator[Result]:
    for (readings, tactic, flush_first), (game_rate, game_lost) in GAME.items():
        fault = ("--fault", "flush_first") if flush_first else ()
        with serving(PAGI, "sim", "--port", 0, *fault) as (port, _):
            rate, lost = trips_and_losses(port, readings, tactic)
        yield Result(
            f"The paced simulator, {readings} readings, then {tactic}"
            + ", lines sent first" * flush_first,
            f"{rate:.0f} round trips/s, {lost:.2f}% lost",
            f"{game_rate:.0f}/s and {game_lost}% on the game code",
            target="rate within 15%, losses within 3×",
            met=abs(rate / game_rate - 1) <= 0.15 and game_lost / 3 <= lost <= game_lost * 3,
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
