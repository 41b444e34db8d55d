"""Explain a table's outcomes, and predict those of new objects."""

import math
from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.causal import COUNTS, PRIORS, causal_strength
from analysis.checks import check_choice, check_count
from analysis.errors import InputError
from analysis.explanations import words
from analysis.explanations.causes import families
from analysis.explanations.pairs import Pair, contingency, find_pairs
from analysis.explanations.search import Search, fewest_shuffles
from analysis.features.columns import choose_columns
from analysis.features.examples import Examples, from_table
from analysis.features.workers import settle_seed
from analysis.known_tables import Vocabulary, vocabulary_of
from analysis.tables.columns import name_key

MAX_FEATURES = 50
MAX_ROWS_BY_FEATURES_SQUARED = 50_000_000


class Prediction(NamedTuple):
    outcome: Hashable
    why: str


class Explanation:
    """What `explain` found.

    Attributes:
        pairs: A row for each cause-effect pair, perhaps none, by stage and then by support:
            `stage, sentence, cause, effect, e1_c1, e0_c1, e1_c0, e0_c0, support, strength`.
        bar: The support that a pair had to exceed.
    """

    def __init__(
        self,
        examples: Examples,
        target: str,
        pairs: list[Pair],
        bar: float,
        prior: str,
        vocabulary: Vocabulary,
    ) -> None:
        self._examples, self._pairs = examples, pairs
        self._vocabulary = vocabulary
        self._verbs = [words.verb(target, label, vocabulary) for label in examples.labels]
        self.bar = bar
        columns = ["stage", "sentence", "cause", "effect", *COUNTS, "support"]
        frame = pd.DataFrame(map(self._row, pairs), columns=columns)
        frame = frame.astype(dict.fromkeys(COUNTS, int) | {"support": float})
        self.pairs = frame.assign(
            strength=causal_strength(frame, direction="generative", prior=prior)
        )

    def __repr__(self) -> str:
        return "\n".join(self.pairs["sentence"]) or "no cause was found"

    def predict(self, thing: Mapping[str, float] | pd.Series) -> Prediction:
        """Give the commonest outcome of the examples that are like `thing`, and say why.

        Examples are alike if they agree on the best-supported cause of each outcome, so `thing`
        needs only the columns that those causes name.
        """
        features, classes, labels, _ = self._examples
        best: dict[int, Pair] = {}
        for pair in sorted(self._pairs, key=lambda pair: -pair.support):
            best.setdefault(pair.effect, pair)
        new = _one_row(thing, [column for pair in best.values() for column in pair.columns()])

        alike = np.ones(len(classes), dtype=bool)
        reasons: list[str] = []
        for pair in best.values():
            applies = bool(pair.holds(new)[0])
            agree = pair.holds(features) == applies
            in_doubt = np.ptp(classes[alike]) > 0
            if in_doubt and 0 < (alike & agree).sum() < alike.sum():
                if alike[agree].all():  # this reason implies the earlier ones
                    reasons.clear()
                alike &= agree
                things = words.things(pair.cause, self._vocabulary)
                among = f"{'' if applies else 'not '}among the {things}"
                reasons.append(f"{among} ({_formula(pair)})")
        tally = np.bincount(classes[alike])
        outcome = int(tally.argmax())
        record = f"{tally[outcome]:,} of {tally.sum():,} such things {self._verbs[outcome]}"
        grounds = f"It is {', and '.join(reasons)}" if reasons else "No known cause tells it apart"
        return Prediction(labels[outcome], f"{grounds}: {record}.")

    def _row(self, pair: Pair) -> tuple[object, ...]:
        features, classes, labels, _ = self._examples
        counts = contingency(pair.holds(features), classes == pair.effect)
        said = words.sentence(
            pair.cause, self._verbs[pair.effect], self._vocabulary, usually=counts[0] > counts[1]
        )
        return pair.stage, said, _formula(pair), labels[pair.effect], *counts, pair.support


def explain(
    table: pd.DataFrame,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    prior: str = "ns",
    level: float = 0.05,
    shuffles: int = 199,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> Explanation:
    """Find what causes each class of `target`: one property, two at once, or a relation.

    Args:
        target, features: As for `choose_columns`.
        prior: That of `causal_support`.
        level: The chance of reporting anything when the features say nothing about the target.
            That of joining a column that adds nothing to a real cause is half of it.
        shuffles: How many searches of shuffled outcomes set each bar for reporting.
        seed: None draws one.
        n_jobs: As in joblib. It does not change the result.
    """
    check_choice("prior", prior, PRIORS)
    if not 0 < level < 1:
        raise InputError(f"level must be between 0 and 1, not {level!r}")
    check_count("shuffles", shuffles, least=fewest_shuffles(level), most=1_000_000)
    columns = choose_columns(table, target, features)
    examples, vocabulary = from_table(table, columns), vocabulary_of(table, columns.target)
    varying = examples.varying().select_dtypes("float")
    rows, width = varying.shape
    if width > MAX_FEATURES or rows * width**2 > MAX_ROWS_BY_FEATURES_SQUARED:
        raise InputError(
            f"{width:,} features in {rows:,} rows are too many to search. The limits are "
            f"{MAX_FEATURES} features, and {MAX_ROWS_BY_FEATURES_SQUARED:,} for rows × features²."
        )
    # Position must not matter, and a ratio starts with the column that has the first words.
    rank = {key: at - len(vocabulary.adjectives) for at, key in enumerate(vocabulary.adjectives)}
    order = sorted(varying.columns, key=lambda name: (rank.get(name_key(name), 0), name_key(name)))
    varying, seed = varying[order], settle_seed(seed)

    search = Search(families(varying), examples.classes, prior, level, shuffles, seed, n_jobs)
    bar = search.bar()
    return Explanation(
        examples, columns.target, find_pairs(search, varying, bar), bar, prior, vocabulary
    )


def _formula(pair: Pair) -> str:
    return " and ".join(map(str, pair.cause))


def _one_row(thing: Mapping[str, float] | pd.Series, columns: list[Hashable]) -> pd.DataFrame:
    given = {name_key(name): value for name, value in thing.items()}
    row = {column: thing.get(str(column), given.get(name_key(column))) for column in columns}
    if missing := [str(column) for column, value in row.items() if value is None]:
        raise InputError(f"to predict the outcome, give the object's {' and '.join(missing)}")
    for column, value in row.items():
        if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
            raise InputError(f"{column!r} must be a finite number, not {value!r}")
    return pd.DataFrame([row], dtype=float)
