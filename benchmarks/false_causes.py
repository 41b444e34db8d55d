"""How often `explain`, at its defaults, names a cause that is none. It is seeded, and not timed."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis import explain
from analysis.papers.licato import COLOURS, PROPERTIES
from benchmarks.harness import Result
from collectors.tasks.floating import Floating

STUDIES = 200
SIZES = (3, 5, 8, 12, 25, 50, 100, 300)
FLOATS_UNDER, SINKS_OVER = 1.83, 2.14  # the densities at which the simulator's outcomes change


def floating_study(trials: int, seed: int) -> pd.DataFrame:
    """The objects that the floating task draws for this seed, with outcomes by their density."""
    task = Floating()
    objects = (task.specimen(seed, trial) for trial in range(1, trials + 1))
    rows = [(each.mass, each.side**2, *each.picture.colour) for each in objects]
    table = pd.DataFrame(rows, columns=PROPERTIES)
    density = table["mass"] / table["area"]
    moves = [density < FLOATS_UNDER, density > SINKS_OVER]
    return table.assign(outcome=np.select(moves, ["float", "sink"], "stationary"))


def lab_study(seed: int) -> pd.DataFrame:
    """Twenty people, who differ in skill and in speed. No column has any effect."""
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(20), 15)
    skill = rng.uniform(0.1, 0.9, 20)[subject]
    return pd.DataFrame(
        {
            "subject": subject,
            "age": rng.integers(18, 80, 20)[subject],
            "shape": rng.choice(["disc", "ring", "star", "cross"], len(subject)),
            "rt": skill + rng.normal(0, 0.1, len(subject)),
            "outcome": rng.random(len(subject)) < skill,
        }
    )


def run() -> Iterator[Result]:
    for size in SIZES:
        colour = density = 0
        for seed in range(STUDIES):
            causes = explain(floating_study(size, seed), features=PROPERTIES, seed=seed).pairs[
                "cause"
            ]
            colour += any(name in cause for cause in causes for name in COLOURS)
            density += any("mass/area" in cause for cause in causes)
        counts = f"{colour} of {STUDIES}; {density} find mass/area"
        what = f"explain, studies of {size} trials that name a colour"
        yield Result(what, counts, target="5% at most", met=colour <= 0.05 * STUDIES)
    features = ["age", "shape", "rt"]
    found = (explain(lab_study(seed), features=features, seed=seed) for seed in range(STUDIES))
    anything = sum(not each.pairs.empty for each in found)
    yield Result("explain, tables of 20 people and no cause", f"{anything} of {STUDIES} name one")
