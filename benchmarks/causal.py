"""Exact causal support beside the two usual approximations, under the ns prior.

An error is the largest absolute difference in support from `every_term`, a slow sum that shares
no code with the package.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import betaln, gammaln, hyp1f1, logsumexp, roots_sh_legendre

import analysis
from analysis.causal import named_prior, small_tables
from analysis.causal import two_causes as pairs
from benchmarks.harness import Result, best_time, duration, peak_megabytes

ALPHA = 30
causal_support = partial(analysis.causal_support, direction="generative", prior="ns")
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

    own = best_time(lambda: causal_support(*tables, direction=None))
    yield Result(
        "The same, each in its own direction",
        duration(own),
        f"generative: {duration(ours)}",
        ours / own,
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
    ours = time_each(
        partial(analysis.causal_support, *table, "generative", "ns"), 1000 if goal > 1 else 10
    )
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


def log_likelihood_of_two(cells: np.ndarray, w0, wa, wb) -> np.ndarray:
    """`cells` has the trials with the effect and without: with both, B alone, A alone, neither."""
    spared = (1 - w0) * (1 - wa) * (1 - wb), (1 - w0) * (1 - wb), (1 - w0) * (1 - wa), 1 - w0
    return sum(
        yes * np.log1p(-chance) + no * np.log(chance)
        for (yes, no), chance in zip(cells[::-1], spared[::-1], strict=True)
    )


def two_causes_on_a_grid(cells: np.ndarray, order: int) -> np.ndarray:
    """The support of A and of B under the uniform prior, a slice of the cube at a time."""
    w, weights = roots_sh_legendre(order)

    def square(logs: np.ndarray) -> float:
        top = logs.max()
        return top + np.log(weights @ np.exp(np.maximum(logs - top, -500)) @ weights)

    slices = [square(log_likelihood_of_two(cells, w0, w[:, None], w)) for w0 in w]
    without = [square(log_likelihood_of_two(cells, w[:, None], *ws)) for ws in ((0, w), (w, 0))]
    return logsumexp(slices, b=weights) - without


def two_causes_by_sampling(cells: np.ndarray) -> np.ndarray:
    w0, wa, wb = np.random.default_rng(0).random((3, 100_000))
    graphs = (wa, wb), (0, wb), (wa, 0)
    both, *without = (logsumexp(log_likelihood_of_two(cells, w0, *ws)) for ws in graphs)
    return both - np.array(without)


def two_causes(what: str, cells: list[tuple[int, int]]) -> Iterator[Result]:
    """Errors are taken from the grid of 501 nodes, which is exact for 1,000 trials."""
    table, kinds = np.array(cells), list(itertools.product((1, 0), repeat=3))
    frame = pd.DataFrame(kinds, columns=["B", "A", "E"]).assign(n=table.ravel())

    def ours() -> np.ndarray:
        pairs._both.cache_clear()
        each = table.ravel(), table[[0, 2, 1, 3]].ravel()
        model = ["generative"] * 2, named_prior("uniform")
        return np.array([pairs.weigh_pair(counts, *model)[0] for counts in each])

    def from_a_frame() -> None:
        pairs._both.cache_clear()
        options = {"cause": ["A", "B"], "effect": "E", "count": "n"}
        analysis.causal_table(frame, "generative", "uniform", **options)

    truth = two_causes_on_a_grid(table, 501)

    def error(work: Callable[[], np.ndarray]) -> float:
        return np.abs(work() - truth).max()

    grids = {n: partial(two_causes_on_a_grid, table, n) for n in (*range(16, 200, 8), 501)}
    fewest = next(n for n, grid in grids.items() if error(grid) < 1e-6)
    title, seconds = f"Two causes: 1,000 trials, {what}", best_time(ours)
    for name, work, repeat in (
        ("exact 501-node grid", grids[501], 1),
        (f"{fewest}-node grid, the smallest found to be within 1e-6", grids[fewest], 5),
        ("Monte Carlo, 100,000 draws", partial(two_causes_by_sampling, table), 5),
    ):
        theirs = best_time(work, repeat)
        other = f"{name}: {duration(theirs) if repeat == 1 else timed(theirs, error(work))}"
        goal = ("under 1 s", seconds < 1) if repeat == 1 else ()
        yield Result(title, timed(seconds, error(ours)), other, theirs / seconds, *goal)
        title = "The same"
    yield Result(
        "The same through `causal_table`, from a data frame", duration(best_time(from_a_frame))
    )


def trial_by_trial() -> Result:
    rng = np.random.default_rng(0)
    cause = rng.random(100_000) < 0.5
    trials = pd.DataFrame({"cause": cause, "effect": rng.random(len(cause)) < 0.3 + 0.3 * cause})
    seconds = best_time(lambda: analysis.causal_table(trials), repeat=2)
    return Result("`causal_table`: results after each of 100,000 trials", duration(seconds))


def memory() -> Result:
    megabytes = peak_megabytes(
        "import analysis, numpy\n"
        "tables = numpy.random.default_rng(0).integers(129, size=(4, 1_000_000))\n"
        "tables[0, 0] = 1_000_000\n"
        "analysis.causal_strength(*tables, 'unknown', 'ns')"
    )
    what = "Strength: peak memory for a million tables, direction unknown"
    return Result(what, f"{megabytes:.0f} MB", target="under 1 GB", met=megabytes < 1000)


def run() -> Iterator[Result]:
    yield from many_small_tables()
    yield from one_table((48, 16, 16, 48), goal=200)
    for table in (750, 250, 250, 750), (250_300, 249_700, 250_000, 250_000), (10**6, 0, 0, 0):
        yield from one_table(table, goal=1)
    yield from many_large_tables()
    yield from two_causes("of all four kinds", [(215, 35), (130, 120), (180, 70), (50, 200)])
    yield from two_causes("blocking", [(300, 30), (0, 0), (300, 35), (30, 305)])
    yield trial_by_trial()
    yield memory()
