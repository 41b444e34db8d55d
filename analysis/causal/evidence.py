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
from analysis.errors import InputError

_Value = TypeVar("_Value", float, Floats)


def weigh(
    tables: Counts, direction: str, prior: Prior, *, with_strength: bool
) -> tuple[Floats, Floats]:
    """Support and strength of each table. Unless it is asked for, strength is NaN."""
    return _weigh(functools.partial(integrate, tables, prior, with_strength), direction)


def weigh_one(
    table: tuple[int, ...], direction: str, prior: Prior, *, with_strength: bool
) -> tuple[float, float]:
    """The same for one small table, which takes less time than it would to build the arrays."""

    def integrate_one(preventive: bool) -> tuple[float, float, float]:
        lookup = small_tables.lookup(prior, preventive)
        return lookup.integrate_one(mirrored(table) if preventive else table, with_strength)

    return _weigh(integrate_one, direction)


def integrate(
    tables: Counts, prior: Prior, with_strength: bool, preventive: bool
) -> tuple[Floats, Floats, Floats]:
    """ln P(D | Graph 0), ln P(D | Graph 1) and the mean of w1.

    The first two are off by a constant of each table, which is the same in both directions.
    """
    if preventive:
        tables = np.array(mirrored(tables))
    small = tables.sum(axis=0) <= small_tables.max_cases(prior)
    if small.all():
        return small_tables.lookup(prior, preventive).integrate(tables, with_strength)
    rows = np.empty((3, len(small)))
    rows[:, ~small] = large_tables.integrate(tables[:, ~small], prior, preventive, with_strength)
    if small.any():
        lookup = small_tables.lookup(prior, preventive)
        rows[:, small] = lookup.integrate(tables[:, small], with_strength)
    return rows[0], rows[1], rows[2]


def check_direction(direction: object) -> None:
    if not isinstance(direction, str):
        raise InputError("direction must be one word; a data frame may have a column of them")
    if direction not in DIRECTIONS:
        raise InputError(f"direction must be one of {', '.join(DIRECTIONS)}, not {direction!r}")


def _weigh(
    integrals: Callable[[bool], tuple[_Value, _Value, _Value]], direction: str
) -> tuple[_Value, _Value]:
    check_direction(direction)
    graph0, graph1, strength = integrals(direction == "preventive")
    if direction == "unknown":
        preventive0, preventive1, prevention = integrals(True)
        share = expit(graph1 - preventive1)
        strength = share * strength - (1 - share) * prevention
        graph0, graph1 = np.logaddexp(graph0, preventive0), np.logaddexp(graph1, preventive1)
    return graph1 - graph0, strength
