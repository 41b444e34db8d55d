"""How much weight each hypothesis has, and what they predict together.

A hypothesis says that one cause produces one outcome. Its weight is its prior times e^support.
Arrays of hypotheses have a row for each outcome and a column for each cause.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Integers, Values
from analysis.explanations.causes import STAGES
from analysis.learning.hypotheses import Hypotheses, batches

_TIE = 1 - 1e-9  # weights that are this close are equal but for rounding


@dataclass(frozen=True)
class Belief:
    """The learner's belief at one moment."""

    hypotheses: Hypotheses
    hits: Integers  # for each hypothesis, the examples that have its cause and its outcome
    totals: Integers  # the examples of each outcome
    log_weights: Values  # −inf for a cause that is left out
    tie_seed: int  # for the random choice between equally good explanations

    @cached_property
    def is_empty(self) -> bool:
        """Whether there is no cause to think about, as when all objects so far were alike."""
        return not np.isfinite(self.log_weights[0]).any()

    @cached_property
    def weights(self) -> Values:
        """The weights of all hypotheses, which add up to 1."""
        return _normalised(self.log_weights, axis=None)

    @cached_property
    def stages(self) -> Values:
        """The share of the weight that each stage has."""
        if self.is_empty:
            return np.array([1.0, 0.0, 0.0])
        return self._by_stage(self.weights.sum(axis=0))

    @property
    def stage(self) -> str:
        return STAGES[self.stages.round(9).argmax()]

    def chances(self, objects: Values) -> Values:
        """For each object (a row), the chance of each outcome by the weighted vote."""
        chances = np.empty((len(objects), len(self.totals)))
        for batch in batches(len(objects), len(self.hypotheses)):
            readings = self.hypotheses.readings(objects[batch])
            for belief, alike in self._by_gaps(readings):
                chances[batch][alike] = belief._vote(readings[:, alike])
        chances /= chances.sum(axis=1, keepdims=True)
        return chances.round(12)

    def about(self, readings: Values) -> "Belief":
        """The belief that bears on one object. A cause that needs a missing value has no say."""
        if not np.isnan(readings).any():
            return self
        is_testable = self.hypotheses.testable(readings)
        return replace(self, log_weights=np.where(is_testable, self.log_weights, -np.inf))

    def best_topic(self, outcome: int | None = None) -> Integers:
        """The causes of the weightiest topic in the weightiest stage, for one outcome or all."""
        weights = self.weights.sum(axis=0) if outcome is None else self._votes[outcome]
        in_stage = self.hypotheses.stages == self._by_stage(weights).round(9).argmax()
        topics = np.bincount(self.hypotheses.topics, weights * in_stage)
        # After two objects, every property explains them equally well. None may win by its name.
        if len(tied := np.flatnonzero(topics >= _TIE * topics.max())) > 1:
            tied = tied[np.argsort(np.random.default_rng(self.tie_seed).random(len(topics))[tied])]
        return np.flatnonzero(self.hypotheses.topics == tied[0])

    def _by_stage(self, weights: Values) -> Values:
        return np.bincount(self.hypotheses.stages, weights, len(STAGES)).astype(float)

    def _by_gaps(self, readings: Values) -> Iterator[tuple["Belief", list[int]]]:
        """Group the objects that lack the same values, each group with the belief about it."""
        groups: dict[bytes, list[int]] = {}
        for at, gaps in enumerate(np.isnan(readings).T):
            groups.setdefault(gaps.tobytes(), []).append(at)
        return ((self.about(readings[:, alike[0]]), alike) for alike in groups.values())

    @cached_property
    def _votes(self) -> Values:
        """How much say each cause has on each outcome. Each outcome's row adds up to 1."""
        if len(self.totals) == 2:  # what explains one of two outcomes explains the other too
            return np.broadcast_to(self.weights.sum(axis=0), self.weights.shape)
        return _normalised(self.log_weights, axis=1)

    def _vote(self, readings: Values) -> Values:
        """Each cause votes for the outcomes of the examples that were on the object's side of it.

        One imaginary example, shared among the outcomes, keeps a short run from being certain.
        """
        imagined = 1 / len(self.totals)
        if self.is_empty:
            return np.asarray(self.totals + imagined)
        sizes = self.hits.sum(axis=0)
        with_cause = (self.hits + imagined) / (sizes + 1)
        without = (self.totals[:, None] + imagined - self.hits) / (self.totals.sum() + 1 - sizes)
        gains = (self._votes * (with_cause - without)) @ self.hypotheses.holds(readings)
        return np.asarray(gains.T + np.einsum("oc,oc->o", self._votes, without))


def log_priors(hypotheses: Hypotheses, stage_cost: float) -> Values:
    """Each stage is e^stage_cost times less likely than the last, and shares its prior evenly."""
    sizes = np.bincount(hypotheses.stages, minlength=len(STAGES)).clip(min=1)
    return np.asarray(-stage_cost * np.arange(len(STAGES)) - np.log(sizes))[hypotheses.stages]


def _normalised(log_weights: Values, axis: int | None) -> Values:
    # Arithmetic on numbers near the smallest float is slow, so tiny weights stop at e^−200.
    weights: Values = np.exp((log_weights - log_weights.max(axis, keepdims=True)).clip(min=-200))
    weights /= weights.sum(axis, keepdims=True)
    return weights
