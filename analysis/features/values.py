"""Turn a column's cells into a feature's values: finite numbers, or labels."""

import re

import numpy as np
import pandas as pd

from analysis.arrays import Mask, Values
from analysis.errors import InputError, cell_name
from analysis.tables import is_missing, numeric_column, yes_no_column
from analysis.tables.columns import unify_spellings
from analysis.tables.gaps import NO, YES, spelling
from analysis.tables.values import ANY_NUMBER

MAX_LABELS = 50  # of a feature or a target

_SCALE_POINTS = 12


def holds_numbers(cells: pd.Series) -> bool:
    """Whether most of the cells are numbers.

    One typing mistake among numbers should be reported, and not turn them all into labels.
    """
    if isinstance(cells.dtype, pd.CategoricalDtype) or pd.api.types.is_bool_dtype(cells):
        return False
    if pd.api.types.is_numeric_dtype(cells):
        return True
    sample = [str(cell).strip() for cell in cells.head(1000)]
    words = [cell for cell in sample if not re.fullmatch(ANY_NUMBER, cell)]
    is_scale = len(set(sample)) <= _SCALE_POINTS and len(words) > 2 * len(set(words))  # 1, 2, 3+
    return len(words) < len(sample) / 2 and not is_scale


def feature_values(table: pd.DataFrame, column: str) -> Values | pd.Categorical:
    """A column's numbers or labels. Raises `InputError` for a cell that is neither."""
    cells = table[column]
    _refuse(table, column, is_missing(cells), "missing (NaN)")
    if holds_numbers(cells):
        values = numeric_column(table, column)
        _refuse(table, column, ~np.isfinite(values), "infinite")
        return values
    labels = labels_of(cells)
    if len(labels.categories) > MAX_LABELS:
        raise InputError(
            f"{column!r} has {len(labels.categories):,} different labels; "
            f"a feature can have at most {MAX_LABELS}"
        )
    return labels


def labels_of(cells: pd.Series) -> pd.Categorical:
    """The cells as categories, with one spelling for each label.

    The categories are sorted, so the order of the rows does not matter. No comes before yes.
    """
    if is_answers(cells):
        says_yes = yes_no_column(cells.to_frame("answer"), "answer")
        spellings = [cells[says_yes == answer].mode().tolist()[0] for answer in (False, True)]
        return pd.Categorical.from_codes(says_yes.astype(int), pd.Index(spellings))
    cells = cells.astype(object)
    if pd.api.types.infer_dtype(cells) == "string":
        cells = unify_spellings(cells)
    return pd.Categorical(cells, sorted(cells.unique(), key=str))


def is_answers(cells: pd.Series) -> bool:
    """Whether the cells say yes and no. Both must occur: `n` and `f` may be near and far."""
    if len(labels := cells.unique()) > MAX_LABELS:
        return False
    words = set(map(spelling, labels))
    return words <= {*YES, *NO} and not words.isdisjoint(YES) and not words.isdisjoint(NO)


def _refuse(table: pd.DataFrame, column: str, is_bad: Mask, what: str) -> None:
    if is_bad.any():
        raise InputError(
            f"{cell_name(table, int(is_bad.argmax()), column)}: the value is {what}. "
            "Fill it in, or leave out the row or the column."
        )
