"""Numbers and lists, as a sentence says them."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

_LONGEST_VALUE = 60  # characters


def counted(count: int, noun: str) -> str:
    """Put a count before its noun.

    Args:
        count: How many there are.
        noun: In the singular. The plural gets an "s".

    Returns:
        The two together.

    Examples:
        >>> counted(1, "trial"), counted(1200, "trial")
        ('1 trial', '1,200 trials')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str], joint: str = "and") -> str:
    """Join words as a sentence would.

    Args:
        words: One word or more.
        joint: What comes before the last.

    Returns:
        The list as text.

    Examples:
        >>> listed(["red", "green", "blue"])
        'red, green and blue'
    """
    *most, last = words
    return f"{', '.join(most)} {joint} {last}" if most else last


def percent(share: float) -> str:
    """Write a share as a whole percentage.

    Args:
        share: From 0 to 1.

    Returns:
        The percentage. It is 0% or 100% only if the share is exactly that.

    Examples:
        >>> percent(0.463), percent(0.004), percent(0.999), percent(1)
        ('46%', 'under 1%', 'over 99%', '100%')
    """
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def odds_in_words(log_odds: float) -> str:
    """Write causal support as plain odds.

    Args:
        log_odds: The natural logarithm of the odds.

    Returns:
        The odds to two digits, and which way they go.

    Examples:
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
    """Write one value of a table for a reader.

    Args:
        value: A number, a yes or no, some text, or a gap.

    Returns:
        The value as text. A fraction keeps four significant digits.

    Examples:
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
    """Make a sentence of some words.

    Args:
        words: With or without a full stop.

    Returns:
        The words with a capital letter and a full stop.

    Examples:
        >>> sentence("heavy things sink")
        'Heavy things sink.'
    """
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."
