"""Rearrange a table so that each row has one rating and its counts."""

import logging
import re

import numpy as np
import pandas as pd

from analysis.causal import COUNTS, counts_of
from analysis.causal.layouts import with_counts
from analysis.codes import spellings
from analysis.errors import InputError, cell_name, listed
from analysis.fitting.answers import numbers_of
from analysis.fitting.constants import CONDITION_LABELS, MAX_ROWS
from analysis.tables import find_column, participant_column, require_column

logger = logging.getLogger(__name__)


def one_rating_a_row(
    frame: pd.DataFrame, rating: str | None, conditions: pd.DataFrame | None
) -> pd.DataFrame:
    """Return a table whose rows each have a rating and its counts, as `fit_ratings` describes.

    A `rating` such as "Q*" stands for several columns. They become one column, named "Q*".
    """
    is_pattern = rating is not None and "*" in rating and rating not in frame.columns
    pattern = rating if is_pattern else None
    if conditions is not None:
        conditions = _checked(conditions)
        if (key := find_column(frame, "condition")) is None:
            return _by_participant(frame, rating, conditions)
        frame = _joined(frame, key, conditions)
    return _by_condition(frame, pattern) if pattern else frame


def _checked(conditions: pd.DataFrame) -> pd.DataFrame:
    """The conditions' names, counts and labels, under our own column names."""
    try:
        if (key := find_column(conditions, "condition")) is None:
            raise InputError("There must be a column 'condition', with the name of each.")
        names = spellings(conditions[key])
        if (unclear := (names.isna() | names.duplicated()).to_numpy()).any():
            where = cell_name(conditions, int(unclear.argmax()), key)
            raise InputError(f"{where} must give the condition a name of its own.")
        counts = dict(zip(COUNTS, counts_of(with_counts(conditions)), strict=True))
    except InputError as error:
        raise InputError(f"In the conditions: {error}") from None
    found = {name: find_column(conditions, name) for name in ("condition", *CONDITION_LABELS)}
    labels = {name: conditions[column].to_numpy() for name, column in found.items() if column}
    return pd.DataFrame(labels | counts)


def _joined(frame: pd.DataFrame, key: str, conditions: pd.DataFrame) -> pd.DataFrame:
    names = spellings(frame[key])
    places = pd.Index(spellings(conditions["condition"])).get_indexer(pd.Index(names))
    if (unknown := (places < 0) & names.notna().to_numpy()).any():
        name = frame[key].iloc[row := int(unknown.argmax())]
        raise InputError(
            f"{cell_name(frame, row, key)} is {str(name)!r}, which is none of the conditions."
        )
    return _with_conditions(frame, conditions.reindex(places))


def _with_conditions(frame: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    added = rows.drop(columns="condition").items()
    return frame.assign(
        **{find_column(frame, str(name)) or str(name): cells.to_numpy() for name, cells in added}
    )


def _by_participant(
    frame: pd.DataFrame, rating: str | None, conditions: pd.DataFrame
) -> pd.DataFrame:
    """Each row is a participant, and each condition has a column."""
    names = [(rating or "*").replace("*", str(name)) for name in conditions["condition"]]
    lacking = [name for name in names if find_column(frame, name) is None]
    if lacking or (rating and "*" not in rating):
        raise InputError(
            f"The ratings need a column 'condition', or a column for each condition, but have no "
            f"{(lacking or ['condition'])[0]!r}. Name the first with --column condition=YOURS, or "
            'the others as in --rating "Q*", where * stands for the condition.'
        )
    columns = [require_column(frame, name) for name in names]
    long = _stacked(frame, columns, rating or "rating", np.tile(range(len(frame)), len(columns)))
    return _with_conditions(long, conditions.take(np.repeat(range(len(columns)), len(frame))))


def _by_condition(frame: pd.DataFrame, pattern: str) -> pd.DataFrame:
    """Each row is a condition, and each participant has a column."""
    like = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.IGNORECASE)
    ours = {find_column(frame, name) for name in (*COUNTS, "condition", *CONDITION_LABELS)}
    columns = [name for name in frame.columns if like.fullmatch(str(name)) and name not in ours]
    if not columns:
        raise InputError(f"The table has no column with a name like {pattern!r}.")
    logger.warning("Reading each of %s as one participant's ratings.", listed(columns))
    return _stacked(frame, columns, pattern, np.repeat(range(len(columns)), len(frame)))


def _stacked(
    frame: pd.DataFrame, columns: list[str], name: str, participants: np.ndarray
) -> pd.DataFrame:
    """A copy of the rows for each of `columns`, with its ratings under `name`."""
    if (total := len(frame) * len(columns)) > MAX_ROWS:
        raise InputError(f"a fit is limited to {MAX_ROWS:,} ratings, and the table has {total:,}")
    ratings = np.concatenate([numbers_of(frame, column) for column in columns])
    rest = frame.drop(columns=columns)
    long = rest.take(np.tile(np.arange(len(frame)), len(columns))).assign(**{name: ratings})
    return long if participant_column(rest) else long.assign(participant=participants)
