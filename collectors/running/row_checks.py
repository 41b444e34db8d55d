"""Check each row before it is recorded, so that a long run never ends in an unreadable table."""

import inspect
import reprlib
from collections.abc import Mapping
from typing import Any, get_args

from collectors.task import Column, ColumnType, Role, Row, require
from pagiclient import InputError

RUN_COLUMNS = {
    "trial": Column("chosen", "", "The trial's number, from 1.", "integer", "bookkeeping"),
    "reruns": Column(
        "derived", "", "How often it was spoilt before it succeeded.", "integer", "bookkeeping"
    ),
}
_EXACT = 2**53  # above this, a column of floats would round whole numbers
_WORDS = {"number": "a number", "integer": "a whole number", "boolean": "True or False"}


class RowChecker:
    """Checks that each column keeps one type: the declared one, or that of its first value."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        require(
            isinstance(columns, Mapping),
            f"columns() must return a dict with a Column for each name, not {show(columns)}.",
        )
        for name, column in columns.items():
            _check_column(name, column)
        self._types: dict[str, ColumnType | None] = {n: c.type for n, c in columns.items()}
        self._with_fractions = {name for name, type in self._types.items() if type == "number"}
        self._with_long_integers: set[str] = set()

    def check(self, row: object) -> Row:
        """Return the row with Python's values for NumPy's. Raises `InputError` for a bad row."""
        if not isinstance(row, dict) or row.keys() != self._types.keys():
            raise InputError(
                f"A trial must return a dict of {sorted(self._types)}, not {show(row)}. "
                "Its keys are the names that columns() gives."
            )
        plain = {n: v.item() if getattr(v, "shape", None) == () else v for n, v in row.items()}
        for name, value in plain.items():
            if inspect.iscoroutine(value):
                value.close()
                raise InputError(f"A trial's {name} is a call that lacks its `await`.")
            if need := self._unmet_need(name, value):
                raise InputError(f"A trial's {name} must be {need}, not {show(value)}.")
        return plain

    def learn(self, recorded_row: Row) -> None:
        """Note the types in a row from before a resume, so that later rows must match them."""
        for name in self._types:
            self._unmet_need(name, recorded_row[name])

    def _unmet_need(self, name: str, value: Any) -> str | None:
        if value is None:
            return None
        if not isinstance(value, int | float | str):
            return "one number or text"
        found = _type_of(value)
        wanted = self._types[name] = self._types[name] or found
        if wanted != found and not (wanted == "integer" and type(value) is int):
            return f"{_WORDS.get(wanted, wanted)} like the rest of its column, or None"
        if isinstance(value, str):
            return None if is_text(value) else "text that UTF-8 can hold"
        if isinstance(value, float):
            self._with_fractions.add(name)
        elif not -(2**63) <= value < 2**63:
            return "a number that fits into 64 bits, or else text"
        elif abs(value) > _EXACT:
            self._with_long_integers.add(name)
        if name in self._with_fractions and name in self._with_long_integers:
            return "in a column that does not mix fractions with whole numbers above 2**53"
        return None


def _check_column(name: str, column: Column) -> None:
    require(is_text(name) and name != "", f"A column's name is text, not {show(name)}.")
    require(name not in RUN_COLUMNS, f"A column cannot be named {name}: every run has that one.")
    require(
        isinstance(column, Column) and all(map(is_text, column[:3])),
        f"The column {name} must be a Column(kind, unit, description) of text.",
    )
    for field, choices in ("type", get_args(ColumnType)), ("role", get_args(Role)):
        require(
            (chosen := getattr(column, field)) in (None, *choices),
            f"The {field} of the column {name} is one of {', '.join(choices)}, not {chosen!r}.",
        )


def _type_of(value: float | str) -> ColumnType:
    if isinstance(value, bool):
        return "boolean"
    return "text" if isinstance(value, str) else "number"


def is_text(value: object) -> bool:
    """Whether it is a string that UTF-8 can hold. Some file names, for example, are not."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def show(value: object) -> str:
    """A value, short enough for a message."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print thousands of digits
        return "so long a number"
