"""Find the causes with most support, for the real outcomes and for shuffled ones.

Few causes need scoring. For one effect, a cause is a point (size, hits): the rows that have the
cause, and those of them that have the effect. Graph 0's likelihood is the same at every point.
Graph 1's is a mixture of exponentials of the point, so its logarithm is convex, and for a
generative cause it rises with the hits. The best cause is thus a corner of the upper convex hull.
"""

import functools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import isotonic_regression

from analysis.causal import causal_support
from analysis.explanations.causes import ONE, Family
from analysis.features.candidates import Values
from analysis.features.workers import generator, in_parallel

Integers = NDArray[np.intp]

_CELLS_PER_BATCH = 1_000_000
_DECISIVE = 10  # a margin of support that further shuffles would not make up
_NEIGHBOURS = 6  # rows this close in a column count as having one value of it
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
    level: float = 0.05
    shuffles: int = 199
    seed: int = 0
    n_jobs: int | None = None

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

    def bar(self) -> float:
        """The support that the whole search exceeds with chance `level` if nothing is a cause."""
        return self._seldom_exceeded(self.best_by_chance)

    def gain_bar(self, held: pd.DataFrame, bar: float, least_gain: float) -> float:
        """The same for what a second column adds to any in `held`, if really it adds nothing.

        A gain counts from the held column's own best support, or from `bar` if that is higher.
        The fewest shuffles that `level` allows will do if they fall far short of `least_gain`.
        """
        strata = {column: _strata(values) for column, values in held.items()}
        by_chance = functools.partial(self._gain_by_chance, strata, bar)
        rough = replace(self, shuffles=fewest_shuffles(self.level))._seldom_exceeded(by_chance)
        if least_gain > 2 * rough + _DECISIVE:
            return rough
        # Half the risk, since a column of noise has had one chance already, at the first bar.
        return replace(self, level=self.level / 2)._seldom_exceeded(by_chance)

    def best_by_chance(self, shuffles: Sequence[int]) -> Values:
        """For each numbered shuffle of the outcomes, the best support of any cause and effect."""
        shuffled = [generator(self.seed, each).permutation(self.classes) for each in shuffles]
        return np.asarray(self._best(self.families, np.array(shuffled)).max(axis=1))

    def _gain_by_chance(
        self, strata: Mapping[Hashable, Integers], bar: float, shuffles: Sequence[int]
    ) -> Values:
        """Shuffling among rows alike in one column keeps its effect and removes all others'."""
        rngs = [generator(self.seed, each, 1) for each in shuffles]
        gains = []
        for column, stratum in strata.items():
            lots = stratum + np.array([rng.random(len(stratum)) for rng in rngs])
            shuffled = np.empty(lots.shape, dtype=np.intp)
            shuffled[:, stratum.argsort()] = self.classes[lots.argsort()]
            its = [family for family in self.families if column in family.columns()]
            alone = self._best([family for family in its if family.stage == ONE], shuffled)
            joint = self._best([family for family in its if family.stage != ONE], shuffled)
            gains.append(joint - np.maximum(alone, bar))
        return np.asarray(np.max(gains, axis=(0, 2)))

    def _seldom_exceeded(self, by_chance: Callable[[range], Values]) -> float:
        """If chance is all there is, the real outcomes are one more shuffle, of any rank alike."""
        cells = max(len(self.classes), 200) * (int(self.classes.max()) + 1)
        size = max(1, _CELLS_PER_BATCH // cells)
        batches = [(range(self.shuffles)[at : at + size],) for at in range(0, self.shuffles, size)]
        scores = np.sort(np.concatenate(in_parallel(by_chance, batches, self.n_jobs)))
        rank = max(1, math.floor(self.level * (self.shuffles + 1) + _ROUNDING))
        # Below 0 the evidence is against, however seldom shuffles reach it.
        return max(0.0, float(scores[-rank])) + _ROUNDING

    def _best(self, families: Sequence[Family], shuffled: Integers) -> Values:
        """The best support in the families, by (shuffle, effect)."""
        totals = np.bincount(self.classes)
        groups = shuffled + len(totals) * np.arange(len(shuffled))[:, np.newaxis]
        n_groups = len(shuffled) * len(totals)

        most_hits = np.full((len(self.classes) + 1, n_groups), -1)  # by the size of the cause
        for family in families:
            hits = family.tally(groups, n_groups)
            cells = hits[:, : len(totals)].sum(axis=1, keepdims=True) * n_groups + np.arange(
                n_groups
            )
            np.maximum.at(most_hits.ravel(), cells.ravel(), hits.ravel())  # far quicker when flat

        sizes = np.flatnonzero(most_hits[:, 0] >= 0)
        hits = most_hits[sizes].T
        group, corner = np.nonzero(_are_corners(sizes, hits))
        [scores] = self._score([(sizes[corner], hits[group, corner], totals[group % len(totals)])])
        best = np.maximum.reduceat(scores, np.flatnonzero(corner == 0))
        return best.reshape(len(shuffled), -1)

    def _score(self, points: Sequence[tuple[Integers, Integers, ArrayLike]]) -> list[Values]:
        """Score many sets of (sizes, hits, rows with the effect) in one call."""
        sizes, hits, totals = np.hstack([np.broadcast_arrays(*each) for each in points])
        missed = totals - hits
        neither = len(self.classes) - sizes - missed
        scores = causal_support(
            hits, sizes - hits, missed, neither, direction="generative", prior=self.prior
        )
        return np.split(scores, np.cumsum([len(sizes) for sizes, *_ in points[:-1]], dtype=int))


def fewest_shuffles(level: float) -> int:
    return math.ceil(1 / level) - 1


def _strata(values: pd.Series) -> Integers:
    """Number the runs of neighbouring values. Equal values are never parted."""
    return np.asarray((values.rank() - 1) // _NEIGHBOURS, dtype=np.intp)


def upper_hull(x: Integers, y: Integers) -> Integers:
    """The indices of the corners of the points' upper convex hull."""
    order = np.lexsort((-y, x))
    highest = order[np.diff(x[order], prepend=-1) > 0]
    return highest[_are_corners(x[highest], y[np.newaxis, highest]).ravel()]


def _are_corners(x: Integers, ys: Integers) -> NDArray[np.bool_]:
    """The same as a mask, for rising `x` and each row of `ys`."""
    corners = np.full(ys.shape, len(x) < 3)
    if len(x) >= 3:
        # The hull's slopes are the closest falling sequence to the slopes between neighbours.
        # One call fits all rows, each lowered so far that it cannot pool with the one before.
        run = np.diff(x)
        slopes = np.diff(ys) / run - (2 * ys.max() + 1) * np.arange(len(ys))[:, np.newaxis]
        fit = isotonic_regression(slopes.ravel(), weights=np.tile(run, len(ys)), increasing=False)
        corners[np.divmod(fit.blocks[:-1], len(run))] = corners[:, -1] = True
    return corners
