"""What `analysis` raises, and how a message names cells and columns."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

FILE_ROW = "file_row"  # the name of an index that skips the rows that were left out of a file
_NAMES_SAID = 30
_CHARACTERS_SAID = 80


class InputError(ValueError):
    """A table or an argument cannot be used. The message says where, and why."""


def numbered_rows(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Number the rows, so that a message can name a row of the file after others are dropped."""
    if frame.index.name == FILE_ROW:
        return frame
    return frame.reset_index(drop=True).rename_axis(FILE_ROW)


def listed(names: Iterable[object]) -> str:
    """The names with commas between them, cut short if they would fill a screen."""
    said = list(map(str, names))
    more = f" and {len(said) - _NAMES_SAID:,} more" if len(said) > _NAMES_SAID else ""
    return ", ".join(said[:_NAMES_SAID]) + more


def shown(value: object) -> str:
    """A value as a message should quote it. Something as large as a table is named by its type."""
    text = repr(value)
    return (
        text
        if len(text) <= _CHARACTERS_SAID and "\n" not in text
        else f"this {type(value).__name__}"
    )


def cell_name(cells: object, position: int, column: object) -> str:
    """Say where a cell of a column or a table is, counting rows from 1."""
    index = getattr(cells, "index", None)
    if index is not None and getattr(index, "name", None) == FILE_ROW:
        position = index[position]
    return f"Row {position + 1}, column {column!r}"
