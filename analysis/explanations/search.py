"""Find the causes with most support, for the real outcomes and for shuffled ones.

Few causes need scoring. For one effect, a cause is a point (size, hits): the rows that have the
cause, and those of them that have the effect. Graph 0's likelihood is the same at every point.
Graph 1's is a mixture of exponentials of the point, so its logarithm is convex, and for a
generative cause it rises with the hits. The best cause is thus a corner of the upper convex hull.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression

from analysis.causal import causal_support
from analysis.explanations.causes import Family
from analysis.features.workers import generator, in_parallel

Integers = NDArray[np.intp]

_CELLS_PER_BATCH = 1_000_000
_ROUNDING = 1e-8  # so that a tie with the bar never passes by its last digit


class Best(NamedTuple):
    """The best cause that one family has for one effect."""

    family: Family
    effect: int
    number: int
    support: float


@dataclass(frozen=True)
class Search:
    families: Sequence[Family]
    classes: Integers
    prior: str

    def best_causes(self) -> Iterator[Best]:
        totals = np.bincount(self.classes)
        contenders, points = [], []
        for family in self.families:
            counts = family.tally(self.classes, len(totals))
            sizes = counts.sum(axis=1)
            for effect, hits in enumerate(counts.T):
                corners = upper_hull(sizes, hits)
                contenders.append((family, effect, corners))
                points.append((sizes[corners], hits[corners], totals[effect]))
        for (family, effect, corners), scores in zip(contenders, self._score(points), strict=True):
            yield Best(family, effect, int(corners[scores.argmax()]), float(scores.max()))

    def bar(self, level: float, shuffles: int, seed: int, n_jobs: int | None) -> float:
        """The support that the whole search exceeds with probability `level` if nothing is a cause.

        The real outcomes would then be one more shuffle, as likely to take any rank as another.
        """
        cells = max(len(self.classes), 200) * (int(self.classes.max()) + 1)
        size = max(1, _CELLS_PER_BATCH // cells)
        batches = ((seed, range(shuffles)[at : at + size]) for at in range(0, shuffles, size))
        scores = np.sort(np.concatenate(in_parallel(self.best_by_chance, batches, n_jobs)))
        return float(scores[-math.floor(level * (shuffles + 1) + _ROUNDING)]) + _ROUNDING

    def best_by_chance(self, seed: int, shuffles: Sequence[int]) -> NDArray[np.float64]:
        """For each numbered shuffle of the outcomes, the best support of any cause and effect."""
        totals = np.bincount(self.classes)
        shuffled = np.array([generator(seed, each).permutation(self.classes) for each in shuffles])
        groups = shuffled + len(totals) * np.arange(len(shuffles))[:, np.newaxis]
        n_groups = len(shuffles) * len(totals)

        most_hits = np.full((len(self.classes) + 1, n_groups), -1)  # by the size of the cause
        for family in self.families:
            hits = family.tally(groups, n_groups)
            np.maximum.at(most_hits, hits[:, : len(totals)].sum(axis=1), hits)

        sizes = np.flatnonzero(most_hits[:, 0] >= 0)
        points = []
        for hits, total in zip(most_hits[sizes].T, np.tile(totals, len(shuffles)), strict=True):
            corners = upper_hull(sizes, hits)
            points.append((sizes[corners], hits[corners], total))
        best = np.array([scores.max() for scores in self._score(points)])
        return np.asarray(best.reshape(len(shuffles), -1).max(axis=1))

    def _score(self, points: list[tuple[Integers, Integers, int]]) -> list[NDArray[np.float64]]:
        """Score many sets of (sizes, hits, rows with the effect) in one call."""
        sizes, hits, totals = np.hstack([np.broadcast_arrays(*each) for each in points])
        missed = totals - hits
        neither = len(self.classes) - sizes - missed
        scores = causal_support(hits, sizes - hits, missed, neither, prior=self.prior)
        return np.split(scores, np.cumsum([len(sizes) for sizes, *_ in points[:-1]], dtype=int))


def upper_hull(x: Integers, y: Integers) -> Integers:
    """The indices of the corners of the points' upper convex hull."""
    order = np.lexsort((-y, x))
    highest = order[np.diff(x[order], prepend=-1) > 0]
    if len(highest) < 3:
        return highest
    # The hull's slopes are the closest falling sequence to the slopes between neighbours.
    run, rise = np.diff(x[highest]), np.diff(y[highest])
    return highest[isotonic_regression(rise / run, weights=run, increasing=False).blocks]
