"""The power transform sign(s)·|s|^γ, with the γ that correlates best with the ratings."""

import numpy as np
from scipy.optimize import minimize_scalar

from analysis.causal import Floats

_GAMMAS = np.geomspace(0.1, 10, 101)
_FLAT = 1e-9  # r varies no more than this where γ makes no difference, as with two levels
_DRAWS_AT_ONCE = 2**21


def transformed(values: Floats, gamma: float | Floats) -> Floats:
    """The transform, scaled to at most 1 in size, which leaves correlations as they are."""
    result: Floats = np.sign(values) * (abs(values) / (abs(values).max() or 1)) ** gamma
    return result


def best_fit(values: Floats, ratings: Floats) -> tuple[float, float]:
    """γ and Pearson's r. Both are NaN if the values or the ratings do not vary."""
    once_each = np.ones((1, len(values)))

    def correlations(gammas: Floats) -> Floats:
        return _correlations(transformed(values, gammas[:, None]), ratings, once_each).ravel()

    coarse = correlations(_GAMMAS)
    if np.isnan(coarse).any():
        return np.nan, np.nan
    if np.ptp(coarse) < _FLAT:
        return 1.0, coarse[0]
    # r may have several peaks in γ, so the grid chooses one and the optimiser only refines it.
    low, high = _GAMMAS.take(coarse.argmax() + np.array([-1, 1]), mode="clip")
    best = minimize_scalar(lambda gamma: -correlations(np.array([gamma]))[0], bounds=(low, high))
    return float(best.x), -float(best.fun)


def bootstrap(values: Floats, ratings: Floats, resamples: int, seed: int) -> tuple[Floats, Floats]:
    """γ and r, refitted to each resample of the rows. One seed always draws the same rows."""
    rng = np.random.default_rng(seed)
    rows = len(values)
    curves = transformed(values, _GAMMAS[:, None])
    step = max(_DRAWS_AT_ONCE // rows, 1)
    blocks = []
    for done in range(0, resamples, step):
        size = min(step, resamples - done)
        draws = rng.integers(rows, size=(size, rows)) + rows * np.arange(size)[:, None]
        times_drawn = np.bincount(draws.ravel(), minlength=draws.size).reshape(size, rows)
        blocks.append(_correlations(curves, ratings, times_drawn.astype(float)))
    r = np.vstack(blocks)
    best_r = np.fmax.reduce(r, axis=1)
    best_gamma = _GAMMAS[(r == best_r[:, None]).argmax(axis=1)]
    return np.where(np.ptp(r, axis=1) >= _FLAT, best_gamma, np.nan), best_r


def _correlations(curves: Floats, ratings: Floats, weights: Floats) -> Floats:
    """Pearson's r for each row of weights and each curve, by matrix products."""
    weights = weights / len(ratings)
    x, y = curves.T, (ratings - ratings.mean())[:, None]

    def mean_and_spread(columns: Floats) -> tuple[Floats, Floats]:
        mean, square = weights @ columns, weights @ columns**2
        variance = square - mean**2
        return mean, np.sqrt(np.where(variance > 1e-12 * square, variance, np.nan))

    (mean_x, spread_x), (mean_y, spread_y) = mean_and_spread(x), mean_and_spread(y)
    covariance: Floats = weights @ (x * y) - mean_x * mean_y
    return np.clip(covariance / (spread_x * spread_y), -1, 1)
