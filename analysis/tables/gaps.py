"""Cells that hold no value, and the rows and columns that are left out for them."""

import logging
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.errors import InputError, numbered_rows
from analysis.tables.values import ANY_NUMBER, GAPS

YES = ("1", "yes", "y", "true", "t", "present")
NO = ("0", "no", "n", "false", "f", "absent")

_ALSO_LABELS = ("none", "-", ".")  # gaps among numbers or yes and no, but labels among other words

logger = logging.getLogger(__name__)


def spelling(cell: object) -> str:
    """Simplify a code for comparing: `Yes.` gives `yes`, and `1.00` gives `1`."""
    word = unicodedata.normalize("NFKC", str(cell)).strip().casefold()
    try:
        return repr(float(word.replace(",", "."))).removesuffix(".0")
    except ValueError:
        return word.removesuffix(".")


def is_missing(cells: pd.Series) -> NDArray[np.bool_]:
    """Which cells are empty, or hold a word for a gap such as `NA`."""
    if pd.api.types.is_numeric_dtype(cells):
        return np.asarray(pd.isna(cells.array))
    codes, labels = pd.factorize(cells)
    is_gap = pd.Index(labels.astype(str)).str.strip().str.lower().isin(GAPS)
    others = labels[~is_gap][:100]
    gaps = set(GAPS)
    if not all(spelling(x) in YES + NO or re.fullmatch(ANY_NUMBER, str(x)) for x in others):
        gaps -= set(_ALSO_LABELS)
        if all(re.fullmatch("[A-Z]{2}", str(label)) for label in others):
            gaps.remove("na")  # beside EU, it is North America
    is_gap[is_gap] = [str(label).strip().lower() in gaps for label in labels[is_gap]]
    return np.append(is_gap, True)[codes]


def is_mostly_empty(cells: pd.Series) -> bool:
    """Whether more than half of the cells are missing."""
    return bool(is_missing(cells).sum() > len(cells) / 2)


def complete_rows(frame: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    """Return the rows that have a value in each of `columns`, with one remark about the others.

    If rows are left out, the index is `file_row`, so that errors still name the right row.
    Raises `InputError` if that leaves no row.
    """
    gaps = {name: gap for name in columns if (gap := is_missing(frame[name])).any()}
    if not gaps:
        return frame
    lacking: NDArray[np.bool_] = np.logical_or.reduce(list(gaps.values()))
    *names, last = map(repr, gaps) if len(gaps) <= 5 else [*map(repr, list(gaps)[:4]), "others"]
    where = f"{', '.join(names)} or {last}" if names else last
    if lacking.all():
        raise InputError(f"Every row lacks a value in {where}.")
    logger.warning(
        "Left out %s of %s rows, for lack of a value in %s.",
        f"{lacking.sum():,}",
        f"{len(frame):,}",
        where,
    )
    return numbered_rows(frame)[~lacking]
