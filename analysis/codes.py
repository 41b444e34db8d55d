"""The codes that people write in cells, such as 2 for yes, or −99 for no answer."""

from collections.abc import Iterable

import pandas as pd

from analysis.tables import is_missing, require_column
from analysis.tables.gaps import spelling


def spellings(cells: pd.Series) -> "pd.Series[str]":
    """Each cell in a standard spelling, so that `2`, `2.0` and ` 2` are equal. Gaps stay gaps."""
    filled = cells.astype(object).mask(is_missing(cells))
    return filled.map({label: spelling(label) for label in filled.dropna().unique()}).astype(object)


def without_codes(frame: pd.DataFrame, codes: Iterable[str]) -> pd.DataFrame:
    """Empty the cells that hold a code for no answer.

    A code such as `-99` applies to every column, and `pill=9` only to the column `pill`.
    """
    frame = frame.copy(deep=False)
    for text in codes:
        name, _, code = text.rpartition("=")
        for column in [require_column(frame, name)] if name else frame.columns:
            cells = frame[column]
            if pd.api.types.is_float_dtype(cells):  # too many different values to spell each
                is_code = cells == pd.to_numeric(spelling(code), errors="coerce")
            else:
                is_code = spellings(cells) == spelling(code)
            if is_code.any():
                frame[column] = cells.mask(is_code)
    return frame
