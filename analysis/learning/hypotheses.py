"""All the causes of `explain`, laid out so that one NumPy call tests them all on an object.

Each condition is turned into the test "reading > threshold". A *reading* is a quantity, its
negative, or 0 and 1 for a condition on labels. A cause is two conditions that must both hold, and
a cause of one condition names the same one twice. Such causes come first, and each has the number
of its condition. The causes of two properties follow.
"""

import functools
import itertools
from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Mask, Values
from analysis.explanations.causes import NumberSplit, Split, searchable, splits_of
from analysis.explanations.conditions import Condition, Match, values_of
from analysis.known_tables import Vocabulary
from analysis.learning.encoding import Encoding

_CELLS_AT_ONCE = 2_000_000  # in an array with a column for each object, which bounds the memory


class Hypotheses:
    """The causes that can be made of some objects, numbered from 0.

    Attributes:
        stages: The stage of each cause: 0, 1 or 2.
        topics: A number for each cause, which it shares with those about the same quantities.
    """

    def __init__(self, objects: Values, encoding: Encoding, vocabulary: Vocabulary) -> None:
        features = searchable(encoding.columns(objects), vocabulary)
        single, paired, related = splits_of(features)
        self._encoding = encoding
        self._labels = {
            name: dtype.categories.tolist()
            for name, dtype in features.dtypes.items()
            if isinstance(dtype, pd.CategoricalDtype)
        }
        self._splits = [*single, *related, *(split for column in paired for split in column)]
        sizes = np.array([split.shape[0] for split in self._splits], dtype=np.intp)
        self._starts = sizes.cumsum() - sizes
        self._sources, self._thresholds = _tests(self._splits, sizes)

        numbered: dict[Hashable, int] = {}
        about = [numbered.setdefault(split.quantity, len(numbered)) for split in self._splits]
        quantities = np.repeat(np.array(about, dtype=np.intp), sizes)
        singles, alone = sizes[: len(single)].sum(), sizes[: len(single) + len(related)].sum()
        self._alone = int(alone)  # how many causes have only one condition
        self._is_pair = quantities[alone:, np.newaxis] < quantities[alone:]
        left, right = np.nonzero(self._is_pair)
        self._first = np.concatenate([np.arange(alone), alone + left])
        self._second = np.concatenate([np.arange(alone), alone + right])
        self.stages: Integers = np.repeat([0, 2, 1], [singles, alone - singles, len(left)])
        pairs = quantities[alone + left] * len(paired) + quantities[alone + right]
        self.topics: Integers = np.concatenate([quantities[:alone], len(numbered) + pairs])

    def __len__(self) -> int:
        return len(self.stages)

    def cause(self, number: int) -> tuple[Condition, ...]:
        parts = dict.fromkeys((int(self._first[number]), int(self._second[number])))
        splits = np.searchsorted(self._starts, list(parts), side="right") - 1
        return tuple(
            self._splits[split].condition(part - int(self._starts[split]))
            for part, split in zip(parts, splits, strict=True)
        )

    def readings(self, objects: Values) -> Values:
        """The readings of some objects, with a column for each object. A gap gives NaN."""
        columns = dict(zip(self._encoding.names, objects.T, strict=True))
        quantity = functools.cache(lambda quantity: values_of(quantity, columns))
        bins = {name: self._bins(name, columns[name]) for name in self._labels}
        rows: list[Values] = []
        for split in self._splits:
            if isinstance(split, NumberSplit):
                values = quantity(split.quantity)
                rows.append(values if split.above else -values)
                continue
            if isinstance(first := split.conditions[0], Match):
                left, right = (self._bins_as_labels(name, bins[name]) for name in first.quantity)
                places = np.where(pd.isna(left) | pd.isna(right), -1, left == right)
            else:
                places = bins[first.quantity]
            rows += list(np.where(places < 0, np.nan, split.members[:, places]))
        return np.array(rows).reshape(len(rows), len(objects))

    def holds(self, readings: Values) -> Mask:
        """Whether each cause (a row) holds for each object. With a gap in its way, it does not."""
        return self._both(self._met(readings))

    def count(self, objects: Values, classes: Integers, n_classes: int) -> Integers:
        """For each class (a row) and each cause, how many objects of that class have the cause."""
        counts = np.zeros((n_classes, len(self)), dtype=np.intp)
        n_readings = int(self._sources.max(initial=0)) + 1
        for batch in batches(len(objects), n_readings + len(self._is_pair)):
            readings = self.readings(objects[batch])
            for each in np.unique(classes[batch]):
                own = readings[:, classes[batch] == each]
                counts[each, : self._alone] += self._count_alone(own)
                counts[each, self._alone :] += self._count_pairs(own)
        return counts

    def testable(self, readings: Values) -> Mask:
        """Which causes can be tested on one object, because it has all the values they need."""
        return self._both(~np.isnan(readings)[self._sources])

    def _count_alone(self, readings: Values) -> Integers:
        """Finding a threshold among sorted readings is far quicker than testing each of them."""
        if readings.shape[1] == 1:  # the usual step, which has nothing to sort
            return self._met(readings)[: self._alone, 0].astype(np.intp)
        limits, counts = -self._thresholds, np.empty(self._alone, dtype=np.intp)
        ends = np.bincount(self._sources[: self._alone]).cumsum().tolist()
        rows = np.sort(-readings[: len(ends)])  # negated, so that gaps lie beyond every limit
        for row, (start, end) in zip(rows, itertools.pairwise([0, *ends]), strict=True):
            counts[start:end] = row.searchsorted(limits[start:end])
        return counts

    def _count_pairs(self, readings: Values) -> Integers:
        """One product of matrices counts the objects that meet any two conditions."""
        met = self._met(readings, start=self._alone).astype(np.float32)
        return np.asarray((met @ met.T)[self._is_pair], dtype=np.intp)

    def _met(self, readings: Values, start: int = 0) -> Mask:
        """Whether each object meets each condition (a row), from the one numbered `start` on."""
        return readings.take(self._sources[start:], axis=0) > self._thresholds[start:, np.newaxis]

    def _both(self, conditions: Mask) -> Mask:
        return conditions.take(self._first, axis=0) & conditions.take(self._second, axis=0)

    def _bins(self, name: Hashable, values: Values) -> Integers:
        """Each object's place among the labels that these causes know, or −1."""
        is_text = name in self._encoding.labels  # if not, it is a column of 0 and 1
        cells = self._encoding.labels_at(name, values) if is_text else values
        places = {label: at for at, label in enumerate(self._labels[name])}
        return np.array([places.get(cell, -1) for cell in cells.tolist()], dtype=np.intp)

    def _bins_as_labels(self, name: Hashable, bins: Integers) -> np.ndarray:
        return np.array([*self._labels[name], None], dtype=object)[bins]


def batches(objects: int, cells_each: int) -> Iterator[slice]:
    """Cut many objects into runs that are short enough to test at once."""
    size = max(16, _CELLS_AT_ONCE // max(cells_each, 1))
    return (slice(start, start + size) for start in range(0, objects, size))


def _tests(splits: list[Split], sizes: Integers) -> tuple[Integers, Values]:
    """For each condition, which reading it looks at, and the threshold that this must exceed."""
    is_number = np.repeat([isinstance(split, NumberSplit) for split in splits], sizes).astype(bool)
    has_own_reading = ~is_number
    has_own_reading[sizes.cumsum() - sizes] = True
    thresholds = np.full(len(is_number), 0.5)
    if numbers := [split for split in splits if isinstance(split, NumberSplit)]:
        low, high = np.concatenate([split.gaps for split in numbers]).T
        above = np.repeat([split.above for split in numbers], [len(s.gaps) for s in numbers])
        with np.errstate(all="ignore"):  # a ratio may be infinite
            middle = low / 2 + high / 2
            cuts = np.where(middle < high, middle, low)
            thresholds[is_number] = np.where(above, cuts, np.nextafter(-cuts, -np.inf))
    return has_own_reading.cumsum() - 1, thresholds
