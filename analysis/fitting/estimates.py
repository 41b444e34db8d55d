"""Fit one model to one sample: its γ, perhaps its α, and its r on held-out conditions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from analysis.arrays import Values
from analysis.fitting.sample import Sample
from analysis.fitting.transform import FLAT, Curves, best_fit, misfit, standardised

MAX_ALPHA = 500.0

_COARSE_ALPHAS = 36
_FINE_ALPHAS = 24
# The fine search covers each α whose fit is within this many squared standard errors of the best.
# A 95% interval reaches to about 4.
_PLAUSIBLE = 8


class Estimate(NamedTuple):
    """One model's best fit.

    `curves` holds all the predictions that were tried, and `alphas` the values of α behind them.
    If α was not fitted, `alpha` and `alphas` are NaN.
    """

    predictions: Values
    gamma: float
    r: float
    curves: Curves
    alpha: float = np.nan
    alphas: Values = np.full(1, np.nan)

    @property
    def parameters(self) -> int:
        """How many numbers were fitted: a line's slope and intercept, γ, and perhaps α."""
        return 3 + (len(self.alphas) > 1)


def fit_gamma(predictions: Values, sample: Sample) -> Estimate:
    return Estimate(predictions, *best_fit(predictions, sample.means), Curves(predictions[None]))


def fit_alpha(predict: Callable[[float], Values], sample: Sample, most: float) -> Estimate:
    """Fit α, from 0 to `most`, along with γ. `predict` gives the predictions at one α.

    As α grows, r can rise and fall several times. A coarse grid finds these peaks. A fine grid
    then covers the values that fit nearly as well as the best, and an optimiser refines that one.
    """
    tried: dict[float, Values] = {}
    misfits: dict[float, float] = {}

    def misfit_at(step: float) -> float:  # a step is ln(1 + α)
        if step not in tried:
            tried[step] = predict(min(np.expm1(step), most))
            r = best_fit(tried[step], sample.means)[1]
            misfits[step] = float(misfit(np.fmax(r, -1)))
        return misfits[step]

    def around_best(margin: float) -> Values:
        """The steps just outside those that fit within a margin of the best."""
        steps = np.array(sorted(tried))
        losses = np.array([misfits[step] for step in steps])
        inside = np.flatnonzero(losses <= losses.min() * (1 + margin))
        return steps.take([inside[0] - 1, inside[-1] + 1], mode="clip")

    for step in np.linspace(0, np.log1p(most), _COARSE_ALPHAS):
        misfit_at(step)
    low, high = around_best(_PLAUSIBLE / max(sample.table_count - 4, 1))
    for step in np.linspace(low, high, _FINE_ALPHAS + 2)[1:-1]:
        misfit_at(step)
    minimize_scalar(misfit_at, bounds=tuple(around_best(0)), options={"xatol": 1e-3, "maxiter": 12})

    steps, best = sorted(tried), min(misfits, key=misfits.__getitem__)
    alphas = np.minimum(np.expm1(steps), most).round(9)
    gamma, r = best_fit(tried[best], sample.means)
    matters = not np.isnan(r) and np.ptp(list(misfits.values())) >= FLAT
    alpha = alphas[steps.index(best)] if matters else np.nan
    curves = Curves(np.array([tried[step] for step in steps]))
    return Estimate(tried[best], gamma, r, curves, alpha, alphas)


def held_out_r(curves: Curves, sample: Sample) -> float:
    """The r between the means and their predictions, each made without its own table.

    For each table that is set aside, α, γ and the line from predictions to ratings are fitted
    again. The line may not slope down, or a model that has the ratings backwards would score well.
    """
    means, predicted = sample.means, np.empty(len(sample.means))
    for held_out in sample.folds(len(curves.values)):
        weights = ~held_out / (~held_out).sum(axis=1, keepdims=True)
        chosen = curves.values[curves.weighted_correlations(means, weights).argmax(axis=1)]
        x = chosen - np.vecdot(weights, chosen)[:, None]
        variance = np.vecdot(weights, x**2)
        varies = variance > 1e-12 * np.vecdot(weights, chosen**2)
        slope = abs((weights * x) @ means) / np.where(varies, variance, np.inf)
        lines = (weights @ means)[:, None] + slope[:, None] * x
        predicted[held_out.nonzero()[1]] = lines[held_out]
    return float(np.clip(standardised(predicted) @ standardised(means), -1, 1))
