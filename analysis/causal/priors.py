"""The priors over w0, the background's strength, and w1, the candidate's.

Each is a mixture of one or two peaks, and a peak's density is proportional to
exp(slope0·w0 + slope1·w1) on the unit square.

A preventer is a generator of the effect's absence: exchange effect and no effect, and read 1 − w0
for w0. Preventive priors are given in those terms, so the integrals know only generative causes.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import exprel, log_softmax

from analysis.causal.names import PRIORS
from analysis.checks import check_choice
from analysis.errors import InputError

Floats = NDArray[np.float64]

MAX_SLOPE = 700  # e to this power still fits a float
_ALPHA = {"ns": 30.0, "uniform": 0.0, "ss": 5.0, "ss+": 5.0}
_BETA = 20.0


class Prior(NamedTuple):
    name: str
    alpha: float
    beta: float

    @property
    def span(self) -> float:
        """The most by which the log density of one peak varies."""
        return 2 * self.alpha + self.beta

    @property
    def label(self) -> str:
        """The name, with any parameter that is not the published one."""
        fields = zip(self._fields, self, named_prior(self.name), strict=True)
        return " ".join([self.name, *(f"{key}={x:g}" for key, x, usual in fields if x != usual)])

    @property
    def strength_is(self) -> str:
        return "modelled judgement" if self.span else "estimate"


class Peaks(NamedTuple):
    """A prior in one direction. Each field has one entry for each peak."""

    slope0: Floats
    slope1: Floats
    log_share: Floats  # of the prior's mass under Graph 1
    log_null_share: Floats  # and under Graph 0


def named_prior(name: str, alpha: float | None = None, beta: float | None = None) -> Prior:
    """The prior of that name, with its published parameters unless others are given."""
    check_choice("prior", name, PRIORS)
    if alpha and name == "uniform":
        raise InputError("the uniform prior has no alpha; choose ns, ss or ss+")
    if beta and name != "ss+":
        raise InputError(f"the {name} prior has no beta; choose ss+")
    if alpha is None:
        alpha = _ALPHA[name]
    if beta is None:
        beta = _BETA if name == "ss+" else 0.0
    if not (alpha >= 0 and beta >= 0 and alpha + beta <= MAX_SLOPE):
        raise InputError(
            f"alpha and beta must be 0 or more, and together at most {MAX_SLOPE}; "
            f"they are {alpha:g} and {beta:g}"
        )
    return Prior(name, float(alpha), float(beta))


def check_odds(log_prior_odds: float) -> None:
    if not math.isfinite(log_prior_odds):
        raise InputError(f"the log prior odds must be a finite number, not {log_prior_odds}")


@functools.lru_cache
def peaks(prior: Prior, preventive: bool) -> Peaks:
    corners = [(0, 1)]  # (w0, w1): the candidate alone does the work
    if prior.alpha and not preventive:
        corners.append((1, 0))
    elif prior.alpha and prior.name != "ns":
        corners.append((0, 0))
    slope0, sparse_slope1 = prior.alpha * (2.0 * np.array(corners).T - 1)
    slope1 = sparse_slope1 + prior.beta
    # The peaks have equal mass until β tilts them, which it does under Graph 1 only.
    tilt = log_area(slope1) - log_area(sparse_slope1)
    return Peaks(slope0, slope1, log_softmax(tilt), log_softmax(np.zeros(len(corners))))


def log_area(slope: Floats) -> Floats:
    """ln ∫ exp(slope·w) dw, from 0 to 1."""
    return np.log(exprel(slope))
