"""The likelihoods of small tables, from integrals that are computed once and looked up.

With counts a, b, c, d and I(p, q) = ∫ w^p (1−w)^q · prior(w) dw, each peak of the prior gives

    Graph 0:  I₀(a+c, b+d)
    Graph 1:  Σₖ C(a, k) · I₀(a+c−k, b+d+k) · I₁(k, b)

where k is the number of effects that the candidate alone produced. The integrals are laid out so
that the factors of one sum, for all peaks, lie side by side in memory.
"""

import functools
import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal.counts import Counts
from analysis.causal.peaks import peaks
from analysis.causal.priors import Prior

# Within these two limits no term underflows: 2^−512 · e^−300 is about 1e-285.
_MAX_CASES = 512
MAX_SPAN = 300

_SIZE = _MAX_CASES + 2  # p + q runs from 0 to one more than the cases, for the mean of w1
_TERMS_IN_CACHE = 2**15


class Lookup:
    """One prior in one direction. Both likelihoods come multiplied by 2^cases."""

    def __init__(self, prior: Prior, preventive: bool) -> None:
        slope0, slope1, log_share, log_null_share = peaks(prior, preventive)
        self._peaks = len(slope0)
        n = np.arange(_SIZE)

        background = _integrals(slope0) * 2.0 ** n[:, None, None]
        self._null = (background @ np.exp(log_null_share)).ravel()
        self._background = sliding_window_view(background.ravel(), _SIZE * self._peaks)[
            :: self._peaks
        ]

        b, k = n[:, None], n
        candidate = _integrals(slope1)[np.minimum(k + b, _SIZE - 1), b] * np.exp(log_share)
        self._candidate = candidate.reshape(_SIZE, -1)

    def integrate(self, tables: Counts, with_strength: bool) -> tuple[Values, Values, Values]:
        """ln of Graph 0's likelihood, ln of Graph 1's, and the mean of w1 or else NaN."""
        a, b, c, d = tables
        absences = b + d
        place = (a + c + absences) * _SIZE + absences
        graph1, moment = np.full((2, len(a)), np.nan)
        for shared_a, rows in _batches(a):
            graph1[rows] = self._sum(shared_a, b[rows], place[rows], power=0)
            if with_strength:
                moment[rows] = self._sum(shared_a, b[rows], place[rows], power=1)
        return np.log(self._null[place]), np.log(graph1), moment / graph1

    def integrate_one(
        self, table: tuple[int, ...], with_strength: bool
    ) -> tuple[float, float, float]:
        a, b, c, d = table
        place = (a + b + c + d) * _SIZE + b + d
        graph1 = float(self._sum(a, b, place, power=0))
        moment = float(self._sum(a, b, place, power=1)) if with_strength else math.nan
        return math.log(self._null[place]), math.log(graph1), moment / graph1

    def supports(self, effects: int, others: int) -> Values:
        """The support of every table with a + c = effects and b + d = others, indexed by [a, b].

        These tables all share the factors I₀, so their sums are one product of two matrices.
        """
        place, width = (effects + others) * _SIZE + others, (effects + 1) * self._peaks
        terms = self._background[place, :width] * self._candidate[: others + 1, :width]
        by_k = np.sum([terms[:, peak :: self._peaks] for peak in range(self._peaks)], axis=0)
        graph1: Values = _pascal()[: effects + 1, : effects + 1] @ by_k.T
        return np.log(graph1) - math.log(self._null[place])

    def _sum(self, a: int, b: int | Counts, place: int | Counts, power: int) -> Values:
        """Graph 1's likelihood times w1^power, integrated, for tables that share the count a."""
        width, shift = (a + 1) * self._peaks, power * self._peaks
        terms = self._background[place, :width] * self._candidate[b, shift : shift + width]
        total: Values = terms.dot(_binomials(a, self._peaks))
        return total


lookup = functools.lru_cache(maxsize=12)(Lookup)  # up to 11 MB each


def max_cases(prior: Prior) -> int:
    """The size of the largest table that can be looked up."""
    return _MAX_CASES if prior.span <= MAX_SPAN else -1


def _batches(a: Counts) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each value of a with the rows that have it, few enough at a time to stay in the cache."""
    order = np.argsort(a.astype(np.uint16), kind="stable")  # a radix sort, at this width
    bounds = [0, *np.bincount(a).cumsum().tolist()]
    for value, (start, stop) in enumerate(itertools.pairwise(bounds)):
        step = _TERMS_IN_CACHE // (value + 1)
        for first in range(start, stop, step):
            yield value, order[first : min(first + step, stop)]


def _integrals(slopes: Values) -> Values:
    """I(p, q) for each slope, indexed by [p + q, q, slope]."""
    last = _SIZE - 1
    q = np.arange(_SIZE)[:, None]
    table = np.zeros((_SIZE, _SIZE, len(slopes)))
    # The last row is Kummer's function, summed here because SciPy takes longer to load than
    # a small table takes to weigh. A falling density is a rising one in 1 − w, so nothing cancels.
    k = np.arange(2 * abs(slopes).max() + 40)[:, None, None]
    rising = np.where(slopes > 0, last - q, q)
    terms = np.cumprod((rising + 1 + k) / (last + 2 + k) * abs(slopes) / (k + 1), axis=0)
    table[last] = (1 + terms.sum(axis=0)) / _binomials(last, 1)[:, None]
    for n in range(last, 0, -1):  # I(p, q) = I(p+1, q) + I(p, q+1), in which nothing cancels
        table[n - 1, :n] = table[n, :n] + table[n, 1 : n + 1]
    normalised: Values = table / table[0, 0]
    return normalised


@functools.cache
def _pascal() -> Values:
    """C(n, k), indexed by [n, k]."""
    table = np.zeros((_SIZE, _SIZE))
    table[:, 0] = 1
    for n in range(1, _SIZE):
        table[n, 1:] = table[n - 1, 1:] + table[n - 1, :-1]
    return table


@functools.cache
def _binomials(n: int, repeats: int) -> Values:
    return np.repeat(_pascal()[n, : n + 1], repeats)
