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
from analysis.features.candidates import Construct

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
    """The pairs whose support is over the bar, and each of whose parts adds more than chance."""

    def support(cause: Mask, effect: Mask) -> float:
        return float(
            causal_support(*contingency(cause, effect), direction="generative", prior=search.prior)
        )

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

    found = [
        Pair(family.stage, family.cause(number), effect, score)
        for family, effect, number, score in search.best_causes()
        if score > bar
    ]
    found = [pair for pair in found if pair.stage != TWO or each_part_adds(pair)]
    pairs, by_quantity = [], defaultdict(list)
    for pair in _one_way_up(_beyond_single_columns(found, search, features, bar)):
        if pair.stage == TWO:
            pairs.append(pair)
        else:
            by_quantity[pair.cause[0].quantity, pair.effect].append(pair)
    pairs += [pair for sides in by_quantity.values() for pair in joined(sides)]
    return sorted(pairs, key=lambda pair: (STAGES.index(pair.stage), -pair.support))


def _beyond_single_columns(
    pairs: list[Pair], search: Search, features: pd.DataFrame, bar: float
) -> list[Pair]:
    """Drop the causes of two columns that gain no more over one of them than noise would."""
    singles = [pair for pair in pairs if pair.stage == ONE]
    alone = _best_supports(singles)

    def gain(pair: Pair) -> float:
        return pair.support - max(alone.get((each, pair.effect), bar) for each in pair.columns())

    contenders = [pair for pair in pairs if pair.stage != ONE and gain(pair) > 0]
    if not contenders:
        return singles
    named = {column for pair in singles + contenders for column in pair.columns()}
    held = features.loc[:, features.columns.isin(named)]
    gain_bar = search.gain_bar(held, bar, least_gain=min(map(gain, contenders)))
    return singles + [pair for pair in contenders if gain(pair) > gain_bar]


def _one_way_up(pairs: list[Pair]) -> list[Pair]:
    """Where a ratio and its inverse were both tried, keep the better."""
    best = _best_supports(pairs)

    def is_outdone(made: Hashable, effect: int) -> bool:
        if not isinstance(made, Construct):
            return False
        return best.get((made.swapped(), effect), 0) > best.get((made, effect), 0)

    return [pair for pair in pairs if not is_outdone(pair.cause[0].quantity, pair.effect)]


def _best_supports(pairs: list[Pair]) -> dict[tuple[Hashable, int], float]:
    """By the (first) quantity and the effect."""
    rising = sorted(pairs, key=lambda pair: pair.support)
    return {(pair.cause[0].quantity, pair.effect): pair.support for pair in rising}
