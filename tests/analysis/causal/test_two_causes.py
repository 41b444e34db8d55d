"""A table is {(A, B): (trials with the effect, trials without)}."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import roots_sh_legendre

from analysis import causal_table
from analysis.errors import InputError

BLOCKING = {(0, 0): (0, 8), (1, 0): (8, 0), (1, 1): (8, 0)}
MIXED = {(0, 0): (2, 7), (1, 0): (6, 3), (0, 1): (1, 9), (1, 1): (4, 5)}


def weighed(table, *model, **options):
    rows = [(*cues, 1 - i, n) for cues, cell in table.items() for i, n in enumerate(cell)]
    frame = pd.DataFrame(rows, columns=["A", "B", "E", "n"])
    return causal_table(frame, *model, cause=["A", "B"], effect="E", count="n", **options)


def exact(table, extra=0):
    """P(D) under the uniform prior, times (1 − wA)^extra, by expansion in exact fractions."""
    terms = []
    for powers in itertools.product(*(range(yes + 1) for yes, _ in table.values())):
        term, degrees = 1, np.array([0, extra, 0])
        for k, (cues, (yes, no)) in zip(powers, table.items(), strict=True):
            term *= (-1) ** k * math.comb(yes, k)
            degrees += (k + no) * np.array([1, *cues])
        terms.append((term, math.prod((degrees + 1).tolist())))
    common = math.lcm(*(divisor for _, divisor in terms))  # far quicker than adding fractions
    return Fraction(sum(term * (common // divisor) for term, divisor in terms), common)


def without_a(table):
    return {(0, b): np.sum([table.get((a, b), (0, 0)) for a in (0, 1)], 0).tolist() for b in (0, 1)}


def test_blocking():
    result = weighed(BLOCKING)
    assert list(result["cause"]) == ["A", "B"]
    expected = [[9.148460, 0.912038, 18.356662, 0.978255], [0.309824, 0.552933, 0.005907, 0.033532]]
    found = result[["support", "strength", "ns_support", "ns_strength"]].to_numpy()
    assert found == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        {(1, 1): (1000, 0)},
        {(1, 1): (0, 1000)},
        {(0, 0): (500, 0), (1, 1): (0, 500)},
        {(0, 0): (0, 1), (1, 0): (1, 0), (1, 1): (500, 498)},
        {(0, 0): (1, 300), (1, 0): (2, 5), (0, 1): (390, 0), (1, 1): (1, 301)},
        {(0, 0): (2, 30_000), (1, 0): (9, 20_000), (0, 1): (3, 20_000), (1, 1): (12, 29_000)},
    ],
)
def test_lopsided_tables_agree_with_exact_fractions(table):
    row, both = weighed(table, "generative", "uniform").iloc[0], exact(table)
    ratio = both / exact(without_a(table))
    support = math.log(ratio.numerator) - math.log(ratio.denominator)
    assert row["support"] == pytest.approx(support, abs=1e-7)
    assert row["strength"] == pytest.approx(float(1 - exact(table, extra=1) / both), abs=1e-7)


@pytest.mark.parametrize(
    ("directions", "prior", "alpha"),
    [
        (["generative", "generative"], "ns", 30),
        (["generative", "generative"], "ns alpha=2", 2),
        (["generative", "preventive"], "uniform", 0),
        (["preventive", "generative"], "uniform", 0),
        (["preventive", "preventive"], "uniform", 0),
    ],
)
def test_every_model_agrees_with_direct_integration(directions, prior, alpha):
    nodes, weights = roots_sh_legendre(60)
    w = np.array(np.meshgrid(nodes, nodes, nodes, indexing="ij"))
    mass = np.einsum("i,j,k", *[weights] * 3) * np.exp(-alpha * (1 + w.sum(0) - 2 * w)).sum(0)

    def joint(causes):
        product = mass
        for cues, (yes, no) in MIXED.items():
            spared = {"generative": 1 - w[0], "preventive": 1}
            for i in causes:
                spared[directions[i]] = spared[directions[i]] * (1 - w[i + 1]) ** cues[i]
            chance = (1 - spared["generative"]) * spared["preventive"]
            product = product * chance**yes * (1 - chance) ** no
        return product

    both, result = joint([0, 1]), weighed(MIXED, directions, prior)
    supports = [np.log(both.sum() / joint([other]).sum()) for other in (1, 0)]
    assert list(result["support"]) == pytest.approx(supports, abs=1e-8)
    assert list(result["strength"]) == pytest.approx((both * w[1:]).sum((1, 2, 3)) / both.sum())


def test_a_confounded_preventer_is_found_although_it_goes_with_the_effect():
    table = {(0, 0): (20, 80), (1, 0): (1, 9), (0, 1): (9, 1), (1, 1): (45, 55)}
    result = weighed(table)  # in all, the effect comes in 46/110 with A and 29/110 without
    assert list(result["direction"]) == ["preventive", "generative"]
    assert result["strength"][0] == pytest.approx(0.5, abs=0.1)
    assert result["ns_support"].isna().all()


@pytest.mark.parametrize("n", [3, 990])
def test_a_cause_that_never_works_has_a_beta_posterior(n):
    row = weighed({(1, 1): (0, n), (0, 1): (3, 4)}, "generative", interval=True).iloc[0]
    ends = row["strength_low"], row["strength_high"]
    assert ends == pytest.approx(stats.beta(1, n + 1).interval(0.95), abs=1e-5)


@pytest.mark.parametrize(
    ("table", "model", "message"),
    [
        (BLOCKING, ("unknown",), "cannot be unknown"),
        (BLOCKING, ("preventive", "ns"), "ns prior is not defined for a preventive one"),
        (BLOCKING, (None, "ss+"), r"ss\+ prior is not defined for two causes"),
        ({(1, 1): (100_000, 1)}, (), "limited to 100,000 trials, not 100,001"),
    ],
)
def test_what_is_not_defined_or_too_large_is_refused(table, model, message):
    with pytest.raises(InputError, match=message):
        weighed(table, *model)
