"""Find the four counts in a table that gives them as published data sets do.

Those have cells a, b, c and d, or each group's size with its number or its share of effects.
"""

import logging
import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal.constants import COUNTS
from analysis.errors import InputError, cell_name
from analysis.tables import find_column, is_missing, numeric_column, use_columns

_EFFECT, _NO_EFFECT = "(e|o|effect)[+1]?", "(([~¬!-]|not?)(e|o|effect)|(e|o|effect)[-0])"
_CAUSE, _NO_CAUSE = "(c|cause)[+1]?", "(([~¬!-]|not?|n)(c|cause)|(c|cause)[-0])"
_CELLS = (_EFFECT, _CAUSE), (_NO_EFFECT, _CAUSE), (_EFFECT, _NO_CAUSE), (_NO_EFFECT, _NO_CAUSE)

# Our names, and the others that mean the same once their case and punctuation are gone.
_SYNONYMS = {
    **{
        name: f"(n|f|cell|freq)?({letter}|{effect}{cause}|{cause}{effect})"
        for name, letter, (effect, cause) in zip(COUNTS, "abcd", _CELLS, strict=True)
    },
    "p_c1": f"(p|pr|prob){_EFFECT}(given)?{_CAUSE}",
    "p_c0": f"(p|pr|prob){_EFFECT}(given)?{_NO_CAUSE}|baserate",
    "n_c1": f"n({_CAUSE}|with(cause)?|present|treat(ed|ment))",
    "n_c0": f"n({_NO_CAUSE}|without(cause)?|absent|control)",
    "n_each": "(n|trials|cases)(each|pergroup)",
    "n_total": "(n|trials|cases)total|total(n|trials|cases)",
    "n": "samplesize|n?(trials|cases)",
}
_ROUNDING = 0.0051  # of a probability that was printed with two decimals

logger = logging.getLogger(__name__)


def with_counts(frame: pd.DataFrame) -> pd.DataFrame:
    """Return `frame` so that `counts_of` finds its counts, if it has them in any known layout.

    A remark says how they were read.

    Raises:
        InputError: Probabilities lack a sample size, or give no whole number of cases with it.
    """
    if all(find_column(frame, name) for name in COUNTS):
        return frame
    found = {name: column for name in _SYNONYMS if (column := _column_for(frame, name))}
    if found.keys() >= set(COUNTS):
        logger.warning(
            "Reading %r and %r as the cases with and without the effect when the cause is present, "
            "and %r and %r as the same when it is absent.",
            *(found[name] for name in COUNTS),
        )
        return use_columns(frame, {name: found[name] for name in COUNTS})

    if found.keys() >= {"e1_c1", "e1_c0"} and not found.keys() & {"e0_c1", "e0_c0"}:
        columns, are_shares = (found["e1_c1"], found["e1_c0"]), False
    elif found.keys() >= {"p_c1", "p_c0"}:
        columns, are_shares = (found["p_c1"], found["p_c0"]), True
    else:
        return frame
    values = np.array([numeric_column(frame, column) for column in columns])
    if are_shares and np.median(values.max(axis=0)) > 1:
        values /= 100
    sizes, size_words = _group_sizes(frame, found, values, are_shares)
    effects, fits = _effects(values, sizes, are_shares)
    if not fits.all():
        row, group = np.argwhere(~fits.T)[0]
        cell = frame[columns[group]].iloc[row]
        problem = f"{cell}, which is no whole number of the group's {sizes[group, row]:g} cases"
        where = cell_name(frame, row, columns[group])
        raise InputError(f"{where} is {'empty' if pd.isna(cell) else problem}.")
    logger.warning(
        "Reading %r and %r as how often the effect occurs with and without the cause, and %s.",
        *columns,
        size_words,
    )
    cells = effects[0], sizes[0] - effects[0], effects[1], sizes[1] - effects[1]
    names = {name: find_column(frame, name) or name for name in COUNTS}
    return frame.assign(**dict(zip(names.values(), cells, strict=True)))


def have_no_counts(frame: pd.DataFrame) -> NDArray[np.bool_]:
    """Which rows are empty in all the columns of counts or probabilities, if there are any."""
    found = filter(None, (_column_for(frame, name) for name in (*COUNTS, "p_c1", "p_c0")))
    gaps = [is_missing(frame[column]) for column in found]
    return np.asarray(np.all(gaps, axis=0)) if gaps else np.zeros(len(frame), bool)


def _column_for(frame: pd.DataFrame, name: str) -> str | None:
    if column := find_column(frame, name):
        return column
    plain = {c: re.sub(r"[\s_.,|/&()]", "", str(c).casefold().replace("−", "-")) for c in frame}
    matches = [str(c) for c, key in plain.items() if re.fullmatch(_SYNONYMS[name], key)]
    return matches[0] if len(matches) == 1 else None


def _group_sizes(
    frame: pd.DataFrame, found: dict[str, str], values: Values, are_shares: bool
) -> tuple[Values, str]:
    """The cases with the cause and without it, and the words for where they were found."""

    def sizes(*names: str, groups: int = 1) -> Values:
        numbers = np.array([numeric_column(frame, found[name]) for name in names]) / groups
        if not (valid := (numbers >= 0) & (numbers == numbers.round())).all():
            row, place = np.argwhere(~valid.T)[0]
            where = cell_name(frame, row, found[names[place]])
            raise InputError(f"{where} must be {'a whole' if groups == 1 else 'an even'} number.")
        return np.broadcast_to(numbers, values.shape)

    if found.keys() >= {"n_c1", "n_c0"}:
        return sizes("n_c1", "n_c0"), f"{found['n_c1']!r} and {found['n_c0']!r} as the group sizes"
    if "n_each" in found:
        return sizes("n_each"), f"{found['n_each']!r} as the size of each group"
    if "n_total" in found:
        return sizes("n_total", groups=2), f"{found['n_total']!r} as the size of both groups"
    if "n" not in found:
        raise InputError(
            "The models need the number of cases too. Name its column with --column n_each=YOURS "
            "(in each group) or --column n_total=YOURS (in both), or give n_c1 and n_c0."
        )
    size, each = found["n"], sizes("n")
    if (each % 2 == 0).all() and _effects(values, each / 2, are_shares)[1].all():
        raise InputError(
            f"The column {size!r} may count the cases in each group, or in both together. "
            f'Say which, with --column "n_each={size}" or --column "n_total={size}".'
        )
    return each, f"{size!r} as the size of each group"


def _effects(values: Values, sizes: Values, are_shares: bool) -> tuple[Values, np.ndarray]:
    """The cases with the effect, and whether each is a whole number that fits in its group."""
    exact = values * sizes if are_shares else values
    effects = exact.round()
    slack = _ROUNDING * sizes * are_shares
    return effects, (abs(exact - effects) <= slack) & (effects >= 0) & (effects <= sizes)
