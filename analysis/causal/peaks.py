"""A prior as the integrals take it: a mixture of densities exp(slope0·w0 + slope1·w1).

A preventer is a generator of the effect's absence: exchange effect and no effect, and read 1 − w0
for w0. Preventive peaks are given in those terms, so the integrals know only generative causes.
"""

import functools
from typing import NamedTuple

import numpy as np

from analysis.arrays import Values
from analysis.causal.priors import Prior


class Peaks(NamedTuple):
    """A prior in one direction. Each field has one entry for each peak."""

    slope0: Values
    slope1: Values
    log_share: Values  # of the prior's mass under Graph 1
    log_null_share: Values  # and under Graph 0


@functools.lru_cache
def peaks(prior: Prior, preventive: bool) -> Peaks:
    family = prior.family
    corners = [(1 - w0, w1) for w0, w1 in family.preventive] if preventive else family.generative
    if not prior.alpha:
        corners = corners[:1]  # flat peaks are all alike
    slope0, sparse_slope1 = prior.alpha * (2.0 * np.array(corners).T - 1)
    slope1 = sparse_slope1 + prior.beta
    # The peaks have equal mass until β tilts them, which it does under Graph 1 only.
    tilt = log_area(slope1) - log_area(sparse_slope1)
    even = np.full(len(corners), -np.log(len(corners)))
    return Peaks(slope0, slope1, tilt - np.logaddexp.reduce(tilt), even)


def log_area(slope: Values) -> Values:
    """ln ∫ exp(slope·w) dw, from 0 to 1."""
    return np.log(np.divide(np.expm1(slope), slope, out=np.ones(slope.shape), where=slope != 0))
