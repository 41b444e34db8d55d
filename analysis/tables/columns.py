"""Find a column however its name was typed, and take numbers from it."""

import difflib
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.errors import InputError, cell_name
from analysis.tables.values import PLAIN_NUMBER, matches, without_gaps

_ALIASES = "column_aliases"  # in a frame's attrs: the user's column for each name of ours
_NAMES_SAID = 20

logger = logging.getLogger(__name__)


def name_key(name: object) -> str:
    """Simplify a name for comparing: `E1 C1`, `e1.c1` and `e1_c1` all give `e1c1`."""
    return re.sub(r"[\s_.\-\u200b\ufeff]", "", unicodedata.normalize("NFKC", str(name)).casefold())


def use_columns(frame: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    """Say which of your columns stand for those that the models look for, as `--column` does.

    Nothing is renamed, so results and errors still name your columns.

    Args:
        frame: Your table.
        columns: Your name for each of our columns, as in `{"rating": "judgement"}`.

    Returns:
        The same rows and columns, with a note that the models read.

    Raises:
        InputError: One of the columns is not in the table.
    """
    aliases = dict(frame.attrs.get(_ALIASES, {}))
    for ours, theirs in columns.items():
        if (found := _find(frame.columns, theirs)) is None:
            raise InputError(_no_column(frame, theirs))
        aliases[name_key(ours)] = found
    frame = frame.copy(deep=False)
    if aliases:
        frame.attrs[_ALIASES] = aliases
    return frame


def find_column(frame: pd.DataFrame, name: str) -> str | None:
    """Return the frame's own name for `name`, or None if it has no such column."""
    return _find(frame.columns, frame.attrs.get(_ALIASES, {}).get(name_key(name), name))


def require_column(frame: pd.DataFrame, name: str, hint: str = "") -> str:
    """Return the frame's own name for `name`, or raise `InputError`.

    If `name` is one that we expect, give a `hint`. The error then suggests `--column`, and ends
    with the hint. If the user typed the name, give none.
    """
    if name in frame.columns and name_key(name) not in frame.attrs.get(_ALIASES, {}):
        return name
    if (found := find_column(frame, name)) is not None:
        return found
    advice = f" If it has another name there, add --column {name}=YOURS. {hint.strip()}"
    raise InputError(_no_column(frame, name) + (advice if hint else ""))


def _no_column(frame: pd.DataFrame, name: str) -> str:
    """Say that a column is not there, and which are, the nearest first."""
    names = list(map(str, frame.columns))
    by_key = {name_key(other): other for other in names}
    near = [by_key[key] for key in difflib.get_close_matches(name_key(name), by_key)]
    listed = ", ".join(list(dict.fromkeys(near + names))[:_NAMES_SAID])
    more = f" and {len(names) - _NAMES_SAID:,} more" if len(names) > _NAMES_SAID else ""
    guess = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
    return f"The table has no column {name!r}.{guess} Its columns are {listed}{more}."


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
    """Return a column as floats, with NaN where it is empty. Text raises `InputError`."""
    cells = frame[column]
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    text = without_gaps(pa.array(cells.astype("string"), pa.string()))
    if (row := pc.index(matches(text, PLAIN_NUMBER), False).as_py()) >= 0:
        where = cell_name(cells, row, column)
        raise InputError(f"{where}: {str(cells.iloc[row])!r} is not a number.")
    return np.array(text.cast(pa.float64()))
