"""Floating trials made by formula, so that the true cause is known."""

import numpy as np
import pandas as pd

WATER = 2.0
FLOATS_UNDER, SINKS_OVER = 0.92 * WATER, 1.08 * WATER


def floating_trials(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    mass, area = rng.uniform(0.32, 2, rows), (rng.integers(20, 51, rows) / 50) ** 2
    colours = {name: rng.integers(1, 256, rows) for name in ("red", "green", "blue")}
    density = mass / area
    moves = [density < FLOATS_UNDER, density > SINKS_OVER]
    return pd.DataFrame(
        {
            "trial": np.arange(rows),
            "mass": mass,
            "area": area,
            **colours,
            "outcome": np.select(moves, ["float", "sink"], "stationary"),
            "height_change": WATER - density,
        }
    )
