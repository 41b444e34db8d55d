"""What a learner who has seen some counts expects of the next trial."""

from __future__ import annotations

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
    """How likely is the effect on the next trial, for a learner who has seen these counts?

    The learner does not know whether there is a link, so it weighs both possibilities by their
    odds. Each count is a number or an array.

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
        cause: Whether the cause is present on the next trial.
        effect: False asks for the chance that the effect does not occur.
        alpha: How steeply the prior falls away from its peaks, from 0 to 700. By default it is 30
            for "ns", and 5 for "ss" and "ss+".
        beta: How much "ss+" favours strong causes. By default it is 20.
        log_prior_odds: The natural log of the odds of a link before the data. By default it is 0,
            which means even odds.

    Returns:
        A probability, from 0 to 1. It is a float for numbers, and an array for arrays.

    Raises:
        InputError: If a count is not a whole number from 0 to a billion, or another argument
            cannot be used.

    Examples:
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
