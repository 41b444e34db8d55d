import numpy as np
import pandas as pd
import pytest

from analysis import causal_strength, causal_support, fit_ratings, lu_ratings
from analysis.causal.names import COUNTS
from analysis.errors import InputError
from analysis.fitting.transform import bootstrap


@pytest.fixture
def conditions():
    return pd.DataFrame(np.random.default_rng(0).integers(1, 17, (24, 4)), columns=COUNTS)


def power_of(values, gamma):
    return np.sign(values) * np.abs(values) ** gamma


def scores(frame, *models, **options):
    return fit_ratings(frame, models, resamples=200, **options).scores


def test_the_six_ratings_of_lu_et_al_get_a_caution_and_no_intervals():
    result = scores(lu_ratings(), "ns", "uniform")
    assert list(result["r"]) == pytest.approx([0.968, 0.677], abs=5e-4)
    assert result["r_low"].isna().all()
    assert result["caution"].str.contains("only 6 rows").all()


def test_whites_structure_ratings_favour_the_uniform_prior(shared):
    white = pd.read_csv(shared / "causal" / "human" / "white_2003_jeplmc.csv")
    result = scores(white, "ns", "uniform").query("query == 'structure'")
    assert list(result["n"]) == [36, 36]
    assert list(result["r"]) == pytest.approx([0.664, 0.702], abs=5e-4)


def test_each_study_and_query_recovers_its_planted_model(conditions):
    support, strength = causal_support(conditions), causal_strength(conditions, prior="ss")
    frame = pd.concat(
        [
            conditions.assign(study="A", query="structure", rating=50 + power_of(support, 0.4)),
            conditions.assign(study="A", query="strength", rating=100 * strength**2.5),
            conditions.assign(study="B", query="structure", rating=power_of(support, 1.7)),
        ]
    ).assign(direction="generative")
    fit = fit_ratings(frame, resamples=200)
    best = fit.scores.query("r > 0.99999")
    assert list(best["model"]) == ["ns", "ss", "ns"]
    assert list(best["gamma"]) == pytest.approx([0.4, 2.5, 1.7], abs=1e-3)
    rivals = fit.scores.query("query == 'structure' and model != 'ns'")
    assert (rivals["r_diff_high"] < 0).all()
    dots = fit.points.query("model == 'ss' and query == 'strength'")
    assert list(dots["fitted"]) == pytest.approx(list(100 * strength**2.5), abs=0.01)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (["rating_signed"], {}),
        (["rating", "rating_signed", "direction", "framing"], {}),
        (["rating", "direction", "framing"], {}),
        (["rating", "direction"], {"direction": "unknown"}),
        (["answer"], {"rating": "answer"}),
    ],
)
def test_signed_ratings_however_they_are_written(conditions, columns, options):
    signed = causal_strength(conditions, direction="unknown", prior="uniform")
    frame = conditions.assign(
        rating_signed=signed,
        answer=signed,
        rating=signed.abs(),
        direction=np.where(signed < 0, "preventive", "generative"),
        framing="bidirectional",
    )
    result = scores(
        frame[[*COUNTS, *columns]], "uniform", "chi_squared", query="strength", **options
    )
    assert list(result["scale"]) == ["signed"] * 2
    assert result["r"][0] == pytest.approx(1)
    assert result["r"][1] > 0.9


@pytest.mark.parametrize(("name", "sign"), [("rating", 1), ("rating", -1), ("rating_signed", -1)])
def test_preventers_may_be_rated_upwards_or_downwards(conditions, name, sign):
    a, b, c, d = conditions.to_numpy().T
    delta_p = a / (a + b) - c / (c + d)
    frame = conditions.assign(direction=np.where(delta_p < 0, "preventive", "generative"))
    frame[name] = np.where(delta_p < 0, sign, 1) * abs(delta_p)
    assert scores(frame, "delta_p", query="strength")["r"][0] == pytest.approx(1)


def test_signed_structure_ratings_count_by_their_size(conditions):
    size = 100 + causal_support(conditions, direction="unknown")
    frame = conditions.assign(rating=size * np.resize([1, -1], 24), query="structure")
    assert scores(frame, "ns")["r"][0] == pytest.approx(1)


def test_all_models_lose_the_rows_that_one_cannot_predict(conditions):
    frame = conditions.assign(rating=np.arange(24.0))
    frame.loc[0, "e0_c0"], frame.loc[1, "rating"] = 0, np.nan
    assert scores(frame, "ns", "power")[["n", "left_out"]].to_numpy().tolist() == [[22, 2]] * 2
    assert scores(frame, "ns")["n"][0] == 23


def test_the_bootstrap_refits_gamma_as_a_plain_loop_would():
    rng = np.random.default_rng(5)
    values = rng.normal(1, 2, 15)
    ratings = power_of(values, 0.5) + rng.normal(0, 0.4, 15)
    gammas = np.geomspace(0.1, 10, 600)[:, None]
    expected = [
        np.corrcoef(ratings[rows], power_of(values[rows], gammas))[0, 1:].max()
        for rows in np.random.default_rng(3).integers(15, size=(20, 15))
    ]
    assert bootstrap(values, ratings, 20, seed=3)[1] == pytest.approx(expected, abs=1e-4)


def test_gamma_has_no_interval_where_it_makes_no_difference():
    frame = pd.DataFrame([(4, 4, 0, 8), (8, 0, 0, 8)] * 6, columns=COUNTS)
    result = scores(frame.assign(rating=np.resize([1, 5, 2, 7], 12)), "power").iloc[0]
    assert result["gamma"] == 1
    assert np.isnan(result["gamma_low"])


def test_differences_are_paired(conditions):
    frame = conditions.assign(rating=np.random.default_rng(1).random(24))
    twin = scores(frame, "uniform", "ss", alpha=0).iloc[1]  # ss without α is uniform
    assert twin["r_high"] - twin["r_low"] > 0.3
    assert [twin["r_diff_low"], twin["r_diff_high"]] == pytest.approx([0, 0])


@pytest.mark.parametrize(("rows", "caution"), [(3, "too few rows to fit"), (24, "do not vary")])
def test_no_r_without_grounds(conditions, rows, caution):
    result = scores(conditions.head(rows).assign(rating=0.1), "ns").iloc[0]
    assert np.isnan(result["r"])
    assert caution in result["caution"]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, {}, "no column rating"),
        ({"rating": np.nan}, {}, "no ratings"),
        ({"rating": np.inf}, {}, "Row 1, column 'rating' is infinite"),
        ({"rating": 1, "query": "why"}, {}, "Row 1, column 'query' is 'why'"),
        ({"rating": 1}, {"by": "lab"}, "no column lab"),
        ({"rating": 1}, {"models": ["best"]}, "not 'best'"),
        ({"rating": 1}, {"resamples": 5}, "resamples must be"),
    ],
)
def test_faults_are_named(conditions, columns, options, message):
    with pytest.raises(InputError, match=message):
        fit_ratings(conditions.assign(**columns), **options)
