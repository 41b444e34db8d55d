"""The likelihoods of tables of any size, in logarithms, in a time that does not grow with it.

This is the sum of `small_tables`. Each term is split into its value under the uniform prior, which
has a single mode in k, and the bounded factor by which the prior tilts it. Only a window around
the mode can matter. The terms in it vary smoothly, so Gauss's rule for sums adds up any number of
them, to rounding error, from a few dozen.
"""

import functools
import math

import numpy as np
import scipy  # which loads its parts only when they are used

from analysis.arrays import Values
from analysis.causal.counts import Counts, distinct
from analysis.causal.peaks import peaks
from analysis.causal.priors import Prior
from analysis.causal.tilts import log_tilt

_NEGLIGIBLE = 32  # a term this far below the largest, in ln, adds nothing
_TABLES_AT_ONCE = 256  # so that the arrays stay in the processor's cache


def integrate(counts: Counts, prior: Prior, preventive: bool, with_strength: bool) -> Values:
    """Rows of ln Graph 0's likelihood, ln Graph 1's, and the mean of w1 or else NaN.

    Both likelihoods come divided by that of Graph 0 under the uniform prior.
    """
    tables, places = distinct(counts)
    blocks = np.array_split(tables, math.ceil(tables.shape[1] / _TABLES_AT_ONCE), axis=1)
    results = [
        _integrate(block.astype(float), prior, preventive, with_strength) for block in blocks
    ]
    return np.hstack(results)[:, places]


def _integrate(tables: Values, prior: Prior, preventive: bool, with_strength: bool) -> Values:
    slope0, slope1, *shares = peaks(prior, preventive)
    log_share, log_null_share = (share[:, None, None] for share in shares)
    a, b, c, d = tables[:, :, None]
    graph0 = np.logaddexp.reduce(log_null_share + log_tilt(a + c, b + d, slope0))[:, 0]

    owner, k, weights = _nodes(tables, depth=_NEGLIGIBLE + prior.span)
    firsts = np.flatnonzero(np.diff(owner, prepend=-1))
    a, b, c, d = owners = tables[:, owner, None]
    background = _log_uniform_term(owners, k) + log_share + log_tilt(a + c - k, b + d + k, slope0)
    log_terms = background + log_tilt(k, b, slope1)
    top = np.maximum.reduceat(log_terms.max(axis=(0, 2)), firsts)

    def total(logs: Values, factors: Values) -> Values:
        runs = (np.exp(logs - top[owner, None]) * factors).sum(axis=(0, 2))
        return np.add.reduceat(runs, firsts)

    graph1, moment = total(log_terms, weights), np.full(len(top), np.nan)
    if with_strength:
        moment = total(background + log_tilt(k + 1, b, slope1), weights * (k + 1) / (k + b + 2))
    return np.array([graph0, top + np.log(graph1), moment / graph1])


def _log_uniform_term(tables: Values, k: Values) -> Values:
    """ln of Graph 1's k-th term over Graph 0's likelihood, under the uniform prior."""
    a, b, c, d = tables

    def rise(n: Values, step: Values) -> Values:
        return np.asarray(scipy.special.gammaln(n + 1 + step) - scipy.special.gammaln(n + 1))

    return rise(a + c, -k) - rise(a, -k) + rise(b + d, k) - rise(b, k + 1)


def _nodes(tables: Values, depth: float) -> tuple[Counts, Values, Values]:
    """Cut each table's window into runs of k. For each run: its table, values of k and weights."""
    first, mode, last = _window(tables, depth)
    # The terms have a pole at k = −b−1. Runs that shorten towards it stay smooth.
    graded = 8.0 ** np.arange(1, 11) - tables[1, :, None]
    cuts = np.sort(np.hstack([first, mode, last + 1, graded.clip(first, last + 1)]))
    lengths = np.diff(cuts)
    owner, run = np.nonzero(lengths)

    # n nodes sum terms that fall by a factor of e^depth with an error near exp(−4n² / depth).
    order = math.ceil(4 * math.sqrt(depth))
    sizes, places = np.unique(lengths[owner, run], return_inverse=True)
    rules = np.array([_gauss_rule(int(size), order) for size in sizes])
    return owner, cuts[owner, run, None] + rules[places, 0], rules[places, 1]


def _window(tables: Values, depth: float) -> tuple[Values, Values, Values]:
    """The first k, the mode and the last k of the uniform terms within `depth` of the largest."""
    a, b, c, d = columns = tables[:, :, None]
    mode = np.ceil((a * (d - 1) - c * (b + 2)) / np.maximum(c + d - 1, 1)).clip(0, a)
    floor = _log_uniform_term(columns, mode) - depth

    def ends(log_reach: Values) -> Values:
        k: Values = (mode + np.ceil(2**log_reach) * [-1, 1]).clip(0, a)
        return k

    log_reach = np.full((len(mode), 2), 32.0)
    for step in 16, 8, 4, 2, 1, 0.5, 0.25:  # bisection, on both sides at once
        log_reach -= step * (_log_uniform_term(columns, ends(log_reach - step)) < floor)
    first, last = np.hsplit(ends(log_reach), 2)
    return first, mode, last


@functools.lru_cache(maxsize=2**14)
def _gauss_rule(length: int, order: int) -> Values:
    """Nodes and weights that sum any polynomial of degree under 2·order over range(length)."""
    n = np.arange(order, dtype=float)
    if length <= order:
        return np.array([np.minimum(n, length - 1), n < length])
    # Golub and Welsch's method, on the recurrence of the discrete Chebyshev polynomials.
    squares = n[1:] ** 2
    couplings = np.sqrt(squares * (length**2 - squares) / (16 * squares - 4))
    nodes, vectors = scipy.linalg.eigh_tridiagonal(np.zeros(order), couplings)
    return np.array([nodes + (length - 1) / 2, length * vectors[0] ** 2])
