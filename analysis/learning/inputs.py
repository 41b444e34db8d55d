"""Check a caller's `X` and `y` the way that scikit-learn's users expect."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from analysis.errors import InputError, cell_name

Table = pd.DataFrame | ArrayLike


@contextlib.contextmanager
def as_input_error() -> Iterator[None]:
    """Give scikit-learn's refusals our type. It is a `ValueError` too, as its users expect."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None


def as_given(cells: Table) -> Table:
    """Stop NumPy from turning the numbers and gaps of a list into text, if it also holds text."""
    return np.array(cells, dtype=object) if isinstance(cells, list | tuple) else cells


def as_frame(X: Table) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        with as_input_error():
            return pd.DataFrame(check_array(as_given(X), dtype=None, ensure_all_finite=False))
    if X.empty:
        raise InputError("X must have at least one row and one column")
    if X.columns.has_duplicates:
        raise InputError(f"two features are named {X.columns[X.columns.duplicated()][0]!r}")
    return X


def outcomes_of(y: ArrayLike | None, rows: int) -> list[Any]:
    if y is None:
        raise InputError("Learner requires y to be passed, but the target y is None")
    with as_input_error():
        outcomes = column_or_1d(np.asarray(as_given(y)), warn=True)
        if len(outcomes) != rows:
            raise InputError(f"y must have one outcome for each of the {rows:,} rows of X")
        if (is_gap := pd.isna(outcomes)).any():
            where = cell_name(y, int(is_gap.argmax()), "y")
            raise InputError(f"{where}: there is no outcome. Fill it in, or leave out the row.")
        if outcomes.dtype.kind not in "biuU" and not any(isinstance(o, str) for o in outcomes):
            with np.errstate(invalid="ignore"):
                check_classification_targets(np.array(outcomes.tolist()))
    return [each.item() if isinstance(each, np.generic) else each for each in outcomes.tolist()]
