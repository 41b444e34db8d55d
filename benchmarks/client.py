"""The client, against a world at PAGI World's pace and against one that answers at once."""

import asyncio
import contextlib
import json
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import collectors
import pagiclient
from benchmarks.harness import PAGI, Result, duration, peak_megabytes, serving
from pagiclient.protocol import sensors
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.commands import Sense
from pagiclient.recording import Batch, read_records

SWEEP = (*sensors.POSE, *sensors.TOUCH)
SWEEPS = 250
Clock = Callable[[], float]


def timed(clock: Clock, sweeps: int, sweep: Callable[[], object]) -> float:
    start = clock()
    for _ in range(sweeps):
        sweep()
    return (clock() - start) / sweeps


def parse_text(line: str) -> object:
    code, *fields = line.split(",")
    name = fields.pop() if len(fields) > 2 else None
    return code, [*map(float, fields)], name


def bare_socket(port: int, dialect: str, clock: Clock, sweeps: int, batched: bool) -> float:
    """Ready-made requests and no matching. Unbatched, this is what pyPAGI does."""
    requests = [(CODECS[dialect].encode(Sense(code)) + "\n").encode() for code in SWEEP]
    writes = [(b"".join(requests), len(SWEEP))] if batched else [(r, 1) for r in requests]
    parse = json.loads if dialect == "json" else parse_text
    with socket.create_connection(("127.0.0.1", port)) as world:
        world.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def sweep() -> None:
            for data, count in writes:
                world.sendall(data)
                replies = world.recv(2**16)
                while replies.count(b"\n") < count:
                    replies += world.recv(2**16)
                [*map(parse, replies.decode().splitlines())]

        return timed(clock, sweeps, sweep)


def ours(port: int, way: str, clock: Clock, sweeps: int) -> float:
    if way == "connect_sync":
        with pagiclient.connect_sync(port=port) as world:
            return timed(clock, sweeps, lambda: world.sense(*SWEEP))

    async def session() -> float:
        async with pagiclient.connect(port=port) as world:
            start = clock()
            for _ in range(sweeps):
                if way == "gather":
                    parts = await asyncio.gather(*map(world.sense, SWEEP))
                else:
                    parts = [await world.sense(*SWEEP)]
            seconds = (clock() - start) / sweeps
            assert [reading.code for part in parts for reading in part.values()] == [*SWEEP]
            assert not await world.pending_events()
            return seconds

    return asyncio.run(session())


@contextlib.contextmanager
def without_quick_ack() -> Iterator[None]:
    """As on macOS and Windows."""
    with mock.patch.dict(vars(socket)):
        vars(socket).pop("TCP_QUICKACK", None)
        yield


