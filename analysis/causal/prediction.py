"""What a learner who has seen some counts expects of the next trial."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from analysis.causal.counts import as_booleans, as_counts, by_direction
from analysis.causal.evidence import log_evidence
from analysis.causal.priors import check_odds, named_prior
from analysis.errors import InputError


def effect_chance(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike,
    e1_c0: ArrayLike,
    e0_c0: ArrayLike,
    direction: str | None = None,
    prior: str | None = None,
    *,
    cause: ArrayLike = True,
    effect: ArrayLike = True,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float = 0.0,
) -> Any:
    """The chance of the effect on the next trial, averaged over both graphs by their odds.

    Minus its logarithm is the learner's surprise. Numbers give a float, and arrays an array.

    Args:
        cause: Whether the cause is present on that trial.
        effect: False gives the chance of no effect.

    The other arguments are those of `causal_support`.

    Raises:
        InputError: As in `causal_support`, or `cause` or `effect` is not true or false.

    >>> round(effect_chance(8, 0, 0, 8), 3), round(effect_chance(8, 0, 0, 8, cause=False), 3)
    (0.9, 0.111)
    """
    check_odds(log_prior_odds)
    model, counts = named_prior(prior, alpha, beta), as_counts(e1_c1, e0_c1, e1_c0, e0_c0)
    cause, effect = as_booleans("cause", cause), as_booleans("effect", effect)
    try:
        columns = np.array(np.broadcast_arrays(*counts, cause, effect), dtype=np.int64)
    except ValueError:
        raise InputError("cause and effect must have shapes that match the counts'") from None
    tables, (c1, e1) = np.split(columns.reshape(6, -1), [4])

    # The odds of an outcome are the evidence for the counts with it, over that with its opposite.
    one_more = np.eye(4, dtype=np.int64)
    asked, opposite = (tables + one_more[:, 3 - 2 * c1 - e] for e in (e1, 1 - e1))
    log_odds = np.empty(len(c1))
    for way, rows in by_direction(tables, direction):
        log_odds[rows] = log_evidence(asked[:, rows], way, model, log_prior_odds)
        log_odds[rows] -= log_evidence(opposite[:, rows], way, model, log_prior_odds)
    chances = expit(log_odds)
    return chances.reshape(columns.shape[1:]) if columns.ndim > 1 else chances.item()
