"""Compare a link (Graph 1) with no link (Graph 0), by the method that suits each table's size."""

import functools
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import scipy  # which loads scipy.special only when that is used
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal import large_tables, small_tables
from analysis.causal.constants import DIRECTIONS
from analysis.causal.counts import Counts, by_direction, looks_preventive, mirrored
from analysis.causal.priors import Prior, named_prior
from analysis.checks import check_choice

_Value = TypeVar("_Value", float, Values)

_WORTH_A_LOOKUP = 100  # tables


def weigh(
    tables: Counts, direction: str | None, prior: Prior, *, with_strength: bool
) -> tuple[Values, Values]:
    """Support and strength of each table. Unless it is asked for, strength is NaN."""
    if direction is not None:
        return _weigh(functools.partial(_integrate, tables, prior, with_strength), direction)
    support, strength = np.empty((2, tables.shape[1]))
    for way, rows in by_direction(tables, None):
        chosen = tables.take(rows, axis=1)
        support[rows], strength[rows] = weigh(chosen, way, prior, with_strength=with_strength)
    return support, strength


def weigh_one(
    table: tuple[int, ...], direction: str | None, prior: Prior, *, with_strength: bool
) -> tuple[float, float]:
    """The same for one small table, which takes less time than it would to build the arrays."""

    def integrate_one(preventive: bool) -> tuple[float, float, float]:
        lookup = small_tables.lookup(prior, preventive)
        return lookup.integrate_one(mirrored(table) if preventive else table, with_strength)

    if direction is None:
        direction = "preventive" if looks_preventive(*table) else "generative"
    return _weigh(integrate_one, direction)


def log_evidence(tables: Counts, direction: str, prior: Prior, log_prior_odds: float) -> Values:
    """ln of the probability of the counts, averaged over both graphs.

    It lacks a constant that is the same for every table, so only differences mean anything.
    """
    ways = (False, True) if direction == "unknown" else (direction == "preventive",)
    graphs = (_integrate(tables, prior, False, way) for way in ways)
    total = np.logaddexp.reduce([np.logaddexp(g0, g1 + log_prior_odds) for g0, g1, _ in graphs])
    a, b, c, d = tables
    cases = tables.sum(axis=0)
    is_small = _looked_up(tables, prior)
    flat = scipy.special.betaln(a + c + 1, b + d + 1)
    evidence: Values = total + np.where(is_small, -cases * np.log(2), flat)
    return evidence


def generative_share(tables: Counts, direction: str | None, prior: Prior) -> Values:
    """The probability that the candidate is generative, if it is a cause."""
    if direction is None:
        return np.where(looks_preventive(*tables), 0.0, 1.0)
    if check_choice("direction", direction, DIRECTIONS) != "unknown":
        return np.full(tables.shape[1], float(direction == "generative"))
    generative, preventive = (_integrate(tables, prior, False, way)[1] for way in (False, True))
    return np.asarray(scipy.special.expit(generative - preventive))


def _looked_up(tables: Counts, prior: Prior) -> NDArray[np.bool_]:
    """Which tables go to `small_tables`."""
    # A search for a parameter weighs a few tables under each of many values. No lookup would pay.
    if tables.shape[1] < _WORTH_A_LOOKUP and prior != named_prior(prior.name):
        return np.zeros(tables.shape[1], dtype=bool)
    small: NDArray[np.bool_] = tables.sum(axis=0) <= small_tables.max_cases(prior)
    return small


def _integrate(
    tables: Counts, prior: Prior, with_strength: bool, preventive: bool
) -> tuple[Values, Values, Values]:
    """ln P(D | Graph 0), ln P(D | Graph 1) and the mean of w1.

    The first two are off by a constant of each table, which is the same in both directions.
    """
    if preventive:
        tables = np.array(mirrored(tables))
    small = _looked_up(tables, prior)
    if small.any():
        # Emptying the large tables costs less than copying the others out and back.
        results = small_tables.lookup(prior, preventive).integrate(tables * small, with_strength)
    else:
        results = np.empty(len(small)), np.empty(len(small)), np.empty(len(small))
    if len(large := np.flatnonzero(~small)):
        found = large_tables.integrate(tables.take(large, axis=1), prior, preventive, with_strength)
        for result, values in zip(results, found, strict=True):
            result[large] = values
    return results


def _weigh(
    integrals: Callable[[bool], tuple[_Value, _Value, _Value]], direction: str
) -> tuple[_Value, _Value]:
    check_choice("direction", direction, DIRECTIONS)
    graph0, graph1, strength = integrals(direction == "preventive")
    if direction == "unknown":
        preventive0, preventive1, prevention = integrals(True)
        share = scipy.special.expit(graph1 - preventive1)
        strength = share * strength - (1 - share) * prevention
        graph0, graph1 = np.logaddexp(graph0, preventive0), np.logaddexp(graph1, preventive1)
    return graph1 - graph0, strength
