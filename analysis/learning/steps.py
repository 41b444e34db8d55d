"""One learner goes through a table, and predicts each row before it sees the outcome."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Values
from analysis.causal import PERSON_PRIOR
from analysis.errors import InputError
from analysis.explanations.causes import check_size
from analysis.explanations.tables import read_examples
from analysis.learning.encoding import Encoding
from analysis.learning.hypotheses import Integers
from analysis.learning.memory import Memory, check_outcomes
from analysis.progress import Progress

MAX_ROWS = 100_000


class Lesson(NamedTuple):
    """The examples of a table, ready for any number of learners."""

    objects: Values
    encoding: Encoding
    target: str
    results: list[Hashable]
    rows: pd.Index  # where each example stands in the table, counting from 0

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        target: str | None,
        features: Sequence[str] | None,
        count: str | bool | None,
    ) -> "Lesson":
        found = read_examples(table, target, features, count)
        values, classes, labels, _ = found.examples
        if not len(values.columns):
            raise InputError(
                "The table has no feature to learn from. Name one with --feature "
                "(in Python, features=[...])."
            )
        check_size(*values.shape)
        check_outcomes(len(labels), len(values.columns))
        objects, encoding = Encoding(tuple(values.columns)).read(values)
        return cls(
            objects, encoding, found.columns.target, [labels[at] for at in classes], found.rows
        )

    def in_order(self, order: Integers) -> "Lesson":
        results = [self.results[at] for at in order]
        return self._replace(objects=self.objects[order], results=results, rows=self.rows[order])

    def new_memory(self, stage_cost: float, prior: str) -> Memory:
        memory = Memory(self.encoding, stage_cost, prior)
        memory.target = self.target
        return memory

    def teach(self, memory: Memory, rows: Sequence[int]) -> None:
        memory.learn(self.objects[rows], self.encoding, [self.results[row] for row in rows])


def learn(
    table: pd.DataFrame,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    count: str | bool | None = None,
    stage_cost: float = 1.0,
    prior: str = PERSON_PRIOR,
    reasons: bool = False,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Show a table's rows to a new learner in order. It predicts each before it sees the outcome.

    Args:
        table: A row for each example, up to 100,000. Rows that have a gap are left out.
        target: The column of outcomes, as for `choose_columns`.
        features: The columns that may explain them, as for `choose_columns`.
        count: The column that says how many examples a row stands for, as for `explain`. Such
            examples have no order of their own, so they are shuffled, always in the same way.
        stage_cost: As for `Learner`.
        prior: As for `Learner`.
        reasons: Whether to add the column `reason`, which says why each prediction was made.
        progress: A function that is called with the number of rows done and the number in all.

    Returns:
        A row for each example. `row` is its place in the table, counting from 1. `predicted`
        and `confidence` are what the learner expected, and are empty at first. `outcome` is what
        happened, and `correct` says whether the two agree. `stage` and `sentence` are what the
        learner believed once it had seen the outcome.

    Raises:
        InputError: A cell or a setting cannot be used, or the table is too large.
    """
    lesson = Lesson.of(table, target, features, count)
    if (rows := len(lesson.results)) > MAX_ROWS:
        raise InputError(f"A learner goes through up to {MAX_ROWS:,} rows, not {rows:,}.")
    if isinstance(count, str):
        lesson = lesson.in_order(np.random.default_rng(0).permutation(rows))
    memory, guesses, stages, sentences = lesson.new_memory(stage_cost, prior), [], [], []
    for row in range(rows):
        guesses += memory.guesses(lesson.objects[[row]], with_reasons=reasons)
        lesson.teach(memory, [row])
        stages.append(memory.belief().stage)
        sentences.append(memory.reasons().held()[0])
        if progress:
            progress(row + 1, rows)

    predicted, confidence, why = zip(*guesses, strict=True)
    correct = [guess == result for guess, result in zip(predicted, lesson.results, strict=True)]
    steps = {
        "row": lesson.rows + 1,
        "predicted": pd.Series(predicted, dtype=object),
        "confidence": [np.nan, *confidence[1:]],
        "outcome": lesson.results,
        "correct": pd.array([None, *correct[1:]], dtype="boolean"),
        "stage": stages,
        "sentence": sentences,
    }
    return pd.DataFrame(steps | ({"reason": why} if reasons else {}))
