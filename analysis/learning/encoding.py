"""Turn a table of objects into an array of floats, in the same way at every call.

A number stays itself, a label becomes its place among its column's labels, and a gap becomes NaN.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from analysis.arrays import Mask, Values
from analysis.errors import InputError, cell_name
from analysis.features.values import MAX_LABELS, holds_numbers, is_answers, labels_of
from analysis.tables import is_missing, numeric_column
from analysis.tables.gaps import spelling


class CellTypeError(InputError, TypeError):
    """A cell holds a list or the like. scikit-learn expects a `TypeError` for that."""


@dataclass(frozen=True)
class Encoding:
    """What each column holds. A column's first values settle whether it has numbers or labels."""

    names: tuple[Hashable, ...]
    numbers: frozenset[Hashable] = frozenset()
    labels: dict[Hashable, list[Hashable]] = field(default_factory=dict)

    def read(self, table: pd.DataFrame) -> tuple[Values, "Encoding"]:
        """The table's rows as floats, and an encoding that knows their new labels too.

        Raises:
            InputError: A cell is infinite, or is text in a column of numbers.
        """
        if len(self.numbers) == len(self.names):  # the usual case, far quicker this way
            plain = table.to_numpy()
            if plain.dtype.kind in "iuf" and not np.isinf(plain).any():
                return plain.astype(float), self
        values = np.full(table.shape, np.nan)
        numbers, labels = set(self.numbers), dict(self.labels)
        for at, (name, (column, cells)) in enumerate(zip(self.names, table.items(), strict=True)):
            _refuse_containers(cells)
            if name in numbers or (name not in labels and _starts_numbers(cells)):
                numbers.add(name)
                values[:, at] = _finite_numbers(table, column)
            elif (is_given := _has_label(cells)).any():
                labels[name] = list(labels.get(name, ()))
                values[is_given, at] = _places(cells[is_given], labels[name])
        return values, Encoding(self.names, frozenset(numbers), labels)

    def check_labels(self) -> None:
        for name, labels in self.labels.items():
            if len(labels) > MAX_LABELS:
                raise InputError(
                    f"{name!r} has {len(labels):,} different labels, and a feature can have up to "
                    f"{MAX_LABELS}. Leave the column out, or join some of its labels."
                )

    def columns(self, values: Values) -> dict[Hashable, Any]:
        """Turn rows back into columns: arrays of floats, and categoricals of the labels in them."""
        columns: dict[Hashable, Any] = dict(zip(self.names, values.T, strict=True))
        for name in self.labels:
            cells = self.labels_at(name, columns[name])
            found = sorted(pd.unique(cells[~np.isnan(columns[name])]), key=str)
            if len(found) == 2 and is_answers(pd.Series(found)):
                found = labels_of(pd.Series(found)).categories.tolist()  # no before yes
            columns[name] = pd.Categorical(cells, pd.Index(found, dtype=object))
        return columns

    def labels_at(self, name: Hashable, places: Values) -> np.ndarray:
        """The label at each place, or None for a gap or a label that is not known."""
        labels = np.array([*self.labels[name], None], dtype=object)
        return labels[np.fmin(places, len(labels) - 1).astype(np.intp)]


def _refuse_containers(cells: pd.Series) -> None:
    if cells.dtype == object and not (is_plain := cells.map(pd.api.types.is_scalar)).all():
        row = int(is_plain.argmin())
        raise CellTypeError(
            f"{cell_name(cells, row, cells.name)}: each cell of the argument must be a string or "
            f"a number, not a {type(cells.iloc[row]).__name__}."
        )


def _starts_numbers(cells: pd.Series) -> bool:
    given = cells[~is_missing(cells)]
    return not given.empty and holds_numbers(given.infer_objects())


def _has_label(cells: pd.Series) -> Mask:
    """Only an empty cell is a gap. One row cannot show whether a word like "none" is a label."""
    return np.array([not (pd.isna(cell) or str(cell).strip() == "") for cell in cells.tolist()])


def _finite_numbers(table: pd.DataFrame, column: Any) -> Values:
    numbers = numeric_column(table, column)
    if (is_infinite := np.isinf(numbers)).any():
        where = cell_name(table, int(is_infinite.argmax()), column)
        raise InputError(f"{where}: the value is infinite. Give a number, or leave the cell empty.")
    return numbers


def _places(cells: pd.Series, labels: list[Hashable]) -> list[int]:
    """Each cell's place in `labels`, to which new ones are added. Letter case does not matter."""
    places = {spelling(label): at for at, label in enumerate(labels)}
    of_cell = {}
    for cell in dict.fromkeys(given := cells.tolist()):
        of_cell[cell] = places.setdefault(spelling(cell), len(labels))
        if of_cell[cell] == len(labels):
            labels.append(cell)
    return [of_cell[cell] for cell in given]
