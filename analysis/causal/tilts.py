"""How much a sloping prior changes an integral, compared with a flat one.

A peak of a prior is proportional to exp(slope·w). Against w^p (1−w)^q, it multiplies the flat
prior's integral by its own mean under Beta(p+1, q+1). We call that mean the tilt.
"""

import itertools

import numpy as np
import scipy  # which loads scipy.special only when that is used

from analysis.arrays import Values
from analysis.causal.peaks import log_area

_ROUNDING = 1e-16
_WORTH_A_SERIES = 2000  # values: for fewer, one call of SciPy is quicker than many of NumPy


def log_tilt(p: Values, q: Values, slopes: Values) -> Values:
    """ln of the tilt. The first axis runs over the slopes, and the others are those of p and q."""
    if not slopes.any():
        return np.zeros((1, *p.shape))
    p, q = np.broadcast_arrays(p, q)
    logs = np.empty((len(slopes), *p.shape))
    for log, slope in zip(logs, slopes.tolist(), strict=True):
        narrow = p + q > abs(slope) * max(8, abs(slope) / 4)
        if narrow.sum() < _WORTH_A_SERIES:
            log[...] = _of_any(p, q, slope)
        elif narrow.all():
            log[...] = _of_narrow(p, q, slope)
        else:
            log[narrow] = _of_narrow(p[narrow], q[narrow], slope)
            log[~narrow] = _of_any(p[~narrow], q[~narrow], slope)
    return logs


def _of_any(p: Values, q: Values, slope: float) -> Values:
    # By Kummer's transformation a falling density is a rising one in 1 − w. Its series has no
    # negative term, so nothing cancels.
    mean = scipy.special.hyp1f1((p if slope > 0 else q) + 1, p + q + 2, abs(slope))
    return np.asarray(np.log(mean) - log_area(np.array(abs(slope))))


def _of_narrow(p: Values, q: Values, slope: float) -> Values:
    """Expand the exponential about the Beta's mean. With many cases, a few terms are enough.

    Term n is slope^n / n! times the nth central moment, and each moment follows from the last two.
    """
    size = p + q + 2
    mean = (p + 1) / size
    skew, spread = slope * (1 - 2 * mean), slope**2 * mean * (1 - mean)
    before, term, total = np.ones(p.shape), np.zeros(p.shape), np.zeros(p.shape)
    for n in itertools.count(1):
        before, term = term, (n * skew * term + spread * before) / ((size + n) * (n + 1))
        total += term
        if n % 2 and max(abs(term).max(), abs(before).max()) < _ROUNDING:
            break
    return np.asarray(slope * mean + np.log1p(total) - log_area(np.array(slope)))
