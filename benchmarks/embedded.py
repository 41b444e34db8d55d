"""The embedded simulator beside one behind a socket, and Gymnasium beside the bare simulator.

All rates are for each second of this process's CPU time, so the server's thread counts too. The
two sides take turns, and each gets its best run.
"""

import functools
import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import collectors
import mocks
from benchmarks.client import SWEEP
from benchmarks.harness import Result
from collectors.gym import PagiWorldEnv
from collectors.gym.controls import Controls, forces_of, pushes
from collectors.gym.senses import SENSORS
from mocks.sim import Game
from pagiclient import SyncWorld, actions
from pagiclient.protocol.codec import TEXT

STEPS = 700
TRIALS = {"floating": 150, "conditioning": 200, "collision": 60}
_ACTIONS = np.random.default_rng(0).uniform(-1, 1, (STEPS, 6)).astype(np.float32)


def compare(
    what: str, count: int, ours: Callable[[], object], other: Callable[[], object], others_name: str
) -> Result:
    def rate(work: Callable[[], object]) -> float:
        start = time.process_time()
        work()
        return count / (time.process_time() - start)

    mine, theirs = np.max([(rate(ours), rate(other)) for _ in range(5)], axis=0)
    return Result(what, f"{mine:,.0f}/s", f"{theirs:,.0f}/s {others_name}", mine / theirs)


def round_trips(dialect: str) -> Iterator[Result]:
    def sense(world: SyncWorld, codes: tuple[str, ...]) -> None:
        for _ in range(STEPS):
            world.sense(*codes)

    with (
        mocks.EmbeddedSimulator(dialect).connect_sync() as embedded,
        mocks.simulator(dialect) as server,
        server.connect_sync() as remote,
    ):
        for codes in ("BP",), SWEEP:
            ours, other = (functools.partial(sense, world, codes) for world in (embedded, remote))
            what = f"Blocking calls that read {len(codes)} of his sensors, embedded, {dialect}"
            yield compare(what, STEPS, ours, other, "by socket")


def collecting(task: str, folder: Path) -> Result:
    paths = (folder / f"{task}-{number}.jsonl" for number in itertools.count())

    def collect(port: int | None = None) -> None:
        collectors.collect(task, next(paths), trials=TRIALS[task], seed=1, port=port)

    def by_socket() -> None:
        with mocks.simulator() as server:
            collect(server.port)

    return compare(f"{task} trials, embedded", TRIALS[task], collect, by_socket, "by socket")


def gymnasium(sensors: list[str], frame_skip: int) -> Result:
    """The bare simulator is given the same requests, ready written, and nobody reads its lines."""
    held = _ACTIONS[::frame_skip]
    codes = dict.fromkeys(["BP", *(code for name in sensors for code in SENSORS[name].codes)])
    frames = []
    for action in held:
        pushing = [*map(TEXT.encode, pushes(forces_of(Controls(()).read(action))))]
        frames += [pushing] * (frame_skip - 1)
        frames.append([*pushing, *(TEXT.encode(actions.Sense(code)) for code in codes)])

    def bare() -> None:
        game = Game(TEXT)
        for requests in frames:
            for request in requests:
                game.submit(request)
            game.frame()

    with PagiWorldEnv(sensors=sensors, frame_skip=frame_skip, drop=[]) as env:

        def episode() -> None:
            env.reset(seed=0)
            for action in held:
                env.step(action)

        which = "all sensors" if sensors == [*SENSORS] else " and ".join(sensors)
        what = f"Gymnasium frames under random forces, {which}, frame_skip={frame_skip}"
        return compare(what, STEPS, episode, bare, "bare simulator")


def run() -> Iterator[Result]:
    for dialect in "text", "json":
        yield from round_trips(dialect)
    with tempfile.TemporaryDirectory() as folder:
        for task in TRIALS:
            yield collecting(task, Path(folder))
    yield gymnasium([*SENSORS], 1)
    yield gymnasium([*SENSORS], 4)
    yield gymnasium(["position", "peripheral"], 1)
