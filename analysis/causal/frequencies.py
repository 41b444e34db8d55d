"""Tables whose rows stand for several cases each, as R's `Titanic` does."""

import functools
import itertools
import logging
import operator
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from analysis.causal.columns import count_column
from analysis.checks import check_column_name
from analysis.errors import InputError, numbered_rows
from analysis.known_tables import roles_of
from analysis.tables import (
    find_column,
    identifier_reason,
    name_key,
    numeric_column,
    require_column,
)

MAX_CASES = 1_000_000  # the most rows that `one_row_each` makes

_LIKE_A_COUNT = re.compile(r"counts?|freq(uency|uencies)?|n|(n|num|number(of)?)?(cases|trials|obs)")
_MOST_CELLS = 200_000  # in a larger table we do not look for a column of frequencies
_MOST_COMBINATIONS_A_ROW = 10  # a combination that never occurred may have no row

logger = logging.getLogger(__name__)


def count_of(frame: pd.DataFrame, given: str | bool | None, used: list[str]) -> str | None:
    """The column of frequencies, or None if each row is one trial.

    `used` are the columns that tell the kinds of trial apart. Raises `InputError` if in doubt.
    """

    def tells_how_often(column: str) -> bool:
        if not frame.duplicated(used).any():
            return len(frame) > 2 or _is_named_like_a_count(column)
        if _is_named_like_a_count(column):
            return frame[column].nunique() > 1
        return _lists_combinations(frame.drop(columns=column))

    return _settled(frame, given, used, tells_how_often)


def one_row_each(frame: pd.DataFrame, given: str | bool | None, target: str) -> pd.DataFrame:
    """Repeat each row as often as its frequency says, if the table has frequencies.

    Raises:
        InputError: It is in doubt whether it has, a cell is no count, or the cases are too many.
    """

    @functools.cache
    def without_identifiers() -> pd.DataFrame:
        text = frame.astype(str)
        return text[[name for name in text.columns if not identifier_reason(text, name)]]

    def tells_how_often(column: str) -> bool:
        if frame.size > _MOST_CELLS or frame[column].nunique() == 1:
            return False
        kinds = without_identifiers().drop(columns=column, errors="ignore")
        most = _MOST_COMBINATIONS_A_ROW if _is_named_like_a_count(column) else 1
        return len(kinds.columns) > 1 and _lists_combinations(kinds, most)

    if (column := _settled(frame, given, [target], tells_how_often)) is None:
        return frame
    counts = count_column(frame, column)
    if counts.sum() > MAX_CASES:
        raise InputError(
            f"Column {column!r} adds up to {counts.sum():,} cases; the limit is {MAX_CASES:,}."
        )
    cases = numbered_rows(frame).drop(columns=column)
    for name in cases.columns.drop(target):
        # Once repeated, the names of the rows would pass for labels that recur.
        if cases[name].is_unique and (reason := identifier_reason(cases, name)):
            logger.warning("Left out %r: %s.", name, reason)
            cases = cases.drop(columns=name)
    return cases.take(np.repeat(np.arange(len(cases)), counts))


def _settled(
    frame: pd.DataFrame,
    given: str | bool | None,
    used: list[str],
    tells_how_often: Callable[[str], bool],
) -> str | None:
    """The column of frequencies that the caller gave, or None.

    If none was given but a column looks like one, raise an error that asks about it.
    """
    check_column_name("count", given)
    if given is False:
        return None
    if isinstance(given, str):
        if (chosen := require_column(frame, given)) in used:
            raise InputError(f"Column {chosen!r} is given twice. The count needs one of its own.")
        return chosen
    if (alias := find_column(frame, "count")) and name_key(alias) != "count":
        return alias
    roles = roles_of(frame)
    others = [column for column in frame.columns if column not in used and column not in roles]
    for column in sorted(others, key=lambda column: not _is_named_like_a_count(column)):
        if _holds_counts(frame, column) and tells_how_often(column):
            raise InputError(
                f"Does column {column!r} say how many trials each row stands for? If so, add "
                f"--count {column}. If each row is one trial, add --count none "
                "(in Python, count=False)."
            )
    return None


def _is_named_like_a_count(column: str) -> bool:
    return bool(_LIKE_A_COUNT.fullmatch(name_key(column)))


def _holds_counts(frame: pd.DataFrame, column: str) -> bool:
    try:
        values = numeric_column(frame, column)
    except InputError:
        return False
    values = values[np.isfinite(values)]
    if values.max(initial=0) <= 1 or (values < 0).any() or (values % 1).any():
        return False
    numbers_rows = len(values) > 1 and values[0] <= 1 and (np.diff(values) == 1).all()
    return not (numbers_rows or identifier_reason(frame, column))


def _lists_combinations(kinds: pd.DataFrame, most: int = 1) -> bool:
    """Whether no two rows are alike, and the values allow at most `most` combinations a row.

    With 1, every combination has exactly one row, as in a complete table of frequencies.
    """
    sizes = (cells.nunique(dropna=False) for _, cells in kinds.items())
    so_far = itertools.accumulate(sizes, operator.mul)  # so that a wide table fails early
    return all(each <= most * len(kinds) for each in so_far) and not kinds.duplicated().any()
