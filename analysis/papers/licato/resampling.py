"""Resample the objects, and tell when there are enough resamples for a verdict.

Worker processes import this module, so it does without pandas, which is slow to load.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Integers, Values
from analysis.features.algorithm import Algorithm
from analysis.features.workers import generator

ROUNDS = (40, 60, 80, 100)  # how many resamples there are after each round

# Of 100 resamples, the interval ends between the second and the third from each end. So it holds
# the threshold if three lie on each side of that.
_TAIL = 3
_FAR = 4  # standard deviations between the threshold and the resamples' mean


def run_resample(
    algorithm: Algorithm, number: int, sizes: Sequence[int], iterations: int
) -> Integers:
    """Run the algorithm on one resample of its rows. Number 0 is the table itself."""
    if number:
        rng = generator(algorithm.seed, number - 1)
        rows = rng.integers(len(algorithm.classes), size=len(algorithm.classes))
        algorithm = dataclasses.replace(
            algorithm,
            values=algorithm.values[rows],
            classes=algorithm.classes[rows],
            seed=int(rng.integers(2**63)),
        )
    return algorithm.run(sizes, iterations)


def interval(resampled: ArrayLike) -> Values:
    """The middle 95%. Weibull's method keeps that share true for as few as 39 resamples."""
    return np.quantile(np.asarray(resampled), [0.025, 0.975], axis=0, method="weibull")


def is_settled(measures: Values, threshold: float) -> bool:
    """Whether the remaining rounds can be skipped, because they would not change the verdict.

    That is certain once enough resamples lie on each side of the threshold. It is all but
    certain if the threshold is far from all of them.
    """
    below, above = (measures <= threshold).sum(), (measures >= threshold).sum()
    is_far = abs(measures.mean() - threshold) > _FAR * measures.std(ddof=1)
    return bool(min(below, above) >= _TAIL or (min(below, above) == 0 and is_far))
