"""From a user's table to examples that can be learnt from, or to the reason why not."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.errors import InputError, cell_name
from analysis.tables import find_column, numeric_column
from analysis.tables.columns import name_key
from analysis.tables.values import ANY_NUMBER

MAX_CLASSES = 50

COLOURS = ("red", "green", "blue")
PROPERTIES = ("mass", "area", *COLOURS)
OUTCOMES = ("float", "sink", "stationary")
# The rest of a floating table says when and where a trial ran, or gives its outcome away.
_MOTION = ("height_change", "start_y", "end_y")
_SEEN = tuple(f"seen_{when}_{what}" for when in ("start", "end") for what in ("area", "x", "y"))
_BOOKKEEPING = ("trial", "recording", "reruns")  # of every task
FLOATING_COLUMNS = (*PROPERTIES, "outcome", *_MOTION, *_SEEN, "seconds", "lane", *_BOOKKEEPING)


class Examples(NamedTuple):
    features: pd.DataFrame  # finite floats
    classes: NDArray[np.intp]  # each row's place in `labels`
    labels: list[Hashable]  # in order of appearance, so that their spelling changes nothing

    def varying(self) -> pd.DataFrame:
        """The features that are not constant. A constant predicts nothing, so it never competes."""
        values = self.features.to_numpy()
        varies = np.flatnonzero((values != values[0]).any(axis=0))
        if not varies.size:
            raise InputError("every feature is constant, so none can predict the outcome")
        return self.features.take(varies, axis=1)


def from_arrays(X: pd.DataFrame | ArrayLike, y: ArrayLike) -> Examples:
    """Use every column of `X`. Rows are matched with `y` by position."""
    if not isinstance(X, pd.DataFrame) and np.asarray(X).ndim != 2:
        raise InputError("X must be a table, with a row for each example and a column per feature")
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X))
    if np.shape(y) not in ((len(table),), (len(table), 1)):
        raise InputError(f"y must have one class for each of the {len(table):,} rows of X")
    if table.empty:
        raise InputError(f"the table has no {'features' if len(table) else 'rows'}")
    if table.columns.has_duplicates:
        raise InputError(f"two features are named {table.columns[table.columns.duplicated()][0]!r}")
    columns = np.array([_finite_column(table, column) for column in table.columns])
    return Examples(pd.DataFrame(columns.T, columns=table.columns), *_classes(y))


def from_table(
    table: pd.DataFrame, target: str = "outcome", features: Sequence[str] | None = None
) -> Examples:
    """Use the named columns, or else `default_features`."""
    target = _column(table, target)
    if features is None:
        columns = default_features(table, target)
    else:
        names = [features] if isinstance(features, str) else features
        columns = [_column(table, name) for name in names]
    if target in columns:
        raise InputError(f"{target!r} is the target, so it cannot be a feature too")
    if len(table) and not columns:
        raise InputError(f"the table has no column of numbers to predict {target!r} from")
    return from_arrays(table[columns], table[target])


def default_features(table: pd.DataFrame, target: str = "outcome") -> list[str]:
    """The numeric columns, bar the target, a task's bookkeeping and what gives the target away."""
    target = _column(table, target)
    others = [name for name in table.columns if name != target]
    known: dict[str, bool] = {}  # whether a column is a feature
    if _is_floating(table, target):
        known = {name_key(name): name in PROPERTIES for name in FLOATING_COLUMNS}
    elif {"trial", "reruns"} <= set(map(name_key, table.columns)):
        known = dict.fromkeys(_BOOKKEEPING, False)
    if name_key(target) == "reward":
        known["endorphins"] = False  # the size of that reward
    return [name for name in others if known.get(name_key(name), _is_numeric(table[name]))]


def _is_floating(table: pd.DataFrame, target: str) -> bool:
    """Recognise the table even after columns were dropped or the outcomes recoded."""
    names = set(map(name_key, table.columns))
    return (
        names >= {"mass", "area"}
        or not names.isdisjoint(map(name_key, ("height_change", *_SEEN)))
        or set(map(name_key, table[target].dropna().unique())) <= set(OUTCOMES)
    )


def _is_numeric(cells: pd.Series) -> bool:
    """Mostly numbers will do, so that a typing slip is reported and does not hide a feature."""
    cells = cells.dropna()
    if cells.empty or pd.api.types.is_numeric_dtype(cells):
        return not cells.empty
    sample = [str(cell).strip() for cell in cells.head(1000)]
    return sum(bool(re.fullmatch(ANY_NUMBER, cell)) for cell in sample) > len(sample) / 2


def _column(table: pd.DataFrame, name: str) -> str:
    found = name if name in table else find_column(table, name)
    if found is None:
        known = ", ".join(map(str, table.columns[:30]))
        raise InputError(f"the table has no column {name!r}. Its columns include: {known}")
    return found


def _finite_column(table: pd.DataFrame, column: str) -> NDArray[np.float64]:
    values = numeric_column(table, column)
    if (bad := np.flatnonzero(~np.isfinite(values))).size:
        what = "missing (NaN)" if np.isnan(values[bad[0]]) else "infinite"
        raise InputError(
            f"{cell_name(table, bad[0], column)}: the value is {what}. "
            "Fill it in, or leave out the row or the column."
        )
    return values


def _classes(y: ArrayLike) -> tuple[NDArray[np.intp], list[Hashable]]:
    classes, labels = pd.factorize(np.asarray(y, dtype=object).ravel())
    if (missing := np.flatnonzero(classes < 0)).size:
        where = cell_name(y, missing[0], getattr(y, "name", None) or "y")
        raise InputError(f"{where}: there is no class. Fill it in, or leave out the row.")
    if len(labels) == 1:
        raise InputError(f"there is only one class, {labels[0]!r}, so there is nothing to predict")
    if len(labels) > MAX_CLASSES or len(labels) == len(classes) > len(OUTCOMES):
        raise InputError(
            f"the target has {len(labels):,} different values in {len(classes):,} rows. "
            f"It must hold classes that recur, at most {MAX_CLASSES}, not measurements or names."
        )
    return classes, list(labels)
