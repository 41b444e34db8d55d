"""What may compete: columns, pairs of columns, and features constructed from two columns."""

import itertools
from collections.abc import Hashable
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.checks import check_choice
from analysis.errors import InputError
from analysis.features.examples import Examples, varying
from analysis.features.options import Options

Kind = Literal["single", "pairs", "constructed"]
Values = NDArray[np.float64]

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

    def values(self, features: pd.DataFrame) -> Values:
        left, right = features[self.left].to_numpy(), features[self.right].to_numpy()
        with np.errstate(all="ignore"):  # an infinite ratio still has a rank
            if self.operator == "*":
                return np.asarray(left * right)
            return np.where(left == right, 1.0, left / right)  # so that 0/0 is its own inverse

    def swapped(self) -> "Construct":
        return Construct(self.right, self.operator, self.left)

    def ways(self, features: pd.DataFrame) -> list["Construct"]:
        """Itself, and its inverse too if a change of sign makes that order the rows otherwise."""
        if self.operator == "*":
            return [self]
        both = np.array([self.values(features), self.swapped().values(features)])
        return [self, self.swapped()] if both.min() < 0 < both.max() else [self]


class Candidates(NamedTuple):
    names: pd.Index
    scaled: NDArray[np.float32]  # (row, input): the values that networks are given
    inputs: NDArray[np.intp]  # (input of a network, candidate): columns of the above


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
        # A table may bring its own "a/b".
        features = features.join(made.drop(columns=features.columns, errors="ignore"))
    scaling = options.scaling
    if scaling == "auto":
        scaling = "rank" if kind == "constructed" else "range"
    scaled, inputs = _encode(features, scaling, options)

    names = features.columns
    if kind == "pairs":
        pairs = list(itertools.combinations(names, 2))
        names = pd.Index([f"{a} & {b}" for a, b in pairs])
        wanted = [inputs[a] + inputs[b] for a, b in pairs]
    else:
        wanted = [inputs[name] for name in names]
    # Networks that train side by side need as many inputs. One that is always 0 does nothing.
    padded = itertools.zip_longest(*wanted, fillvalue=scaled.shape[1] - 1)
    return Candidates(names, scaled, np.array(list(padded)))


def _encode(
    features: pd.DataFrame, scaling: str, options: Options
) -> tuple[NDArray[np.float32], dict[Hashable, list[int]]]:
    """The networks' inputs, the last of them all 0, and which belong to each feature.

    A number is one input, and so are two labels. Of more labels, each is an input of its own.
    """
    numbers = features.select_dtypes("float")
    blocks = [_scale(numbers, scaling, options)]
    inputs: dict[Hashable, list[int]] = {name: [at] for at, name in enumerate(numbers.columns)}
    for name, labels in features.select_dtypes("category").items():
        block = pd.get_dummies(labels, drop_first=labels.nunique() == 2).to_numpy(np.float32)
        start = sum(each.shape[1] for each in blocks)
        inputs[name] = list(range(start, start + block.shape[1]))
        blocks.append(block)
    return np.hstack([*blocks, np.zeros((len(features), 1), np.float32)]), inputs


def _better_way(made: Construct, features: pd.DataFrame, classes: NDArray[np.intp]) -> Construct:
    """Turn a ratio the way up whose ranks part the classes more, so that position does not."""

    def parting(way: Construct) -> float:  # rises with Kruskal and Wallis's H
        ranks = pd.Series(way.values(features)).rank()
        return float(ranks.groupby(classes).transform("mean").var())

    ways = made.ways(features)
    return max(ways, key=parting) if len(ways) > 1 else made


def _scale(features: pd.DataFrame, scaling: str, options: Options) -> NDArray[np.float32]:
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
