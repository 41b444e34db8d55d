"""The paper's grid, the ways in which its algorithm can be read, and its claims."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from analysis.features.options import Options
from analysis.papers.licato.table import COLOURS, PROPERTIES

PAPER_EXAMPLES = (5, 10, 20)
PAPER_EPOCHS = (2, 20)

READINGS = {
    # The paper states both: inputs from 1 to 255, and a win for the "highest accuracy rate".
    "literal": Options(ranges=dict.fromkeys(PROPERTIES, (1, 255)), error="misclassified"),
    # Our default, which departs from the paper in both.
    "same scale": Options(),
    # Mass and area in the paper's range, but colours as Unity stores them.
    "mixed scales": Options(
        ranges={"mass": (1, 255), "area": (1, 255)}, learning_rate=0.1, weight_range=0.01
    ),
    "misclassified": Options(error="misclassified"),
}
DEPARTURE = (
    "The reading 'literal' does as the paper says: every input runs from 1 to 255, and the fewest "
    "wrong predictions win. Our default, 'same scale', departs from it: inputs run from 0 to 1, "
    "and the least squared error wins."
)


class Claim(NamedTuple):
    """`measure` is given wins per 1,000, with a row for each setting and a column per feature."""

    text: str
    measure: Callable[[pd.DataFrame], float]
    threshold: float
    above: bool

    def verdict(self, low: float, high: float) -> str:
        if low <= self.threshold <= high:
            return "undecided"
        return "holds" if (low > self.threshold) == self.above else "fails"


def _least_physical_wins(wins: pd.DataFrame) -> float:
    return float((wins["mass"] + wins["area"]).min())


def _mean_colour_wins(wins: pd.DataFrame) -> float:
    return float(wins[list(COLOURS)].sum(axis="columns").mean())


def _lesser_growth_of_gap(wins: pd.DataFrame) -> float:
    gap = (wins["mass"] - wins["area"]).abs()
    trends = (gap.groupby(level=axis).mean() for axis in ("n_examples", "epochs"))
    return float(min(trend.iloc[-1] - trend.iloc[0] for trend in trends))


CLAIMS = {
    "a": Claim(
        "Mass and area win nearly always: together over 900 in 1,000 at their worst setting.",
        _least_physical_wins,
        threshold=900,
        above=True,
    ),
    "b": Claim(
        "A colour wins less than once in 1,000: all three together, averaged over the settings.",
        _mean_colour_wins,
        threshold=1,
        above=False,
    ),
    "c": Claim(
        "The gap between mass and area grows with examples and with epochs: "
        "the lesser of the two changes is over 0.",
        _lesser_growth_of_gap,
        threshold=0,
        above=True,
    ),
}
