"""Checking and arranging contingency tables. A set of tables is an array of 4 rows of counts."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.causal.names import COUNTS
from analysis.errors import InputError, cell_name

Counts = NDArray[np.int64]
_Count = TypeVar("_Count")

MAX_COUNT = 10**9


def as_counts(*columns: ArrayLike | None) -> Counts:
    """Stack the four counts, broadcast to one shape, or name the first that is no count."""
    checked = [_checked(name, column) for name, column in zip(COUNTS, columns, strict=True)]
    try:
        return np.array(np.broadcast_arrays(*checked), dtype=np.int64)
    except ValueError:
        shapes = ", ".join(f"{name} {c.shape}" for name, c in zip(COUNTS, checked, strict=True))
        raise InputError(f"the four counts have shapes that do not match: {shapes}") from None


def _checked(name: str, column: ArrayLike | None) -> NDArray[np.number]:
    values = np.asarray(column)
    if values.dtype.kind not in "iuf":
        values = np.vectorize(_number_or_nan, otypes=[float])(values)
    valid = (values >= 0) & (values <= MAX_COUNT)
    if values.dtype.kind == "f":
        valid &= values == np.floor(values)
    if valid.all():
        return values
    place = np.unravel_index(valid.argmin(), valid.shape)
    where = cell_name(column, int(place[0]), name) if place else name
    found = "missing or not a number" if np.isnan(values[place]) else f"{values[place]:.15g}"
    raise InputError(f"{where} is {found}; a count is a whole number from 0 to {MAX_COUNT:,}")


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan
    except OverflowError:
        return np.inf


def mirrored(counts: Iterable[_Count]) -> tuple[_Count, ...]:
    """Exchange effect and no effect, which turns a preventive cause into a generative one."""
    e1_c1, e0_c1, e1_c0, e0_c0 = counts
    return e0_c1, e1_c1, e0_c0, e1_c0


def distinct(counts: Counts) -> tuple[Counts, NDArray[np.intp]]:
    """The different tables, and each table's place among them."""
    # One integer for each table sorts some ten times faster than np.unique(counts, axis=1).
    key = np.zeros(counts.shape[1], dtype=np.int64)
    for column in counts:
        base = int(column.max(initial=0)) + 1
        if (int(key.max(initial=0)) + 1) * base >= 2**63:
            key = np.unique(key, return_inverse=True)[1]
        key = key * base + column
    keys, places = np.unique(key, return_inverse=True)
    examples = np.empty_like(keys)
    examples[places] = np.arange(len(key))
    return counts[:, examples], places
