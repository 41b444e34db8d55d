"""Read from a table who rated what, on which question, and in which direction."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal import COUNTS, DIRECTIONS, baselines, choices_of, counts_of, words_of
from analysis.causal.layouts import with_counts
from analysis.checks import check_choice
from analysis.errors import InputError, cell_name, numbered_rows
from analysis.fitting.answers import rating_columns, ratings_of
from analysis.fitting.constants import ASKED_DIRECTIONS, QUERIES
from analysis.fitting.directions import Study, Words, prevention_is_negative, unstated_direction
from analysis.fitting.missing_codes import likely_codes
from analysis.fitting.reshaping import one_rating_a_row
from analysis.fitting.sample import Codes
from analysis.tables import (
    find_column,
    participant_column,
    require_column,
)
from analysis.tables.columns import unify_spellings

_DIRECTION_WORDS = {word: word for word in DIRECTIONS} | {
    "bidirectional": "unknown",
    "preventative": "preventive",
    "gen": "generative",
    "prev": "preventive",
}

logger = logging.getLogger(__name__)


def rated_rows(
    frame: pd.DataFrame,
    *,
    conditions: pd.DataFrame | None,
    rating: str | None,
    rating_range: tuple[float, float] | None,
    participant: str | bool | None,
    query: str | None,
    direction: str | None,
    by: Sequence[str] | None,
) -> pd.DataFrame:
    """Return the rows that have a rating, in our own columns. The arguments are `fit_ratings`'s.

    The columns are `study`, `query`, `scale`, `direction`, the counts and `rating`. The columns
    `experiment` and, if it is known, `participant` hold numbers in place of names. Adding up
    `unrated` over a group gives the number of its rows that were left out.

    On the "one-way" scale, a higher rating means more of the direction that was asked about. On
    the "signed" scale, prevention is negative.
    """
    frame = one_rating_a_row(numbered_rows(frame), rating, conditions)
    columns = rating_columns(frame, rating)
    frame = frame.assign(**{column: ratings_of(frame, column, rating_range) for column in columns})
    by = _present(frame, "study") if by is None else [require_column(frame, name) for name in by]
    frame, unrated = _without_unrated(frame, columns, by)
    tables = counts_of(with_counts(frame))
    delta_p = baselines(tables, "unknown")["delta_p"]
    if rating_range is None:
        _refuse_codes(frame, columns, delta_p)

    if query is None and find_column(frame, "query") is None:
        logger.warning("No query is given, so these are taken for structure ratings.")
    queries = np.take(QUERIES, choices_of(frame, "query", QUERIES, query))
    directions, ratings = _oriented(frame, columns, direction, delta_p)
    experiment = _present(frame, "study", "experiment")
    rows = {
        "study": _labels(frame, by),
        "query": queries,
        "scale": np.where(directions == "unknown", "signed", "one-way"),
        "direction": directions,
        **dict(zip(COUNTS, tables, strict=True)),
        "rating": ratings,
        "experiment": _codes(frame, experiment),
        "unrated": unrated,
    }
    who = participant_column(frame)
    if isinstance(participant, str):
        who = require_column(frame, participant)
    if who and participant is not False:
        # Participant 1 of one experiment is not participant 1 of another. A row without a name
        # counts as a participant of its own.
        codes = _codes(frame, [*experiment, who])
        rows["participant"] = np.where(frame[who].isna(), -1 - np.arange(len(frame)), codes)
    return pd.DataFrame(rows)


def _without_unrated(
    frame: pd.DataFrame, columns: list[str], by: Sequence[str]
) -> tuple[pd.DataFrame, Codes]:
    """Return the rows that have a rating, and a column that counts those that have none.

    Rows of one study, query, framing and direction are counted together. Their count stands
    beside the first of them that has a rating, and the rest get 0.
    """
    rated = frame[columns].notna().any(axis="columns").to_numpy()
    if not rated.any():
        raise InputError(f"The column {columns[0]!r} has no ratings to fit.")
    if rated.all():
        return frame, np.zeros(len(frame), np.intp)
    counts = f"{(~rated).sum():,}", f"{len(frame):,}"
    logger.warning("Left out %s of %s rows, for lack of a rating in %r.", *counts, columns[0])
    kinds = _codes(frame, [*by, *_present(frame, "query", "framing", "direction")])
    lacking = np.bincount(kinds[~rated], minlength=len(kinds))[kinds[rated]]
    return frame[rated], np.where(pd.Index(kinds[rated]).duplicated(), 0, lacking)


def _refuse_codes(frame: pd.DataFrame, columns: list[str], delta_p: Values) -> None:
    for column in columns:
        values = frame[column].to_numpy()
        for _, rows in _studies(frame):
            rows = rows[~np.isnan(values[rows])]
            if (is_code := likely_codes(values[rows], delta_p[rows])).any():
                row, others = int(rows[is_code][0]), values[rows[~is_code]]
                raise InputError(
                    f"{cell_name(frame, row, column)} is {values[row]:g}, which looks like a code "
                    f"for a missing answer: the other ratings run from {others.min():g} to "
                    f"{others.max():g}. Give the ends of the scale, as in --range 0 100. Ratings "
                    "within them are kept, and the rest are left out."
                )


def _oriented(
    frame: pd.DataFrame, columns: list[str], given: str | None, delta_p: Values
) -> tuple[Words, Values]:
    """The direction in which to model each row, and its rating in that direction."""
    signed_column = find_column(frame, "rating_signed")
    signed = np.full(len(frame), np.nan)
    if signed_column in columns:
        signed = frame[columns[-1]].to_numpy(copy=True)
    ratings = frame[columns[0]].to_numpy(copy=True)
    if columns[0] == signed_column:
        ratings[:] = np.nan

    stated = _stated_directions(frame, given, delta_p)
    directions = np.full(len(frame), "unknown", "U10") if stated is None else stated
    for name, rows in _studies(frame):
        rows = rows[~np.isnan(ratings[rows])]
        study = Study(name, ratings[rows], delta_p[rows])
        if stated is None and signed_column not in columns:
            directions[rows] = unstated_direction(study)
        elif prevention_is_negative(study, preventive := directions[rows] == "preventive"):
            ratings[rows[preventive]] *= -1

    way = np.where(directions == "preventive", -1, 1)
    ratings = np.where(np.isnan(ratings), way * signed, ratings)
    signed = np.where(np.isnan(signed), way * ratings, signed)
    unknown = (directions == "unknown") | (given == "unknown")
    if given is None and (framing := find_column(frame, "framing")):
        unknown |= (words_of(frame, framing) == "bidirectional").to_numpy(bool)
    return np.where(unknown, "unknown", directions), np.where(unknown, signed, ratings)


def _stated_directions(frame: pd.DataFrame, given: str | None, delta_p: Values) -> Words | None:
    """The direction in which each rating is written down, if the caller or the table says."""
    if given is not None and check_choice("direction", given, ASKED_DIRECTIONS) != "unknown":
        own = np.where(delta_p < 0, "preventive", "generative")
        return own if given == "contingency" else np.full(len(frame), given, "U10")
    # Even if the caller says "unknown", the table may say in which direction a rating was written.
    column = find_column(frame, "direction")
    if column is None and (framing := find_column(frame, "framing")):
        column = framing if words_of(frame, framing).isin(_DIRECTION_WORDS).all() else None
    if column is None:
        return None if given is None else np.full(len(frame), given, "U10")
    words, meanings = zip(*_DIRECTION_WORDS.items(), strict=True)
    stated: Words = np.take(meanings, choices_of(frame, column, words))
    return stated


def _studies(frame: pd.DataFrame) -> Iterator[tuple[str, NDArray[np.intp]]]:
    """Yield the words that start a message about a study, and its rows. Scales may differ."""
    names = pd.Series(_labels(frame, _present(frame, "study")))
    studies = names.groupby(names, sort=False).indices
    for name, rows in studies.items():
        yield f"{name}: " if len(studies) > 1 else "", np.asarray(rows)


def _present(frame: pd.DataFrame, *names: str) -> list[str]:
    return [column for name in names if (column := find_column(frame, name))]


def _codes(frame: pd.DataFrame, columns: Sequence[str]) -> Codes:
    """A number for each different combination of cells, in the order in which they come."""
    if not columns:
        return np.zeros(len(frame), np.intp)
    groups = frame.groupby(list(dict.fromkeys(columns)), sort=False, dropna=False, observed=True)
    return np.asarray(groups.ngroup(), np.intp)


def _labels(frame: pd.DataFrame, columns: Sequence[str]) -> NDArray[np.object_]:
    codes = _codes(frame, columns)
    cells = frame[list(columns)].iloc[np.unique(codes, return_index=True)[1]]
    words = cells.astype("string").fillna("?").apply(unify_spellings).to_numpy()
    return np.array([", ".join(row) or "all rows" for row in words], object)[codes]
