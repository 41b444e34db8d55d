import numpy as np
import pytest
from scipy import stats

from analysis.causal import DIRECTIONS, PRIORS, strength_interval
from analysis.errors import InputError


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize(
    ("prior", "table"),
    list(zip(PRIORS, [(9, 9, 3, 15), (8, 0, 8, 0), (30, 60, 55, 40), (0, 0, 0, 0)], strict=True)),
)
def test_the_interval_leaves_equal_tails(grid, prior, table, direction):
    ends = strength_interval(*table, direction, prior)
    posterior = grid(table, direction, prior)
    assert [posterior.mass_below(end) for end in ends] == pytest.approx([0.025, 0.975], abs=1e-4)


@pytest.mark.parametrize("n", [5, 10**6, 10**9])
def test_a_cause_that_never_works_has_a_beta_posterior(n):
    expected = stats.beta(1, n + 1).interval(0.5)
    assert strength_interval(0, n, 3, 9, "generative", level=0.5) == pytest.approx(expected, 1e-3)


def test_a_huge_group_with_no_control():
    # P(e|c) is 1/2 for sure, so w1 has density ∝ 1 / (1 − w1) up to a cliff at 1/2.
    expected = 1 - 0.5 ** np.array([0.025, 0.975])
    ends = strength_interval(10**7, 10**7, 0, 0, prior="uniform")
    assert ends == pytest.approx(expected, abs=1e-4)


def test_a_needle_of_a_second_peak_is_found():
    # With no control, ns splits its belief evenly between the background and the candidate.
    low, high = strength_interval(200_000, 200, 0, 0, prior="ns", level=0.1)
    assert low < 0.2
    assert high == pytest.approx(0.999, abs=1e-3)


def test_arrays_keep_their_order_and_shape():
    low, high = strength_interval([[0, 0, 0]], [[9, 1, 9]], 0, 0, prior="uniform")
    assert np.array([low, high]) == pytest.approx(
        np.array(stats.beta(1, [[10, 2, 10]]).interval(0.95)), abs=1e-4
    )


def test_a_preventer_needs_no_direction():
    ends = strength_interval([1, 7], [7, 1], [6, 2], [2, 6])  # mirrors of each other
    assert (
        pytest.approx(np.tile(strength_interval(7, 1, 2, 6, "generative"), (2, 1)))
        == np.array(ends).T
    )


def test_a_level_in_percent_is_refused():
    with pytest.raises(InputError, match="between 0 and 1"):
        strength_interval(1, 1, 1, 1, level=95)
