"""Support and strength of one candidate, beside another that may explain the effect as well.

The chance of the effect is 1 − (1−w0)·Π(1−w) over the generators that are present, times (1−w)
for each preventer. Graph 1 has both candidates, and Graph 0 only the other.

In each strength the likelihood of n trials is a sum of terms w^p (1−w)^q with p + q = n and no
negative weight. N Gauss-Legendre nodes integrate every such term with a relative error near
exp(−2N² / n). So the nodes need grow only as √n, however lopsided the table is.
"""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import Legendre, legvander
from scipy.optimize import brentq
from scipy.special import roots_sh_legendre

from analysis.arrays import Values
from analysis.causal.counts import Counts
from analysis.causal.peaks import log_area
from analysis.causal.priors import ONE_CAUSE_ALONE, Prior
from analysis.errors import InputError

MAX_TRIALS = 100_000

_DEPTH = 20  # the error of the nodes is near e to minus this power
_DEPTH_FOR_SHAPE = 50  # a density is interpolated with the fourth root of that error
_NEGLIGIBLE = 42  # in ln, below the largest term: a billion such terms add under 1e-9

# A table is indexed by whether the candidate, the other and the effect are absent (1) or not (0).
_Table = tuple[int, ...]


class Strength(NamedTuple):
    """The posterior of a candidate's strength, as a mass at each Gauss-Legendre node."""

    masses: Values

    def mean(self) -> float:
        return float(self.masses @ _rule(len(self.masses))[0])

    def density(self) -> Legendre:
        degrees = np.arange(len(self.masses))
        moments = self.masses @ legvander(2 * _rule(len(degrees))[0] - 1, len(degrees) - 1)
        return Legendre((2 * degrees + 1) * moments, domain=[0, 1])

    def quantile(self, level: float) -> float:
        return float(brentq(self.density().integ(lbnd=0) - level, 0, 1))


def weigh_pair(
    counts: Counts, directions: Sequence[str], prior: Prior, *, with_shape: bool = False
) -> tuple[float, Strength]:
    """The candidate's support and strength.

    Args:
        counts: Those of `PAIR_COUNTS`.
        directions: The candidate's and the other's.
        with_shape: Take enough nodes for the strength's density and quantiles.

    Raises:
        InputError: The model is not defined, or there are too many trials.
    """
    if reason := why_undefined(directions, prior):
        raise InputError(reason)
    if (trials := counts.sum()) > MAX_TRIALS:
        raise InputError(f"two causes are limited to {MAX_TRIALS:,} trials, not {trials:,}")
    table = counts.reshape(2, 2, 2).swapaxes(0, 1)
    prevents, other_prevents = (way == "preventive" for way in directions)
    without = np.array([np.zeros((2, 2), np.int64), table.sum(axis=0)])
    graph0, _ = _graph(without, False, other_prevents, prior.alpha, _DEPTH)
    depth = _DEPTH_FOR_SHAPE if with_shape else _DEPTH
    graph1, strength = _graph(table, prevents, other_prevents, prior.alpha, depth)
    return graph1 - graph0, strength


def why_undefined(directions: Sequence[str], prior: Prior) -> str | None:
    """Why there is no such model of two candidates, or None if there is."""
    if "unknown" in directions:
        return "with two causes, a direction is generative or preventive, and cannot be unknown"
    if prior.beta or (prior.alpha and set(prior.family.generative) != set(ONE_CAUSE_ALONE)):
        return f"the {prior.label} prior is not defined for two causes; choose uniform or ns"
    if prior.alpha and "preventive" in directions:
        return (
            f"with two causes the {prior.label} prior is not defined for a preventive one; "
            "choose the uniform prior, or give the direction as generative"
        )
    return None


def own_directions(counts: Counts) -> tuple[str, str]:
    """The direction of each candidate's contingency, with the other held fixed if it ever is."""

    def direction(strata: Counts) -> str:
        a, b, c, d = strata.reshape(2, 4).T.tolist()
        if not is_seen_apart(strata):
            a, b, c, d = ([sum(cell), 0] for cell in (a, b, c, d))
        # Mantel and Haenszel's sum of (ad − bc) / n, times both n to keep it in whole numbers.
        sizes = [max(sum(cells), 1) for cells in zip(a, b, c, d, strict=True)]
        lead = sum((a[i] * d[i] - b[i] * c[i]) * sizes[1 - i] for i in (0, 1))
        return "preventive" if lead < 0 else "generative"

    strata = counts.reshape(2, 2, 2)
    return direction(strata), direction(strata.swapaxes(0, 1))


def is_seen_apart(counts: Counts) -> bool:
    """Whether the candidate is both present and absent while the other stays the same."""
    return bool(counts.reshape(2, 2, 2).sum(axis=2).all(axis=1).any())


