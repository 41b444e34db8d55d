"""Work out which columns of a table of trials hold its causes, effect and participants."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.causal import successes
from analysis.codes import spellings
from analysis.errors import InputError
from analysis.known_tables import roles_of
from analysis.tables import (
    column_and_code,
    find_column,
    is_missing,
    is_mostly_empty,
    is_yes_no,
    participant_column,
    require_column,
)
from analysis.tables.gaps import spelling

Event = tuple[str, str | None]  # a column, and the code in it that means yes

_CODES_SAID = 8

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


def with_two_codes(frame: pd.DataFrame, event: Event) -> tuple[pd.DataFrame, Event]:
    """Recode a column by a code such as `high/low,none`.

    The codes before the slash become yes, those after it become no, and any others become gaps.

    Raises:
        InputError: If the column lacks one of the codes, or has over two and there is no slash.
    """
    column, code = event
    if code is None:
        return frame, event
    words = spellings(frame[column])
    held = words.dropna().unique().tolist()
    if spelling(code) in held and len(held) > 2:
        others = [word for word in held if word != spelling(code)]
        raise InputError(
            f"Column {column!r} has {len(held):,} codes. Say which of them mean no too, as in "
            f"{column}={code}/{','.join(others[:_CODES_SAID])}. Rows with any other are left out."
        )
    if spelling(code) in held or "/" not in code:
        return frame, event
    yes, no = ({spelling(word) for word in side.split(",")} for side in code.split("/", 1))
    if unknown := sorted((yes | no).difference(held)):
        raise InputError(f"Column {column!r} has no code {unknown[0]!r}.")
    if yes & no:
        raise InputError(f"In {column}={code}, {min(yes & no)!r} cannot mean both yes and no.")
    answers = words.map(dict.fromkeys(yes, "yes") | dict.fromkeys(no, "no"))
    return frame.assign(**{column: answers}), (column, None)


def event_name(event: Event) -> str:
    """The name to show in results. It includes the code, since "sex" alone would not say which."""
    column, code = event
    return column if code is None else f"{column}={code}"


def check_apart(columns: list[str]) -> None:
    if len(set(columns)) < len(columns):
        twice = max(columns, key=columns.count)
        raise InputError(
            f"Column {twice!r} is given twice. Each cause, the effect and each "
            "grouping needs a column of its own."
        )


def _plain(frame: pd.DataFrame, name: str, role: str, taken: list[str], most: int) -> list[Event]:
    """Find the cause or the effect when none is given: by the column `name`, or else by `role`."""
    if (column := find_column(frame, name)) is not None and column not in taken:
        return [(column, None)]
    answers, roles = [c for c in yes_no_columns(frame) if c not in taken], roles_of(frame)
    found = [column for column in answers if roles.get(column) == role]
    found = [column for column in found if frame[column].nunique() > 1] or found
    if 1 <= len(found) <= most:
        return [(column, None) for column in found]
    likely = found or [column for column in answers if roles.get(column) != "bookkeeping"]
    choices = f" These hold yes and no: {', '.join(likely)}." if likely else ""
    choices += "" if likely else f" If it holds labels, say which means yes: --{name} COLUMN=LABEL."
    choices += successes.advice(frame) if name == "effect" else ""
    raise InputError(f"Say which column holds the {name}, with --{name} COLUMN.{choices}")


def yes_no_columns(frame: pd.DataFrame) -> list[str]:
    return [str(column) for column, cells in frame.items() if is_yes_no(cells)]


def participant_of(frame: pd.DataFrame, given: str | bool | None, events: list[str]) -> str | None:
    """The column that says whose trial each row is, or None if all trials are counted together."""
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
