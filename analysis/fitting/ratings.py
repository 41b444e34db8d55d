"""Work out from a table what people were asked, and which way their ratings point."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.causal import Floats
from analysis.causal.frames import choices_of, column_of, counts_of, words_of
from analysis.causal.names import COUNTS, DIRECTIONS, QUERIES
from analysis.errors import InputError, cell_name
from analysis.tables import find_column, numeric_column
from analysis.tables.columns import unify_spellings

logger = logging.getLogger(__name__)


def rated_conditions(
    frame: pd.DataFrame,
    rating: str | None,
    query: str | None,
    direction: str | None,
    by: Sequence[str] | None,
) -> pd.DataFrame:
    """Return each row's `study`, `query`, `scale`, `direction`, counts and `rating`.

    On the "one-way" scale a higher rating is more of the direction that was asked about. On the
    "signed" scale the direction is unknown and prevention is negative. A structure question asks
    only whether there is a link, so there the size of a signed rating is what counts.
    """
    tables = counts_of(frame)
    if query is None and find_column(frame, "query") is None:
        logger.warning("No query is given, so these are taken for structure ratings.")
    queries = np.take(QUERIES, choices_of(frame, "query", QUERIES, query))
    directions, ratings = _oriented(frame, rating, direction)
    signed = directions == "unknown"
    return pd.DataFrame(
        {
            "study": _studies(frame, by),
            "query": queries,
            "scale": np.where(signed, "signed", "one-way"),
            "direction": directions,
            **dict(zip(COUNTS, tables, strict=True)),
            "rating": np.where(signed & (queries == "structure"), abs(ratings), ratings),
        }
    )


def _oriented(
    frame: pd.DataFrame, rating: str | None, direction: str | None
) -> tuple[NDArray[np.str_], Floats]:
    """The direction in which to model each row, and its rating in that direction."""
    signed_column = None if rating else find_column(frame, "rating_signed")
    column = column_of(frame, rating or find_column(frame, "rating") or signed_column or "rating")
    ratings = _finite(frame, column)

    has_column = find_column(frame, "direction") is not None
    if direction is None and not has_column and (ratings < 0).any():
        logger.warning("Some ratings are negative and no direction is given, so it is unknown.")
        direction = "unknown"
    # To call the direction unknown does not change the way that the ratings were written down.
    stated = None if direction == "unknown" and has_column else direction
    directions = np.take(DIRECTIONS, choices_of(frame, "direction", DIRECTIONS, stated))
    preventive = directions == "preventive"
    if column == find_column(frame, "rating_signed") or _prevention_is_negative(
        ratings, preventive
    ):
        ratings = np.where(preventive, -ratings, ratings)

    unknown = (directions == "unknown") | (direction == "unknown")
    if direction is None and (framing := find_column(frame, "framing")):
        unknown |= (words_of(frame, framing) == "bidirectional").to_numpy(bool)
    signed = np.where(preventive, -ratings, ratings)
    if signed_column:
        signed = _finite(frame, signed_column)
    return np.where(unknown, "unknown", directions), np.where(unknown, signed, ratings)


def _prevention_is_negative(ratings: Floats, preventive: NDArray[np.bool_]) -> bool:
    if is_negative := bool(np.nansum(ratings[preventive]) < 0 <= np.nansum(ratings[~preventive])):
        logger.warning("Preventers are rated below zero, so lower is taken for more preventive.")
    return is_negative


def _studies(frame: pd.DataFrame, by: Sequence[str] | None) -> list[str]:
    if by is None:
        by = ["study"] if find_column(frame, "study") else []
    cells = frame[[column_of(frame, name) for name in by]].astype("string").fillna("?")
    return [", ".join(row) or "all rows" for row in cells.apply(unify_spellings).to_numpy()]


def _finite(frame: pd.DataFrame, column: str) -> Floats:
    values = numeric_column(frame, column)
    if np.isinf(values).any():
        raise InputError(f"{cell_name(frame, int(np.isinf(values).argmax()), column)} is infinite")
    return values
