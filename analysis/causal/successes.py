"""Tables that count the cases with the effect in one column, and those without it in another."""

import logging

import numpy as np
import pandas as pd

from analysis.causal.columns import count_column, count_names
from analysis.errors import InputError, numbered_rows
from analysis.tables import find_column, name_key, require_column

# In these pairs it is plain which is the effect. In `died` and `survived` it is not.
_PAIRS = (
    ("success", "failure"),
    ("successes", "failures"),
    ("hit", "miss"),
    ("hits", "misses"),
    ("correct", "incorrect"),
    ("yes", "no"),
    ("effect", "noeffect"),
)
_NEGATIONS = ("no", "not", "non", "un")
_MOST_KINDS_OF_TRIAL = 4  # with two causes

logger = logging.getLogger(__name__)


def find_pair(
    frame: pd.DataFrame, effect: str | None, no_effect: str | None, count: str | bool | None
) -> tuple[str, str] | None:
    """The columns that count the cases with the effect and without it, or None if there are none.

    Raises:
        InputError: If `no_effect` is given without `effect`, or together with `count`.
    """
    if no_effect:
        if not effect or isinstance(count, str):
            raise InputError(
                "--no-effect needs --effect, the column that counts the cases with the effect. "
                "The two take the place of --count."
            )
        pair = require_column(frame, effect), require_column(frame, no_effect)
        if pair[0] == pair[1]:
            raise InputError(f"Column {pair[0]!r} cannot count both the effect and its absence.")
        return pair
    if count is not None or any(find_column(frame, name) for name in count_names(frame)):
        return None

    names = list(_PAIRS)
    if effect := effect or find_column(frame, "effect"):
        key = name_key(effect)
        names = [(key, other) for pair in _PAIRS if key in pair for other in pair if other != key]
        names += [(key, negation + key) for negation in _NEGATIONS]
    columns = {name_key(column): column for column in frame.columns}
    found = {(columns[yes], columns[no]) for yes, no in names if {yes, no} <= columns.keys()}
    pairs = [pair for pair in found if _hold_counts(frame, *pair)]
    if len(pairs) != 1:
        return None
    logger.warning("Reading %r as the cases with the effect, and %r as those without.", *pairs[0])
    return pairs[0]


def advice(frame: pd.DataFrame) -> str:
    """A sentence to add to a refusal, if the table may be of this kind under other names."""
    if sum(_hold_counts(frame, name, name) for name in frame.columns) < 2:
        return ""
    return (
        " If one column counts the cases with the effect and another those without it, "
        "name them with --effect and --no-effect."
    )


def as_frequencies(frame: pd.DataFrame, successes: str, failures: str) -> pd.DataFrame:
    """Make two rows of each row. `successes` then holds yes or no, and `failures` how often."""
    frame = numbered_rows(frame)
    counts = np.column_stack([count_column(frame, name) for name in (successes, failures)])
    doubled = frame.take(np.arange(len(frame)).repeat(2))
    doubled[successes], doubled[failures] = np.tile([True, False], len(frame)), counts.ravel()
    return doubled


def _hold_counts(frame: pd.DataFrame, successes: str, failures: str) -> bool:
    """Whether the columns hold counts. In many rows of only 0 and 1, each row is one trial."""
    # A mistyped cell is skipped here, so that `count_column` can name it.
    texts = (frame[name].astype(str) for name in (successes, failures))
    most = [pd.to_numeric(cells, errors="coerce").max() for cells in texts]
    return bool(most[0] > 1 or (most[1] > 1 and len(frame) <= _MOST_KINDS_OF_TRIAL))
