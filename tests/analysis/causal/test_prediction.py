import numpy as np
import pytest
from scipy.special import expit

from analysis import effect_chance
from analysis.causal import DIRECTIONS
from analysis.errors import InputError


def test_with_no_data_the_chances_are_the_priors_means():
    # Graph 0 gives 1/2, and Graph 1 gives 1 − 1/2 · 1/2.
    assert effect_chance(0, 0, 0, 0) == pytest.approx(5 / 8)
    assert effect_chance(0, 0, 0, 0, cause=[True, False], effect=False) == pytest.approx(
        [3 / 8, 0.5]
    )
    assert effect_chance(0, 0, 0, 0, log_prior_odds=np.log(3)) == pytest.approx(11 / 16)


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("prior", ["uniform", "ns", "ss+"])
def test_the_chance_is_a_ratio_of_evidences(grid, direction, prior):
    def evidence(table):
        graphs = grid(table, direction, prior)
        return graphs.graph1 - np.log(expit(graphs.support))

    # The second table is the largest that is looked up, so one more trial changes the method.
    tables, cause = np.array([(6, 2, 1, 7), (100, 156, 90, 166)]), [True, False]
    more = tables + np.array([(1, 0, 0, 0), (0, 0, 1, 0)])
    expected = [
        np.exp(evidence(new) - evidence(old)) for new, old in zip(more, tables, strict=True)
    ]
    assert effect_chance(*tables.T, direction, prior, cause=cause) == pytest.approx(expected, 1e-9)


def test_the_direction_is_that_of_the_counts_so_far():
    assert effect_chance(4, 4, 4, 4) == effect_chance(4, 4, 4, 4, "generative")
    assert effect_chance(0, 10**6, 10**6, 0) == pytest.approx(1e-6, 1e-3)


def test_a_cause_is_present_or_not():
    with pytest.raises(InputError, match="cause must hold only True and False"):
        effect_chance(1, 1, 1, 1, cause=0.5)
