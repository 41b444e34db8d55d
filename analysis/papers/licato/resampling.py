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

ROUNDS = range(40, 101, 10)  # how many resamples there are after each round
FEWEST_RESAMPLES = 39  # even the whole range of fewer is less than a 95% interval

# Of 100 resamples, the interval ends between the second and the third from each end. So it holds
# the threshold if three lie on each side of that.
_TAIL = 3
_FAR = 3.0, 1.5  # standard deviations from the resamples' mean, after the first round and the last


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
    """The middle 95%. Weibull's method keeps that share true down to `FEWEST_RESAMPLES`."""
    return np.quantile(np.asarray(resampled), [0.025, 0.975], axis=0, method="weibull")


def is_settled(measures: Values, threshold: float) -> bool:
    """Whether the remaining rounds can be skipped, because they would not change the verdict.

    That is certain once enough resamples lie on each side of the threshold. It is all but
    certain if all lie on one side and the threshold is far off. The fewer resamples are still to
    come, the less far it needs to be.
    """
    below, above = (measures <= threshold).sum(), (measures >= threshold).sum()
    far = np.interp(len(measures), (ROUNDS[0], ROUNDS[-1]), _FAR)
    is_far = abs(measures.mean() - threshold) > far * measures.std(ddof=1)
    return bool(min(below, above) >= _TAIL or (min(below, above) == 0 and is_far))
