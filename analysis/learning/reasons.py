"""Say what the learner believes, and why it predicts an outcome, in the words of `explain`."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.arrays import Integers, Values
from analysis.explanations import words
from analysis.explanations.conditions import Condition, Cut, Match, formula
from analysis.known_tables import Vocabulary
from analysis.learning.belief import Belief


class Guess(NamedTuple):
    """What a learner expects of one object.

    Attributes:
        outcome: The outcome that it finds most likely, or None if it has had no example.
        confidence: The chance that it gives this outcome, from 0 to 1.
        why: Its reason, as a sentence.
    """

    outcome: Hashable | None
    confidence: float
    why: str


NO_GUESS = Guess(None, 0.0, "I have not seen what happens to anything yet.")


class Claim(NamedTuple):
    """One hypothesis, by its row and its column."""

    outcome: int
    cause: int


class Reasons(NamedTuple):
    """A belief, with the words for its features and its outcomes."""

    belief: Belief
    verbs: Sequence[words.Verb]
    vocabulary: Vocabulary

    def held(self) -> tuple[str, str | None]:
        """The sentence that sums the belief up, and the formula of its cause if it has one."""
        if not self._has_explanation():
            return self._generality(), None
        causes = self.belief.best_topic()
        claims = [self._best(outcome, causes) for outcome in range(len(self.verbs))]
        claims.sort(key=lambda claim: -self.belief.log_weights[claim])
        # "Heavy things sink" and "light things float" are one belief. Always saying it the same
        # way round means that a new sentence is a real change of mind.
        claim = next(filter(self._is_plain_way_round, claims), claims[0])
        return self._sentence(claim), formula(self.belief.hypotheses.cause(claim.cause))

    def why(self, thing: Values, outcome: int) -> str:
        """The reason for expecting `outcome` of one encoded object."""
        readings = self.belief.hypotheses.readings(thing[np.newaxis])
        relevant = self._replace(belief=self.belief.about(readings[:, 0]))
        if relevant._has_explanation():
            reason = relevant._reason(self.belief.hypotheses.holds(readings)[:, 0], outcome)
        else:
            reason = f"so far, {self._generality()}"
        return f"{reason[0].upper()}{reason[1:]}."

    def _reason(self, holds: np.ndarray, outcome: int) -> str:
        seen = np.flatnonzero(self.belief.totals).tolist()
        own, *others = (
            self._best(each, self.belief.best_topic(each))
            for each in sorted({*seen, outcome}, key=lambda each: each != outcome)
        )
        fits = holds[own.cause]
        if fits and self._is_mostly_right(own):
            return f"{self._sentence(own)}, and this is one of them"
        rivals = list(filter(self._is_mostly_right, others))
        if 0 < len(rivals) <= 2 and not any(holds[rival.cause] for rival in rivals):
            said = ", while ".join(map(self._sentence, rivals))
            return said + (". This is neither" if rivals[1:] else ", and this is not one of them")
        if fits:
            return f"{self._sentence(own)}, and this is one of them"
        # The vote has overruled the favourite, so name the best hypothesis on the winning side.
        if not holds.any():
            return "no one explanation fits this, so I weighed them all"
        runner_up = self._best(outcome, np.flatnonzero(holds))
        return f"I have doubts, but perhaps {self._sentence(runner_up)}, and this is one of them"

    def _has_explanation(self) -> bool:
        return not self.belief.is_empty and int(np.count_nonzero(self.belief.totals)) > 1

    def _generality(self) -> str:
        """What can be said without any cause."""
        totals = self.belief.totals
        share = totals.max() / totals.sum()
        verb = self.verbs[int(totals.argmax())]
        if share == 1 and verb.denied:
            return f"no things {verb.said(denied=True)}"
        return f"{'all' if share == 1 else 'most' if share > 0.5 else 'some'} things {verb.said()}"

    def _best(self, outcome: int, causes: Integers) -> Claim:
        return Claim(outcome, int(causes[self.belief.log_weights[outcome, causes].argmax()]))

    def _counts(self, claim: Claim) -> tuple[int, int]:
        """Of the examples with the claim's cause, how many bear it out and how many do not."""
        hits = self.belief.hits[:, claim.cause]
        return int(hits[claim.outcome]), int(hits.sum() - hits[claim.outcome])

    def _is_mostly_right(self, claim: Claim) -> bool:
        hits, misses = self._counts(claim)
        return hits > misses

    def _is_plain_way_round(self, claim: Claim) -> bool:
        first, *rest = self.belief.hypotheses.cause(claim.cause)
        return not rest and _is_positive(first) and self._is_mostly_right(claim)

    def _sentence(self, claim: Claim) -> str:
        things = words.things(self.belief.hypotheses.cause(claim.cause), self.vocabulary)
        verb = self.verbs[claim.outcome]
        return words.sentence(things, verb, *self._counts(claim), prevents=False)


def _is_positive(condition: Condition) -> bool:
    """Of a condition and its opposite, whether it is the one that people would say."""
    if isinstance(condition, Cut):
        return condition.above
    if isinstance(condition, Match):
        return condition.same
    if condition.answer is not None:
        return condition.answer
    inside, outside = ((len(side), str(side)) for side in (condition.labels, condition.others))
    return inside < outside
