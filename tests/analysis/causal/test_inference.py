import doctest
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from scipy.special import digamma

from analysis.causal import (
    COUNTS,
    DIRECTIONS,
    PRIORS,
    causal_direction,
    causal_strength,
    causal_support,
    count_table,
    counts,
    frames,
    inference,
    posterior,
    prediction,
    priors,
)
from analysis.errors import InputError

MILLION = 10**6


def close(expected, within=1e-9):
    return pytest.approx(expected, rel=within, abs=within)


def test_reference_values_computed_with_40_digits(shared):
    reference = pd.read_csv(shared / "causal" / "reference.csv")
    assert list(causal_support(reference)) == close(list(reference["expected_support"]))
    assert list(causal_strength(reference)) == close(list(reference["expected_strength"]))
    for direction, prior, *table, support, strength in reference.itertuples(index=False):
        assert causal_support(*table, direction, prior) == close(support)
        assert causal_strength(*table, direction, prior) == close(strength)


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("prior", PRIORS)
def test_every_model_agrees_with_direct_integration(grid, direction, prior):
    tables = [(6, 2, 1, 7), (0, 0, 3, 5), (512, 0, 0, 0), (0, 513, 0, 0), (700, 450, 520, 610)]
    expected = [grid(table, direction, prior) for table in tables]
    counts = np.transpose(tables)
    assert causal_support(*counts, direction, prior) == close([e.support for e in expected])
    assert causal_strength(*counts, direction, prior) == close([e.strength for e in expected])
    assert causal_support(*tables[0], direction, prior) == close(expected[0].support)
    assert causal_strength(*tables[0], direction, prior) == close(expected[0].strength)


@hypothesis_settings(max_examples=40)
@given(
    table=st.tuples(*[st.integers(0, 12) | st.integers(0, 1500)] * 4),
    direction=st.sampled_from(DIRECTIONS[:2]),
    alpha=st.floats(0, 200),
    beta=st.floats(0, 100),
)
def test_any_table_and_parameters_agree_with_direct_integration(
    grid, table, direction, alpha, beta
):
    expected = grid(table, direction, "ss+", alpha, beta)
    arguments = {"direction": direction, "prior": "ss+", "alpha": alpha, "beta": beta}
    assert causal_support(*table, **arguments) == close(expected.support)
    assert causal_strength(*table, **arguments) == close(expected.strength)


def test_a_table_at_ceiling_whose_terms_start_next_to_their_pole(grid):
    table = 1728, 0, 251, 0
    assert causal_support(*table, prior="ss") == close(grid(table, "generative", "ss").support)


@pytest.mark.parametrize("n", [1, 600, MILLION])
def test_closed_forms_under_the_uniform_prior(n):
    harmonic = digamma(n + 2) + np.euler_gamma
    assert causal_support(n, 0, 0, 0) == close(np.log(harmonic), 1e-8)
    assert causal_support(0, n, n, 0, "generative") == close(-np.log(n + 1), 1e-8)
    assert causal_strength(0, n, n, 0, "generative") == close(1 / (n + 2))


def test_a_million_cases_against_adding_every_term():
    a, b, c, d = 250_300, 249_700, 250_000, 250_000
    k = np.arange(20_000)
    terms = np.cumprod(np.append(1, (a - k) / (a + c - k) * (b + d + k + 1) / (b + k + 2)))
    assert causal_support(a, b, c, d, prior="uniform") == close(np.log(terms.sum() / (b + 1)), 1e-7)


@pytest.mark.parametrize("prior", PRIORS)
def test_the_largest_tables_recover_the_planted_strength(prior):
    assert causal_strength(6 * 10**8, 4 * 10**8, 2 * 10**8, 8 * 10**8, prior=prior) == close(
        0.5, 1e-6
    )


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("prior", PRIORS)
def test_no_data_leaves_the_prior_odds(direction, prior):
    assert causal_support(0, 0, 0, 0, direction, prior, log_prior_odds=-2) == close(-2, 1e-14)


def test_ns_is_biased_where_the_default_prior_is_not():
    table = 112, 38, 75, 75  # both strengths are 0.5
    assert causal_strength(*table, prior="ns") < 0.2
    assert causal_strength(*table) == pytest.approx(0.48, abs=0.01)