def trips_and_losses(port: int, readings: int, trips: int = 150) -> tuple[float, int]:
    """Round trips a second, and how many lines the session's recording lacks."""

    async def session(path: Path) -> float:
        async with pagiclient.connect(port=port, record=path) as world:
            for _ in range(20):  # Linux acknowledges a new connection's first lines at once
                await world.sense(*SWEEP[:readings])
            start = time.perf_counter()
            for _ in range(trips):
                await world.sense(*SWEEP[:readings])
            return trips / (time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as folder:
        rate = asyncio.run(session(path := Path(folder, "session.jsonl")))
        batches = [record for record in read_records(path) if isinstance(record, Batch)]
    return rate, sum(len(batch.send) - len(batch.recv) for batch in batches)


def acknowledging() -> Iterator[Result]:
    """Short trips, against a world that loses a line whenever it is written to while it sends."""
    for dialect in CODECS:
        options = ("--dialect", dialect, "--fault", "lose_on_write=1", "--port", 0)
        with serving(PAGI, "sim", *options) as (port, _):
            quick, lost_when_quick = trips_and_losses(port, 7)
            with without_quick_ack():
                rate, lost = trips_and_losses(port, 7)
        yield Result(
            f"Round trips of 7 readings without TCP_QUICKACK, paced world, {dialect}",
            f"{rate:.1f}/s, {lost} lost",
            f"{quick:.1f}/s, {lost_when_quick} lost, with it",
            rate / quick,
            "0.9×, none lost",
            rate / quick >= 0.9 and not lost,
        )


def sensors_task(port: int, sweeps: int) -> float:
    """Seconds for a sample, by the recording's own table, while PAGI guy roams."""
    settings = {"sensors": ",".join(SWEEP), "rate": 1000, "explore": True}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sensors.jsonl")
        collectors.collect("sensors", path, trials=sweeps + 1, seed=1, port=port, **settings)
        times = collectors.load(path)["time"]
    return float(times.iloc[-1] - times.iloc[0]) / sweeps


def gymnasium_steps(port: int, sweeps: int) -> float:
    """Seconds for a step with random forces, which reads the same 23 sensors."""
    from collectors.gym import PagiWorldEnv  # here, or it would count in the memory benchmark

    chosen = ["position", "velocity", "angle", "hands", "touch"]
    with PagiWorldEnv(port=port, sensors=chosen, meals=None) as env:
        env.reset(seed=1)
        env.action_space.seed(1)

        def step() -> None:
            if env.step(env.action_space.sample())[3]:  # truncated, since a step came late
                env.reset()

        return timed(time.perf_counter, sweeps, step)


def sweep_seconds(port: int, way: str) -> float:
    """The time includes the slower trips before the speed-up starts, and all repeated readings."""
    if way == "sensors task":
        return sensors_task(port, SWEEPS)
    if way == "Gymnasium":
        return gymnasium_steps(port, SWEEPS)
    return ours(port, way, time.perf_counter, SWEEPS)


def sweeping() -> Iterator[Result]:
    for dialect in CODECS:
        with serving(PAGI, "sim", "--dialect", dialect, "--port", 0) as (port, _):
            singly = bare_socket(port, dialect, time.perf_counter, 6, batched=False)
            for way in ("sense", "gather", "connect_sync", "sensors task", "Gymnasium"):
                quick = sweep_seconds(port, way)
                with without_quick_ack():
                    plain = sweep_seconds(port, way)
                yield Result(
                    f"Sweeps of 23 readings, paced world, {dialect}, {way}",
                    f"{1 / quick:.1f}/s, and {1 / plain:.1f}/s without TCP_QUICKACK",
                    f"{1 / singly:.1f}/s one at a time",
                    singly / max(quick, plain),
                    "18×",
                    singly / max(quick, plain) >= 18,
                )


def run() -> Iterator[Result]:
    yield from acknowledging()
    yield from sweeping()

    for dialect in CODECS:
        with serving(sys.executable, "-m", "benchmarks.instant_world", dialect) as (port, _):
            cpu = time.process_time
            bare = min(bare_socket(port, dialect, cpu, 2000, batched=True) for _ in range(3))
            for way, most in (("sense", 3), ("gather", 8), ("connect_sync", None)):
                seconds = min(ours(port, way, cpu, 2000) for _ in range(3))
                yield Result(
                    f"CPU for a reading, instant world, {dialect}, {way}",
                    duration(seconds / len(SWEEP)),
                    f"{duration(bare / len(SWEEP))} bare socket",
                    bare / seconds,
                    f"{1 / most:.3g}× (within {most}×)" if most else "",
                    seconds <= most * bare if most else None,
                )

    with serving(sys.executable, "-m", "benchmarks.instant_world", "text") as (port, _):
        code = "import time, benchmarks.client as c; c.ours({}, 'sense', time.time, {} // 23)"
        few, many = (peak_megabytes(code.format(port, n)) for n in (10_000, 1_000_000))
    yield Result(
        "Memory after a million readings",
        f"{many:.1f} MB",
        f"{few:.1f} MB after 10,000",
        target="flat",
        met=many < few + 2,
    )
