"""Which of the search's best causes deserve to be reported."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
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
    """The pairs whose support, and what each of their parts adds to it, is over the bar."""

    def support(cause: Mask, effect: Mask) -> float:
        return float(causal_support(*contingency(cause, effect), prior=search.prior))

    def each_part_adds(pair: Pair) -> bool:
        """Among the rows that have one part of the cause, is the other part still a cause?"""
        first, second = (part.holds(features) for part in pair.cause)
        effect = search.classes == pair.effect
        return all(support(a[b], effect[b]) > bar for a, b in ((first, second), (second, first)))

    def joined(sides: list[Pair]) -> list[Pair]:
        """A middle class is caused both by "not too high" and by "not too low": say it once."""
        if len(sides) == 2:
            band = sides[0]._replace(cause=sides[0].cause + sides[1].cause)
            if each_part_adds(band):
                effect = search.classes == band.effect
                return [band._replace(support=support(band.holds(features), effect))]
        return sides

    pairs, by_quantity = [], defaultdict(list)
    for family, effect, number, score in search.best_causes():
        if score > bar:
            pair = Pair(family.stage, family.cause(number), effect, score)
            if pair.stage != TWO:
                by_quantity[pair.cause[0].quantity, effect].append(pair)
            elif each_part_adds(pair):
                pairs.append(pair)
    pairs += [pair for sides in by_quantity.values() for pair in joined(sides)]
    kept = _beyond_single_columns(pairs, bar)
    return sorted(kept, key=lambda pair: (STAGES.index(pair.stage), -pair.support))


def _beyond_single_columns(pairs: list[Pair], bar: float) -> Iterator[Pair]:
    """Drop the causes of two columns that one of those columns explains as well."""
    alone: dict[tuple[Hashable, int], float] = defaultdict(lambda: bar)
    for pair in pairs:
        if pair.stage == ONE:
            key = pair.cause[0].quantity, pair.effect
            alone[key] = max(alone[key], pair.support)
    for pair in pairs:
        gain = pair.support - max(alone[column, pair.effect] for column in pair.columns())
        # With one of its columns held constant, a ratio or a product is the other column, so this
        # gain is what a part adds. Two properties have had their parts tested already.
        if pair.stage == ONE or gain > (0 if pair.stage == TWO else bar):
            yield pair
