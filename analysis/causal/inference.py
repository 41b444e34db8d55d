"""Causal support and strength of numbers, arrays and data frames."""

import operator
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

from numpy.typing import ArrayLike

from analysis.causal import small_tables
from analysis.causal.counts import as_counts
from analysis.causal.evidence import weigh, weigh_one
from analysis.causal.priors import Floats, check_odds, named_prior

if TYPE_CHECKING:
    import pandas as pd


class _Options(TypedDict, total=False):
    alpha: float | None
    beta: float | None
    log_prior_odds: float


@overload
def causal_support(
    e1_c1: float,
    e0_c1: float,
    e1_c0: float,
    e0_c0: float,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> float: ...
@overload
def causal_support(
    e1_c1: "pd.DataFrame",
    *,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> "pd.Series[float]": ...
@overload
def causal_support(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike,
    e1_c0: ArrayLike,
    e0_c0: ArrayLike,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> Floats: ...
def causal_support(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike | None = None,
    e1_c0: ArrayLike | None = None,
    e0_c0: ArrayLike | None = None,
    direction: str | None = None,
    prior: str | None = None,
    *,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float = 0.0,
) -> Any:
    """The log odds that the candidate is a cause: ln P(D | Graph 1) − ln P(D | Graph 0).

    Args:
        e1_c1, e0_c1: Cases with the cause present in which the effect did, and did not, occur.
        e1_c0, e0_c0: The same with the cause absent. Numbers give a float and arrays an array.
            A data frame with these four columns, given alone, gives a Series.
        direction: "generative" (the default), "preventive" or "unknown".
        prior: "ns" (the default), "ss" or "ss+" to model a person; "uniform" to analyse data.
            A data frame's own `direction` and `prior` columns replace the defaults.
        alpha: The prior's steepness. By default 30 for "ns", and 5 for "ss" and "ss+".
        beta: The added preference of "ss+" for strong causes. By default 20.
        log_prior_odds: ln P(Graph 1) − ln P(Graph 0), which is added to the result.

    >>> round(causal_support(e1_c1=8, e0_c1=0, e1_c0=0, e0_c0=8), 3)
    17.848
    """
    check_odds(log_prior_odds)
    counts = e1_c1, e0_c1, e1_c0, e0_c0
    return _measure("support", counts, direction, prior, alpha, beta) + log_prior_odds


@overload
def causal_strength(
    e1_c1: float,
    e0_c1: float,
    e1_c0: float,
    e0_c0: float,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> float: ...
@overload
def causal_strength(
    e1_c1: "pd.DataFrame",
    *,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> "pd.Series[float]": ...
@overload
def causal_strength(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike,
    e1_c0: ArrayLike,
    e0_c0: ArrayLike,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> Floats: ...
def causal_strength(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike | None = None,
    e1_c0: ArrayLike | None = None,
    e0_c0: ArrayLike | None = None,
    direction: str | None = None,
    prior: str | None = None,
    *,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float = 0.0,
) -> Any:
    """The posterior mean of the candidate's strength, supposing that it is a cause.

    Only prior="uniform" gives an estimate. The default, "ns", models a person's judgement and is
    biased on purpose, as are "ss" and "ss+".

    The arguments are those of `causal_support`; the prior odds have no bearing on strength. With
    an unknown direction, prevention is negative.

    >>> round(causal_strength(112, 38, 75, 75, prior="uniform"), 2)
    0.48
    """
    check_odds(log_prior_odds)
    return _measure("strength", (e1_c1, e0_c1, e1_c0, e0_c0), direction, prior, alpha, beta)


def _measure(
    measure: Literal["support", "strength"],
    counts: tuple[Any, ...],
    direction: str | None,
    prior_name: str | None,
    alpha: float | None,
    beta: float | None,
) -> Any:
    if counts[1] is counts[2] is counts[3] is None and hasattr(counts[0], "columns"):
        from analysis.causal.frames import causal_table  # only this way in needs pandas

        return causal_table(counts[0], direction, prior_name, alpha=alpha, beta=beta)[measure]

    direction = "generative" if direction is None else direction
    prior = named_prior("ns" if prior_name is None else prior_name, alpha, beta)
    is_strength = measure == "strength"
    table = _integers(counts)
    if table and min(table) >= 0 and sum(table) <= small_tables.max_cases(prior):
        return float(weigh_one(table, direction, prior, with_strength=is_strength)[is_strength])

    tables = as_counts(*counts)
    values = weigh(tables.reshape(4, -1), direction, prior, with_strength=is_strength)[is_strength]
    return values.reshape(tables.shape[1:]) if tables.ndim > 1 else values.item()


def _integers(counts: tuple[Any, ...]) -> tuple[int, ...] | None:
    try:
        return tuple(map(operator.index, counts))
    except TypeError:
        return None
