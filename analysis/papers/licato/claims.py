"""The paper's grid, the ways in which its algorithm can be read, and its claims."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analysis.arrays import Values
from analysis.features.options import Options
from analysis.papers.licato.table import COLOURS, PROPERTIES

_MASS, _AREA = map(PROPERTIES.index, ("mass", "area"))
_COLOURS = list(map(PROPERTIES.index, COLOURS))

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
    """One of the paper's claims, as a number that must pass a threshold.

    Attributes:
        text: The claim in words.
        measure: Works out the number from the wins per 1,000 iterations. It is given an array
            by (run, number of examples, epochs, property), and returns a number for each run.
        threshold: What the number must pass.
        above: True if the number must be above the threshold, and False if below.
    """

    text: str
    measure: Callable[[Values], Values]
    threshold: float
    above: bool

    def __repr__(self) -> str:
        return f"Claim({self.text!r})"

    def verdict(self, low: float, high: float) -> str:
        """Whether the claim "holds", "fails" or is "undecided", given its measure's interval."""
        if low <= self.threshold <= high:
            return "undecided"
        return "holds" if (low > self.threshold) == self.above else "fails"


def _least_physical_wins(wins: Values) -> Values:
    return np.asarray((wins[..., _MASS] + wins[..., _AREA]).min(axis=(1, 2)))


def _mean_colour_wins(wins: Values) -> Values:
    return np.asarray(wins[..., _COLOURS].sum(axis=-1).mean(axis=(1, 2)))


def _lesser_growth_of_gap(wins: Values) -> Values:
    gap = abs(wins[..., _MASS] - wins[..., _AREA])
    with_examples = (gap[:, -1] - gap[:, 0]).mean(axis=1)
    with_epochs = (gap[:, :, -1] - gap[:, :, 0]).mean(axis=1)
    return np.asarray(np.minimum(with_examples, with_epochs))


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
