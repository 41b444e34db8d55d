"""The cause-effect pairs that were found, and what they predict of new objects."""

import math
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.causal import COUNTS, count_table
from analysis.errors import InputError, listed
from analysis.explanations import words
from analysis.explanations.causes import STAGES
from analysis.explanations.pairs import Pair
from analysis.explanations.search import PREVENTIVE
from analysis.features.columns import Columns
from analysis.features.examples import Examples
from analysis.features.values import is_answers
from analysis.known_tables import Vocabulary
from analysis.notebook import html_table
from analysis.tables import is_yes_no, name_key, yes_no_column
from analysis.tables.gaps import spelling

_PAIRS_SHOWN = 10


class Prediction(NamedTuple):
    """What an explanation expects of a new object.

    Attributes:
        outcome: The expected outcome, or None if several are equally likely.
        why: The reason, as a sentence.
    """

    outcome: Hashable | None
    why: str


class Explanation:
    """What `explain` found. It prints as sentences, with the best-supported first.

    Attributes:
        pairs: A table with a row for each cause and its effect, which may have no rows. It is
            sorted by `stage`, and then by `support`. `sentence` says the pair in words, `cause`
            is its formula, and `effect` is the outcome. `e1_c1` and `e0_c1` count the rows that
            have the cause, with the effect and without it. `e1_c0` and `e0_c0` count the other
            rows likewise. `strength` runs from 0 to 1. `direction` is "generative" if the cause
            produces the effect, and "preventive" if it prevents it.
        bar: The support that a pair had to exceed to be reported. It is infinite if there was
            nothing to search.
        columns: Which columns were used as the target, the features and the participant.
        left_out: A dictionary that gives the reason for each column that was not used.
        rows_left_out: How many rows were left out because they lack the outcome or a feature.
    """

    def __init__(
        self,
        examples: Examples,
        pairs: list[Pair],
        bar: float,
        *,
        columns: Columns,
        rows_left_out: int,
        vocabulary: Vocabulary,
    ) -> None:
        self._examples, self._vocabulary = examples, vocabulary
        self._pairs = sorted(pairs, key=lambda pair: (STAGES.index(pair.stage), -pair.support))
        self._verbs = words.verbs(columns.target, examples.labels, vocabulary)
        self.bar, self.columns = bar, columns
        self.left_out, self.rows_left_out = columns.left_out, rows_left_out
        types = dict.fromkeys(COUNTS, int) | {"support": float, "strength": float}
        names = ["stage", "sentence", "cause", "effect", *types, "direction"]
        self.pairs = pd.DataFrame(map(self._row, self._listed()), columns=names).astype(types)

    def __repr__(self) -> str:
        lines = self._strongest()["sentence"].tolist()
        if more := len(self.pairs) - len(lines):
            lines.append(f"... and {more:,} more in .pairs")
        return "\n".join(lines) or "no cause was found"

    def _repr_html_(self) -> str:
        rows = []
        for pair in self._strongest().to_dict("records"):
            a, b, c, d = (pair[count] for count in COUNTS)
            rates = f"{a:,} of {a + b:,}", f"{c:,} of {c + d:,}"
            rows.append((pair["sentence"], pair["cause"], *rates, f"{pair['support']:.1f}"))
        subject = f"{self.columns.target} in {len(self._examples.classes):,} rows"
        caption = f"What explains {subject}, with the best-supported cause first."
        if not rows:
            caption = f"No cause of {subject} was found that does better than luck."
        elif more := len(self.pairs) - len(rows):
            caption += f" There are {more:,} more in .pairs."
        headings = "Explanation", "Cause", "Effect with the cause", "Without it", "Support"
        return html_table(caption, headings, rows)

    def predict(self, thing: Mapping[str, Any] | pd.Series) -> Prediction:
        """Predict the outcome of a new object from the examples that are like it, and say why.

        Each outcome has a best-supported cause. An example is like the object if it has the same
        ones of these causes. The prediction is the commonest outcome among such examples.

        Args:
            thing: A number or a label for each column that those causes name, as in
                `{"mass": 0.6, "area": 0.16}`.

        Returns:
            The `outcome`, which is None if several are equally common, and the reason `why`.

        Raises:
            InputError: A value is missing, or is not one that its column can have.
        """
        features, classes, labels, _ = self._examples
        best: dict[int, Pair] = {}
        for pair in sorted(self._pairs, key=lambda pair: -pair.support):
            best.setdefault(pair.effect, pair)
        needed = dict.fromkeys(column for pair in best.values() for column in pair.columns())
        new = _one_row(thing, features[list(needed)])

        alike = np.ones(len(classes), dtype=bool)
        reasons: list[str] = []
        for pair in best.values():
            applies = bool(pair.holds(new)[0])
            agree = pair.holds(features) == applies
            in_doubt = np.ptp(classes[alike]) > 0
            if in_doubt and 0 < (alike & agree).sum() < alike.sum():
                if alike[agree].all():  # this reason alone says as much as the earlier ones
                    reasons.clear()
                alike &= agree
                things = words.things(pair.cause, self._vocabulary)
                reasons.append(f"{'' if applies else 'not '}among the {things} ({pair.formula()})")
        grounds = f"It is {', and '.join(reasons)}" if reasons else "No known cause tells it apart"

        tally = np.bincount(classes[alike])
        first, *tied = np.flatnonzero(tally == tally.max()).tolist()
        record = f"{tally[first]:,} of {tally.sum():,} such things {self._verbs[first].said()}"
        if not tied:
            return Prediction(labels[first], f"{grounds}: {record}.")
        rivals = "".join(f", and as many {self._verbs[other].said()}" for other in tied)
        return Prediction(None, f"{grounds}: {record}{rivals}. It is a tie.")

    def _strongest(self) -> pd.DataFrame:
        # Rounded, so that pairs with equal support keep their order on every machine.
        order = np.argsort(-self.pairs["support"].to_numpy().round(6), kind="stable")
        return self.pairs.iloc[order[:_PAIRS_SHOWN]]

    def _listed(self) -> list[Pair]:
        """The pairs to show. If the outcomes are yes and no, each is worded as being about yes.

        "No drug produces headache" then says the same as "drug prevents headache", and is dropped.
        """
        denied = [verb.denied for verb in self._verbs]
        if not any(denied):
            return self._pairs
        yes, features = denied.index(False), self._examples.features
        pairs = [
            pair._replace(effect=yes, direction=PREVENTIVE) if denied[pair.effect] else pair
            for pair in self._pairs
        ]

        def rank(pair: Pair) -> tuple[bool, bool]:
            return pair.is_absence(), pair.direction == PREVENTIVE

        def is_mirror_of(better: Pair, pair: Pair) -> bool:
            if rank(better) >= rank(pair) or better.quantities() != pair.quantities():
                return False
            return bool((better.holds(features) != pair.holds(features)).all())

        return [pair for pair in pairs if not any(is_mirror_of(other, pair) for other in pairs)]

    def _row(self, pair: Pair) -> tuple[object, ...]:
        features, classes, labels, _ = self._examples
        counts = count_table(pair.holds(features), classes == pair.effect)
        things, verb = words.things(pair.cause, self._vocabulary), self._verbs[pair.effect]
        said = words.sentence(things, verb, *counts[:2], prevents=pair.direction == PREVENTIVE)
        measures = pair.support, pair.strength, pair.direction
        return pair.stage, said, pair.formula(), labels[pair.effect], *counts, *measures


def _one_row(thing: Mapping[str, Any] | pd.Series, features: pd.DataFrame) -> pd.DataFrame:
    given = {name_key(name): value for name, value in thing.items()}
    row = {column: thing.get(column, given.get(name_key(column))) for column in features.columns}
    if missing := [str(column) for column, value in row.items() if value is None]:
        raise InputError(f"to predict the outcome, give the object's {' and '.join(missing)}")
    return pd.DataFrame([{name: _value(features[name], value) for name, value in row.items()}])


def _value(column: pd.Series, value: Any) -> Hashable:
    """The number or the label of `column` that `value` stands for."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        try:
            if math.isfinite(number := float(value)):
                return number
        except (TypeError, ValueError):
            pass
        raise InputError(f"{column.name!r} must be a finite number, not {value!r}")
    labels: list[Hashable] = column.cat.categories.tolist()
    answer = pd.DataFrame({"answer": [value]})
    if is_answers(pd.Series(labels)) and is_yes_no(answer["answer"]):
        return labels[int(yes_no_column(answer, "answer")[0])]
    for spelt in str, spelling:
        if alike := [label for label in labels if spelt(label) == spelt(value)]:
            return alike[0]
    raise InputError(f"no example has {column.name} {value!r}; they have {listed(labels)}")
