"""Say in words what a result means."""

import math
from typing import Any

import pandas as pd

# Kass and Raftery's (1995) names for odds beyond 150, 20 and 3 to 1.
_GRADES = ((150, "very strong"), (20, "strong"), (3, "positive"), (1, "weak"))
_EVEN = 0.005  # log odds that round to 1.00 to 1
_VERBS = {"generative": "produces", "preventive": "prevents", "unknown": "produces or prevents"}


def prior_caveat(prior: str) -> str:
    return (
        f"The {prior} prior models a person's judgement and is biased on purpose. "
        "To estimate the real strength, use the uniform prior."
    )


def describe(result: "pd.Series[Any]", log_prior_odds: float = 0.0) -> str:
    """A few sentences on one row of `causal_table`. The prior odds are no evidence."""
    evidence, prior = result["support"] - log_prior_odds, result["prior"]
    claim = f"the candidate {_VERBS[result['direction']]} the effect"
    if abs(evidence) < _EVEN:
        verdict = f"there is no evidence for or against the claim that {claim} (even odds)"
    else:
        grade = next(name for odds, name in _GRADES if abs(evidence) > math.log(odds))
        side = "for" if evidence > 0 else "against"
        verdict = f"there is {grade} evidence {side} the claim that {claim} ({_odds(evidence)})"
    if log_prior_odds:
        before, after = map(_leaning, (log_prior_odds, result["support"]))
        verdict += f". The odds were set at {before} before the data, and are now {after}"

    strength = f"{result['strength']:.2f}"
    if "strength_low" in result:
        strength += f" (95% interval {result['strength_low']:.2f} to {result['strength_high']:.2f})"
    if result["direction"] == "unknown":
        strength += ", on a scale from -1 (always prevents) to 1 (always produces)"
    if result["strength_is"] == "estimate":
        return (
            f"Under the {prior} prior {verdict}. If it does, its estimated strength is {strength}."
        )
    return (
        f"For a learner with the {prior} prior {verdict}. If it does, that learner would judge its "
        f"strength to be {strength}. {prior_caveat(prior)}"
    )


def _leaning(log_odds: float) -> str:
    if abs(log_odds) < _EVEN:
        return "even"
    return f"{_odds(log_odds)} {'in favour' if log_odds > 0 else 'against'}"


def _odds(support: float) -> str:
    digits = abs(support) / math.log(10)
    if digits >= 6:
        return f"over 10^{math.floor(digits)} to 1"
    return f"{10**digits:,.{0 if digits >= 1 else 2}f} to 1"
