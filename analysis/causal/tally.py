"""Turn a table of trials, frequencies or counts into rows of counts."""

from __future__ import annotations

import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.causal import successes, trial_columns
from analysis.causal.columns import (
    Codes,
    count_column,
    count_names,
    counts_of,
    set_aside,
    with_columns,
    words_of,
)
from analysis.causal.constants import COUNTS, DIRECTIONS, MODEL_COLUMNS, PAIR_COUNTS
from analysis.causal.counts import Counts, cell_of
from analysis.causal.frequencies import count_of
from analysis.causal.layouts import with_counts
from analysis.causal.priors import PRIORS
from analysis.checks import as_names, check_column_name, check_flag
from analysis.errors import InputError
from analysis.tables import (
    column_roles,
    complete_rows,
    find_column,
    name_key,
    require_column,
    yes_no_column,
)
from analysis.tables.columns import unify_spellings

logger = logging.getLogger(__name__)


class Tally(NamedTuple):
    """Rows of counts, and how they were made."""

    rows: pd.DataFrame
    cause: str | None = None  # the names of a single cause and its effect
    effect: str | None = None
    by: Sequence[str] = ()  # the columns whose values were counted apart
    running: Codes | None = None  # if the counts run on from trial to trial, each row's group


def tally(
    frame: pd.DataFrame,
    *,
    cause: str | Sequence[str] = (),
    effect: str | None = None,
    no_effect: str | None = None,
    count: str | bool | None = None,
    by: str | Sequence[str] = (),
    participant: str | bool | None = None,
    totals: bool = False,
    overridden: Collection[str] = (),
) -> Tally:
    """Count as `causal_table` describes. `overridden` names model columns that go unread."""
    causes, by = as_names("cause", cause), as_names("by", by)
    named = {"effect": effect, "no_effect": no_effect, "count": count, "participant": participant}
    for name, value in named.items():
        check_column_name(name, value)
    check_flag("totals", totals)
    by = [require_column(frame, name) for name in by]
    if pair := successes.find_pair(frame, effect, no_effect, count):
        others = [name for name in frame.columns if name not in (*pair, *by)]
        causes = causes or (others if len(others) == 1 else [])
        effect, count = pair
    if not (causes or effect or count) and (counts := _as_counts(frame)) is not None:
        frame = counts
        by += [require_column(frame, participant)] if isinstance(participant, str) else []
        return _pooled(frame, by, overridden) if by or totals else Tally(frame)

    events = trial_columns.events_of(frame, causes, effect)
    names, said = [column for column, _ in events], [*map(trial_columns.event_name, events)]
    for place, event in enumerate(events):
        frame, events[place] = trial_columns.with_two_codes(frame, event)
    person = trial_columns.participant_of(frame, participant, names)
    by = list(dict.fromkeys([person, *by] if person else by))
    trial_columns.check_apart([*names, *by])
    if pair:  # a gap in a count is an error, and is not left out
        frame = successes.as_frequencies(complete_rows(frame, [*names[:-1], *by]), *pair)
    else:
        frame = complete_rows(frame, [*names, *by])
    count = count_of(frame, count, [*names, *by])
    weights = None if count is None else count_column(frame, count)
    present = [yes_no_column(frame, *event) for event in events[:-1]]
    try:
        happened = yes_no_column(frame, *events[-1])
    except InputError as error:
        raise InputError(f"{error}{successes.advice(frame)}") from None
    groups = _groups(frame, by)
    if person and frame[person].nunique() > 1:
        logger.warning("Each value of %r is counted apart; --participant none pools them.", person)
    places = [list(frame).index(name) for name in by]
    frame = _without_namesakes(frame)
    by = list(frame.columns[places])

    if len(present) == 1 and weights is None and not totals:
        running = _running(cell_of(present[0], happened), groups).set_axis(frame.index)
        return Tally(with_columns(frame, running), said[0], said[1], by, groups)
    heads = _heads(frame, by, groups, overridden)
    if len(present) == 1:
        sums = _summed(cell_of(present[0], happened), groups, weights, COUNTS)
        return Tally(with_columns(heads, sums), said[0], said[1], by)
    rows = []
    for ours, other in (0, 1), (1, 0):
        cells = cell_of(present[ours], happened) + len(COUNTS) * ~present[other]
        labels = {"cause": said[ours], "other_cause": said[other], "effect": said[-1]}
        sums = _summed(cells, groups, weights, PAIR_COUNTS)
        rows.append(with_columns(heads, sums.assign(**labels)[[*labels, *PAIR_COUNTS]]))
    return Tally(pd.concat(rows).sort_index(kind="stable").reset_index(drop=True), by=by)


