"""The power transform sign(s)·|s|^γ, and how well its results correlate with ratings."""

import numpy as np
from scipy.optimize import minimize_scalar

from analysis.arrays import Values

GAMMAS = np.geomspace(0.1, 10, 101)
FLAT = 1e-9  # r varies no more than this where a parameter makes no difference


def transformed(values: Values, gamma: float | Values) -> Values:
    """Apply the transform along the last axis. Scaling to at most 1 first does not change r."""
    largest = abs(values).max(axis=-1, keepdims=True)
    result: Values = np.sign(values) * (abs(values) / np.where(largest, largest, 1)) ** gamma
    return result


def standardised(values: Values) -> Values:
    """Give the values a mean of 0 and a length of 1, so that a dot product is a correlation.

    It works along the last axis. Values that do not vary become NaN.
    """
    centred = values - values.mean(axis=-1, keepdims=True)
    squares = np.vecdot(centred, centred)
    length = np.sqrt(np.where(squares > 1e-18 * np.vecdot(values, values), squares, np.nan))
    result: Values = centred / length[..., None]
    return result


def best_fit(values: Values, ratings: Values) -> tuple[float, float]:
    """γ and Pearson's r. Both are NaN if the values or the ratings do not vary."""
    ratings = standardised(ratings)
    coarse = standardised(transformed(values, GAMMAS[:, None])) @ ratings
    if np.isnan(coarse).any():
        return np.nan, np.nan
    if np.ptp(coarse) < FLAT:
        return 1.0, float(coarse[0].clip(-1, 1))
    # r may have several peaks in γ, so the grid chooses one and the optimiser only refines it.
    low, high = GAMMAS.take(coarse.argmax() + np.array([-1, 1]), mode="clip")
    best = minimize_scalar(
        lambda gamma: -float(standardised(transformed(values, gamma)) @ ratings), bounds=(low, high)
    )
    return float(best.x), float(np.clip(-best.fun, -1, 1))


def misfit(r: float | Values) -> Values:
    """The share of the ratings' variance left unexplained. It is above 1 if r is negative."""
    result: Values = 1 - r * np.abs(r)
    return result


class Curves:
    """A model's transformed predictions, for every pair of an α and a γ.

    `predictions` has a row for each α that is tried, or one row if α is not fitted. Fitting a
    resample is then a matrix product and a maximum, with no optimiser.
    """

    def __init__(self, predictions: Values) -> None:
        self.shape = len(predictions), len(GAMMAS)
        curves = transformed(predictions[:, None], GAMMAS[:, None])
        self.values = curves.reshape(-1, predictions.shape[1])
        self._squares = self.values**2
        self._standardised = standardised(self.values)

    def correlations(self, ratings: Values) -> Values:
        """r for each row of ratings and each curve. A curve that does not vary gets −1."""
        return _lowest_if_undefined(standardised(ratings) @ self._standardised.T)

    def weighted_correlations(self, ratings: Values, weights: Values) -> Values:
        """r for each row of weights on the conditions and each curve. A row adds up to 1."""
        centred = ratings - (weights @ ratings)[:, None]
        weighted = weights * centred
        spread = _root(np.vecdot(weighted, centred), weights @ ratings**2)
        r = (weighted / spread[:, None]) @ self.values.T
        squares, variance = weights @ self._squares.T, weights @ self.values.T
        np.subtract(squares, np.square(variance, out=variance), out=variance)
        r /= _root(variance, squares)
        return _lowest_if_undefined(r)


def _root(variance: Values, mean_square: Values) -> Values:
    """The standard deviation, or NaN where it is no more than rounding error."""
    variance[variance <= 1e-12 * mean_square] = np.nan
    return np.sqrt(variance, out=variance)


def _lowest_if_undefined(r: Values) -> Values:
    return np.fmax(r, -1, out=r)
