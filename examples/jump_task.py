"""A task of your own: how high does PAGI guy get from an upward push?

Run this file, or: pagi study jump_task.py --out jumps --trials 20 --hardest 30000
"""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import collectors
from collectors import Column, Row, Session, Task, draws, setting


@dataclass
class Jumps(Task):
    """Push PAGI guy upward, and see how high he gets."""

    name = "jumps"

    hardest: float = setting(20_000.0, "The greatest force.")

    def columns(self) -> Mapping[str, Column]:
        return {
            "force": Column("chosen", "force units", "The upward push.", "integer", "feature"),
            "height": Column("sensed", "units", "How far he rose.", "number", "outcome"),
        }

    async def trial(self, session: Session, number: int) -> Row:
        guy = session.world.guy
        ground = await guy.settle()
        force = round(draws(session.seed, number).uniform(0.2, 1) * self.hardest)
        await guy.push(0, force)
        heights = [(await guy.position()).y for _ in range(100)]
        return {"force": force, "height": round(max(heights) - ground.y, 2)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        done = collectors.collect(Jumps, Path(folder, "jumps.jsonl"), trials=5, seed=0)
        print(collectors.load(done.path))
