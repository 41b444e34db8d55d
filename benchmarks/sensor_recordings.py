"""Long recordings of all 23 readings of the body, made much faster than a world could."""

import dataclasses
import random
from pathlib import Path

import mocks
from benchmarks.client import SWEEP
from pagiclient import Angle, Vector
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.housekeeping import BARRIER_PREFIX
from pagiclient.recording import Batch, read_records
from pagiclient.recording.records import to_line

SWEEPS_IN_AN_HOUR = 220_000


def write_sweeps(path: Path, dialect: str, sweeps: int) -> int:
    """Record one real sweep, and repeat it with new values. Returns the number of readings.

    Every position, speed and angle is new in every sweep, and one touch in ten changes.
    """
    with mocks.EmbeddedSimulator(dialect).connect_sync(record=path) as world:
        world.sense(*SWEEP)
    codec, rng = CODECS[dialect], random.Random(0)
    *_, model = (r for r in read_records(path) if isinstance(r, Batch) and len(r.recv) > 20)
    readings = [*map(codec.decode, model.recv[:-1])]

    def changed(reading: object, line: str) -> str:
        if isinstance(reading, Vector):
            return codec.render(Vector(reading.code, rng.uniform(-9, 9), rng.uniform(-9, 9)))
        if isinstance(reading, Angle):
            return codec.render(Angle(reading.code, rng.uniform(0, 360)))
        if rng.random() < 0.1:
            name = f"item{rng.randrange(5)}"
            return codec.render(dataclasses.replace(reading, touching=True, name=name))
        return line

    with path.open("ab") as file:
        for number in range(1, sweeps):
            barrier, answer = (
                lines[-1].replace(BARRIER_PREFIX, f"{BARRIER_PREFIX}{number}")
                for lines in (model.send, model.recv)
            )
            replies = [*map(changed, readings, model.recv), answer]
            batch = Batch(round(number / 61, 6), 0.014, [*model.send[:-1], barrier], replies)
            file.write(to_line(batch))
    return sweeps * len(SWEEP)
