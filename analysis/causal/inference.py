"""Causal support and strength of numbers, arrays and data frames."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

from numpy.typing import ArrayLike

from analysis.arrays import Values
from analysis.causal import small_tables
from analysis.causal.counts import as_counts
from analysis.causal.evidence import weigh, weigh_one
from analysis.causal.priors import check_odds, named_prior
from analysis.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


class _Options(TypedDict, total=False):
    alpha: float | None
    beta: float | None
    log_prior_odds: float | None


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
    e1_c1: pd.DataFrame,
    *,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> pd.Series[float]: ...
@overload
def causal_support(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike,
    e1_c0: ArrayLike,
    e0_c0: ArrayLike,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> Values: ...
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
    log_prior_odds: float | None = None,
) -> Any:
    """How strongly do the counts favour a causal link?

    Support is the natural log of the odds that the cause has any effect at all. Above 0, the data
    favour a link. A support of 3 means odds of about 20 to 1.

    Each count is a number or an array. You can also pass one DataFrame that has the four counts as
    columns. Its own `direction`, `prior` and `log_prior_odds` columns then replace the defaults.

    Args:
        e1_c1: How many cases had the cause and the effect.
        e0_c1: How many had the cause, but not the effect.
        e1_c0: How many had the effect without the cause.
        e0_c0: How many had neither.
        direction: "generative" if the cause would produce the effect, "preventive" if it would
            prevent it, or "unknown" to allow both. By default the counts decide, as in
            `causal_direction`.
        prior: "uniform", the default, analyses data. "ns", "ss" and "ss+" model a person.
            Parameters may follow the name, as in "ss alpha=10".
        alpha: How steeply the prior falls away from its peaks, from 0 to 700. By default it is 30
            for "ns", and 5 for "ss" and "ss+".
        beta: How much "ss+" favours strong causes. By default it is 20.
        log_prior_odds: The natural log of the odds of a link before the data. By default it is 0,
            which means even odds.

    Returns:
        A float for numbers, an array for arrays, and a Series for a DataFrame.

    Raises:
        InputError: If a count is not a whole number from 0 to a billion, or another argument
            cannot be used.

    Examples:
        >>> round(causal_support(e1_c1=8, e0_c1=0, e1_c0=0, e0_c0=8), 3)
        8.019
        >>> round(causal_support(8, 0, 0, 8, prior="ns"), 3)
        17.848
    """
    counts = e1_c1, e0_c1, e1_c0, e0_c0
    return _measure("support", counts, direction, prior, alpha, beta, log_prior_odds)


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
    e1_c1: pd.DataFrame,
    *,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> pd.Series[float]: ...
@overload
def causal_strength(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike,
    e1_c0: ArrayLike,
    e0_c0: ArrayLike,
    direction: str | None = None,
    prior: str | None = None,
    **options: Unpack[_Options],
) -> Values: ...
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
    log_prior_odds: float | None = None,
) -> Any:
    """How strong is the cause, supposing that there is a link?

    Strength is the chance that the cause works in a single case. This returns its posterior mean.
    The default prior gives an estimate, and the others model a person's judgement.

    Each count is a number or an array. You can also pass one DataFrame that has the four counts as
    columns. Its own `direction`, `prior` and `log_prior_odds` columns then replace the defaults.

    Args:
        e1_c1: How many cases had the cause and the effect.
        e0_c1: How many had the cause, but not the effect.
        e1_c0: How many had the effect without the cause.
        e0_c0: How many had neither.
        direction: "generative" if the cause would produce the effect, "preventive" if it would
            prevent it, or "unknown" to allow both. By default the counts decide, as in
            `causal_direction`.
        prior: "uniform", the default, analyses data. "ns", "ss" and "ss+" model a person.
            Parameters may follow the name, as in "ss alpha=10".
        alpha: How steeply the prior falls away from its peaks, from 0 to 700. By default it is 30
            for "ns", and 5 for "ss" and "ss+".
        beta: How much "ss+" favours strong causes. By default it is 20.
        log_prior_odds: It has no bearing on strength. It is accepted so that the same arguments
            suit `causal_support`.

    Returns:
        A float for numbers, an array for arrays, and a Series for a DataFrame. Strength runs from
        0 to 1. Only if the direction is "unknown" is prevention negative, down to -1.

    Raises:
        InputError: If a count is not a whole number from 0 to a billion, or another argument
            cannot be used.

    Examples:
        >>> round(causal_strength(112, 38, 75, 75), 2)
        0.48
    """
    counts = e1_c1, e0_c1, e1_c0, e0_c0
    return _measure("strength", counts, direction, prior, alpha, beta, log_prior_odds)


def _measure(
    measure: Literal["support", "strength"],
    counts: tuple[Any, ...],
    direction: str | None,
    prior_name: str | None,
    alpha: float | None,
    beta: float | None,
    log_prior_odds: float | None,
) -> Any:
    if counts[1] is counts[2] is counts[3] is None and hasattr(counts[0], "columns"):
        from analysis.causal.results import Model, with_results  # only this way in needs pandas

        model = Model(direction, prior_name, alpha, beta, log_prior_odds)
        return with_results(counts[0], model, with_person=False)[measure]

    if counts[1] is counts[2] is counts[3] is None:
        raise InputError(
            "give the four counts as four arguments, or one DataFrame that has them as columns; "
            f"only a {type(counts[0]).__name__} was given"
        )
    prior = named_prior(prior_name, alpha, beta)
    is_strength, shift = measure == "strength", 0.0
    if log_prior_odds is not None:
        check_odds(log_prior_odds)
        shift = 0.0 if is_strength else log_prior_odds
    table = _integers(counts)
    if table and min(table) >= 0 and sum(table) <= small_tables.max_cases(prior):
        results = weigh_one(table, direction, prior, with_strength=is_strength)
        return float(results[is_strength] + shift)

    tables = as_counts(*counts)
    values = weigh(tables.reshape(4, -1), direction, prior, with_strength=is_strength)[is_strength]
    values += shift
    return values.reshape(tables.shape[1:]) if tables.ndim > 1 else values.item()


def _integers(counts: tuple[Any, ...]) -> tuple[int, ...] | None:
    try:
        return tuple(map(operator.index, counts))
    except TypeError:
        return None
