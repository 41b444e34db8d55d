"""Describe each trial of the player by its features and its outcome."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from collectors.playback.player import Choice
from collectors.reports.findings import Findings

_MOST_COLUMNS = 6  # of each role


def described(choices: list[Choice], findings: Findings) -> list[Choice]:
    """Leaves out any trial that the table lacks."""
    trials = findings.trials[findings.trials["trial"].isin([choice.trial for choice in choices])]
    rows = {row["trial"]: row for row in trials.to_dict("records")}
    roles = [findings.columns(role)[:_MOST_COLUMNS] for role in ("feature", "outcome")]
    return [
        c._replace(text=_text(rows[c.trial], roles)) for c in sorted(choices) if c.trial in rows
    ]


def _text(row: Mapping[Any, Any], roles: list[list[dict[str, Any]]]) -> str:
    parts = (", ".join(_phrase(c["name"], row[c["name"]]) for c in columns) for columns in roles)
    return " → ".join(filter(None, parts))


def _phrase(name: str, value: Any) -> str:
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif pd.api.types.is_scalar(value) and pd.isna(value):
        value = "unknown"
    return f"{name[:30]} {value:.3g}" if isinstance(value, float) else f"{name[:30]} {value!s:.30}"
