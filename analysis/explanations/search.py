"""Find the causes with most support, for the real outcomes and for shuffled ones.

Scoring a cause is slow, but few need it. For one effect, picture each cause as a point. Its *size*
(the rows that have the cause) runs across, and its *hits* (those of them that have the effect) run
up. The likelihood of "no link" (Graph 0) is the same at every point. The likelihood of "a link"
(Graph 1) is a sum of exponentials of size and hits, so its logarithm is convex. For a cause that
produces the effect, it also rises with the hits.

A convex function is greatest at a corner. So the best producing cause is a corner of the points'
upper convex hull, and the best preventing cause is a corner of the lower one.
"""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.arrays import Integers, Values
from analysis.causal import causal_support, named_prior
from analysis.explanations.causes import ONE, Family
from analysis.explanations.hulls import are_corners, upper_hulls
from analysis.explanations.outcomes import Outcomes
from analysis.features.workers import generator, in_parallel
from analysis.progress import Progress

GENERATIVE, PREVENTIVE = "generative", "preventive"

_CELLS_PER_BATCH = 1_000_000
_DECISIVE = 10  # a lead in support so large that more shuffles could not change the verdict
_ROUNDING = 1e-8  # so that a tie with the bar never passes by its last digit


class Best(NamedTuple):
    """The best cause that one family has for one effect, in one direction."""

    family: Family
    effect: int
    direction: str
    number: int
    support: float