def _graph(
    table: Counts, prevents: bool, other_prevents: bool, alpha: float, depth: int
) -> tuple[float, Strength]:
    """ln P(D) and the candidate's strength. One that is never present drops out of the graph."""
    # In this order a generator comes first, and both candidates' rows share one integral.
    ours = prevents, other_prevents, tuple(table.ravel().tolist())
    swapped = other_prevents, prevents, tuple(table.swapaxes(0, 1).ravel().tolist())
    log_evidence, *strengths = _both(*min(ours, swapped), alpha, depth)
    return log_evidence, Strength(strengths[swapped < ours])


@functools.lru_cache(maxsize=2048)
def _both(
    a_prevents: bool, b_prevents: bool, cells: _Table, alpha: float, depth: int
) -> tuple[float, Values, Values]:
    """ln P(D), and the posterior masses of wA and of wB."""
    table = np.reshape(cells, (2, 2, 2))
    # The prior's exponential is a Poisson mixture of powers of w, which count as further trials.
    degrees = np.array([table.sum(), table[0].sum(), table[:, 0].sum()]) + 2 * alpha
    rules = [_rule(8 * math.ceil(math.sqrt(depth * n / 2) / 8) + 8) for n in degrees]
    peaks = alpha * (2 * np.eye(3) - 1) if alpha else np.zeros((1, 3))
    parts = [_peak(table, a_prevents, b_prevents, rules, slopes) for slopes in peaks]
    of_a, of_b = (np.logaddexp.reduce(logs) for logs in zip(*parts, strict=True))
    total = float(np.logaddexp.reduce(of_a))
    return total - math.log(len(peaks)), np.exp(of_a - total), np.exp(of_b - total)


def _peak(
    table: Counts, a_prevents: bool, b_prevents: bool, rules: list[Values], slopes: Values
) -> tuple[Values, Values]:
    """ln of the mass at each node of wA, and of wB, under one peak of the prior."""
    (both, a_alone), (b_alone, neither) = table
    w0, wa, wb = (rule[0] for rule in rules)
    prior0, prior_a, prior_b = (
        np.log(weights) + slope * w - log_area(slope)
        for (w, weights), slope in zip(rules, slopes, strict=True)
    )
    background = w0[:, None], 1 - w0[:, None]
    yes, no = _with_cause(*background, wa, a_prevents)
    of_a = prior0[:, None] + _log_likelihood(neither, *background)
    of_a = of_a + prior_a + _log_likelihood(a_alone, yes, no)
    of_b = prior_b + _log_likelihood(b_alone, *_with_cause(*background, wb, b_prevents))

    # Only the trials with both candidates need the whole cube of strengths. Their likelihood has
    # a ceiling, which shows what parts of the cube cannot matter.
    ceiling = sum(n * math.log(n / both.sum()) for n in both if n)
    most_a = of_a + of_b.max(axis=1, keepdims=True) + ceiling
    most_b = of_b + of_a.max(axis=1, keepdims=True) + ceiling
    top, mass_a, mass_b = -math.inf, np.zeros(len(wa)), np.zeros(len(wb))
    for i in np.argsort(-most_a.max(axis=1)):
        j, k = (np.flatnonzero(most[i] > top - _NEGLIGIBLE) for most in (most_a, most_b))
        if not (len(j) and len(k)):
            break
        chances = _with_cause(yes[i, j, None], no[i, j, None], wb[k], b_prevents)
        logs = of_a[i, j, None] + of_b[i, k] + _log_likelihood(both, *chances)
        if (highest := logs.max()) > top:
            shrink, top = math.exp(top - highest), highest
            mass_a, mass_b = mass_a * shrink, mass_b * shrink
        terms = np.exp(np.maximum(logs - top, -500))  # underflow is slow
        mass_a[j] += terms.sum(axis=1)
        mass_b[k] += terms.sum(axis=0)
    with np.errstate(divide="ignore"):
        return np.log(mass_a) + top, np.log(mass_b) + top


def _with_cause(yes: Values, no: Values, w: Values, prevents: bool) -> tuple[Values, Values]:
    """The chances of the effect and of none, once a cause joins in. Neither is got by 1 − p."""
    return (yes * (1 - w), no + yes * w) if prevents else (yes + no * w, no * (1 - w))


def _log_likelihood(counts: Counts, yes: Values, no: Values) -> Values:
    terms = (n * np.log(chance) for n, chance in zip(counts, (yes, no), strict=True) if n)
    return sum(terms, np.zeros(yes.shape))


@functools.lru_cache(maxsize=256)
def _rule(order: int) -> Values:
    return np.array(roots_sh_legendre(order))