def running_counts(cause: ArrayLike, effect: ArrayLike) -> pd.DataFrame:
    """The four counts after each trial, from whether the cause and the effect were present.

    Raises:
        InputError: The two differ in length, or hold something other than yes and no.
    """
    try:
        trials = pd.DataFrame({"cause": cause, "effect": effect})
        trials.nunique()  # refuses a cell that holds a list
    except (TypeError, ValueError):
        raise InputError("cause and effect must each have one value for every trial") from None
    cells = cell_of(yes_no_column(trials, "cause"), yes_no_column(trials, "effect"))
    return _running(cells, _groups(trials, ())).set_axis(trials.index)


def _as_counts(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The table with its four counts under our names, or None if its rows are trials."""
    if count_names(frame) == PAIR_COUNTS:
        return frame
    if any(find_column(frame, name) for name in COUNTS):
        return with_counts(frame)
    answers = trial_columns.yes_no_columns(frame) if len(frame) > 1 else []
    has_four_cues = set("abcd") <= set(map(name_key, answers))  # yes/no cues, and not counts
    has_events = find_column(frame, "cause") and find_column(frame, "effect")
    counts = frame if has_four_cues else with_counts(frame)
    is_trials = counts is frame and (has_events or column_roles(frame) or len(answers) > 1)
    return None if is_trials else counts


def _without_namesakes(frame: pd.DataFrame) -> pd.DataFrame:
    """Rename a column `direction` or `prior` that is not about the model.

    In a table of trials, `direction` may be a stimulus's left and right, and `prior` a condition.
    """
    for name, choices in ("direction", DIRECTIONS), ("prior", tuple(PRIORS)):
        column = find_column(frame, name)
        if column is None or name_key(column) != name:
            continue
        if not words_of(frame, column).str.startswith(choices).any():
            frame = set_aside(frame, column)
    return frame


def _pooled(frame: pd.DataFrame, by: list[str], overridden: Collection[str]) -> Tally:
    by, names = list(dict.fromkeys(by)), count_names(frame)
    if names == PAIR_COUNTS:  # both causes' rows count the same trials, so never add them up
        labels = (find_column(frame, name) for name in ("cause", "other_cause", "effect"))
        by += [column for column in labels if column and column not in by]
    frame = complete_rows(frame, by)
    groups = _groups(frame, by)
    counts = pd.DataFrame(counts_of(frame, names).T, columns=list(names)).groupby(groups).sum()
    return Tally(with_columns(_heads(frame, by, groups, overridden), counts), by=by)


def _groups(frame: pd.DataFrame, by: Sequence[str]) -> Codes:
    """Number the groups in the order in which they first appear."""
    if not by:
        return np.zeros(len(frame), np.intp)
    labels = frame[list(by)].astype("string").apply(unify_spellings)
    return np.asarray(labels.groupby(list(by), sort=False).ngroup(), np.intp)


def _heads(
    frame: pd.DataFrame, by: Sequence[str], groups: Codes, overridden: Collection[str]
) -> pd.DataFrame:
    """A row for each group, with its values of `by` and the model that its rows ask for."""
    firsts = np.unique(groups, return_index=True)[1]
    read = (name for name in MODEL_COLUMNS if name not in overridden)
    models = {column: name for name in read if (column := find_column(frame, name))}
    for column in models:
        codes = pd.factorize(words_of(frame, column))[0]
        if (codes != codes[firsts][groups]).any():
            raise InputError(
                f"Rows that differ in {column!r} cannot be counted together. Add --by {column}, "
                "or override the column with the option of that name."
            )
    heads = frame[list(dict.fromkeys([*by, *models]))].iloc[firsts].reset_index(drop=True)
    heads.attrs = {}
    return heads.rename(columns=models)


def _running(cells: Counts, groups: Codes) -> pd.DataFrame:
    ones = pd.DataFrame(np.eye(len(COUNTS), dtype=np.int64)[cells], columns=COUNTS)
    return ones.groupby(groups).cumsum()


def _summed(
    cells: Counts, groups: Codes, weights: Counts | None, names: Sequence[str]
) -> pd.DataFrame:
    size = (groups.max(initial=-1) + 1) * len(names)
    sums = np.bincount(groups * len(names) + cells, weights, size).astype(np.int64)
    return pd.DataFrame(sums.reshape(-1, len(names)), columns=list(names))
