"""Rows that can be learnt from: each with its features, its class and perhaps its participant."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.arrays import Integers
from analysis.errors import InputError, cell_name
from analysis.features.columns import Columns
from analysis.features.values import MAX_LABELS, feature_values, labels_of
from analysis.tables import complete_rows, is_missing

_FEW_CLASSES = 4  # this many values are classes, even if each occurs only once


class Examples(NamedTuple):
    features: pd.DataFrame  # each column is finite floats, or categorical
    classes: Integers  # each row's place in `labels`
    labels: list[Hashable]  # in order of appearance, so that their spelling changes nothing
    participants: Integers | None = None  # numbered from 0


def varying(features: pd.DataFrame) -> pd.DataFrame:
    """The features that are not constant. A constant predicts nothing."""
    varies = [cells.nunique() > 1 for _, cells in features.items()]
    return features if all(varies) else features.loc[:, varies]


def from_arrays(X: pd.DataFrame | ArrayLike, y: ArrayLike) -> Examples:
    """Use every row and column of `X`. Rows are matched with `y` by position."""
    if not isinstance(X, pd.DataFrame) and np.asarray(X, dtype=object).ndim != 2:
        raise InputError("X must be a table, with a row for each example and a column per feature")
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X))
    if np.asarray(y, dtype=object).shape not in ((len(table),), (len(table), 1)):
        raise InputError(f"y must have one class for each of the {len(table):,} rows of X")
    if not len(table):
        raise InputError("the table has no rows")
    if table.columns.has_duplicates:
        raise InputError(f"two features are named {table.columns[table.columns.duplicated()][0]!r}")
    values = {column: feature_values(table, column) for column in table.columns}
    return Examples(pd.DataFrame(values, index=pd.RangeIndex(len(table))), *_classes(y))


def from_table(table: pd.DataFrame, columns: Columns) -> Examples:
    """Use the rows that have the target and every feature, and say what is left out."""
    columns.announce()
    rows = complete_rows(table, [columns.target, *columns.features])
    examples = from_arrays(rows[columns.features], rows[columns.target])
    if columns.participant is None:
        return examples
    participants, _ = pd.factorize(rows[columns.participant], use_na_sentinel=False)
    return examples._replace(participants=participants)


def _classes(y: ArrayLike) -> tuple[Integers, list[Hashable]]:
    name = getattr(y, "name", None) or "y"
    cells = pd.Series(np.asarray(y, dtype=object).ravel(), name=name)
    if (missing := is_missing(cells)).any():
        where = cell_name(y, int(missing.argmax()), name)
        raise InputError(f"{where}: there is no class. Fill it in, or leave out the row.")
    classes, labels = pd.factorize(labels_of(cells))
    has_fractions = any(isinstance(label, float) and label % 1 for label in labels)
    seldom_recur = len(labels) > len(classes) / 2 if has_fractions else len(labels) == len(classes)
    if len(labels) > MAX_LABELS or (seldom_recur and len(labels) > _FEW_CLASSES):
        raise InputError(
            f"the target, {name!r}, has {len(labels):,} different values in {len(classes):,} "
            f"rows. It must hold classes that recur, at most {MAX_LABELS}, not measurements or "
            "names."
        )
    return classes, labels.tolist()
