"""Which of the search's best causes deserve to be reported."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.causal import causal_support
from analysis.explanations.causes import ONE, STAGES, TWO, Condition, columns_of
from analysis.explanations.search import Search

Mask = NDArray[np.bool_]


class Pair(NamedTuple):
    stage: str
    cause: tuple[Condition, ...]
    effect: int
    support: float

    def holds(self, features: pd.DataFrame) -> Mask:
        return np.asarray(np.all([part.holds(features) for part in self.cause], axis=0))

    def columns(self) -> list[Hashable]:
        return [column for part in self.cause for column in columns_of(part.quantity)]


def contingency(cause: Mask, effect: Mask) -> tuple[int, int, int, int]:
    """The counts e1_c1, e0_c1, e1_c0 and e0_c0."""
    e0_c0, e1_c0, e0_c1, e1_c1 = np.bincount(2 * cause + effect, minlength=4).tolist()
    return e1_c1, e0_c1, e1_c0, e0_c0


def find_pairs(search: Search, features: pd.DataFrame, bar: float) -> list[Pair]:
    """The pairs whose support, and that of each of their parts, is over the bar."""
    pairs = [
        Pair(best.family.stage, best.family.cause(best.number), best.effect, best.support)
        for best in search.best_causes()
        if best.support > bar
    ]
    alone: dict[tuple[Hashable, int], float] = defaultdict(lambda: bar)
    for pair in pairs:
        if pair.stage == ONE:
            key = pair.cause[0].quantity, pair.effect
            alone[key] = max(alone[key], pair.support)

    def needs_both_parts(pair: Pair) -> bool:
        gain = pair.support - max(alone[column, pair.effect] for column in pair.columns())
        if pair.stage != TWO:
            # With one of its columns held constant, a ratio or a product is the other column.
            return gain > bar
        first, second = (part.holds(features) for part in pair.cause)
        effect = search.classes == pair.effect
        tables = [contingency(a[b], effect[b]) for a, b in ((first, second), (second, first))]
        return gain > 0 and min(causal_support(*t, prior=search.prior) for t in tables) > bar

    kept = (pair for pair in pairs if pair.stage == ONE or needs_both_parts(pair))
    return sorted(kept, key=lambda pair: (STAGES.index(pair.stage), -pair.support))
