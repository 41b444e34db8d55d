"""The yes/no causes that `explain` and the learner try.

A *split* sorts the rows into bins by one quantity, such as mass. It offers conditions, such as
"mass > 1.2", each of which holds in some of the bins. A *family* is all the causes that are made
of one split, or of two splits whose conditions must both hold.

Nothing here looks at the outcomes, so shuffled outcomes meet exactly the same causes as real ones.
"""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Integers, Mask, Values
from analysis.errors import InputError
from analysis.explanations.conditions import Condition, Cut, Match, OneOf, columns_of, values_of
from analysis.features.candidates import constructs
from analysis.features.values import is_answers
from analysis.known_tables import Vocabulary
from analysis.tables import name_key

ONE, TWO, RELATION = "one property", "two properties", "relation"
STAGES = (ONE, TWO, RELATION)
"""The names of the three kinds of cause, from the simplest to the most complex."""

MAX_FEATURES = 50
MAX_ROWS_BY_FEATURES_SQUARED = 50_000_000


class _Detail(NamedTuple):
    """How many conditions are tried for one column."""

    steps: int  # numbers are cut into at most this many bins
    labels: int  # up to this many labels are tried in every combination, and more only one by one


_FINE = _Detail(128, 8)
_COARSE = _Detail(10, 4)  # for two properties, where each condition meets all of the other column's


