"""How far an action moves PAGI guy in a second of the world's time, against the embedded world."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import mocks
from benchmarks.harness import Result
from collectors.gym import PagiWorldEnv
from pagiclient.constants import FRAME

# Each action, with the observation that it changes and the place of the number in that.
ACTIONS = {
    "lift": ([0, 1, 0, 0, 0, 0], "position", 1),
    "walk": ([1, 0, 0, 0, 0, 0], "position", 0),
    "slow walk": ([0.4, 0, 0, 0, 0, 0], "position", 0),
    "hand": ([0, 0, 0, -0.1, 0, 0], "hands", (0, 1)),
}
WORLDS: dict[str, list[dict[str, Any]]] = {
    "lockstep": [{}],
    "paced, both dialects": [{"lockstep": False, "dialect": name} for name in ("text", "json")],
    "every step 0.06 s": [{"faults": mocks.Faults(stall=1, stall_seconds=0.06)}],
    "every step 0.12 s": [{"faults": mocks.Faults(stall=1, stall_seconds=0.12)}],
    **{
        f"1 step in {every} lasts {seconds} s, 10 seeds": [
            {"faults": mocks.Faults(stall=1 / every, stall_seconds=seconds, seed=seed)}
            for seed in range(10)
        ]
        for every, seconds in ((5, 0.1), (20, 0.12), (5, 0.12))
    },
}


def embedded_effect(action: list[float], key: str, index: Any) -> float:
    with PagiWorldEnv(drop=[]) as env:
        env.reset()
        values = [env.step(action)[0][key][index] for _ in range(71)]
    return float(values[-1] - values[0])


def running_effect(world: dict[str, Any], action: list[float], key: str, index: Any) -> float:
    """Timed by adding up the simulator's own frames, which the environment cannot see."""
    with mocks.simulator(**world) as server, PagiWorldEnv(port=server.port, drop=[]) as env:
        frame, now, sensed_at = server.service.game.frame, 0.0, 0.0

        def timed_frame(seconds: float = FRAME) -> list[str]:
            nonlocal now, sensed_at
            lines = frame(seconds)
            if any("BP" in line for line in lines):
                sensed_at = now
            now += seconds
            return lines

        server.service.game.frame = timed_frame
        env.reset()
        times, values = [], []
        while not times or times[-1] < times[0] + 1:
            values.append(env.step(action)[0][key][index])
            times.append(sensed_at)
    return float(np.interp(times[0] + 1, times, values) - values[0])


def run() -> Iterator[Result]:
    embedded = {name: embedded_effect(*case) for name, case in ACTIONS.items()}
    for pace, worlds in WORLDS.items():
        shares = {
            name: [running_effect(world, *case) / embedded[name] for world in worlds]
            for name, case in ACTIONS.items()
        }
        yield Result(
            f"Gymnasium forces, {pace}",
            ", ".join(f"{name} {min(s):.2f}–{max(s):.2f}" for name, s in shares.items()),
            "1 embedded",
            target="0.8–1.2",
            met=all(abs(share - 1) <= 0.2 for each in shares.values() for share in each),
        )
