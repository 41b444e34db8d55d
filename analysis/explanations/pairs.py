"""Decide which of the search's best causes are reported.

The *bar* is the support that shuffled outcomes seldom reach. A cause must pass it, must not merely
stand in for a simpler or better cause, and must not repeat another one in other words.
"""

import operator
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Mask
from analysis.causal import causal_strength, causal_support
from analysis.explanations.causes import ONE, TWO
from analysis.explanations.conditions import Condition, Cut, OneOf, columns_of, formula
from analysis.explanations.search import GENERATIVE, PREVENTIVE, Search
from analysis.features.candidates import Construct
from analysis.progress import Progress

_SUPPORT = operator.attrgetter("support")


class Pair(NamedTuple):
    """A cause, whose conditions must all hold, and the class that it produces or prevents."""

    stage: str
    cause: tuple[Condition, ...]
    effect: int
    direction: str
    support: float
    strength: float | None = None  # worked out only for those that are reported

    def holds(self, features: pd.DataFrame) -> Mask:
        return np.asarray(np.all([part.holds(features) for part in self.cause], axis=0))

    def columns(self) -> list[Hashable]:
        return [column for part in self.cause for column in columns_of(part)]

    def quantities(self) -> tuple[Hashable, ...]:
        return tuple(dict.fromkeys(part.quantity for part in self.cause))

    def is_absence(self) -> bool:
        """Whether the cause is that one property is lacking, as in "no drug" or "not iron"."""
        part = self.cause[0]
        if self.stage != ONE or not isinstance(part, OneOf):
            return False
        return part.answer is False or len(part.labels) > len(part.others) == 1

    def formula(self) -> str:
        return formula(self.cause)


def find_pairs(
    search: Search, features: pd.DataFrame, bar: float, progress: Progress | None = None
) -> list[Pair]:
    """The pairs that pass the bar, and in which every condition adds more than luck would."""

    def each_part_adds(pair: Pair) -> bool:
        """Among the rows that have one part of the cause, is the other part still a cause?"""
        first, second = (part.holds(features) for part in pair.cause)
        ways = (first, second), (second, first)
        tables = (search.outcomes.among(b).table(a[b], pair.effect) for a, b in ways)
        return all(causal_support(*table, pair.direction, search.prior) > bar for table in tables)

    def with_other_side(pair: Pair) -> Pair:
        """Join "not too high" and "not too low" into one cause, if both have the same effect."""
        both = sides[pair.quantities(), pair.effect, pair.direction]
        if pair.stage == TWO or len(both) != 2 or not isinstance(pair.cause[0], Cut):
            return pair
        band = both[0]._replace(cause=both[0].cause + both[1].cause)
        return band if each_part_adds(band) else pair

    def scored(pair: Pair) -> Pair:
        table = search.outcomes.table(pair.holds(features), pair.effect)
        return pair._replace(
            support=causal_support(*table, pair.direction, search.prior),
            strength=causal_strength(*table, pair.direction, search.prior),
        )

    found = [
        Pair(family.stage, family.cause(number), effect, direction, support)
        for family, effect, direction, number, support in search.best_causes()
        if support > bar
    ]
    found = [pair for pair in found if pair.stage != TWO or each_part_adds(pair)]
    sides = defaultdict(list)
    for pair in found:
        sides[pair.quantities(), pair.effect, pair.direction].append(pair)
    found = _beyond_single_columns(found, search, features, bar, progress)
    found = _one_direction(_one_way_up(_not_explained_away(found, search, features, bar)))
    return [scored(pair) for pair in dict.fromkeys(map(with_other_side, found))]


def _not_explained_away(
    pairs: list[Pair], search: Search, features: pd.DataFrame, bar: float
) -> list[Pair]:
    """Drop a property that passes the bar only because it comes together with a better one."""

    def is_explained_by(rival: Pair, pair: Pair) -> bool:
        if not (rival.stage == pair.stage == ONE) or rival.columns() == pair.columns():
            return False
        if rival.effect != pair.effect or rival.support <= pair.support:
            return False
        outcomes = search.outcomes.holding_fixed(rival.holds(features))
        table = outcomes.table(pair.holds(features), pair.effect)
        return bool(causal_support(*table, pair.direction, search.prior) <= bar)

    return [pair for pair in pairs if not any(is_explained_by(rival, pair) for rival in pairs)]


def _beyond_single_columns(
    pairs: list[Pair], search: Search, features: pd.DataFrame, bar: float, progress: Progress | None
) -> list[Pair]:
    """Keep a cause of two columns only if it does clearly better than each column alone.

    Its *gain* is the extra support. A second column of pure noise would also gain a little.
    """
    singles = [pair for pair in pairs if pair.stage == ONE]
    alone = _best_supports(singles)

    def gain(pair: Pair) -> float:
        return pair.support - max(alone.get(((each,), pair.effect), bar) for each in pair.columns())

    contenders = [pair for pair in pairs if pair.stage != ONE and gain(pair) > 0]
    if not contenders:
        return singles
    named = {column for pair in singles + contenders for column in pair.columns()}
    held = features.loc[:, features.columns.isin(named)]
    gain_bar = search.gain_bar(held, bar, min(map(gain, contenders)), progress)
    return singles + [pair for pair in contenders if gain(pair) > gain_bar]


def _one_way_up(pairs: list[Pair]) -> list[Pair]:
    """Where both a/b and b/a were tried, keep the one with more support."""
    best = _best_supports(pairs)

    def is_outdone(made: Hashable, effect: int) -> bool:
        if not isinstance(made, Construct):
            return False
        return best.get(((made.swapped(),), effect), 0) > best.get(((made,), effect), 0)

    return [pair for pair in pairs if not is_outdone(pair.cause[0].quantity, pair.effect)]


def _one_direction(pairs: list[Pair]) -> list[Pair]:
    """Do not report both "heavy things sink" and "light things do not sink".

    The pair that produces the effect is kept, unless its cause is an absence such as "not iron".

    A preventive cause of two conditions has no opposite among the causes. It is kept if it has
    more support than any cause by which the same two columns produce this effect, and more than
    any by which such conditions produce another effect.
    """
    preventing = _best_supports([pair for pair in pairs if pair.direction == PREVENTIVE])

    generative = [
        pair
        for pair in pairs
        if pair.direction == GENERATIVE
        and not (pair.is_absence() and (pair.quantities(), pair.effect) in preventing)
    ]
    producing = _best_supports(generative)

    def sides(pair: Pair) -> tuple[object, ...]:
        return tuple(part._replace(cut=0) if isinstance(part, Cut) else part for part in pair.cause)

    alike = {sides(pair): pair.support for pair in sorted(generative, key=_SUPPORT)}

    def tells_more(pair: Pair) -> bool:
        rival = producing.get((pair.quantities(), pair.effect))
        if pair.stage != TWO:
            return rival is None
        return pair.support > max(rival or 0, alike.get(sides(pair), 0))

    return generative + [p for p in pairs if p.direction == PREVENTIVE and tells_more(p)]


def _best_supports(pairs: list[Pair]) -> dict[tuple[tuple[Hashable, ...], int], float]:
    """The highest support that the pairs have for each combination of quantities and effect."""
    rising = sorted(pairs, key=_SUPPORT)
    return {(pair.quantities(), pair.effect): pair.support for pair in rising}
