"""95% intervals that allow for the choice of both the tables and the participants.

A resample draws the tables, or the participants, again at random. Drawing both at once would count
the noise of single ratings three times. So they are drawn separately, and the two variances are
added. Drawing tables already shows a part of the participants' variance. Control resamples measure
that part, and it is subtracted. Each variance is scaled by Student's t for its own sample size.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from analysis.arrays import Values
from analysis.fitting.estimates import Estimate
from analysis.fitting.sample import Resamples
from analysis.fitting.transform import FLAT, GAMMAS, misfit

Interval = tuple[float, float]

_NEARLY_ONE = 1 - 1e-12


class Refits(NamedTuple):
    """Each resample's best r, and how much worse it fits if α or γ keeps its original value."""

    r: Values
    alpha_cost: Values
    gamma_cost: Values


class Bootstrap:
    """One model, refitted to resamples."""

    def __init__(self, estimate: Estimate, resamples: Resamples) -> None:
        sample, self._reliability = resamples.sample, resamples.reliability
        self._sample, self._r, self._alphas = sample, estimate.r, estimate.alphas
        self._alpha, self._gamma = estimate.alpha, estimate.gamma
        curves, width = estimate.curves, len(estimate.curves.values)
        self._surface = curves.correlations(sample.means).reshape(curves.shape)
        self._freedom = sample.table_count - estimate.parameters

        drawn = resamples.of_tables(width)
        self._refits = [self._refit(curves.weighted_correlations(sample.means, w) for w in drawn)]
        for control in [False, True] * sample.shares_participants:
            drawn = resamples.of_participants(width, control=control)
            self._refits.append(self._refit(map(curves.correlations, drawn)))
        self._z = [_fisher_z(refits.r) for refits in self._refits]
        self._margin_of_z = self._z_margin(self._z)

    def r(self) -> Interval:
        _, low, high = self._r_of_means()
        return self._allowing_for_noise(self._r, low, high, most=1)

    def r_minus(self, other: "Bootstrap") -> Interval:
        """The interval of this model's r minus the other's, by the method of Zou (2007)."""
        (r, low, high), (their_r, their_low, their_high) = self._r_of_means(), other._r_of_means()
        ours, theirs = self._margin_of_z, other._margin_of_z
        apart = self._z_margin([a - b for a, b in zip(self._z, other._z, strict=True)])
        together = np.clip((ours**2 + theirs**2 - apart**2) / (2 * ours * theirs or 1), -1, 1)

        def margin(a: float, b: float) -> float:
            return float(np.sqrt(max((a - b) ** 2 + 2 * (1 - together) * a * b, 0)))

        below, above = margin(r - low, their_high - their_r), margin(high - r, their_r - their_low)
        low, high = r - their_r - below, r - their_r + above
        return self._allowing_for_noise(self._r - other._r, low, high, most=2) if apart else (0, 0)

    def gamma(self) -> Interval:
        costs = [refits.gamma_cost for refits in self._refits]
        profile = self._surface.max(axis=0)
        return self._profile_interval(GAMMAS, profile, self._gamma, costs)

    def alpha(self) -> Interval:
        costs = [refits.alpha_cost for refits in self._refits]
        profile = self._surface.max(axis=1)
        return self._profile_interval(self._alphas, profile, self._alpha, costs)

    def _refit(self, correlations: Iterator[Values]) -> Refits:
        alpha, gamma = np.unravel_index(self._surface.argmax(), self._surface.shape)
        blocks = []
        for block in correlations:
            r = block.reshape(-1, *self._surface.shape)
            blocks.append([block.max(axis=1), r[:, alpha].max(axis=1), r[:, :, gamma].max(axis=1)])
        best, same_alpha, same_gamma = np.hstack(blocks)
        best[best == -1] = np.nan  # nothing varied in that resample
        return Refits(best, misfit(same_alpha) - misfit(best), misfit(same_gamma) - misfit(best))

    def _r_of_means(self) -> tuple[float, float, float]:
        """Return r and its interval, corrected for the rise in r that fitting itself brings.

        Each resample is fitted again and rises again, which shows how large the rise is.
        """
        z = 2 * _fisher_z(self._r) - np.nanmedian(self._z[0])
        r, low, high = np.tanh(z + self._margin_of_z * np.array([0, -1, 1]))
        return r, low, high

    def _allowing_for_noise(self, value: float, low: float, high: float, most: float) -> Interval:
        """Widen an interval to hold the r of means without noise, since noise shrinks every r."""
        gain = self._reliability**-0.5
        return max(min(value, low, low * gain), -most), min(max(value, high, high * gain), most)

    def _z_margin(self, draws: list[Values]) -> float:
        # Resamples of few tables spread too widely by themselves, so the usual t overshoots.
        # In simulated studies, twice its degrees of freedom comes nearest to 95%.
        return self._margin([_variance(z) for z in draws], 2 * (self._sample.table_count - 1))

    def _profile_interval(
        self, grid: Values, r: Values, best: float, costs: list[Values]
    ) -> Interval:
        """The values that fit nearly as well as the best, once the other parameters are refitted.

        An F test decides how near is near enough. The margin is widened if the resamples vary
        more than that test assumes.
        """
        if np.ptp(r) < FLAT or np.isnan(best):
            return np.nan, np.nan
        least = float(misfit(self._r))
        variances = [float(np.nanmean(cost)) for cost in costs]
        variances[0] = max(variances[0], least / self._freedom)
        margin = self._margin(variances, self._freedom)

        place = np.searchsorted(grid, best)
        grid = np.insert(grid, place, best)
        distance = np.insert(np.sqrt(np.maximum(misfit(r) - least, 0)), place, 0)
        first, last = np.flatnonzero(distance <= margin)[[0, -1]]
        ends = np.array([[first, first - 1], [last, last + 1]]).clip(0, len(grid) - 1)
        low, high = (float(np.interp(margin, distance[end], grid[end])) for end in ends)
        return low, high

    def _margin(self, variances: list[float], freedom: int) -> float:
        """The margin of error, from the variance under each kind of resample."""
        total = stdtrit(freedom, 0.975) ** 2 * variances[0]
        if self._sample.shares_participants:
            t = stdtrit(self._sample.participant_count - 1, 0.975)
            total += t**2 * max(variances[1] - variances[2], 0)
        return float(np.sqrt(total))


def _fisher_z(r: float | Values) -> Values:
    z: Values = np.arctanh(np.clip(r, -_NEARLY_ONE, _NEARLY_ONE))
    return z


def _variance(draws: Values) -> float:
    """Estimate it from the middle 90%, since a resample of very few tables can have an r of 1."""
    low, high = np.quantile(draws[~np.isnan(draws)], [0.05, 0.95])
    return float((high - low) / (2 * ndtri(0.95))) ** 2
