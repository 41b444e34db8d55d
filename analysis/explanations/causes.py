"""Every yes/no cause that the search tries.

A ladder is one quantity with its cut points, read upward or downward. A family is one ladder, or
two that must both hold, and it has a cause for each choice of cuts. None of this looks at the
outcomes, so that shuffled outcomes meet exactly the same search.
"""

import itertools
import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.features.candidates import Construct, Values, constructs

ONE, TWO, RELATION = STAGES = ("one property", "two properties", "relation")

_FINE_STEPS = 128
_COARSE_STEPS = 10  # for two properties, whose cuts multiply


class Condition(NamedTuple):
    quantity: Hashable  # a column's name, or a `Construct`
    above: bool
    cut: float

    def __str__(self) -> str:
        return f"{self.quantity} {'>' if self.above else '<='} {self.cut:.15g}"

    def holds(self, features: pd.DataFrame) -> NDArray[np.bool_]:
        return np.asarray((_values(self.quantity, features) > self.cut) == self.above)


class Ladder(NamedTuple):
    quantity: Hashable
    above: bool
    gaps: Values  # the values on either side of each cut, from the loosest cut to the strictest
    rungs: NDArray[np.uint8]  # how many cuts each row passes

    def condition(self, rung: int) -> Condition:
        return Condition(self.quantity, self.above, round_between(*self.gaps[rung].tolist()))


class Family(NamedTuple):
    stage: str
    ladders: tuple[Ladder, ...]

    def columns(self) -> list[Hashable]:
        return [column for ladder in self.ladders for column in columns_of(ladder.quantity)]

    def cause(self, number: int) -> tuple[Condition, ...]:
        rungs = np.unravel_index(number, [len(ladder.gaps) for ladder in self.ladders])
        return tuple(map(Ladder.condition, self.ladders, map(int, rungs)))

    def tally(self, groups: NDArray[np.intp], n_groups: int) -> NDArray[np.intp]:
        """Count the rows that have each cause, by (cause, group).

        The last axis of `groups` runs over the rows, so many groupings can be counted at once.
        """
        shape = [len(ladder.gaps) + 1 for ladder in self.ladders]
        cells = np.ravel_multi_index([ladder.rungs for ladder in self.ladders], shape)
        bins = (cells * n_groups + groups).ravel()
        counts = np.bincount(bins, minlength=math.prod(shape) * n_groups).reshape(*shape, -1)
        for axis in range(len(shape)):  # a row that passes a cut passes all looser ones
            counts = np.delete(np.flip(np.flip(counts, axis).cumsum(axis), axis), 0, axis)
        return counts.reshape(-1, n_groups)


def families(features: pd.DataFrame) -> list[Family]:
    def alone(stage: str, quantity: Hashable) -> list[Family]:
        return [Family(stage, (ladder,)) for ladder in _ladders(quantity, features, _FINE_STEPS)]

    coarse = [_ladders(column, features, _COARSE_STEPS) for column in features.columns]
    both = itertools.starmap(itertools.product, itertools.combinations(coarse, 2))
    relations = (way for made in constructs(features) for way in made.ways(features))
    return [
        *(family for column in features.columns for family in alone(ONE, column)),
        *(Family(TWO, ladders) for ladders in itertools.chain.from_iterable(both)),
        *(family for made in relations for family in alone(RELATION, made)),
    ]


def columns_of(quantity: Hashable) -> tuple[Hashable, ...]:
    return (quantity.left, quantity.right) if isinstance(quantity, Construct) else (quantity,)


def round_between(low: float, high: float) -> float:
    """The number with fewest digits that parts `low` from `high`: what is printed is the cut."""
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 16))
    return next((cut for cut in rounded if low <= cut < high), low)


def _values(quantity: Hashable, features: pd.DataFrame) -> Values:
    if isinstance(quantity, Construct):
        return quantity.values(features)
    return np.asarray(features[quantity], dtype=float)


def _ladders(quantity: Hashable, features: pd.DataFrame, steps: int) -> list[Ladder]:
    """Cut the rows into about `steps` equal parts, never between equal values."""
    distinct, places, counts = np.unique(
        _values(quantity, features), return_inverse=True, return_counts=True
    )
    if len(distinct) == 1:
        return []
    quantiles = np.searchsorted(counts.cumsum(), np.arange(1, steps) * len(features) / steps)
    below = np.unique(quantiles.clip(max=len(distinct) - 2))
    gaps = np.column_stack([distinct[below], distinct[below + 1]])
    rungs = np.searchsorted(below, places).astype(np.uint8)
    return [
        Ladder(quantity, True, gaps, rungs),
        Ladder(quantity, False, gaps[::-1], (len(gaps) - rungs).astype(np.uint8)),
    ]
