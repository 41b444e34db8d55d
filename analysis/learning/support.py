"""The causal support of thousands of causes, in a time that does not grow with the examples."""

import functools

import numpy as np

from analysis.causal import Prior, weigh
from analysis.features.candidates import Values
from analysis.learning.hypotheses import Integers

# Beyond this many examples, counts are scaled down to it. Every example still counts equally, but
# the learner grows no surer. Larger tables would take about a hundred times as long to weigh.
MOST_EVIDENCE = 500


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

    known, places = _known_supports(effects, others, prior), hits * (others + 1) + misses
    found: Values = known[places]
    if (is_new := np.isnan(found)).any():
        is_needed = np.zeros(len(known), dtype=bool)
        is_needed[places[is_new]] = True
        a, b = np.divmod(needed := np.flatnonzero(is_needed), others + 1)
        tables = np.array([a, b, effects - a, others - b])
        support, _ = weigh(tables, "generative", prior, with_strength=False)
        # The last digits depend on which tables are weighed together, and must not break a tie.
        known[needed] = support.round(8)
        found = known[places]
    return found


@functools.lru_cache(maxsize=64)  # up to 0.5 MB each
def _known_supports(effects: int, others: int, prior: Prior) -> Values:
    """A place for each number of hits and misses, which is NaN until `supports` fills it."""
    return np.full((effects + 1) * (others + 1), np.nan)


def _scaled(counts: Integers, factor: float) -> Integers:
    return (counts * factor + 0.5).astype(np.intp)
