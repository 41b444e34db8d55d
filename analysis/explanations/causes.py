"""Every yes/no cause that the search tries.

A split sorts the rows into bins by one quantity, and offers conditions that each hold in some of
the bins. A family is one split, or two that must both hold, and it has a cause for each choice of
conditions. None of this looks at the outcomes, so shuffled outcomes meet exactly the same search.
"""

import itertools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.explanations.conditions import Condition, Cut, Match, OneOf, columns_of, values_of
from analysis.features.candidates import Values, constructs
from analysis.features.values import is_answers

ONE, TWO, RELATION = STAGES = ("one property", "two properties", "relation")


class _Detail(NamedTuple):
    steps: int  # of a number
    labels: int  # up to so many are tried in every combination; more, each against the rest


_FINE = _Detail(128, 8)
_COARSE = _Detail(10, 4)  # for two properties, whose conditions multiply


class NumberSplit(NamedTuple):
    """A quantity with its cut points, read upward or downward."""

    quantity: Hashable
    above: bool
    gaps: Values  # the values on either side of each cut, from the loosest cut to the strictest
    bins: NDArray[np.uint8]  # how many cuts each row passes

    @property
    def shape(self) -> tuple[int, int]:
        """The number of conditions, and of bins."""
        return len(self.gaps), len(self.gaps) + 1

    def condition(self, number: int) -> Condition:
        return Cut(self.quantity, self.above, round_between(*self.gaps[number].tolist()))

    def add_up(self, counts: NDArray[Any]) -> NDArray[Any]:
        """Turn counts by bin, on the first axis, into counts by condition."""
        return counts[:0:-1].cumsum(axis=0)[::-1]  # a row that passes a cut passes all looser ones


class LabelSplit(NamedTuple):
    """Conditions on labels, with the bins in which each holds."""

    conditions: Sequence[Condition]
    members: NDArray[np.bool_]  # (condition, bin)
    bins: NDArray[np.uint8]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.members.shape

    def condition(self, number: int) -> Condition:
        return self.conditions[number]

    def add_up(self, counts: NDArray[Any]) -> NDArray[Any]:
        return np.tensordot(self.members.astype(float), counts, axes=1).astype(counts.dtype)


Split = NumberSplit | LabelSplit


class Family(NamedTuple):
    stage: str
    splits: tuple[Split, ...]

    def columns(self) -> list[Hashable]:
        return [column for part in self.cause(0) for column in columns_of(part)]

    def cause(self, number: int) -> tuple[Condition, ...]:
        places = np.unravel_index(number, [split.shape[0] for split in self.splits])
        return tuple(s.condition(int(at)) for s, at in zip(self.splits, places, strict=True))

    def tally(
        self, groups: NDArray[np.intp], n_groups: int, weights: Values | None = None
    ) -> NDArray[Any]:
        """Count the rows that have each cause, or sum their weights, by (cause, group).

        The last axis of `groups` runs over the rows, so many groupings can be counted at once.
        """
        shape = [split.shape[1] for split in self.splits]
        cells = np.ravel_multi_index([split.bins for split in self.splits], shape)
        bins = (cells * n_groups + groups).ravel()
        counts = np.bincount(bins, weights, math.prod(shape) * n_groups).reshape(*shape, -1)
        for axis, split in enumerate(self.splits):
            counts = split.add_up(counts.swapaxes(0, axis)).swapaxes(0, axis)
        return counts.reshape(-1, n_groups)


def families(features: pd.DataFrame) -> list[Family]:
    """All that are made of the columns, each of which must vary."""

    def splits(column: Hashable, detail: _Detail) -> Sequence[Split]:
        if isinstance(features[column].dtype, pd.CategoricalDtype):
            return _label_splits(column, features[column], detail)
        return _number_splits(column, features, detail)

    coarse = [splits(column, _COARSE) for column in features.columns]
    both = itertools.starmap(itertools.product, itertools.combinations(coarse, 2))
    made = (way for each in constructs(features) for way in each.ways(features))
    relations = (split for way in made for split in _number_splits(way, features, _FINE))
    return [
        *(Family(ONE, (split,)) for name in features.columns for split in splits(name, _FINE)),
        *(Family(TWO, pair) for pair in itertools.chain.from_iterable(both)),
        *(Family(RELATION, (split,)) for split in (*relations, *_matches(features))),
    ]


def round_between(low: float, high: float) -> float:
    """The number with fewest digits that parts `low` from `high`: what is printed is the cut."""
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 16))
    return next((cut for cut in rounded if low <= cut < high), low)


def _number_splits(quantity: Hashable, features: pd.DataFrame, detail: _Detail) -> list[Split]:
    """Cut the rows into about equal parts, never between equal values."""
    distinct, places, counts = np.unique(
        values_of(quantity, features), return_inverse=True, return_counts=True
    )
    if len(distinct) == 1:
        return []
    rows = np.arange(1, detail.steps) * len(features) / detail.steps
    below = np.unique(np.searchsorted(counts.cumsum(), rows).clip(max=len(distinct) - 2))
    gaps = np.column_stack([distinct[below], distinct[below + 1]])
    bins = np.searchsorted(below, places).astype(np.uint8)
    return [
        NumberSplit(quantity, True, gaps, bins),
        NumberSplit(quantity, False, gaps[::-1], (len(gaps) - bins).astype(np.uint8)),
    ]


def _label_splits(column: Hashable, cells: pd.Series, detail: _Detail) -> list[Split]:
    labels, codes = cells.cat.categories, np.asarray(cells.cat.codes, dtype=np.uint8)
    answers = is_answers(labels.to_series())

    def condition(chosen: NDArray[np.bool_]) -> OneOf:
        inside, outside = (tuple(labels[side].tolist()) for side in (chosen, ~chosen))
        return OneOf(column, inside, outside, bool(chosen[1]) if answers else None)

    alone = np.eye(len(labels), dtype=bool)
    if len(labels) <= detail.labels:
        sets = [np.array(list(itertools.product((False, True), repeat=len(labels)))[1:-1])]
    elif detail is _FINE:  # a family reports only its best cause, so each label gets its own
        sets = list(alone[:, np.newaxis])
    else:
        sets = [alone]
    return [LabelSplit(list(map(condition, members)), members, codes) for members in sets]


def _matches(features: pd.DataFrame) -> Iterator[Split]:
    for pair in itertools.combinations(features.select_dtypes("category").columns, 2):
        if 0 < (same := Match(pair, True).holds(features)).sum() < len(same):
            conditions = Match(pair, False), Match(pair, True)
            yield LabelSplit(conditions, np.eye(2, dtype=bool), same.astype(np.uint8))