@dataclass(frozen=True)
class Search:
    """Some families of causes, the outcomes to explain, and the settings of `explain`."""

    families: Sequence[Family]
    outcomes: Outcomes
    prior: str
    level: float = 0.05
    shuffles: int = 199
    seed: int = 0
    n_jobs: int | None = None

    @functools.cached_property
    def directions(self) -> tuple[str, ...]:
        """Whether to look only for causes that produce an effect, or for preventers too.

        With two classes there is no need, since to prevent one is to produce the other. Nor are
        preventers tried under a prior that models a person. Such a prior expects the effect to
        occur nearly always. Where it does not, noise gets so much support that the bar would
        hide real causes.
        """
        if self.outcomes.n_classes == 2 or named_prior(self.prior).family.models_a_person:
            return (GENERATIVE,)
        return GENERATIVE, PREVENTIVE

    def best_causes(self) -> Iterator[Best]:
        """The best cause of each family, for each of the real outcomes and each direction."""
        real, totals = self.outcomes.classes[np.newaxis], self.outcomes.totals
        tallies = [self.outcomes.tally(family, real) for family in self.families]
        for direction in self.directions:
            contenders, points = [], []
            for family, (sizes, counts) in zip(self.families, tallies, strict=True):
                hits = counts[:, 0].T
                heights = hits if direction == GENERATIVE else sizes - hits
                for effect, corners in enumerate(upper_hulls(sizes, heights)):
                    contenders.append((family, effect, corners))
                    points.append((sizes[corners], hits[effect, corners], totals[effect]))
            scored = zip(contenders, self._score(points, direction), strict=True)
            for (family, effect, corners), scores in scored:
                number = int(corners[scores.argmax()])
                yield Best(family, effect, direction, number, float(scores.max()))

    def bar(self, progress: Progress | None = None) -> float:
        """The support that luck alone would exceed in only a share `level` of such searches."""
        return self._seldom_exceeded(self.best_by_chance, progress)

    def gain_bar(
        self, held: pd.DataFrame, bar: float, least_gain: float, progress: Progress | None = None
    ) -> float:
        """The support that a useless second column would seldom add to a column of `held`.

        Such a gain is counted from the held column's own best support, or from `bar` if that is
        higher. `least_gain` is the smallest real gain that is waiting to be judged. If a few
        shuffles fall far short of it, the rest are skipped.
        """
        by_chance = functools.partial(self._gain_by_chance, held, bar)
        rough = replace(self, shuffles=fewest_shuffles(self.level))._seldom_exceeded(by_chance)
        if least_gain > 2 * rough + _DECISIVE:
            return rough
        # Halve the risk, because a column of noise has already had one chance to pass `bar`.
        return replace(self, level=self.level / 2)._seldom_exceeded(by_chance, progress)

    def best_by_chance(self, shuffles: Sequence[int]) -> Values:
        """For each numbered shuffle of the outcomes, the best support of any cause and effect."""
        shuffled = self.outcomes.shuffled([generator(self.seed, each) for each in shuffles])
        return np.asarray(self._best(self.families, shuffled).max(axis=1))

    def _gain_by_chance(self, held: pd.DataFrame, bar: float, shuffles: Sequence[int]) -> Values:
        """For each numbered shuffle, the most that any second column gains by luck.

        Outcomes swap only between rows that are alike in one held column. That keeps the effect
        of this column, and removes the effects of all the others.
        """
        rngs = [generator(self.seed, each, 1) for each in shuffles]
        columns = [family.columns() for family in self.families]
        gains = []
        for column, values in held.items():
            shuffled = self.outcomes.shuffled(rngs, alike_in=values)
            its = [each for each, has in zip(self.families, columns, strict=True) if column in has]
            alone = self._best([family for family in its if family.stage == ONE], shuffled)
            joint = self._best([family for family in its if family.stage != ONE], shuffled)
            gains.append(joint - np.maximum(alone, bar))
        return np.asarray(np.max(gains, axis=(0, 2)))

    def _seldom_exceeded(
        self, by_chance: Callable[[range], Values], progress: Progress | None = None
    ) -> float:
        """The score that only a share `level` of the shuffles exceed.

        If nothing is a cause, the real outcomes are just one more shuffle. They are then as
        likely to take any place in the ranking as another, which makes the risk exact.
        """
        cells = max(len(self.outcomes.classes), 200) * self.outcomes.n_classes
        size = max(1, _CELLS_PER_BATCH // cells)
        batches = [(range(self.shuffles)[at : at + size],) for at in range(0, self.shuffles, size)]
        scores = np.sort(np.concatenate(in_parallel(by_chance, batches, self.n_jobs, progress)))
        rank = max(1, math.floor(self.level * (self.shuffles + 1) + _ROUNDING))
        # Support under 0 is evidence against a cause, so the bar is never lower than that.
        return max(0.0, float(scores[-rank])) + _ROUNDING

    def _best(self, families: Sequence[Family], shuffled: Integers) -> Values:
        """The best support in the families, with a row for each shuffle and a column per effect."""
        groups, totals = self.outcomes.grouped(shuffled), self.outcomes.totals
        n_groups = len(shuffled) * len(totals)

        # The most and the fewest hits of any cause of each size.
        most = np.full((shuffled.shape[1] + 1, n_groups), -1)
        fewest = np.full_like(most, shuffled.shape[1])
        for family in families:
            sizes, hits = self.outcomes.tally(family, groups)
            cells = (sizes[:, np.newaxis] * n_groups + np.arange(n_groups)).ravel()
            np.maximum.at(most.ravel(), cells, hits.ravel())  # far quicker when flat
            if PREVENTIVE in self.directions:
                np.minimum.at(fewest.ravel(), cells, hits.ravel())

        sizes = np.flatnonzero(most[:, 0] >= 0)
        best = []
        for direction, extremes in zip(self.directions, (most, fewest), strict=False):
            hits = extremes[sizes].T
            heights = hits if direction == GENERATIVE else sizes - hits
            group, corner = np.nonzero(are_corners(sizes, heights))
            points = sizes[corner], hits[group, corner], totals[group % len(totals)]
            [scores] = self._score([points], direction)
            best.append(np.maximum.reduceat(scores, np.flatnonzero(corner == 0)))
        return np.asarray(np.max(best, axis=0)).reshape(len(shuffled), -1)

    def _score(
        self, points: Sequence[tuple[Integers, Integers, ArrayLike]], direction: str
    ) -> list[Values]:
        """Score many sets of (sizes, hits, rows with the effect) in one call."""
        sizes, hits, totals = np.hstack([np.broadcast_arrays(*each) for each in points])
        missed = totals - hits
        neither = len(self.outcomes.classes) - sizes - missed
        scores = causal_support(hits, sizes - hits, missed, neither, direction, self.prior)
        return np.split(scores, np.cumsum([len(sizes) for sizes, *_ in points[:-1]], dtype=int))


def fewest_shuffles(level: float) -> int:
    """With fewer shuffles, even beating them all would happen by luck more often than `level`."""
    return math.ceil(1 / level) - 1
