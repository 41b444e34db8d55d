"""What a learner has seen, and the belief that follows from it.

Seeing something only stores it. The belief is brought up to date when it is asked for, and it
depends only on what was seen, in which order. So one `fit` equals any run of `partial_fit` calls.
"""

import functools
import math
import zlib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Values
from analysis.checks import check_range
from analysis.errors import InputError
from analysis.explanations import words
from analysis.explanations.causes import check_size
from analysis.features.values import MAX_LABELS
from analysis.known_tables import Vocabulary, vocabulary_of
from analysis.learning.belief import Belief, log_priors
from analysis.learning.encoding import Encoding
from analysis.learning.hypotheses import Hypotheses
from analysis.learning.reasons import NO_GUESS, Guess, Reasons
from analysis.learning.support import learner_prior, supports
from analysis.tables.gaps import spelling

MAX_STAGE_COST = 100
MAX_OUTCOMES_BY_FEATURES_SQUARED = 10_000

# New cuts mean counting all examples again. Past the first objects they are made only when the
# objects have grown by a fifth, so that the average cost of a step stays the same.
_ALWAYS_NEW_CUTS = 64
_GROWTH = 1.2
_FEW_VALUES = 3  # a third value shows that a column of numbers is not one of yes and no
_OPPOSITES = {"yes": "no", "no": "yes", "true": "false", "false": "true"}


class _Counts(NamedTuple):
    """The examples that have been counted so far, as `Belief` takes them."""

    hypotheses: Hypotheses
    hits: Integers
    totals: Integers


