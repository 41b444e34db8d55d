"""Tell a code for "no answer", such as −99 or 999, from a rating."""

import re

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Values

# The usual codes, such as -1, 9, 77, 99, -999 and 1000.
_CODE = re.compile(r"-[12789]|[89]|-?(66|77|88|9[789])|-?(\d)\2+\d|-?10000*")
_LARGE, _MOST_CODES = 200, 3  # a few values this large may be codes, whatever their digits
_SCALE_ENDS = (1, 20, 100, 1000)  # a scale that passes one of these usually runs to the next
_ENOUGH_FOR_A_GAP = 20  # among fewer ratings, a point of the scale may be unused by chance


def likely_codes(ratings: Values, delta_p: Values) -> NDArray[np.bool_]:
    """Which of a study's ratings look like a code, and lie off the scale that the others use.

    `delta_p` has the ΔP of each rating's table. If the cause in that table prevents the effect,
    −99 may be a real rating.
    """
    values = np.unique(ratings)
    whole = values[values % 1 == 0]
    codes = {value for value in whole if _CODE.fullmatch(f"{value:.0f}")}
    if len(large := whole[abs(whole) >= _LARGE]) <= _MOST_CODES:
        codes.update(large)
    others = np.setdiff1d(values, list(codes))
    found = np.zeros(len(ratings), bool)
    if len(others) < 2:
        return found
    low, high = others[[0, -1]]
    is_stepped = len(ratings) >= _ENOUGH_FOR_A_GAP and bool((others % 1 == 0).all())
    for code in sorted(codes, key=abs):
        rows = ratings == code
        if _is_off_scale(code, low, high, is_stepped, bool((delta_p[rows] < 0).all())):
            found |= rows
        else:
            low, high = min(low, code), max(high, code)
    return found


def _is_off_scale(code: float, low: float, high: float, is_stepped: bool, prevents: bool) -> bool:
    """Whether `code` lies too far from the other ratings, which run from `low` to `high`.

    `is_stepped` means that there are many of those, and that all are whole numbers. `prevents`
    means that only preventive causes got this value.
    """
    gap, span = max(low - code, code - high), high - low
    if gap <= 0:
        return False
    if abs(code) > next((end for end in _SCALE_ENDS if end >= max(-low, high)), np.inf):
        return gap > span / 2
    if code > 0:
        return is_stepped and high <= 7 and gap > 1
    if code > -10:  # a mean just under zero is common, so only whole answers raise a doubt
        return (is_stepped and low >= 0 and not prevents) or gap > max(span / 2, 1)
    return gap > span / (2 if prevents and low < 0 else 10)
