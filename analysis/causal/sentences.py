"""Say in words what a result means."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.causal.columns import count_names, counts_of
from analysis.causal.constants import COUNTS
from analysis.causal.priors import DATA_PRIOR, PERSON_PRIOR, named_prior
from analysis.causal.results import PERSON_COLUMNS

# Kass and Raftery's (1995) names for odds beyond 150, 20 and 3 to 1.
_GRADES = ((150, "very strong"), (20, "strong"), (3, "positive"), (1, "weak"))
_EVEN = 0.005  # log odds that round to 1.00 to 1
_VERBS = {"generative": "produces", "preventive": "prevents", "unknown": "produces or prevents"}


def prior_caveat(prior: str) -> str:
    return (
        f"The {prior} prior models a person's judgement and is biased on purpose. "
        f"To estimate the real strength, use the {DATA_PRIOR} prior."
    )


def describe(results: pd.DataFrame, cause: str | None, effect: str | None) -> Iterator[str]:
    """A paragraph on each row of `causal_table`: what the data show, then what a person sees."""
    tables = counts_of(results, count_names(results)).T
    for table, (_, row) in zip(tables, results.iterrows(), strict=True):
        if len(table) == len(COUNTS):
            names = _in_words(cause or "the candidate"), _in_words(effect or "the effect")
            seen = _rates(table.tolist(), *names)
        else:
            names = row.get("cause", "the candidate"), row.get("effect", "the effect")
            seen = _beside(table, names[0], row.get("other_cause", "the other candidate"))
        yield " ".join([seen, *_conclusions(row, f" {_VERBS[row['direction']]} ".join(names))])


def _in_words(name: str) -> str:
    return f"the {name}" if name in ("cause", "effect") else name


def _rates(table: list[int], cause: str, effect: str) -> str:
    a, b, c, d = table
    rates = (
        f"The table has {effect} in {a:,} of {a + b:,} cases with {cause}, "
        f"and in {c:,} of {c + d:,} without."
    )
    if a + b and c + d:
        return rates
    return f"{rates} With nothing to compare, what follows rests on the prior."


def _beside(table: Any, cause: str, other: str) -> str:
    from analysis.causal.two_causes import is_seen_apart  # slow to import

    weighed = f"Over {table.sum():,} trials, {cause} is weighed with {other} taken into account."
    if is_seen_apart(table):
        return weighed
    return f"{weighed} It never varies while {other} stays the same, so much rests on the prior."


def _conclusions(row: "pd.Series[Any]", claim: str) -> Iterator[str]:
    prior, odds = named_prior(row["prior"]), row.get("log_prior_odds", 0.0)
    verdict = _verdict(row["support"] - odds, f"the claim that {claim}")  # odds are no evidence
    strength = f"{row['strength']:z.2f}"
    if isinstance(row.get("strength_low"), float):
        strength += f" (95% interval {row['strength_low']:z.2f} to {row['strength_high']:z.2f})"
    if row["direction"] == "unknown":
        strength += ", on a scale from -1 (always prevents) to 1 (always produces)"

    if prior.span:
        yield f"For a learner with the {prior.label} prior there is {verdict}."
        yield f"If it does, that learner would judge its strength to be {strength}."
    else:
        yield f"The data give {verdict}."
        yield f"If it does, its estimated strength is {strength}."
    if odds:
        before, after = map(_leaning, (odds, row["support"]))
        yield f"The odds were set at {before} before the data, and are now {after}."

    support, judged = (row.get(name) for name in PERSON_COLUMNS)
    if prior.span:
        yield prior_caveat(prior.label)
    elif isinstance(support, float) and not math.isnan(support):
        expects = named_prior(PERSON_PRIOR).family.description
        yield (
            f"A person who expects {expects} (the {PERSON_PRIOR} prior) would see "
            f"{_verdict(support - odds, 'that claim')}, and judge the strength to be {judged:z.2f}."
        )


def _verdict(evidence: float, claim: str) -> str:
    if abs(evidence) < _EVEN:
        return f"no evidence for or against {claim} (even odds)"
    grade = next(name for odds, name in _GRADES if abs(evidence) > math.log(odds))
    return f"{grade} evidence {'for' if evidence > 0 else 'against'} {claim} ({_odds(evidence)})"


def _leaning(log_odds: float) -> str:
    if abs(log_odds) < _EVEN:
        return "even"
    return f"{_odds(log_odds)} {'in favour' if log_odds > 0 else 'against'}"


def _odds(support: float) -> str:
    digits = abs(support) / math.log(10)
    if digits >= 6:
        return f"over 10^{math.floor(digits)} to 1"
    return f"{10**digits:,.{0 if digits >= 1 else 2}f} to 1"
