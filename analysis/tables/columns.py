"""Find a column however its name was typed, and take numbers from it."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from analysis.errors import InputError, cell_name
from analysis.tables.values import plain_numbers

logger = logging.getLogger(__name__)


def name_key(name: object) -> str:
    """What two spellings of one name share: `E1 C1`, `e1.c1` and `e1_c1` all give `e1c1`."""
    return re.sub(r"[\s_.\-\u200b\ufeff]", "", unicodedata.normalize("NFKC", str(name)).casefold())


def find_column(frame: pd.DataFrame, name: str) -> str | None:
    """Return the frame's own spelling of `name`, or None if it has no such column."""
    return _find(frame.columns, name)


def canonical_names(names: list[str], expect: Iterable[str]) -> list[str]:
    """Give the expected columns their expected spelling."""
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} columns are named {name!r}. Rename or delete all but one.")
    spelling = {_find(names, name): name for name in expect}
    return [spelling.get(name, name) for name in names]


def _find(names: Iterable[str], wanted: str) -> str | None:
    key = name_key(wanted)
    found = [name for name in names if name_key(name) == key]
    if len(found) > 1:
        raise InputError(
            f"The columns {found[0]!r} and {found[1]!r} both stand for {wanted!r}. "
            "Rename or delete one."
        )
    return found[0] if found else None


def unify_spellings(labels: "pd.Series[str]") -> "pd.Series[str]":
    """Give `Sink`, `SINK` and `sink.` the spelling that the column uses most, and say so."""
    commonest: dict[str, str] = {}
    changes = {}
    for label in labels.value_counts(sort=False).sort_values(ascending=False, kind="stable").index:
        word = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        # In a short code such as A or aB, the case may be the whole point.
        if len(word) > 2 and (usual := commonest.setdefault(word, label)) != label:
            changes[label] = usual
    if not changes:
        return labels
    examples = ", ".join(f"{old!r} as {new!r}" for old, new in list(changes.items())[:3])
    logger.warning("Column %r spells a label in several ways: reading %s.", labels.name, examples)
    return labels.map(changes).fillna(labels)


def numeric_column(frame: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """Return a column as floats, NaN where it is empty. Text is refused; rows count from 1."""
    cells = frame[column]
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    numbers, is_text = plain_numbers(pa.array(cells.astype("string"), pa.string()))
    if is_text.any():
        row = int(is_text.argmax())
        where = cell_name(cells, row, column)
        raise InputError(f"{where}: {str(cells.iloc[row])!r} is not a number.")
    return numbers
