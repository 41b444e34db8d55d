"""One learner goes through a table, and predicts each row before it sees the outcome."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.causal import PERSON_PRIOR
from analysis.checks import check_flag, check_progress
from analysis.errors import InputError
from analysis.learning.encoded_table import EncodedTable
from analysis.progress import Progress

MAX_ROWS = 100_000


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
    check_flag("reasons", reasons)
    check_progress(progress)
    encoded = EncodedTable.of(table, target, features, count)
    if (rows := len(encoded.results)) > MAX_ROWS:
        raise InputError(f"A learner goes through up to {MAX_ROWS:,} rows, not {rows:,}.")
    if isinstance(count, str):
        encoded = encoded.in_order(np.random.default_rng(0).permutation(rows))
    memory, guesses, stages, sentences = encoded.new_memory(stage_cost, prior), [], [], []
    for row in range(rows):
        guesses += memory.guesses(encoded.objects[[row]], with_reasons=reasons)
        encoded.teach(memory, [row])
        stages.append(memory.belief().stage)
        sentences.append(memory.reasons().held()[0])
        if progress:
            progress(row + 1, rows)

    predicted, confidence, why = zip(*guesses, strict=True)
    correct = [guess == result for guess, result in zip(predicted, encoded.results, strict=True)]
    steps = {
        "row": encoded.rows + 1,
        "predicted": pd.Series(predicted, dtype=object),
        "confidence": [np.nan, *confidence[1:]],
        "outcome": encoded.results,
        "correct": pd.array([None, *correct[1:]], dtype="boolean"),
        "stage": stages,
        "sentence": sentences,
    }
    return pd.DataFrame(steps | ({"reason": why} if reasons else {}))
