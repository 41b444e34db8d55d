"""The time to fit ratings with intervals, beside SciPy's optimisers and bootstrap.

SciPy is given its predictions by our exact support, resamples only the conditions, and makes no
held-out predictions. Ours is the whole of `fit_ratings`, from the data frame on.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from scipy.interpolate import CubicSpline
from scipy.optimize import minimize

from analysis import causal_support, design_tables, fit_ratings
from analysis.causal import COUNTS
from benchmarks.causal import different_tables
from benchmarks.harness import Result, best_time, duration

PRIORS = ("ns", "uniform", "ss", "ss+")
RESAMPLES = 2000
LOG_GAMMAS = np.log(np.geomspace(0.1, 10, 11))


def study(tables: int, participants: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    conditions = pd.DataFrame(different_tables(tables, 16, 64).T, columns=COUNTS)
    means = power(support(conditions, "ns"), 0.7) + rng.normal(0, 1, tables)
    rows = conditions.loc[np.tile(range(tables), participants)]
    return rows.assign(
        participant=np.repeat(range(participants), tables),
        rating=np.tile(means, participants) + rng.normal(0, 2, len(rows)),
        direction="generative",
        query="structure",
    )


def support(conditions: pd.DataFrame, prior: str, alpha: float | None = None) -> np.ndarray:
    return causal_support(*conditions[list(COUNTS)].to_numpy().T, "generative", prior, alpha=alpha)


def power(values: np.ndarray, gamma: float | np.ndarray) -> np.ndarray:
    return np.sign(values) * abs(values) ** gamma


def correlation(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def interval(statistic, *samples: np.ndarray, vectorized: bool) -> object:
    options = {"paired": True, "n_resamples": RESAMPLES, "method": "percentile", "batch": 250}
    return stats.bootstrap(samples, statistic, vectorized=vectorized, **options).confidence_interval


def scipy_gamma(rows: pd.DataFrame) -> None:
    """Its elementwise optimiser refits all resamples at once, many times faster than a loop."""
    from scipy.optimize.elementwise import find_minimum  # of SciPy 1.15

    def best_r(values: np.ndarray, ratings: np.ndarray, axis: int) -> np.ndarray:
        shape, (values, ratings) = values.shape[:-1], np.atleast_2d(values, ratings)
        signs, logs = np.sign(values), np.log(abs(values) + 1e-300)

        def loss(log_gamma: np.ndarray, rows: np.ndarray) -> np.ndarray:
            rows = rows.astype(int)
            curves = signs[rows] * np.exp(logs[rows] * np.exp(log_gamma)[:, None])
            return -correlation(curves, ratings[rows])

        every = np.arange(len(values))
        coarse = np.array([loss(np.full(len(every), start), every) for start in LOG_GAMMAS])
        middle = coarse.argmin(axis=0).clip(1, len(LOG_GAMMAS) - 2)
        bracket = [LOG_GAMMAS[middle + step] for step in (-1, 0, 1)]
        found = find_minimum(loss, bracket, args=(every,), tolerances={"xatol": 0.02})
        return -np.fmin(found.f_x, coarse.min(axis=0)).reshape(shape)

    means = rows.groupby(list(COUNTS), as_index=False)["rating"].mean()
    for prior in PRIORS:
        interval(best_r, support(means, prior), means["rating"].to_numpy(), vectorized=True)


def scipy_alpha(rows: pd.DataFrame) -> None:
    """Support comes from a spline through 20 values of α, and each refit starts at the best fit."""
    means = rows.groupby(list(COUNTS), as_index=False)["rating"].mean()
    steps, ratings = np.linspace(0, np.log1p(500), 20), means["rating"].to_numpy()
    spline = CubicSpline(steps, [support(means, "ns", alpha) for alpha in np.expm1(steps)])

    def refit(start: np.ndarray, drawn: np.ndarray) -> np.ndarray:
        def loss(point: np.ndarray) -> float:
            return -correlation(power(spline(point[0])[drawn], np.exp(point[1])), ratings[drawn])

        bounds = steps[[0, -1]], LOG_GAMMAS[[0, -1]]
        return minimize(loss, start, method="L-BFGS-B", bounds=bounds, tol=1e-6).x

    every = np.arange(len(ratings))
    best = refit(np.array([np.log1p(30), 0]), every)
    interval(lambda drawn: refit(best, drawn)[0], every, vectorized=False)


def compared(what: str, ours: partial, theirs: partial) -> Result:
    our_time, their_time = best_time(ours, 3), best_time(theirs, 2)
    ratio = their_time / our_time
    return Result(
        what, duration(our_time), f"SciPy: {duration(their_time)}", ratio, "2×", ratio >= 2
    )


def run() -> Iterator[Result]:
    for tables, participants in (30, 1), (30, 100), (300, 100):
        rows = study(tables, participants)
        yield compared(
            f"Fit: four priors with intervals, {len(rows):,} ratings of {tables} tables",
            partial(fit_ratings, rows, PRIORS),
            partial(scipy_gamma, rows),
        )
    rows = study(30, 100)
    yield compared(
        "Fit: α of ns with its interval, 3,000 ratings of 30 tables",
        partial(fit_ratings, rows, "ns", fit="alpha"),
        partial(scipy_alpha, rows),
    )
    million = best_time(partial(fit_ratings, study(100, 10_000)), 1)
    yield Result("Fit: all seven models, a million ratings of 100 tables", duration(million))
    for sizes, tables in ((8, 16), 12), ((8, 16, 32, 64, 128), 40):
        seconds = best_time(partial(design_tables, sizes=sizes, tables=tables), 3)
        yield Result(f"Design: {tables} tables from {len(sizes)} sample sizes", duration(seconds))
