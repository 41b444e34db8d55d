"""The causal support of thousands of causes, in a time that does not grow with the examples."""

import functools

import numpy as np

from analysis.arrays import Integers, Values
from analysis.causal import Prior, named_prior
from analysis.causal.small_tables import MAX_SPAN, lookup
from analysis.errors import InputError

# Beyond this many examples, counts are scaled down to it. Every example still counts equally, but
# the learner grows no surer. Larger tables would take far longer to weigh.
MOST_EVIDENCE = 500


def learner_prior(spelling: str) -> Prior:
    """The named prior, unless it is too steep for its tables to be looked up."""
    if (prior := named_prior(spelling)).span > MAX_SPAN:
        raise InputError(
            f"For a learner, 2 × alpha + beta must be from 0 to {MAX_SPAN}, not {prior.span:g}."
        )
    return prior


def supports(hits: Integers, misses: Integers, effects: int, others: int, prior: Prior) -> Values:
    """The support that each cause has for producing one outcome.

    Args:
        hits: For each cause, how many examples have it and have the outcome.
        misses: For each cause, how many examples have it and have another outcome.
        effects: How many examples have the outcome.
        others: How many do not.
        prior: The prior of causal support.
    """
    if effects + others > MOST_EVIDENCE:
        share = round(MOST_EVIDENCE * effects / (effects + others))
        scaled = min(max(share, effects > 0), MOST_EVIDENCE - (others > 0))  # keep a rare outcome
        hits = _scaled(hits, scaled / max(effects, 1))
        misses = _scaled(misses, (MOST_EVIDENCE - scaled) / max(others, 1))
        effects, others = scaled, MOST_EVIDENCE - scaled
    return support_surface(effects, others, prior).take(hits * (others + 1) + misses)


@functools.lru_cache(maxsize=64)  # up to 0.5 MB each
def support_surface(effects: int, others: int, prior: Prior) -> Values:
    """The support for every possible number of hits (a row) and of misses (a column)."""
    return lookup(prior, False).supports(effects, others)


def _scaled(counts: Integers, factor: float) -> Integers:
    return (counts * factor + 0.5).astype(np.intp)
