"""Tell what a column holds: participants, identifiers, or answers of yes and no."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.errors import InputError, cell_name
from analysis.tables.columns import find_column, name_key, require_column
from analysis.tables.gaps import NO, YES, is_missing, spelling

_NUMBERED = "(id|nr|no|num|number|code|index|idx|name)"
# The clearest names come first. The second pattern is what Gorilla, Prolific and MTurk write,
# and the third is from Qualtrics and cognition.run.
_PARTICIPANT = (
    rf"(participant|subject|subj|ppt|respondent)s?{_NUMBERED}?",
    rf"participant(private|public)id|prolific(p?id)|workerid|(sub|pp|person){_NUMBERED}?|pid",
    "responseid|runid",
)
_COUNTER = re.compile(
    rf"(trial|row|record|case|obs|observation){_NUMBERED}?|index|idx|rownames?|unnamed:\d+"
    r"|.*this(n|trialn|repn|index)"  # PsychoPy's loops
)
_ENDS_IN_ID = re.compile(r"(^|[\W_])(?i:id|uuid|guid)$|[a-z](Id|ID)$")
_FEWEST_ROWS = 8  # in fewer rows, a column may count up or never repeat by chance


def participant_column(frame: pd.DataFrame) -> str | None:
    """Return the column that is named like `participant` or `subj_id`, if there is one."""
    if (found := find_column(frame, "participant")) is not None:
        return found
    named = (c for kind in _PARTICIPANT for c in frame.columns if re.fullmatch(kind, name_key(c)))
    return next((column for column in named if not is_missing(frame[column]).all()), None)


def identifier_reason(frame: pd.DataFrame, column: str) -> str | None:
    """Say why a column only names or numbers the rows, or return None if it does more."""
    key = name_key(column)
    if re.fullmatch("|".join(_PARTICIPANT), key) or column == find_column(frame, "participant"):
        return "it names the participant"
    if _ENDS_IN_ID.search(str(column)):
        return "it is an identifier"
    cells = frame[column].dropna()
    is_numeric = pd.api.types.is_numeric_dtype(cells)
    # The name is not enough: `case` may hold upper and lower, and `row` front and back.
    if _COUNTER.fullmatch(key) and (cells.mod(1).eq(0).all() if is_numeric else cells.is_unique):
        return "it numbers the rows"
    if len(cells) < _FEWEST_ROWS:
        return None
    if not is_numeric:
        return "it is different in every row" if cells.is_unique else None
    steps = np.diff(cells.to_numpy(float))
    return "it numbers the rows" if (steps > 0).all() and (steps == 1).mean() >= 0.9 else None


def is_yes_no(cells: pd.Series) -> bool:
    """Whether the filled cells are all answers such as 1 and 0, yes and no, or true and false."""
    labels = cells[~is_missing(cells)].unique()
    return len(labels) > 0 and all(spelling(label) in YES + NO for label in labels)


def column_and_code(frame: pd.DataFrame, text: str) -> tuple[str, str | None]:
    """Read `COLUMN` or `COLUMN=CODE` as the frame's own column, and the code that means yes."""
    name, equals, code = text.rpartition("=")
    if not equals or find_column(frame, text) is not None:
        return require_column(frame, text), None
    return require_column(frame, name.strip()), code


def yes_no_column(frame: pd.DataFrame, column: str, yes: object = None) -> NDArray[np.bool_]:
    """Return whether each row says yes.

    The cells are 1 and 0, yes and no, true and false, or present and absent; or any two codes,
    if `yes` is the one that means yes. Raises `InputError` for other cells, empty ones included.
    """
    cells = frame[column]
    if (missing := is_missing(cells)).any():
        where = cell_name(frame, int(missing.argmax()), column)
        raise InputError(f"{where} is empty; it must say yes or no.")
    positions, labels = pd.factorize(cells)
    words = [spelling(label) for label in labels]
    codes = sorted(set(words))
    if yes is None and set(codes) <= {*YES, *NO}:
        return np.isin(words, YES)[positions]
    if len(codes) > 2:
        counts = pd.Series(np.bincount(positions), words).groupby(level=0).sum()
        odd = counts.drop([*YES, *NO] if yes is None else [], errors="ignore").idxmin()
        row = int(np.argmax(positions == words.index(str(odd))))
        raise InputError(
            f"{cell_name(frame, row, column)} is {str(cells.iloc[row])!r}. The column has "
            f"{len(codes):,} different codes, and must have one for yes and one for no, such as "
            "1 and 0. Empty the cells that stand for a missing value."
        )
    holds = f"Column {column!r} holds {' and '.join(codes)}"
    if yes is None:
        choices = " or ".join(f"{column}={code}" for code in codes)
        raise InputError(f"{holds}. Say which code means yes, by writing {choices} for its name.")
    if spelling(yes) not in codes:
        raise InputError(f"{holds}, so {str(yes)!r} cannot be its code for yes.")
    return np.isin(words, [spelling(yes)])[positions]
