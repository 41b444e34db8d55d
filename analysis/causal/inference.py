"""Causal support and strength of numbers, arrays and data frames."""

import operator
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

from numpy.typing import ArrayLike

from analysis.causal import small_tables
from analysis.causal.counts import Floats, as_counts
from analysis.causal.evidence import weigh, weigh_one
from analysis.causal.priors import check_odds, named_prior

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
    log_prior_odds: float | None = None,
) -> Any:
    """The log odds that the candidate is a cause: ln P(D | Graph 1) − ln P(D | Graph 0).

    Args:
        e1_c1, e0_c1: Cases with the cause present in which the effect did, and did not, occur.
        e1_c0, e0_c0: The same with the cause absent. Numbers give a float and arrays an array.
            A data frame with these four columns, given alone, gives a Series.
        direction: "generative", "preventive" or "unknown". By default each table takes that of
            its own contingency, which `causal_direction` tells.
        prior: "uniform" (the default) to analyse data; "ns", "ss" or "ss+" to model a person.
            Parameters may follow the name, as in "ss alpha=10".
        alpha: The prior's steepness. By default 30 for "ns", and 5 for "ss" and "ss+".
        beta: The added preference of "ss+" for strong causes. By default 20.
        log_prior_odds: ln P(Graph 1) − ln P(Graph 0), which is added to the result.

    A data frame's own `direction`, `prior` and `log_prior_odds` columns replace the defaults.

    Raises:
        InputError: A count is not a whole number from 0 to a billion, or the model is unknown.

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
    log_prior_odds: float | None = None,
) -> Any:
    """The posterior mean of the candidate's strength, supposing that it is a cause.

    The default prior gives an estimate. The others model a person's judgement.

    The arguments and errors are those of `causal_support`; the prior odds have no bearing on
    strength. It runs from 0 to 1 for a preventer too, but with direction="unknown" prevention is
    negative.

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

    prior = named_prior(prior_name, alpha, beta)
    is_strength, shift = measure == "strength", 0.0
    if log_prior_odds:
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
