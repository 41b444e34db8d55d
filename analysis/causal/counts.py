"""Checking and arranging contingency tables. A set of tables is an array of 4 rows of counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.causal.constants import COUNTS, DIRECTIONS
from analysis.checks import check_choice
from analysis.errors import InputError, cell_name

Counts = NDArray[np.int64]
_Count = TypeVar("_Count")

MAX_COUNT = 10**9
MAX_INTERVALS = 100_000  # each takes milliseconds


def count_table(cause: ArrayLike, effect: ArrayLike) -> tuple[int, int, int, int]:
    """Count trials into the four counts that `causal_support` takes.

    Args:
        cause: For each trial, whether the cause was present: True or False, or 1 or 0.
        effect: For each trial, whether the effect occurred.

    Returns:
        The counts `e1_c1`, `e0_c1`, `e1_c0` and `e0_c0`, in that order.

    Raises:
        InputError: If the two differ in length, or hold any other value.

    Examples:
        >>> count_table([1, 1, 1, 0], [1, 1, 0, 0])
        (2, 1, 0, 1)
    """
    e1_c1, e0_c1, e1_c0, e0_c0 = np.bincount(cell_of(cause, effect), minlength=4).tolist()
    return e1_c1, e0_c1, e1_c0, e0_c0


def cell_of(cause: ArrayLike, effect: ArrayLike) -> Counts:
    """For each trial, the place in `COUNTS` of the count that it adds to."""
    c1, e1 = as_booleans("cause", cause), as_booleans("effect", effect)
    if c1.ndim != 1 or c1.shape != e1.shape:
        raise InputError("cause and effect must each have one value for every trial")
    cells: Counts = 3 - 2 * c1 - e1
    return cells


def as_booleans(name: str, values: ArrayLike) -> NDArray[np.bool_]:
    array = _as_array(name, values)
    if array.dtype.kind == "O":
        array = np.vectorize(_number_or_nan, otypes=[float])(array)
    if array.dtype != bool and not np.isin(array, (0, 1)).all():
        raise InputError(f"{name} must hold only True and False, or 1 and 0")
    return array.astype(bool, copy=False)


def causal_direction(e1_c1: ArrayLike, e0_c1: ArrayLike, e1_c0: ArrayLike, e0_c0: ArrayLike) -> Any:
    """Do the counts suggest that the cause produces the effect, or prevents it?

    The other functions use this direction when you give none.

    Args:
        e1_c1: How many cases had the cause and the effect.
        e0_c1: How many had the cause, but not the effect.
        e1_c0: How many had the effect without the cause.
        e0_c0: How many had neither.

    Returns:
        "preventive" if the effect is rarer with the cause than without it, and otherwise
        "generative". Arrays of counts give an array of these words.

    Raises:
        InputError: If a count is not a whole number from 0 to a billion.

    Examples:
        >>> causal_direction(10, 90, 60, 40)
        'preventive'
    """
    preventive = looks_preventive(*as_counts(e1_c1, e0_c1, e1_c0, e0_c0))
    names = np.where(preventive, "preventive", "generative")
    return names if names.ndim else names.item()


def looks_preventive(e1_c1: Any, e0_c1: Any, e1_c0: Any, e0_c0: Any) -> Any:
    return e1_c1 * e0_c0 < e0_c1 * e1_c0


def by_direction(tables: Counts, direction: str | None) -> Iterator[tuple[str, Counts]]:
    """Each direction with the tables that take it: the one given, or else each table's own."""
    if direction is not None:
        yield check_choice("direction", direction, DIRECTIONS), np.arange(tables.shape[1])
        return
    preventive = looks_preventive(*tables)
    for way, chosen in ("generative", ~preventive), ("preventive", preventive):
        if chosen.any():
            yield way, np.flatnonzero(chosen)


def as_counts(*columns: ArrayLike | None) -> Counts:
    """Stack the four counts, broadcast to one shape, or refuse the first that is not a count."""
    checked = [checked_count(name, column) for name, column in zip(COUNTS, columns, strict=True)]
    try:
        return np.array(np.broadcast_arrays(*checked), dtype=np.int64)
    except ValueError:
        shapes = ", ".join(f"{name} {c.shape}" for name, c in zip(COUNTS, checked, strict=True))
        raise InputError(f"the four counts have shapes that do not match: {shapes}") from None


def checked_count(name: str, column: ArrayLike | None) -> NDArray[np.number]:
    values = _as_array(name, column)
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


def _as_array(name: str, values: object) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"{name} holds lists of different lengths") from None


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan
    except OverflowError:
        return np.inf


def check_interval_count(tables: int) -> None:
    if tables > MAX_INTERVALS:
        raise InputError(
            f"intervals are limited to {MAX_INTERVALS:,} different tables, not {tables:,}"
        )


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
