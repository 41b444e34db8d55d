"""Numbers and lists, as a sentence says them."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

_LONGEST_VALUE = 60  # characters


def counted(count: int, noun: str) -> str:
    """The count with its noun.

    >>> counted(1, "trial"), counted(1200, "trial")
    ('1 trial', '1,200 trials')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str], joint: str = "and") -> str:
    """The words with commas between them, and the joint before the last.

    >>> listed(["red", "green", "blue"])
    'red, green and blue'
    """
    *most, last = words
    return f"{', '.join(most)} {joint} {last}" if most else last


def percent(share: float) -> str:
    """A percentage that says 0% or 100% only if it is exactly that.

    >>> percent(0.463), percent(0.004), percent(0.999), percent(1)
    ('46%', 'under 1%', 'over 99%', '100%')
    """
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def odds_in_words(log_odds: float) -> str:
    """Causal support, or any other log odds, as plain odds.

    >>> odds_in_words(3), odds_in_words(-1), odds_in_words(50)
    ('about 20 to 1 in favour', 'about 2.7 to 1 against', 'over a million to 1 in favour')
    """
    side = "in favour" if log_odds > 0 else "against"
    if abs(log_odds) > math.log(1e6):
        return f"over a million to 1 {side}"
    odds = float(f"{math.exp(abs(log_odds)):.2g}")
    return (
        "about even" if odds == 1 else f"about {odds:,g} to 1 {side}".replace("1e+06", "a million")
    )


def value_in_words(value: Any) -> str:
    """A cell of the trials. A fraction keeps four significant digits.

    >>> [value_in_words(value) for value in (True, None, 0.88, 12345.678)]
    ['yes', 'unknown', '0.88', '12,346']
    """
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "unknown"
    if isinstance(value, float | np.floating):
        return f"{value:,.0f}" if 1000 <= abs(float(value)) < 1e15 else f"{value:z.4g}"
    text = str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def sentence(words: str) -> str:
    """The words with a capital letter and a full stop."""
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."
