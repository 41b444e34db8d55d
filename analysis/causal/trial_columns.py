"""Work out which columns of a table of trials hold its causes, effect, counts and participants."""

import logging
import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.known_tables import roles_of
from analysis.tables import (
    column_and_code,
    find_column,
    identifier_reason,
    is_missing,
    is_mostly_empty,
    is_yes_no,
    name_key,
    numeric_column,
    participant_column,
    require_column,
)

Event = tuple[str, str | None]  # a column, and the code in it that means yes

_LIKE_A_COUNT = re.compile(r"counts?|freq(uency|uencies)?|n|(n|num|number(of)?)?(cases|trials|obs)")

logger = logging.getLogger(__name__)


def events_of(frame: pd.DataFrame, causes: Sequence[str], effect: str | None) -> list[Event]:
    """The causes, and last the effect: as given, or else by their names, or else by their roles."""
    if len(causes) > 2:
        raise InputError(f"The model takes one cause or two, not {len(causes)}.")
    events = [column_and_code(frame, text) for text in (*causes, *filter(None, [effect]))]
    taken = [column for column, _ in events]
    check_apart(taken)
    if not effect:
        events += _plain(frame, "effect", "outcome", taken, most=1)
    if not causes:
        events[:0] = _plain(frame, "cause", "feature", [column for column, _ in events], most=2)
    return events


def check_apart(columns: list[str]) -> None:
    if len(set(columns)) < len(columns):
        twice = max(columns, key=columns.count)
        raise InputError(
            f"Column {twice!r} is given twice. Each cause, the effect, the count and each "
            "grouping needs a column of its own."
        )


def _plain(frame: pd.DataFrame, name: str, role: str, taken: list[str], most: int) -> list[Event]:
    if (column := find_column(frame, name)) is not None and column not in taken:
        return [(column, None)]
    answers, roles = [c for c in yes_no_columns(frame) if c not in taken], roles_of(frame)
    found = [column for column in answers if roles.get(column) == role]
    found = [column for column in found if frame[column].nunique() > 1] or found
    if 1 <= len(found) <= most:
        return [(column, None) for column in found]
    choices = f" These hold yes and no: {', '.join(found or answers)}." if answers else ""
    raise InputError(f"Say which column holds the {name}, with --{name} COLUMN.{choices}")


def yes_no_columns(frame: pd.DataFrame) -> list[str]:
    return [str(column) for column, cells in frame.items() if is_yes_no(cells)]


def participant_of(frame: pd.DataFrame, given: str | bool | None, events: list[str]) -> str | None:
    """The column whose every value has trials of its own, if there is one."""
    if isinstance(given, str):
        return require_column(frame, given)
    joined = "recording" if "recording" in roles_of(frame) else None  # in a joined export
    if (
        given is False
        or (column := participant_column(frame) or joined) is None
        or column in events
    ):
        return None
    people = frame[column][~np.any([is_missing(frame[name]) for name in events], axis=0)]
    if is_mostly_empty(people):
        logger.warning("Column %r is mostly empty, so all trials are counted together.", column)
        return None
    trials = people.value_counts()
    if len(trials) > 1 and trials.median() == 1:
        logger.warning("Most values of %r have one row, so all are counted together.", column)
        return None
    return column


def count_of(frame: pd.DataFrame, given: str | bool | None, used: list[str]) -> str | None:
    """The column of frequencies, or None if each row is one trial. Ask if that is in doubt."""
    if given is False:
        return None
    if isinstance(given, str):
        chosen = require_column(frame, given)
        check_apart([*used, chosen])
        return chosen
    if (alias := find_column(frame, "count")) and name_key(alias) != "count":
        return alias
    roles = roles_of(frame)
    others = [column for column in frame.columns if column not in used and column not in roles]
    for column in sorted(others, key=lambda column: not _is_named_like_a_count(column)):
        if _may_hold_frequencies(frame, column, used):
            raise InputError(
                f"Does column {column!r} say how many trials each row stands for? If so, add "
                f"--count {column}. If each row is one trial, add --count none "
                "(in Python, count=False)."
            )
    return None


def _is_named_like_a_count(column: str) -> bool:
    return bool(_LIKE_A_COUNT.fullmatch(name_key(column)))


def _may_hold_frequencies(frame: pd.DataFrame, column: str, used: list[str]) -> bool:
    try:
        values = numeric_column(frame, column)
    except InputError:
        return False
    values = values[np.isfinite(values)]
    if values.max(initial=0) <= 1 or (values < 0).any() or (values % 1).any():
        return False
    numbers_rows = len(values) > 1 and values[0] <= 1 and (np.diff(values) == 1).all()
    if numbers_rows or identifier_reason(frame, column):
        return False
    if not frame.duplicated(used).any():
        return len(frame) > 2 or _is_named_like_a_count(column)
    if _is_named_like_a_count(column):
        return bool(np.ptp(values))
    # A table that is split by further columns has each combination of them all just once.
    rest = frame.drop(columns=column)
    return math.prod(rest.nunique().tolist()) == len(rest) and not rest.duplicated().any()
