"""Take counts and a model from a data frame's columns, and add columns of results to it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal.constants import COUNTS, PAIR_COUNTS
from analysis.causal.counts import Counts, checked_count
from analysis.causal.priors import Prior, check_odds, named_prior
from analysis.checks import check_choice
from analysis.errors import InputError, cell_name
from analysis.tables import find_column, is_missing, numeric_column, require_column

Codes = NDArray[np.intp]  # for each row, a position in a list of choices

_ABOUT_COUNTS = (
    "The counts are e1_c1 and e0_c1 (effect and no effect with the cause), "
    "and e1_c0 and e0_c0 (the same without it). A table of trials needs --cause and --effect. "
    "One with a column of successes and a column of failures needs --no-effect too."
)


def counts_of(frame: pd.DataFrame, names: Sequence[str] = COUNTS) -> Counts:
    """The frame's counts, as an array with a row for each of `names`.

    Raises:
        InputError: A column is not there, or a cell is missing or is no count.
    """
    columns = (require_column(frame, name, _ABOUT_COUNTS) for name in names)
    return np.array([count_column(frame, column) for column in columns])


def count_names(frame: pd.DataFrame) -> Sequence[str]:
    """The counts that a table of counts has: those for one candidate, or for two."""
    return PAIR_COUNTS if any(find_column(frame, name) for name in PAIR_COUNTS) else COUNTS


def count_column(frame: pd.DataFrame, column: str) -> Counts:
    cells = pd.Series(numeric_column(frame, column), frame.index, copy=False)
    return checked_count(column, cells).astype(np.int64)


def choices_of(
    frame: pd.DataFrame, name: str, choices: Sequence[str], given: str | None = None
) -> Codes:
    """Each row's choice: the one given, or else its cell in column `name`, or else the first.

    Raises:
        InputError: That is none of `choices`.
    """
    if given is not None or (column := find_column(frame, name)) is None:
        return np.full(len(frame), choices.index(check_choice(name, given or choices[0], choices)))
    codes = pd.Index(choices).get_indexer(pd.Index(words_of(frame, column)))
    if (codes < 0).any():
        row = int(codes.argmin())
        cell = frame[column].iloc[row]
        found = "empty" if pd.isna(cell) else repr(str(cell))
        raise InputError(
            f"{cell_name(frame, row, column)} is {found}; it must be one of {', '.join(choices)}"
        )
    return codes


def words_of(frame: pd.DataFrame, column: str) -> "pd.Series[str]":
    """The cells in one spelling: `Yes.` gives `yes`, and `1.00` gives `1`."""
    words = frame[column].astype("string").str.strip().str.lower().fillna("")
    return words.str.replace(r"\.0*$", "", regex=True)


def priors_of(
    frame: pd.DataFrame, given: str | None, alpha: float | None, beta: float | None
) -> tuple[list[Prior], Codes]:
    """The priors in use, and each row's place among them."""
    column = prior_column(frame) if given is None else None
    if column is None:
        return [named_prior(given, alpha, beta)], np.zeros(len(frame), np.intp)
    codes, spellings = pd.factorize(words_of(frame, column))
    priors = []
    for code, spelling in enumerate(spellings):
        try:
            priors.append(named_prior(spelling, alpha, beta))
        except InputError as error:
            where = cell_name(frame, int((codes == code).argmax()), column)
            raise InputError(f"{where}: {error}. --prior overrides this column.") from None
    return priors, codes


def prior_column(frame: pd.DataFrame) -> str | None:
    """The column that names each row's prior, if there is one.

    A column called `prior` that holds only numbers is something else, such as prior beliefs.
    """
    if (column := find_column(frame, "prior")) is None:
        return None
    has_words = words_of(frame, column).str.contains("^[a-z]") & ~is_missing(frame[column])
    return column if has_words.any() else None


def odds_of(frame: pd.DataFrame, given: float | None) -> Values:
    """Each row's log prior odds."""
    if given is not None or (column := find_column(frame, "log_prior_odds")) is None:
        check_odds(0.0 if given is None else given)
        return np.full(len(frame), given or 0.0, dtype=float)
    odds = numeric_column(frame, column)
    if not (finite := np.isfinite(odds)).all():
        where = cell_name(frame, int(finite.argmin()), column)
        raise InputError(f"{where} must be a finite number")
    return odds


def with_columns(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Add columns of results. A column of the same name is renamed, unless it holds the same."""
    attrs, own_names = frame.attrs, frame.copy(deep=False)
    own_names.attrs = {}  # a column that only stands for ours keeps its name
    for name in list(added):
        if (column := find_column(own_names, str(name))) is None:
            continue
        if _says_the_same(frame, column, added[name]):
            frame = frame.rename(columns={column: name}).assign(**{str(name): added.pop(str(name))})
        else:
            frame = set_aside(frame, column)
    result = pd.concat([frame, added], axis="columns")
    result.attrs = attrs
    return result


def set_aside(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """Rename a column to `input_<name>`."""
    spare = column
    while spare in frame.columns:
        spare = f"input_{spare}"
    return frame.rename(columns={column: spare})


def _says_the_same(frame: pd.DataFrame, column: str, new: "pd.Series[Any]") -> bool:
    """Whether a column differs from `new` only in spelling or by rounding error."""
    if not pd.api.types.is_numeric_dtype(new):
        return bool((words_of(frame, column) == new).all())
    try:
        old = numeric_column(frame, column)
    except InputError:
        return False
    return np.allclose(old, new, rtol=1e-9, atol=1e-9, equal_nan=True)