@pytest.mark.parametrize("prior", PRIORS)
def test_with_no_direction_each_table_takes_its_own(grid, prior):
    tables = {(3, 7, 1, 9): "generative", (1, 9, 6, 4): "preventive", (2, 6, 1, 3): "generative"}
    expected = [grid(table, direction, prior) for table, direction in tables.items()]
    counts = np.transpose(list(tables))
    assert list(causal_direction(*counts)) == list(tables.values())
    assert causal_support(*counts, prior=prior) == close([e.support for e in expected])
    assert causal_strength(1, 9, 6, 4, prior=prior) == close(expected[1].strength)


def test_count_table():
    assert count_table([1, 1, 1, 0, 0, 0, 0], np.array([1, 0, 0, 0, 0, 0, 0], bool)) == (1, 2, 0, 4)
    assert count_table([], []) == (0, 0, 0, 0)
    for cause, message in ([1, 2], "only True and False"), (["no", "no"], "only"), ([1], "every"):
        with pytest.raises(InputError, match=message):
            count_table(cause, [1, 0])


def test_results_take_the_form_of_the_input():
    one = causal_support(8, 0, 0, 8)
    assert type(one) is type(causal_support(8.0, 0, 0, 8)) is float
    assert causal_support([[8], [8]], 0, [0, 0, 0], 8) == close(np.full((2, 3), one))
    assert causal_support([], [], [], []).shape == (0,)
    frame = pd.DataFrame([[8, 0, 0, 8]], columns=COUNTS, index=["x"])
    assert causal_support(frame).to_dict() == close({"x": one})


def test_narrow_integers_do_not_overflow():
    assert causal_support(*np.uint8([200, 100, 90, 210])) == causal_support(200, 100, 90, 210)


def test_a_row_does_not_depend_on_its_neighbours():
    rng = np.random.default_rng(0)
    tables = (10 ** rng.uniform(0, 7, (4, 1500))).astype(int)[:, rng.integers(1500, size=5000)]
    together = causal_support(*tables, prior="uniform")
    alone = [causal_support(*table, prior="uniform") for table in tables.T[::100]]
    assert together[::100] == close(alone)


@pytest.mark.parametrize("bad", [-1, 2.5, np.nan, np.inf, None, "many", pd.NA, 10**9 + 1, 10**400])
def test_what_is_no_count_is_refused_by_row_and_column(bad):
    with pytest.raises(InputError, match="Row 2, column 'e1_c0' is"):
        causal_support(1, 1, [3, bad], 1)
    with pytest.raises(InputError, match=r"^e1_c0 is"):
        causal_strength(1, 1, bad, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prior": "flat"}, "ns, uniform, ss, ss\\+, not 'flat'"),
        ({"prior": ["ns"]}, "prior must be one word"),
        ({"direction": "up"}, "generative, preventive, unknown, not 'up'"),
        ({"direction": np.array(["generative"] * 2)}, "direction must be one word"),
        ({"prior": "ns", "alpha": -1}, "0 or more"),
        ({"prior": "ns", "alpha": np.nan}, "0 or more"),
        ({"prior": "ns alpha=701"}, "at most 700"),
        ({"prior": "uniform", "alpha": 3}, "has no alpha"),
        ({"prior": "ns gamma=2"}, "spelt like"),
        ({"prior": "ns alpha=1 alpha=2"}, "spelt like"),
        ({"prior": "ns alpha=steep"}, "alpha must be a number"),
        ({"beta": 3}, "has no beta"),
        ({"log_prior_odds": np.inf}, "finite"),
        ({"e1_c1": [1, 2], "e0_c1": [1, 2, 3]}, "shapes that do not match"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        causal_support(**dict.fromkeys(COUNTS, 1) | arguments)


@pytest.mark.parametrize("module", [counts, frames, inference, posterior, prediction, priors])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed


def test_numbers_need_neither_pandas_nor_matplotlib():
    code = "import analysis, sys; analysis.causal_support(900, 1, 1, 1); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "matplotlib"} & set(loaded)
