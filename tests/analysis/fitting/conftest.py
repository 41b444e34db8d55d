import numpy as np
import pandas as pd
import pytest

from analysis.causal import COUNTS


@pytest.fixture
def conditions():
    """24 different tables, with contingencies of both signs."""
    return pd.DataFrame(np.random.default_rng(0).integers(1, 17, (24, 4)), columns=COUNTS)


@pytest.fixture
def rated():
    """12 generative tables of 16 cases a group, rated at 100 times their ΔP."""
    rows = [(a, 16 - a, c, 16 - c, (a - c) / 0.16) for a in (6, 8, 12, 15) for c in (0, 2, 5)]
    return pd.DataFrame(rows, columns=[*COUNTS, "rating"])
