import numpy as np
import pytest

from analysis import causal_support, design_tables
from analysis.causal import COUNTS
from analysis.errors import InputError

GAMMAS = np.geomspace(0.1, 10, 60)[:, None]


def best_r(values, ratings):
    return np.corrcoef(ratings, np.sign(values) * abs(values) ** GAMMAS)[0, 1:].max()


@pytest.mark.parametrize("true", [0, 1])
def test_ratings_of_the_design_pick_their_model_far_more_surely_than_random_tables(true):
    rng, priors = np.random.default_rng(0), ("ns", "uniform")
    pool = [(a, n - a, c, n - c) for n in (8, 16) for c in range(n) for a in range(c or 1, n + 1)]
    support = np.array([causal_support(*np.transpose(pool), "generative", p) for p in priors])
    designed = [pool.index(tuple(row)) for row in design_tables(priors)[list(COUNTS)].to_numpy()]
    wrong = np.zeros(2)
    for _ in range(200):
        means = np.sign(support[true]) * abs(support[true]) ** rng.uniform(0.5, 1.2)
        ratings = means / np.ptp(means) + rng.normal(0, 0.1, len(pool))
        for kind, rows in enumerate([designed, rng.choice(len(pool), 12, replace=False)]):
            wrong[kind] += np.argmax([best_r(x[rows], ratings[rows]) for x in support]) != true
    assert wrong[0] <= 2
    assert wrong[1] >= 15


@pytest.mark.parametrize("direction", ["generative", "preventive", "both", "unknown"])
def test_the_tables_differ_and_keep_to_the_sizes_and_the_direction(direction):
    design = design_tables(
        ["ss", "power"], [6, 9], tables=15, query="strength", direction=direction
    )
    a, b, c, d = design[list(COUNTS)].to_numpy().T
    assert len(design.drop_duplicates(["direction", *COUNTS])) == 15
    assert list(a + b) == list(c + d)
    assert set(a + b) <= {6, 9}
    ways = {"generative", "preventive"} if direction == "both" else {direction}
    assert set(design["direction"]) == ways
    sign = design["direction"].map({"generative": 1, "preventive": -1, "unknown": 0})
    assert (sign * (a - c) >= 0).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["uniform", "ss alpha=0"]}, "predict the same"),
        ({"models": ["ns", "ss alpha=30"]}, "predict the same"),  # they differ only on preventers
        ({"models": ["ns", "NS"]}, "two different models"),
        ({"sizes": 2}, "only 4 usable tables"),
        ({"sizes": [8, 0]}, "a size must be a whole number"),
        ({"sizes": 10**6}, "at most 10,000"),
        ({"sizes": []}, "the number of sizes"),
        ({"tables": 3}, "at least 4"),
        ({"direction": "up"}, "direction must be one of"),
    ],
)
def test_faults_are_named(options, message):
    with pytest.raises(InputError, match=message):
        design_tables(**options)


def test_too_many_tables_are_refused_with_the_whole_range():
    with pytest.raises(InputError, match="at most 100, not 200, and must be at least 4"):
        design_tables(tables=200)
