"""The posterior density of the two strengths under Graph 1, and intervals for the candidate's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator
from scipy.optimize import brentq
from scipy.special import roots_sh_legendre, xlog1py

from analysis.arrays import Values
from analysis.causal.counts import (
    Counts,
    as_counts,
    check_interval_count,
    distinct,
    mirrored,
)
from analysis.causal.evidence import generative_share
from analysis.causal.peaks import log_area, peaks
from analysis.causal.priors import Prior, named_prior
from analysis.checks import check_number, check_progress
from analysis.errors import InputError
from analysis.progress import Progress

_NODES, _WEIGHTS = roots_sh_legendre(40)
_FENCE = np.hstack([0, _NODES, 1])
_NEGLIGIBLE = 22  # in ln, below the peak
_CELL_ERROR = 2e-4  # of the whole mass, were the density flat within each cell


def strength_interval(
    e1_c1: ArrayLike,
    e0_c1: ArrayLike,
    e1_c0: ArrayLike,
    e0_c0: ArrayLike,
    direction: str | None = None,
    prior: str | None = None,
    *,
    alpha: float | None = None,
    beta: float | None = None,
    level: float = 0.95,
    progress: Progress | None = None,
) -> tuple[Any, Any]:
    """The range in which the cause's strength probably lies, supposing that there is a link.

    This is the central credible interval, correct to within 0.0001. Each count is a number or an
    array.

    Args:
        e1_c1: How many cases had the cause and the effect.
        e0_c1: How many had the cause, but not the effect.
        e1_c0: How many had the effect without the cause.
        e0_c0: How many had neither.
        direction: "generative" if the cause would produce the effect, "preventive" if it would
            prevent it, or "unknown" to allow both. By default the counts decide, as in
            `causal_direction`.
        prior: "uniform", the default, analyses data. "ns", "ss" and "ss+" model a person.
            Parameters may follow the name, as in "ss alpha=10".
        alpha: How steeply the prior falls away from its peaks, from 0 to 700. By default it is 30
            for "ns", and 5 for "ss" and "ss+".
        beta: How much "ss+" favours strong causes. By default it is 20.
        level: The probability that the strength is inside the interval, between 0 and 1.
        progress: A function that is called with the number of different tables done, and of all.

    Returns:
        The low end and the high end. They are floats for numbers, and arrays for arrays.

    Raises:
        InputError: If a count is not a whole number from 0 to a billion, or another argument
            cannot be used.

    Examples:
        >>> low, high = strength_interval(112, 38, 75, 75)
        >>> print(f"{low:.2f} to {high:.2f}")
        0.30 to 0.63
    """
    check_number("level", level)
    check_progress(progress)
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, as 0.95 does; it is {level}")
    model = named_prior(prior, alpha, beta)
    counts = as_counts(e1_c1, e0_c1, e1_c0, e0_c0)
    tables, places = distinct(counts.reshape(4, -1))
    check_interval_count(tables.shape[1])
    shares, levels = generative_share(tables, direction, model), [(1 - level) / 2, (1 + level) / 2]
    ends = np.empty((len(shares), 2))
    for row, share in enumerate(shares):
        ends[row] = _quantiles(tables[:, row], model, share, levels)
        if progress:
            progress(row + 1, len(shares))
    if direction != "unknown":
        ends = np.sort(abs(ends))  # a known preventer's strength has no sign
    low, high = ends[places].T.reshape(2, *counts.shape[1:])
    return (low, high) if low.ndim else (float(low), float(high))


def log_densities(table: Counts, prior: Prior, preventive: bool, w0: Values, w1: Values) -> Values:
    """ln of likelihood times prior on a 2-D grid, for each peak of the prior.

    w0 is that of the generative terms in which `peaks` is written, and lies strictly within 0–1.
    """
    a, b, c, d = mirrored(table) if preventive else table
    slope0, slope1, log_share, _ = (field[:, None, None] for field in peaks(prior, preventive))
    of_w1 = xlog1py(b, -w1) + slope1 * w1 + log_share - log_area(slope0) - log_area(slope1)
    of_w0 = c * np.log(w0) + (b + d) * np.log1p(-w0) + slope0 * w0
    densities: Values = of_w0 + of_w1 + a * np.log(w0 + (1 - w0) * w1)
    return densities


def _quantiles(table: Counts, prior: Prior, share: float, levels: list[float]) -> list[float]:
    """Quantiles of signed strength, when `share` of the posterior is generative."""
    sides = [
        (sign, weight, _distribution(table, prior, preventive=sign < 0))
        for sign, weight in ((1, share), (-1, 1 - share))
        if weight
    ]

    def excess(x: float, level: float) -> float:
        beyond_zero = sum(sign * weight * cdf(max(sign * x, 0)) for sign, weight, cdf in sides)
        return 1 - share + beyond_zero - level

    return [brentq(excess, -1, 1, args=(level,)) for level in levels]


def _distribution(table: Counts, prior: Prior, preventive: bool) -> Callable[[float], float]:
    """The posterior CDF of w1, from a grid that is refined wherever the density changes fast."""
    # The data leave a ridge along which w0 trades against w1. Where it is nearly level a peak is
    # a needle in w1, so the first grid also takes even steps in w0, and the w0 that the data show.
    a, b, c, d = mirrored(table) if preventive else table
    steps = np.linspace(0, 1, 97)
    ridge = 1 - (b + 1) / (a + b + 2) / np.append(steps[1:], (d + 1) / (c + d + 2))
    new = np.union1d(steps.round(14), ridge.clip(0).round(14))
    w1 = logs = np.empty(0)
    while len(new):
        w1, logs = np.append(w1, new), np.append(logs, _log_marginal(table, prior, preventive, new))
        order = w1.argsort()
        w1, logs = w1[order], logs[order]
        density, widths = np.exp(logs - logs.max()), np.diff(w1)
        # A cell's neighbours count too, since a narrow peak may hide between two equal values.
        change = np.convolve(abs(np.diff(density)), np.ones(3), "same")
        coarse = change * widths > _CELL_ERROR * np.trapezoid(density, w1)
        new = (w1[:-1][coarse, None] + widths[coarse, None] * [0.25, 0.5, 0.75]).ravel()
    density[density < 1e-100] = 0  # PCHIP divides by slopes, and such small ones overflow
    mass = PchipInterpolator(w1, density).antiderivative()
    total = float(mass(1))
    return lambda x: float(mass(x)) / total


def _log_marginal(table: Counts, prior: Prior, preventive: bool, w1: Values) -> Values:
    """Integrate w0 out. Each peak's integrand has one mode, so the range can close in on it."""
    start, width = np.zeros((1, 1, 1)), np.ones((1, 1, 1))
    while True:
        logs = log_densities(table, prior, preventive, start + width * _NODES, w1[:, None])
        matters = logs >= logs.max(axis=2, keepdims=True) - _NEGLIGIBLE
        low = _FENCE[matters.argmax(axis=2, keepdims=True)]
        high = _FENCE[-1 - matters[..., ::-1].argmax(axis=2, keepdims=True)]
        if (high - low).min() > 0.5:
            break
        start, width = start + width * low, width * (high - low)
    top = np.nan_to_num(logs.max(axis=(0, 2)))  # at w1 = 1 the density may be nil throughout
    with np.errstate(divide="ignore"):
        marginal: Values = top + np.log((np.exp(logs - top[:, None]) * width).sum(0) @ _WEIGHTS)
    return marginal
