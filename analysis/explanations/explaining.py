"""From a table to its explanation."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from analysis.causal import DATA_PRIOR, named_prior
from analysis.checks import check_count
from analysis.errors import InputError
from analysis.explanations.causes import check_size, families, searchable
from analysis.explanations.explanation import Explanation
from analysis.explanations.outcomes import Outcomes
from analysis.explanations.pairs import find_pairs
from analysis.explanations.search import Search, fewest_shuffles
from analysis.explanations.tables import read_examples
from analysis.features.examples import Examples
from analysis.features.workers import settle_seed
from analysis.known_tables import Vocabulary, vocabulary_of
from analysis.progress import Progress

MAX_SHUFFLES = 1_000_000

_FEWEST_ROWS_EACH = 1.5  # with fewer to a participant on average, the rows are the participants


def explain(
    table: pd.DataFrame,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    count: str | bool | None = None,
    prior: str = DATA_PRIOR,
    level: float = 0.05,
    shuffles: int = 199,
    seed: int | None = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Explanation:
    """Find what produces or prevents each outcome: one property, two at once, or a relation.

    A table with too few rows, one outcome or no feature that varies gives no pairs.

    Args:
        table: A row for each example. Rows that lack the target or a feature are left out. If a
            column names participants, their differences are not taken for causes.
        target, features: As for `choose_columns`.
        count: The column that says how many examples a row stands for. False says that none does.
            By default a table that looks like frequencies raises an error that asks.
        prior: That of `causal_support`.
        level: The chance of reporting anything when the features say nothing about the target.
            That of joining a column that adds nothing to a real cause is half of it.
        shuffles: How many searches of shuffled outcomes set each bar for reporting.
        seed: None draws one.
        n_jobs: As in joblib. It does not change the result.
        progress: Is told how many batches of shuffles are done, and of how many, for each bar.

    Raises:
        InputError: If a cell or an argument cannot be used, or the table is past the limits.
    """
    named_prior(prior)
    if not 1 / MAX_SHUFFLES <= level < 1:
        raise InputError(f"level must be between {1 / MAX_SHUFFLES:f} and 1, not {level!r}")
    check_count("shuffles", shuffles, least=fewest_shuffles(level), most=MAX_SHUFFLES)
    seed = settle_seed(seed)
    table, columns, examples, _ = read_examples(table, target, features, count)
    vocabulary = vocabulary_of(table, columns.target)
    examples = _searchable(examples, vocabulary)

    comparisons = list(_comparisons(examples))
    pairs, bars = [], []
    for values, outcomes in comparisons:
        risk = level / len(comparisons)
        search = Search(families(values), outcomes, prior, risk, shuffles, seed, n_jobs)
        bars.append(search.bar(progress))
        pairs += find_pairs(search, values, bars[-1], progress)
    return Explanation(
        examples,
        pairs,
        min(bars, default=math.inf),
        columns=columns,
        rows_left_out=len(table) - len(examples.classes),
        vocabulary=vocabulary,
    )


def _searchable(examples: Examples, vocabulary: Vocabulary) -> Examples:
    columns = {name: cells.values for name, cells in examples.features.items()}
    features = searchable(columns, vocabulary).reindex(examples.features.index)
    check_size(*features.shape)
    return examples._replace(features=features)


def _comparisons(examples: Examples) -> Iterator[tuple[pd.DataFrame, Outcomes]]:
    """The features and the outcomes of each search that the table calls for.

    What never varies within a participant, such as age, can be judged only between them. There
    each is one example, whose outcome is the one that they have most in excess of the others.
    """
    features, classes, labels, people = examples
    if features.empty or len(labels) == 1:
        return
    if people is None or len(people) < _FEWEST_ROWS_EACH * (people.max() + 1) or not people.any():
        yield features, Outcomes(classes, len(labels))
        return
    outcomes = Outcomes(classes, len(labels), people)
    varies_within = features.groupby(people).nunique().max() > 1
    if varies_within.any():
        yield features.loc[:, varies_within], outcomes
    if not varies_within.all():
        first_rows = np.unique(people, return_index=True)[1]
        shares = outcomes.shares()[:, first_rows]
        typical = (shares - shares.mean(axis=1, keepdims=True)).argmax(axis=0)
        yield features.loc[:, ~varies_within].take(first_rows), Outcomes(typical, len(labels))
