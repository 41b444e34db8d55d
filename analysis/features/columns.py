"""Which column of a table is the target, which are features, and why the others are not."""

from __future__ import annotations

import functools
import logging
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from analysis.errors import InputError, cell_name, listed
from analysis.features.values import MAX_LABELS, holds_numbers
from analysis.given_tables import as_table
from analysis.known_tables import roles_of
from analysis.tables import (
    find_column,
    identifier_reason,
    is_missing,
    participant_column,
    require_column,
)

_CODES = (-9999, -999, -99, -9, 999, 9999)
_FAR = 5  # a code is off the scale if it is this many times the greatest other value
_CLOCK_TIME = re.compile(r".*\.(started|stopped)|thisRow\.t|time_elapsed")  # PsychoPy and jsPsych
_FEW_LABELS = 4  # this many labels are categories, even if each occurs only once

logger = logging.getLogger(__name__)


class Columns(NamedTuple):
    """How the models use a table. The names are the table's own.

    Attributes:
        target: The column that holds the outcome.
        features: The columns that may explain it.
        participant: The column that says whose row it is, if there is one.
        left_out: The reason for each column that is not a feature, unless features were named.
    """

    target: str
    features: list[str]
    participant: str | None
    left_out: dict[str, str]

    def __repr__(self) -> str:
        lines = [f"Target: {self.target}", f"Features: {listed(self.features) or 'none'}"]
        if self.participant:
            lines.append(f"Participant: {self.participant}")
        return "\n".join([*lines, *self._remarks()])

    def announce(self) -> None:
        """Log the columns that are left out, with one remark for each reason."""
        for remark in self._remarks():
            logger.warning("%s", remark)

    def _remarks(self) -> Iterator[str]:
        by_reason = defaultdict(list)
        for name, reason in self.left_out.items():
            by_reason[reason].append(name)
        for reason, names in by_reason.items():
            if len(names) == 1:
                yield f"Left out {names[0]!r}: {reason}."
            else:
                yield f"Left out {len(names):,} columns, each because {reason}: {listed(names)}."


def choose_columns(
    table: pd.DataFrame, target: str | None = None, features: Sequence[str] | None = None
) -> Columns:
    """Show which columns `feature_wins` and `explain` would use, and why they leave out the others.

    Args:
        table: A row for each example.
        target: The column of outcomes. By default it is the column `outcome`, or else the one that
            an export marks as its outcome.
        features: The columns that may predict the outcome. By default these are all that suit.
            A column suits if it holds numbers, yes and no, or labels that occur more than once.

    Returns:
        The target, the features, the participant column and the reasons. There may be no features.

    Raises:
        InputError: If a column is not there, is named twice, or is both the target and a feature.
            Also if a feature that you did not name seems to hold a code for no answer, such as -99.
    """
    table = as_table(table)
    target, roles = target_of(table, target), roles_of(table)
    participant = participant_column(table)
    if features is not None:
        is_list = isinstance(features, Iterable) and not isinstance(features, str)
        names = list(features) if is_list else [cast(str, features)]
        if not all(isinstance(name, Hashable) for name in names):
            raise InputError("features must be a list of the names of columns")
        named = [name if name in table.columns else require_column(table, name) for name in names]
        if target in named:
            raise InputError(f"{target!r} is the target, so it cannot be a feature too")
        if len(set(named)) < len(named):
            raise InputError(f"two features are named {max(named, key=named.count)!r}")
        return Columns(target, named, None if participant in (target, *named) else participant, {})

    participant = None if participant == target else participant
    rows = table[~is_missing(table[target])]
    others = [name for name in table.columns if name != target]
    reasons = {name: _why_not(rows, name, roles.get(name), participant) for name in others}
    reasons |= _emptiest({name: is_missing(rows[name]) for name in others if not reasons[name]})
    left_out = {name: reason for name, reason in reasons.items() if reason}
    chosen = [name for name in others if name not in left_out]
    for name in chosen:
        if name not in roles:
            _refuse_codes(table, name)
    return Columns(target, chosen, participant, left_out)


