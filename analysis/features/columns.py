"""Which column of a table is the target, which are features, and why the others are not."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.features.values import MAX_LABELS, holds_numbers
from analysis.known_tables import roles_of
from analysis.tables import (
    find_column,
    identifier_reason,
    is_missing,
    participant_column,
    require_column,
)

_NAMES_SAID = 30
_FEW_LABELS = 4  # so few are kinds, even if a small table shows each of them only once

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

    def announce(self) -> None:
        """Log the columns that are left out, with one remark for each reason."""
        by_reason = defaultdict(list)
        for name, reason in self.left_out.items():
            by_reason[reason].append(name)
        for reason, names in by_reason.items():
            each = "" if len(names) == 1 else "each of "
            logger.warning("Left out %s%s: %s.", each, listed(map(repr, names)), reason)


def choose_columns(
    table: pd.DataFrame, target: str | None = None, features: Sequence[str] | None = None
) -> Columns:
    """Settle a table's target and features, as `feature_wins` and `explain` do.

    Args:
        table: A row for each example.
        target: By default the column `outcome`, or else the one whose role is outcome.
        features: By default the columns whose role is feature, and those without a role that
            hold numbers, yes and no, or labels that recur. There may be none.

    Raises:
        InputError: If a column is not there, is named twice, or is both target and feature.
    """
    if table.columns.has_duplicates:
        raise InputError(f"two columns are named {table.columns[table.columns.duplicated()][0]!r}")
    roles = roles_of(table)
    target = _default_target(table, roles) if target is None else require_column(table, target)
    participant = participant_column(table)
    if features is not None:
        names = [features] if isinstance(features, str) else features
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
    return Columns(target, [name for name in others if name not in left_out], participant, left_out)


def listed(names: Iterable[object]) -> str:
    """The names with commas between them, cut short if they would fill a screen."""
    said = list(map(str, names))
    more = f" and {len(said) - _NAMES_SAID:,} more" if len(said) > _NAMES_SAID else ""
    return ", ".join(said[:_NAMES_SAID]) + more


def _default_target(table: pd.DataFrame, roles: dict[str, str]) -> str:
    outcomes = [name for name in table.columns if roles.get(name) == "outcome"]
    if outcomes and find_column(table, "outcome") is None:
        return min(outcomes, key=lambda name: table[name].nunique() > MAX_LABELS)
    return require_column(table, "outcome", "Or name the outcome's column with --target.")


def _why_not(
    rows: pd.DataFrame, name: str, role: str | None, participant: str | None
) -> str | None:
    """Why a column is no feature by default, or None if it is one."""
    if role == "bookkeeping":
        return "it is the task's bookkeeping, or gives the outcome away"
    if role == "outcome":
        return "it is another outcome"
    if name == participant:
        return "it names the participant"
    kind = pd.api.types.infer_dtype(rows[name])
    if kind == "mixed" and not rows[name].map(pd.api.types.is_scalar).all():
        return "it holds lists"
    if (gaps := is_missing(rows[name])).all():
        return "it is empty"
    if gaps.mean() > 0.5:
        return "it is mostly empty"
    cells = rows[name][~gaps]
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


def _emptiest(gaps: dict[str, np.ndarray]) -> dict[str, str]:
    """The columns to give up, the emptiest first, so that half of the rows stay complete."""
    lacking: np.ndarray | bool = False
    given_up = {}
    for name in sorted(gaps, key=lambda name: (gaps[name].sum(), str(name))):
        if (gaps[name] | lacking).mean() > 0.5:
            given_up[name] = "its gaps would leave fewer than half of the rows"
        else:
            lacking = gaps[name] | lacking
    return given_up
