"""Weigh Graph 1 against Graph 0, by whichever method suits each table's size."""

import functools
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy.special import expit

from analysis.causal import large_tables, small_tables
from analysis.causal.counts import Counts, mirrored
from analysis.causal.names import DIRECTIONS
from analysis.causal.priors import Floats, Prior
from analysis.checks import check_choice

_Value = TypeVar("_Value", float, Floats)


def weigh(
    tables: Counts, direction: str, prior: Prior, *, with_strength: bool
) -> tuple[Floats, Floats]:
    """Support and strength of each table. Unless it is asked for, strength is NaN."""
    return _weigh(functools.partial(_integrate, tables, prior, with_strength), direction)


def weigh_one(
    table: tuple[int, ...], direction: str, prior: Prior, *, with_strength: bool
) -> tuple[float, float]:
    """The same for one small table, which takes less time than it would to build the arrays."""

    def integrate_one(preventive: bool) -> tuple[float, float, float]:
        lookup = small_tables.lookup(prior, preventive)
        return lookup.integrate_one(mirrored(table) if preventive else table, with_strength)

    return _weigh(integrate_one, direction)


def generative_share(tables: Counts, direction: str, prior: Prior) -> Floats:
    """The probability that the candidate is generative, if it is a cause."""
    if check_choice("direction", direction, DIRECTIONS) != "unknown":
        return np.full(tables.shape[1], float(direction == "generative"))
    generative, preventive = (_integrate(tables, prior, False, way)[1] for way in (False, True))
    return expit(generative - preventive)


def _integrate(
    tables: Counts, prior: Prior, with_strength: bool, preventive: bool
) -> tuple[Floats, Floats, Floats]:
    """ln P(D | Graph 0), ln P(D | Graph 1) and the mean of w1.

    The first two are off by a constant of each table, which is the same in both directions.
    """
    if preventive:
        tables = np.array(mirrored(tables))
    small = tables.sum(axis=0) <= small_tables.max_cases(prior)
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
        share = expit(graph1 - preventive1)
        strength = share * strength - (1 - share) * prevention
        graph0, graph1 = np.logaddexp(graph0, preventive0), np.logaddexp(graph1, preventive1)
    return graph1 - graph0, strength
