"""The quick search against scoring every cause."""

import dataclasses
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import causal_support
from analysis.explanations.causes import families, round_between
from analysis.explanations.outcomes import Outcomes
from analysis.explanations.search import Search
from analysis.features.workers import generator

DIRECTIONS = "generative", "preventive"
RNG = np.random.default_rng(0)
FEATURES = pd.DataFrame({"a": RNG.normal(size=40), "b": RNG.integers(0, 5, 40) * 1.0})
FEATURES["c"] = pd.Categorical(RNG.choice(list("xyz"), 40))
CLASSES = (FEATURES["a"] + RNG.normal(size=40) > 0).to_numpy() + RNG.integers(2, size=40)
FAMILIES, OUTCOMES = families(FEATURES), Outcomes(CLASSES, 3)


@pytest.fixture(scope="module")
def masks():
    """Who has each cause of each family, going by the cuts that would be printed."""

    def mask(cause):
        return np.all([part.holds(FEATURES) for part in cause], axis=0)

    sizes = [math.prod(split.shape[0] for split in family.splits) for family in FAMILIES]
    return [
        np.array([mask(family.cause(number)) for number in range(size)])
        for family, size in zip(FAMILIES, sizes, strict=True)
    ]


def best_support(causes, effect, direction, prior):
    counts = [(c & e).sum(axis=1) for c in (causes, ~causes) for e in (effect, ~effect)]
    return causal_support(*counts, direction, prior).max()


@pytest.mark.parametrize(
    ("prior", "directions"),
    [("uniform", DIRECTIONS), ("ns", DIRECTIONS[:1]), ("ss+", DIRECTIONS[:1])],
)
def test_the_hull_holds_each_familys_best_cause(masks, prior, directions):
    found = [best.support for best in Search(FAMILIES, OUTCOMES, prior).best_causes()]
    expected = [
        best_support(each, k == CLASSES, way, prior)
        for way in directions
        for each in masks
        for k in range(3)
    ]
    assert found == pytest.approx(expected)


def test_the_bar_is_a_rank_among_the_best_of_whole_searches(masks):
    causes = np.vstack(masks)
    shuffles = [generator(5, number).permutation(CLASSES) for number in range(19)]
    best = [
        max(best_support(causes, each == k, way, "uniform") for k in range(3) for way in DIRECTIONS)
        for each in shuffles
    ]
    search = Search(FAMILIES, OUTCOMES, "uniform", shuffles=19, seed=5)
    assert search.best_by_chance(range(19)) == pytest.approx(best)
    assert search.bar() == pytest.approx(max(best))
    assert dataclasses.replace(search, level=0.1).bar() == pytest.approx(sorted(best)[-2])


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True).map(sorted))
def test_a_cut_parts_its_neighbours(gap):
    assert gap[0] <= round_between(*gap) < gap[1]


def test_a_cut_is_as_short_as_it_can_be():
    assert round_between(1.9731, 2.0412) == 2
    assert round_between(1.1612, 1.1789) == 1.17