class NumberSplit(NamedTuple):
    """The conditions that a quantity is above each of some cuts, or that it is not."""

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
    """Conditions on one column's labels, or on whether the labels of two columns match."""

    conditions: Sequence[Condition]
    members: Mask  # whether each condition holds in each bin
    bins: NDArray[np.uint8]  # each row's label, or 1 where the two labels match

    @property
    def quantity(self) -> Hashable:
        return self.conditions[0].quantity

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of conditions, and of bins."""
        return self.members.shape

    def condition(self, number: int) -> Condition:
        return self.conditions[number]

    def add_up(self, counts: NDArray[Any]) -> NDArray[Any]:
        """Turn counts by bin, on the first axis, into counts by condition."""
        return np.tensordot(self.members.astype(float), counts, axes=1).astype(counts.dtype)


Split = NumberSplit | LabelSplit


class Splits(NamedTuple):
    """The splits from which each stage makes its causes."""

    single: list[Split]  # each condition is a cause of one property
    paired: list[list[Split]]  # by column: conditions of any two columns make a cause together
    related: list[Split]  # each condition is a relation


class Family(NamedTuple):
    """The causes that take one condition from each of `splits`, numbered from 0."""

    stage: str
    splits: tuple[Split, ...]

    def columns(self) -> list[Hashable]:
        return [column for part in self.cause(0) for column in columns_of(part)]

    def cause(self, number: int) -> tuple[Condition, ...]:
        places = np.unravel_index(number, [split.shape[0] for split in self.splits])
        return tuple(s.condition(int(at)) for s, at in zip(self.splits, places, strict=True))

    def tally(self, groups: Integers, n_groups: int, weights: Values | None = None) -> NDArray[Any]:
        """For each cause and each group, count the rows that have the cause, or sum their weights.

        `groups` gives each row's group. It may hold many such groupings, one below the other,
        which are then all counted at once.
        """
        shape = [split.shape[1] for split in self.splits]
        cells = np.ravel_multi_index([split.bins for split in self.splits], shape)
        bins = (cells * n_groups + groups).ravel()
        counts = np.bincount(bins, weights, math.prod(shape) * n_groups).reshape(*shape, -1)
        for axis, split in enumerate(self.splits):
            counts = split.add_up(counts.swapaxes(0, axis)).swapaxes(0, axis)
        return counts.reshape(-1, n_groups)


def check_size(rows: int, width: int) -> None:
    """Refuse a table whose causes would take too long to try."""
    if width > MAX_FEATURES or rows * width**2 > MAX_ROWS_BY_FEATURES_SQUARED:
        raise InputError(
            f"{width:,} features in {rows:,} rows are too many to search. There can be up to "
            f"{MAX_FEATURES} features, and rows × features² can be up to "
            f"{MAX_ROWS_BY_FEATURES_SQUARED:,}. Choose some with --feature."
        )


def searchable(columns: Mapping[Hashable, Any], vocabulary: Vocabulary) -> pd.DataFrame:
    """Make the table for `splits_of` from columns that are arrays of floats, or categoricals.

    Constant columns are dropped, and columns of 0 and 1 are read as no and yes. The rest are
    sorted by name, so that their order in the user's table changes nothing. Those that have
    everyday words come first, because a ratio starts with the earlier of its two columns.
    """

    def place(name: Hashable) -> tuple[int, str]:
        known = [*vocabulary.adjectives, name_key(name)]
        return known.index(name_key(name)), name_key(name)

    kept: dict[Hashable, Any] = {}
    for name in sorted(columns, key=place):
        values = columns[name]
        distinct = pd.unique(values[~pd.isna(values)])
        if len(distinct) == 2 and isinstance(values, np.ndarray) and {*distinct} == {0, 1}:
            values = pd.Categorical.from_codes(
                np.nan_to_num(values, nan=-1).astype(int), pd.Index([0, 1])
            )
        if len(distinct) > 1:
            kept[name] = values
    return pd.DataFrame(kept)


def splits_of(features: pd.DataFrame) -> Splits:
    """The splits of a table that `searchable` made."""
    columns = dict(features.items())
    numbers = {name: cells.to_numpy() for name, cells in columns.items() if cells.dtype == float}

    def splits(column: Hashable, detail: _Detail) -> list[Split]:
        if column in numbers:
            return _number_splits(column, numbers[column], detail)
        return _label_splits(column, columns[column], detail)

    made = [way for each in constructs(features) for way in each.ways(numbers)]
    related = [s for way in made for s in _number_splits(way, values_of(way, numbers), _FINE)]
    return Splits(
        [split for name in columns for split in splits(name, _FINE)],
        [splits(name, _COARSE) for name in columns],
        [*related, *_matches(features, [name for name in columns if name not in numbers])],
    )


def families(features: pd.DataFrame) -> list[Family]:
    """All the families of a table that `searchable` made."""
    single, paired, related = splits_of(features)
    both = itertools.starmap(itertools.product, itertools.combinations(paired, 2))
    return [
        *(Family(ONE, (split,)) for split in single),
        *(Family(TWO, pair) for pair in itertools.chain.from_iterable(both)),
        *(Family(RELATION, (split,)) for split in related),
    ]


def round_between(low: float, high: float) -> float:
    """A short number that is at least `low` and under `high`, so that a cut prints exactly."""
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 16))
    return next((cut for cut in rounded if low <= cut < high), low)


def _number_splits(quantity: Hashable, values: Values, detail: _Detail) -> list[Split]:
    """Cut the rows into bins of about equal size, but never between equal values."""
    rising = np.sort(values[~np.isnan(values)])
    ends = np.flatnonzero(rising[1:] > rising[:-1])  # the last place of each value but the highest
    if not len(ends):
        return []
    rows = np.arange(1, detail.steps) * len(rising) / detail.steps
    is_cut = np.zeros(len(ends), dtype=bool)
    is_cut[np.searchsorted(ends[:-1] + 1, rows)] = True
    gaps = rising[ends[is_cut, np.newaxis] + (0, 1)]
    bins = np.searchsorted(gaps[:, 0], values).astype(np.uint8)
    return [
        NumberSplit(quantity, True, gaps, bins),
        NumberSplit(quantity, False, gaps[::-1], (len(gaps) - bins).astype(np.uint8)),
    ]


def _label_splits(column: Hashable, cells: pd.Series, detail: _Detail) -> list[Split]:
    labels, codes = cells.cat.categories.tolist(), cells.cat.codes.to_numpy().astype(np.uint8)
    answers = len(labels) == 2 and is_answers(pd.Series(labels))

    def condition(chosen: list[bool]) -> OneOf:
        inside = tuple(itertools.compress(labels, chosen))
        outside = tuple(label for label in labels if label not in inside)
        return OneOf(column, inside, outside, chosen[1] if answers else None)

    alone = np.eye(len(labels), dtype=bool)
    if len(labels) <= detail.labels:
        sets = [np.array(list(itertools.product((False, True), repeat=len(labels)))[1:-1])]
    elif detail is _FINE:  # a family reports only its best cause, so each label gets its own
        sets = list(alone[:, np.newaxis])
    else:
        sets = [alone]
    return [LabelSplit(list(map(condition, each.tolist())), each, codes) for each in sets]


def _matches(features: pd.DataFrame, labelled: list[Hashable]) -> Iterator[Split]:
    for pair in itertools.combinations(labelled, 2):
        if 0 < (same := Match(pair, True).holds(features)).sum() < len(same):
            conditions = Match(pair, False), Match(pair, True)
            yield LabelSplit(conditions, np.eye(2, dtype=bool), same.astype(np.uint8))