class Memory:
    """The objects and the examples that a learner has seen, as `Encoding` turns them into floats.

    Attributes:
        encoding: Reads objects, and knows all the labels in those that were seen.
        target: The name of the outcomes' column.
        outcomes: The outcomes that it knows of, sorted.
        results: The outcome of each example.
    """

    def __init__(self, encoding: Encoding, stage_cost: float, prior: str) -> None:
        check_range("stage_cost", stage_cost, 0, MAX_STAGE_COST)
        self._stage_cost, self._prior = stage_cost, learner_prior(prior)
        self.encoding, self.target = encoding, "outcome"
        self.outcomes: list[Hashable] = []
        self.results: list[Hashable] = []
        self._examples: list[Values] = []
        self._objects: dict[bytes, Values] = {}  # each different one, with or without an outcome
        self._values_seen: list[set[float]] = [set() for _ in encoding.names]
        self._cut_from = 0  # how many of the objects place the cuts
        self._next_cuts = 1  # the number of objects at which the cuts are next renewed
        self._counts: _Counts | None = None
        self._belief: Belief | None = None

    def look(self, objects: Values, encoding: Encoding) -> None:
        """Store objects, which `encoding` has read."""
        check_size(len(self._objects) + len(objects), len(encoding.names))
        encoding.check_labels()
        self.encoding = encoding
        for thing in objects:
            if (key := thing.tobytes()) in self._objects:
                continue
            self._objects[key] = thing
            count = len(self._objects)
            if count >= self._next_cuts:
                self._next_cuts = math.ceil(count * _GROWTH) if count >= _ALWAYS_NEW_CUTS else count
                self._renew_cuts()
            if self._shows_something_new(thing):
                self._renew_cuts()

    def learn(
        self,
        objects: Values,
        encoding: Encoding,
        results: Sequence[Hashable],
        possible: Iterable[Hashable] = (),
    ) -> None:
        """Store examples. `possible` names outcomes that may not have occurred yet."""
        outcomes = sorted({*self.outcomes, *results, *possible}, key=_numbers_before_text)
        check_outcomes(len(outcomes), len(encoding.names))
        self.look(objects, encoding)
        if outcomes != self.outcomes:
            self.outcomes, self._counts = outcomes, None
        self._examples += list(objects)
        self.results += results
        self._belief = None

    def belief(self) -> Belief:
        if self._belief is None:
            hypotheses, hits, totals = self._count_examples()
            sizes, examples = hits.sum(axis=0), len(self.results)
            log_weights = np.array(
                [
                    supports(own, sizes - own, total, examples - total, self._prior)
                    for own, total in zip(hits, totals.tolist(), strict=True)
                ]
            )
            log_weights += log_priors(hypotheses, self._stage_cost)
            self._belief = Belief(hypotheses, hits, totals, log_weights, self._tie_seed())
        return self._belief

    def reasons(self) -> Reasons:
        return Reasons(self.belief(), *_words(self.target, *self.outcomes))

    def guesses(self, objects: Values, *, with_reasons: bool = True) -> list[Guess]:
        if not self.results:
            return [NO_GUESS] * len(objects)
        reasons, guesses = self.reasons(), []
        for thing, chances in zip(objects, self.belief().chances(objects), strict=True):
            best = int(chances.argmax())
            why = reasons.why(thing, best) if with_reasons else ""
            guesses.append(Guess(self.outcomes[best], float(chances[best]), why))
        return guesses

    def _renew_cuts(self) -> None:
        self._cut_from, self._counts, self._belief = len(self._objects), None, None

    def _shows_something_new(self, thing: Values) -> bool:
        """Whether an object has a new label, or one of the first few values of a number."""
        is_new = False
        columns = zip(self.encoding.names, self._values_seen, thing.tolist(), strict=True)
        for name, seen, value in columns:
            is_watched = len(seen) < _FEW_VALUES or name in self.encoding.labels
            if is_watched and value not in seen and not math.isnan(value):
                seen.add(value)
                is_new = True
        return is_new

    def _count_examples(self) -> _Counts:
        """Make the hypotheses if they are out of date, and count what is not counted yet."""
        # Until a second outcome has been seen, an empty row stands for "something else".
        rows = max(2, len(self.outcomes))
        if self._counts is None:
            objects = np.array([*self._objects.values()][: self._cut_from])
            _, vocabulary = _words(self.target, *self.outcomes)
            hypotheses = Hypotheses(objects, self.encoding, vocabulary)
            hits = np.zeros((rows, len(hypotheses)), dtype=np.intp)
            self._counts = _Counts(hypotheses, hits, np.zeros(rows, dtype=np.intp))
        hypotheses, hits, totals = self._counts
        new = slice(totals.sum(), None)
        classes = np.array(list(map(self.outcomes.index, self.results[new])), dtype=np.intp)
        self._counts = _Counts(
            hypotheses,
            hits + hypotheses.count(np.array(self._examples[new]), classes, rows),
            totals + np.bincount(classes, minlength=rows),
        )
        return self._counts

    def _tie_seed(self) -> int:
        """The first object's values are the seed, whatever the order of their columns."""
        first = next(iter(self._objects.values()))
        return zlib.crc32(repr(sorted(np.nan_to_num(first).tolist())).encode())


def check_outcomes(outcomes: int, width: int) -> None:
    most = min(MAX_LABELS, MAX_OUTCOMES_BY_FEATURES_SQUARED // max(width, 1) ** 2)
    if outcomes > max(most, 2):
        raise InputError(
            f"With {width:,} features there can be up to {most} different outcomes, not "
            f"{outcomes:,}. Outcomes must be classes that recur, not measurements or names."
        )


def _numbers_before_text(outcome: Any) -> tuple[bool, Any]:
    return isinstance(outcome, str), outcome


@functools.lru_cache(typed=True)  # typed, because 1 and True are said differently
def _words(target: str, *outcomes: Hashable) -> tuple[list[words.Verb], Vocabulary]:
    """A verb for each outcome, and the everyday words that any of the outcomes brings with it."""
    each = (vocabulary_of(pd.DataFrame({target: [outcome]}), target) for outcome in outcomes)
    vocabulary = next(filter(any, each), Vocabulary())
    if len(outcomes) == 1 and (opposite := _OPPOSITES.get(spelling(outcomes[0]))):
        outcomes += (opposite,)  # so that it says "have rash" from the start, not "have rash yes"
    return words.verbs(target, outcomes, vocabulary), vocabulary
