"""Short runs of simulated studies. `benchmarks/simulated_studies.py` has the long ones."""

import numpy as np
import pytest

from analysis.fitting.estimates import fit_alpha, fit_gamma
from analysis.fitting.intervals import Bootstrap
from analysis.fitting.sample import Resamples, Sample


def sample_of(ratings, *, between=False):
    """`ratings` has a row for each participant and a column for each table."""
    who, table = np.indices(ratings.shape).reshape(2, -1)
    who = np.arange(ratings.size) if between else who
    return Sample(ratings.ravel(), table, who, np.arange(ratings.shape[1]))


def bootstrap(values, sample, seed=0):
    return Bootstrap(fit_gamma(values, sample), Resamples(sample, 100, seed))


@pytest.mark.parametrize(("tables", "people", "between"), [(10, 1, False), (10, 8, True)])
def test_intervals_hold_a_planted_r_and_gamma_with_the_fewest_tables(tables, people, between):
    rng, held = np.random.default_rng(0), []
    for seed in range(150):
        values = rng.random(tables) ** 2  # so that γ is 0.5, and the variance explained is 1/12
        means = np.sqrt(values) + rng.normal(0, 0.75 / np.sqrt(12), tables)  # and r is 0.8
        ratings = means + rng.normal(0, 0.2 * between, (people, tables))
        fit = bootstrap(values, sample_of(ratings, between=between), seed)
        held.append([low <= x <= high for x, (low, high) in ((0.8, fit.r()), (0.5, fit.gamma()))])
    assert np.mean(held, axis=0) == pytest.approx([0.95, 0.95], abs=0.042)


def test_participants_who_differ_in_gamma_widen_its_interval():
    """With many tables and little noise, drawing only tables would miss in most studies."""
    rng, values, held = np.random.default_rng(0), np.linspace(0.02, 1, 40), []
    for seed in range(100):
        bend = rng.normal(0, 0.3, (8, 1)) * values * np.log(values)
        ratings = values + bend + rng.normal(0, 0.01, bend.shape)
        low, high = bootstrap(values, sample_of(ratings), seed).gamma()
        held.append(low <= 1 <= high)
    assert 0.89 < np.mean(held) < 1


def test_participants_who_differ_only_in_level_change_nothing():
    rng = np.random.default_rng(0)
    values = rng.random(15)
    means = values + rng.normal(0, 0.1, (1, 15))
    alone, many = (bootstrap(values, sample_of(x)) for x in (means, means + rng.random((30, 1))))
    assert many.r() == pytest.approx(alone.r())


def test_the_interval_holds_a_planted_alpha():
    rng, held = np.random.default_rng(0), []
    for seed in range(30):
        u, v = rng.random((2, 16))

        def predict(alpha, u=u, v=v):
            return u + np.log1p(alpha) / 3 * v

        sample = sample_of(predict(20) + rng.normal(0, 0.05, (1, 16)))
        low, high = Bootstrap(fit_alpha(predict, sample, 500), Resamples(sample, 20, seed)).alpha()
        assert 5 < low < high < 100
        held.append(low <= 20 <= high)
    assert np.mean(held) >= 0.86
