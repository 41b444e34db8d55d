"""The conditions that a cause is made of, such as "mass > 1.2" or "material == 'iron'".

Each prints as a formula that `DataFrame.eval` can check. Its `holds` says which rows meet it.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Mask, Values
from analysis.features.candidates import Construct


class Cut(NamedTuple):
    """A number is above a value, called the cut, or is not above it."""

    quantity: Hashable  # a column's name, or a `Construct`: the ratio or product of two columns
    above: bool
    cut: float

    def __str__(self) -> str:
        return f"{self.quantity} {'>' if self.above else '<='} {self.cut:.15g}"

    def holds(self, features: pd.DataFrame) -> Mask:
        return np.asarray((values_of(self.quantity, features) > self.cut) == self.above)


class OneOf(NamedTuple):
    """A column has one of some labels."""

    quantity: Hashable
    labels: tuple[Hashable, ...]
    others: tuple[Hashable, ...]  # the rest of the column's labels
    answer: bool | None  # in a column of yes and no, whether the label is yes; otherwise None

    def __str__(self) -> str:
        if len(self.labels) == 1:
            return f"{self.quantity} == {self.labels[0]!r}"
        if len(self.others) == 1:
            return f"{self.quantity} != {self.others[0]!r}"
        return f"{self.quantity} in {list(self.labels)}"

    def holds(self, features: pd.DataFrame) -> Mask:
        return np.asarray(features[self.quantity].isin(self.labels))


class Match(NamedTuple):
    """Two columns have the same label, as when the word "red" is in red ink, or they differ."""

    quantity: tuple[Hashable, Hashable]
    same: bool

    def __str__(self) -> str:
        return f" {'==' if self.same else '!='} ".join(map(str, self.quantity))

    def holds(self, features: pd.DataFrame) -> Mask:
        left, right = (features[column].to_numpy(object) for column in self.quantity)
        return np.asarray((left == right) == self.same)


Condition = Cut | OneOf | Match


def formula(cause: Sequence[Condition]) -> str:
    return " and ".join(map(str, cause))


def columns_of(condition: Condition) -> tuple[Hashable, ...]:
    if isinstance(condition, Match):
        return condition.quantity
    made = condition.quantity
    return (made.left, made.right) if isinstance(made, Construct) else (made,)


def values_of(quantity: Hashable, features: pd.DataFrame | Mapping[Hashable, Values]) -> Values:
    if isinstance(quantity, Construct):
        return quantity.values(features)
    return np.asarray(features[quantity], dtype=float)
