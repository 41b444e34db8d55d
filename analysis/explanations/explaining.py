"""From a table to its explanation."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from analysis.causal import DATA_PRIOR, named_prior
from analysis.checks import check_count, check_number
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

# If participants have fewer rows than this on average, each row counts as a person of its own.
_FEWEST_ROWS_EACH = 1.5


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

    It tries many yes/no causes, and reports only those with more causal support than the same
    search finds in shuffled outcomes. So a table with too few rows gives no causes. Nor does a
    table with only one outcome, or with no feature that varies.

    Args:
        table: A row for each example. Rows that lack the outcome or a feature are left out. If a
            column names participants, differences between them are not taken for causes.
        target: The column of outcomes. By default it is the one that is named `outcome`.
        features: The columns that may explain the outcomes, up to 50. By default they are all
            that suit, as `choose_columns` decides.
        count: The column that says how many examples each row stands for, or False if each row
            is one example. By default, a table that seems to have such a column is refused with
            a message that asks about it.
        prior: The prior of causal support, as for `causal_support`.
        level: The risk of reporting a cause when the features have nothing to do with the
            outcomes, from 0.000001 to under 1. The risk of adding a useless column to a real
            cause is half of this.
        shuffles: How many times the outcomes are shuffled to see what luck can do, up to a
            million. The default level needs at least 19.
        seed: The same seed gives the same shuffles. None gives new ones.
        n_jobs: How many processes share the work. It does not change the result.
        progress: A function that is called with the number of batches of shuffles done and the
            number in all. It starts again from 1 for each round of shuffling.

    Returns:
        The causes that were found. Its `pairs` is a table of them.

    Raises:
        InputError: A cell or a setting cannot be used, or the table is too large.

    Examples:
        >>> things = pd.DataFrame({"mass": range(20, 0, -1), "material": ["iron", "wood"] * 10})
        >>> explain(things.assign(outcome=["sink", "float"] * 10))
        iron things sink
        wood things float
    """
    named_prior(prior)  # refuses an unknown name before the table is read
    check_number("level", level)
    if not 1 / MAX_SHUFFLES <= level < 1:
        raise InputError(f"level must be from {1 / MAX_SHUFFLES:f} to under 1, not {level!r}")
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
    """The features and the outcomes for each search that the table needs: none, one or two.

    A feature that never varies within a participant, such as age, needs a search of its own that
    compares participants. There each person is one example. Their outcome is the one whose share
    among their rows lies furthest above the average person's.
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
