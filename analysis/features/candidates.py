"""What may compete: columns, pairs of columns, and features constructed from two columns."""

import itertools
from collections.abc import Hashable, Mapping
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers, Values
from analysis.checks import check_choice
from analysis.errors import InputError
from analysis.features.examples import Examples, varying
from analysis.features.options import Options

Kind = Literal["single", "pairs", "constructed"]

MAX_COLUMNS_TO_COMBINE = 100
MAX_CONSTRUCTED_VALUES = 50_000_000
_LARGEST_INPUT = 1e15  # far from overflowing the networks' single precision


class Construct(NamedTuple):
    """The ratio or the product of two columns."""

    left: Hashable
    operator: Literal["/", "*"]
    right: Hashable

    def __str__(self) -> str:
        return f"{self.left}{self.operator}{self.right}"

    def values(self, features: pd.DataFrame | Mapping[Hashable, Values]) -> Values:
        left, right = np.asarray(features[self.left]), np.asarray(features[self.right])
        with np.errstate(all="ignore"):  # an infinite ratio still has a rank
            if self.operator == "*":
                return np.asarray(left * right)
            return np.where(left == right, 1.0, left / right)  # so that 0/0 is its own inverse

    def swapped(self) -> "Construct":
        return Construct(self.right, self.operator, self.left)

    def ways(self, features: pd.DataFrame | Mapping[Hashable, Values]) -> list["Construct"]:
        """The versions worth trying: this one, and its inverse if the ratio changes sign.

        A ratio that keeps its sign sorts the rows just as its inverse does, only backwards.
        """
        if self.operator == "*":
            return [self]
        both = np.array([self.values(features), self.swapped().values(features)])
        return [self, self.swapped()] if both.min() < 0 < both.max() else [self]


class Candidates(NamedTuple):
    names: pd.Index
    scaled: Floats  # (row, input): the values that networks are given
    inputs: Integers  # (input of a network, candidate): columns of the above


def constructs(features: pd.DataFrame) -> list[Construct]:
    """Every ratio and product of numbers. A ratio stands for its inverse: see `Construct.ways`."""
    pairs = list(itertools.combinations(features.select_dtypes("float").columns, 2))
    if 2 * len(pairs) * len(features) > MAX_CONSTRUCTED_VALUES:
        raise InputError(
            f"the ratios and products of {features.shape[1]} features in {len(features):,} rows "
            f"are over {MAX_CONSTRUCTED_VALUES:,} values; choose fewer features or rows"
        )
    return [Construct(a, "/", b) for a, b in pairs] + [Construct(a, "*", b) for a, b in pairs]


def make_candidates(examples: Examples, kind: Kind, options: Options) -> Candidates:
    features = varying(examples.features)
    check_choice("candidates", kind, ("single", "pairs", "constructed"))
    if features.empty:
        raise InputError("every feature is constant, so none can predict the outcome")
    if kind != "single" and not 2 <= features.shape[1] <= MAX_COLUMNS_TO_COMBINE:
        raise InputError(
            f"candidates={kind!r} needs 2 to {MAX_COLUMNS_TO_COMBINE} features that vary, "
            f"not {features.shape[1]}"
        )
    if kind == "constructed":
        chosen = (_better_way(each, features, examples.classes) for each in constructs(features))
        made = pd.DataFrame({str(each): each.values(features) for each in chosen})
        # The table may already have a column called "a/b".
        features = features.join(made.drop(columns=features.columns, errors="ignore"))
    scaling = options.scaling
    if scaling == "auto":
        scaling = "rank" if kind == "constructed" else "range"
    labelled = features.columns.isin(features.select_dtypes("category").columns)
    scaled = np.empty(features.shape, dtype=np.float32)
    scaled[:, ~labelled] = _scale(features.loc[:, ~labelled], scaling, options)
    for at in np.flatnonzero(labelled).tolist():
        scaled[:, at] = _label_input(features.iloc[:, at], examples.classes)

    names = features.columns
    if kind == "pairs":
        pairs = np.array(np.triu_indices(len(names), k=1))
        return Candidates(pd.Index([f"{names[a]} & {names[b]}" for a, b in pairs.T]), scaled, pairs)
    return Candidates(names, scaled, np.arange(len(names))[np.newaxis])


def _label_input(labels: pd.Series, classes: Integers) -> Values:
    """Turn a column of labels into one input from 0 to 1.

    With an input for each label, a network could learn its few examples by heart, and noise would
    win. Two labels become 0 and 1. With more, each class gets a place from 0 to 1, such that
    classes with different labels lie far apart. A row's input is then the mean place of the other
    rows that have its label.
    """
    codes = labels.cat.codes.to_numpy(np.intp)
    if codes.max() == 1:
        return codes.astype(float)
    counts = np.zeros((codes.max() + 1, classes.max() + 1))
    np.add.at(counts, (codes, classes), 1)
    sizes = counts.sum(axis=1, keepdims=True)
    excess = (counts - sizes * counts.sum(axis=0) / len(classes)) / np.sqrt(sizes)
    line = np.linalg.svd(excess).Vh[0]
    line *= np.sign(line[np.abs(line).round(9).argmax()])  # the SVD leaves the sign open
    places = ((line - line.min()) / (np.ptp(line) or 1))[classes]
    # The table's mean stands in for the row itself, whose own class must not be given away.
    sums = np.bincount(codes, places)[codes] - places + places.mean()
    return np.asarray(sums / sizes[codes, 0])


def _better_way(made: Construct, features: pd.DataFrame, classes: Integers) -> Construct:
    """Choose between a/b and b/a, so that the order of the columns does not decide it.

    The one whose ranks differ more between the classes is chosen.
    """

    def class_spread(way: Construct) -> float:  # rises with Kruskal and Wallis's H
        ranks = pd.Series(way.values(features)).rank()
        return float(ranks.groupby(classes).transform("mean").var())

    ways = made.ways(features)
    return max(ways, key=class_spread) if len(ways) > 1 else made


def _scale(features: pd.DataFrame, scaling: str, options: Options) -> Floats:
    values = (features.rank() if scaling == "rank" else features).to_numpy(float, copy=True)
    with np.errstate(all="ignore"):  # reported below, by name
        if scaling != "none":
            values -= values.min(axis=0)
            values /= np.where(values.any(axis=0), values.max(axis=0), 1)
        for column, (low, high) in (options.ranges or {}).items():
            if column in features:
                at = features.columns.get_loc(column)
                values[:, at] = low + (high - low) * values[:, at]
    usable = np.abs(values).max(axis=0) < _LARGEST_INPUT
    if not usable.all():
        column = features.columns[int(usable.argmin())]
        raise InputError(f"{column!r} has infinite or huge values; scale by rank instead")
    return values.astype(np.float32)
