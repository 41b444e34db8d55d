"""Reading task files, loading scenes, and what recording costs a Gymnasium step."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import nrbf
import numpy as np

import mocks
from benchmarks.harness import Result, best_time, duration
from collectors.gym import PagiWorldEnv
from pagiclient import Scene
from pagiclient.scenes import decode_task, encode_task

STEPS = 300


def reading(things: int) -> Result:
    scene = Scene(floor=False)
    for number in range(things // 2):
        scene.add("apple", number, 0).trigger(f"zone {number}", number, 0)
    content = encode_task(scene.setup().file)
    ours, theirs = (
        best_time(lambda read=read: read(content), 20) for read in (decode_task, nrbf.loads)
    )
    what = f"Read a task file of {things} things"
    return Result(what, duration(ours), f"nrbf: {duration(theirs)}", theirs / ours)


def loading(boxes: int) -> Result:
    scene = Scene(floor=False)
    for number in range(boxes):
        scene.box(f"box {number}", number - 150, 5, colour=(number % 256, number // 256, 0))
    with mocks.simulator() as server, server.connect_sync() as world:
        first, again = (best_time(lambda: world.load_task(scene), times) for times in (1, 5))
    what = f"Load {boxes} boxes of as many colours, first and again"
    return Result(what, f"{duration(first)}, {duration(again)}")


def stepping(record: Path | None) -> Result:
    with PagiWorldEnv(extra_actions=["grip", "jump", "turn"], record=record, drop=[]) as env:
        env.reset()
        seconds = best_time(lambda: [env.step(np.zeros(10)) for _ in range(STEPS)])
    what = f"A Gymnasium step, {f'recorded to {record.name}' if record else 'not recorded'}"
    return Result(what, duration(seconds / STEPS))


def run() -> Iterator[Result]:
    yield from map(reading, (30, 300))
    yield from map(loading, (30, 300))
    with tempfile.TemporaryDirectory() as folder:
        yield from map(stepping, (None, Path(folder, "run.jsonl"), Path(folder, "run.jsonl.gz")))
