"""Find the column of ratings, and read its cells as numbers."""

import logging

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal.layouts import have_no_counts
from analysis.errors import InputError, cell_name
from analysis.tables import find_column, name_key, numeric_column, require_column

_RATING_NAMES = {
    f"{before}{word}{after}"
    for word in ("rating", "judgment", "judgement", "response", "estimate")
    for before in ("", "mean", "causal", "human", "slider", "rating")
    for after in ("", "s", "mean")
} | {"mean"}
_NUMBER = r"[-+]?\d+(?:\.\d+)?"
# A number may have a label: "61%", "7 - Definitely", "7 (a lot)" or "Definitely (7)".
_LABELLED = (
    rf"^({_NUMBER})\s*(?:%|[-–—=:(.)]\s*[^\W\d]\D*)$",
    rf"^\D+\(({_NUMBER})\)$",
)
_KINDS_OF_SCREEN = ("trial_type", "task", "zone_type", "display")  # in jsPsych and Gorilla

logger = logging.getLogger(__name__)


def rating_columns(frame: pd.DataFrame, given: str | None) -> list[str]:
    """The column of ratings, and then `rating_signed` if the table has both."""
    if given:
        return [require_column(frame, given)]
    found = (find_column(frame, name) for name in ("rating", "rating_signed"))
    if columns := [column for column in found if column]:
        return columns
    if len(columns := [name for name in frame.columns if name_key(name) in _RATING_NAMES]) == 1:
        logger.warning("Reading the column %r as the ratings.", columns[0])
        return columns
    hint = (
        'If each participant has a column of ratings, name them all, as in --rating "s*". If each '
        "condition has one, add --conditions."
    )
    return [require_column(frame, "rating", hint)]


def ratings_of(frame: pd.DataFrame, column: str, limits: tuple[float, float] | None) -> Values:
    """A column's numbers, with NaN for any that lie outside the limits."""
    values = numbers_of(frame, column)
    if np.isinf(values).any():
        raise InputError(f"{cell_name(frame, int(np.isinf(values).argmax()), column)} is infinite")
    if limits is None:
        return values
    low, high = limits
    if not low < high:
        raise InputError(f"the range must run from low to high, not from {low:g} to {high:g}")
    if column == find_column(frame, "rating_signed"):
        low = min(low, -high)
    outside = (values < low) | (values > high)
    if outside.any():
        row = int(outside.argmax())
        logger.warning(
            "Ratings outside the range count as missing: %s in all. The first is %g (%s).",
            *(f"{outside.sum():,}", values[row], cell_name(frame, row, column)),
        )
    return np.where(outside, np.nan, values)


def numbers_of(frame: pd.DataFrame, column: str) -> Values:
    """A column's numbers without their labels. A screen that asked for no rating gives NaN."""
    cells = frame[column]
    if not pd.api.types.is_numeric_dtype(cells):
        cells = cells.astype("string")
        for pattern in _LABELLED:
            cells = cells.str.replace(pattern, r"\1", regex=True)
    cells = cells.mask(_are_other_screens(frame, cells))
    return numeric_column(cells.to_frame(column), column)


def _are_other_screens(frame: pd.DataFrame, answers: pd.Series) -> NDArray[np.bool_]:
    """Find the rows of screens that asked for no rating, such as the instructions.

    Such a row has no counts. Also, its answer is not a number, or its kind of screen never has
    counts. Any other row without counts may be a mistake, so it is kept and refused later.
    """
    if not (bare := have_no_counts(frame)).any():
        return bare
    is_other = pd.to_numeric(answers, errors="coerce").isna().to_numpy()
    for column in filter(None, (find_column(frame, name) for name in _KINDS_OF_SCREEN)):
        kinds = frame[column]
        is_other = is_other | (kinds.notna() & ~kinds.isin(kinds[~bare].unique())).to_numpy()
    return np.asarray(bare & is_other)