def target_of(table: pd.DataFrame, given: str | None) -> str:
    """The column of outcomes, as `choose_columns` settles it."""
    if table.columns.has_duplicates:
        raise InputError(f"two columns are named {table.columns[table.columns.duplicated()][0]!r}")
    if not isinstance(given, Hashable):
        raise InputError(f"target must be the name of one column, not a {type(given).__name__}")
    if given is not None:
        return require_column(table, given)
    roles = roles_of(table)
    outcomes = [name for name in table.columns if roles.get(name) == "outcome"]
    if outcomes and find_column(table, "outcome") is None:
        return min(outcomes, key=functools.partial(_unlike_classes, table))
    return require_column(table, "outcome", "Or name the outcome's column with --target.")


def _unlike_classes(table: pd.DataFrame, name: str) -> tuple[bool, int]:
    """A key that sorts labels first, and then the numbers that take the fewest values."""
    values = table[name].nunique()
    return values > MAX_LABELS, values if holds_numbers(table[name]) else 0


def _why_not(
    rows: pd.DataFrame, name: str, role: str | None, participant: str | None
) -> str | None:
    """Why a column is not used as a feature by default, or None if it is used."""
    if role == "bookkeeping":
        return "it only describes the run, or gives the outcome away"
    if role == "outcome":
        return "it is another outcome"
    if name == participant:
        return "it names the participant"
    if role is None and _CLOCK_TIME.fullmatch(str(name)):
        return "it says when the trial ran"
    cells = rows[name]
    kind = pd.api.types.infer_dtype(cells)
    if kind == "mixed" and not cells.map(pd.api.types.is_scalar).all():
        return "it holds lists"
    if (gaps := is_missing(cells)).all():
        return "it is empty"
    if gaps.mean() > 0.5:
        return "it is mostly empty"
    cells = cells[~gaps]
    if kind.startswith(("date", "time", "period")):
        return "it holds dates or times"
    if (labels := cells.nunique()) == 1:
        return "it is constant"
    if is_numeric := holds_numbers(cells):
        cells = pd.to_numeric(cells, errors="coerce")
    if role is None and (reason := identifier_reason(cells.to_frame(), name)):
        return reason
    if is_numeric:
        return None
    if labels > MAX_LABELS or labels > max(_FEW_LABELS, len(cells) / 2):
        return "its text has too many different values"
    if participant and labels > _FEW_LABELS:
        both = rows.loc[~gaps, [name, participant]].drop_duplicates()
        if len(both) == labels == both[participant].nunique():
            return "it names the participant"
    return None


def _refuse_codes(table: pd.DataFrame, name: str) -> None:
    """Refuse a likely code for no answer, which would be mistaken for an extreme measurement."""
    if table[name].dtype.kind not in "iuf":
        return
    values = table[name].to_numpy(float, na_value=np.nan)
    others = values[np.isfinite(values) & ~np.isin(values, _CODES)]
    if not len(others):
        return
    low, high = others.min(), others.max()
    is_off_scale = (values < 0) & (low >= 0) | (abs(values) > _FAR * max(high, -low, 1))
    if (is_code := np.isin(values, _CODES) & is_off_scale).any():
        code = values[row := int(is_code.argmax())]
        raise InputError(
            f"{cell_name(table, row, name)} is {code:g}, which looks like a code for no answer: "
            f"the others run from {low:g} to {high:g}. If so, add --missing {code:g} (in Python, "
            "replace it with NaN). If it is a real value, name your features with --feature."
        )


def _emptiest(gaps: dict[str, np.ndarray]) -> dict[str, str]:
    """The columns to leave out so that half of the rows have no gap. The emptiest go first."""
    lacking: np.ndarray | bool = False
    given_up = {}
    for name in sorted(gaps, key=lambda name: (gaps[name].sum(), str(name))):
        if (gaps[name] | lacking).mean() > 0.5:
            given_up[name] = "its gaps would leave fewer than half of the rows"
        else:
            lacking = gaps[name] | lacking
    return given_up
