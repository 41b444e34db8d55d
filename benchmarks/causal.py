"""Exact causal support beside the two usual approximations, under the default prior.

An error is the largest absolute difference in support from `every_term`, a slow sum that shares
no code with the package.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.special import betaln, gammaln, hyp1f1, logsumexp, roots_sh_legendre

from analysis import causal_support
from analysis.causal import small_tables
from benchmarks.harness import Result, best_time, duration, peak_megabytes

ALPHA = 30
Table = tuple[int, int, int, int]


def every_term(a: int, b: int, c: int, d: int) -> float:
    def log_integral(p, q, slope):  # of w^p (1−w)^q, under a normalised exp(slope·w)
        tilt = hyp1f1((p if slope > 0 else q) + 1, p + q + 2, ALPHA) * ALPHA / np.expm1(ALPHA)
        return betaln(p + 1, q + 1) + np.log(tilt)

    k = np.arange(a + 1)
    log_binomials = gammaln(a + 1) - gammaln(k + 1) - gammaln(a - k + 1)
    graph0 = [log_integral(a + c, b + d, slope) for slope in (ALPHA, -ALPHA)]
    graph1 = [
        log_binomials + log_integral(a + c - k, b + d + k, slope) + log_integral(k, b, -slope)
        for slope in (ALPHA, -ALPHA)
    ]
    return logsumexp(graph1) - logsumexp(graph0)


def log_chances(w0: np.ndarray, w1: np.ndarray) -> np.ndarray:
    """The log probability of each of the four cells under Graph 1."""
    absent, neither = 1 - w0, (1 - w0) * (1 - w1)
    return np.log([1 - neither, neither, w0, absent])


def gauss_legendre(tables: np.ndarray) -> np.ndarray:
    """A 48 × 48 grid as a matrix product, in blocks that fit the cache, which is its fastest."""
    w, weights = roots_sh_legendre(48)
    w0, w1 = np.repeat(w, 48), np.tile(w, 48)
    prior = np.outer(weights, weights).ravel() * np.cosh(ALPHA * (w0 - w1))
    prior /= prior.sum()
    logs, null_logs = log_chances(w0, w1), log_chances(w, np.zeros(48))
    rows = tables.T.astype(float)
    graph1 = np.empty(len(rows))
    for start in range(0, len(rows), 16):
        block = rows[start : start + 16] @ logs
        graph1[start : start + 16] = np.exp(block, out=block) @ prior
    return np.log(graph1 / (np.exp(rows @ null_logs) @ prior.reshape(48, 48).sum(axis=1)))


def draw(rng: np.random.Generator) -> np.ndarray:
    """`log_chances` at 100,000 draws from the prior, half from each of its peaks."""
    w0, w1 = np.log1p(rng.random((2, 100_000)) * np.expm1(-ALPHA)) / -ALPHA
    w0[:50_000], w1[50_000:] = 1 - w0[:50_000], 1 - w1[50_000:]
    return log_chances(w0, w1)


def monte_carlo(table: Table, logs: np.ndarray) -> float:
    def log_mean(values: np.ndarray) -> float:
        top = values.max()
        return top + np.log(np.exp(values - top).mean())

    a, b, c, d = table
    return log_mean(np.dot(table, logs)) - log_mean(np.dot((a + c, b + d), logs[2:]))


def different_tables(count: int, fewest: int, most: int) -> np.ndarray:
    """Tables with a random number of cases, cut into four cells at random."""
    rng = np.random.default_rng(0)
    cases = rng.integers(fewest, most + 1, 2 * count)
    cuts = np.sort(rng.integers(cases + 1, size=(3, len(cases))), axis=0)
    tables = np.unique(np.diff(cuts, axis=0, prepend=0, append=cases[None]), axis=1)
    return np.ascontiguousarray(rng.permutation(tables, axis=1)[:, :count])


def timed(seconds: float, error: float) -> str:
    return f"{duration(seconds)}, error {error:.0e}"


def time_each(work: Callable[[], object], calls: int) -> float:
    return best_time(lambda: [work() for _ in range(calls)]) / calls


def many_small_tables() -> Iterator[Result]:
    tables = different_tables(100_000, 1, 128)
    sample = tables[:, :2000]
    truth = np.array([every_term(*table) for table in sample.T])
    ours, grid = (
        best_time(lambda: causal_support(*tables)),
        best_time(lambda: gauss_legendre(tables), 3),
    )
    yield Result(
        "Support: 100,000 different tables of up to 128 cases (errors from 2,000 of them)",
        timed(ours, abs(causal_support(*sample) - truth).max()),
        f"48-node grid: {timed(grid, abs(gauss_legendre(sample) - truth).max())}",
        grid / ours,
        "25×",
        grid / ours >= 25,
    )

    def first_call() -> None:
        small_tables.lookup.cache_clear()
        causal_support(*tables)

    cold = best_time(first_call)
    yield Result(
        "The same, building the lookup first",
        duration(cold),
        f"48-node grid: {duration(grid)}",
        grid / cold,
    )

    mixed = np.column_stack([tables, (10**6, 0, 0, 0)])
    slowed = best_time(lambda: causal_support(*mixed))
    yield Result(
        "The same, with one table of a million cases",
        duration(slowed),
        f"without it: {duration(ours)}",
        ours / slowed,
    )


def one_table(table: Table, goal: int) -> Iterator[Result]:
    rng = np.random.default_rng(0)
    truth, logs = every_term(*table), draw(rng)
    ours = time_each(partial(causal_support, *table), 1000 if goal > 1 else 10)
    error, their_error = abs(causal_support(*table) - truth), abs(monte_carlo(table, logs) - truth)
    theirs = time_each(lambda: monte_carlo(table, draw(rng)), 5)
    yield Result(
        f"Support: one table, {table}",
        timed(ours, error),
        f"Monte Carlo, 100,000 draws: {timed(theirs, their_error)}",
        theirs / ours,
        f"{goal}×",
        theirs / ours >= goal,
    )
    if goal > 1:
        reused = time_each(lambda: monte_carlo(table, logs), 20)
        alternative = f"Monte Carlo, draws and logs kept: {timed(reused, their_error)}"
        yield Result("The same", timed(ours, error), alternative, reused / ours)


def many_large_tables() -> Iterator[Result]:
    tables = different_tables(10_000, 300, 10_000)
    for prior in "ns", "uniform":
        seconds = best_time(partial(causal_support, *tables, prior=prior), 3)
        yield Result(
            f"Support: 10,000 different tables of 300 to 10,000 cases, {prior}", duration(seconds)
        )


def memory() -> Result:
    megabytes = peak_megabytes(
        "import analysis, numpy\n"
        "tables = numpy.random.default_rng(0).integers(129, size=(4, 1_000_000))\n"
        "tables[0, 0] = 1_000_000\n"
        "analysis.causal_strength(*tables, direction='unknown')"
    )
    what = "Strength: peak memory for a million tables, direction unknown"
    return Result(what, f"{megabytes:.0f} MB", target="under 1 GB", met=megabytes < 1000)


def run() -> Iterator[Result]:
    yield from many_small_tables()
    yield from one_table((48, 16, 16, 48), goal=200)
    for table in (750, 250, 250, 750), (250_300, 249_700, 250_000, 250_000), (10**6, 0, 0, 0):
        yield from one_table(table, goal=1)
    yield from many_large_tables()
    yield memory()
