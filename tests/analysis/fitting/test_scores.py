import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar

from analysis import causal_strength, causal_support, fit_ratings, lu_ratings, plot_fit
from analysis.causal import COUNTS
from analysis.errors import InputError


def power_of(values, gamma):
    return np.sign(values) * np.abs(values) ** gamma


def scores(frame, *models, **options):
    return fit_ratings(frame, models, resamples=200, **options).scores


def test_the_six_ratings_of_lu_et_al_get_a_caution_and_no_intervals():
    result = scores(lu_ratings(), "ns", "uniform")
    assert list(result["r"]) == pytest.approx([0.968, 0.677], abs=5e-4)
    assert result["r_low"].isna().all()
    assert result["caution"].str.contains("only 6 different tables").all()


def test_whites_structure_ratings_favour_the_uniform_prior(shared):
    white = pd.read_csv(shared / "causal" / "human" / "white_2003_jeplmc.csv")
    result = scores(white, "ns", "uniform").query("query == 'structure'")
    assert list(result["n"]) == [36, 36]
    assert list(result["r"]) == pytest.approx([0.664, 0.702], abs=5e-4)


def test_each_study_and_query_recovers_its_planted_model(conditions):
    support = causal_support(conditions, direction="generative", prior="ns")
    strength = causal_strength(conditions, direction="generative", prior="ss")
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
    size = 100 + causal_support(conditions, direction="unknown", prior="ns")
    frame = conditions.assign(rating=size * np.resize([1, -1], 24), query="structure")
    assert scores(frame, "ns")["r"][0] == pytest.approx(1)


def test_all_models_lose_the_rows_that_one_cannot_predict(conditions):
    frame = conditions.assign(rating=np.arange(24.0))
    frame.loc[0, "e0_c0"], frame.loc[1, "rating"] = 0, np.nan
    assert scores(frame, "ns", "power")[["n", "left_out"]].to_numpy().tolist() == [[22, 2]] * 2
    assert scores(frame, "ns")["n"][0] == 23


def test_gamma_has_no_interval_where_it_makes_no_difference():
    frame = pd.DataFrame([(k, k * (k % 2), 0, 8) for k in range(1, 13)], columns=COUNTS)
    result = scores(frame.assign(rating=np.resize([1, 5, 2, 7], 12)), "power").iloc[0]
    assert result["gamma"] == 1
    assert np.isnan(result["gamma_low"])


def test_differences_are_paired(conditions):
    frame = conditions.assign(rating=np.random.default_rng(1).random(24))
    twin = scores(frame, "uniform", "ss", alpha=0).iloc[1]  # ss without α is uniform
    assert twin["r_high"] - twin["r_low"] > 0.3
    assert [twin["r_diff_low"], twin["r_diff_high"]] == pytest.approx([0, 0])


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, {}, "no column .rating"),
        ({"rating": np.nan}, {}, "no ratings"),
        ({"rating": np.inf}, {}, "Row 1, column 'rating' is infinite"),
        ({"rating": 1, "query": "why"}, {}, "Row 1, column 'query' is 'why'"),
        ({"rating": 1}, {"by": "lab"}, "no column .lab"),
        ({"rating": 1, "e0_c0": np.nan}, {}, "Row 1, column 'e0_c0'"),
        ({"rating": 1}, {"models": ["best"]}, "not 'best'"),
        ({"rating": 1}, {"resamples": 5}, "resamples must be"),
        ({"rating": 1}, {"models": "power alpha=2"}, "power has no parameters"),
        ({"rating": 1}, {"participant": "who"}, "no column .who"),
        ({"rating": 1}, {"fit": "beta"}, "fit must be one of alpha"),
        ({"rating": 1}, {"fit": "alpha", "alpha": 3}, "either given or fitted"),
        ({"rating": 1}, {"fit": "alpha", "models": "uniform"}, "none of these models has an alpha"),
        ({"rating": 1}, {"rating_range": (7, 1)}, "from low to high"),
    ],
)
def test_faults_are_named(conditions, columns, options, message):
    with pytest.raises(InputError, match=message):
        fit_ratings(conditions.assign(**columns), **options)


def test_ratings_that_do_not_vary_get_no_r(conditions):
    result = scores(conditions.assign(rating=0.1), "ns").iloc[0]
    assert np.isnan(result["r"])
    assert "do not vary" in result["caution"]


def test_three_tables_are_refused_however_many_rows_they_have(rated):
    with pytest.raises(InputError, match="a fit takes 4, and these ratings are of 3"):
        fit_ratings(pd.concat([rated.head(3)] * 20))


def test_a_small_study_does_not_stop_the_others(rated):
    result = scores(rated.assign(study=["A"] * 2 + ["B"] * 10), "delta_p")
    assert "too few different tables" in result["caution"][0]
    assert result["r"][1] == pytest.approx(1)


def test_a_model_may_spell_out_its_parameters(rated):
    frame = rated.assign(rating=causal_support(rated, prior="ss", alpha=12))
    result = scores(frame, "ss", "SS  alpha = 12", "ss alpha=5", "uniform", alpha=2)
    assert list(result["model"]) == ["ss", "ss alpha=12", "ss alpha=5", "uniform"]
    assert list(result["alpha"]) == pytest.approx([2, 12, 5, np.nan], nan_ok=True)
    assert list(result["r"] > 1 - 1e-9) == [False, True, False, False]


def test_each_held_out_table_is_predicted_by_a_fit_to_the_others(rated):
    x = causal_support(rated, prior="uniform").to_numpy()
    y = power_of(x, 0.6) + np.random.default_rng(0).normal(0, 0.7, 12)
    predicted = []
    for out, rest in enumerate(~np.eye(12, dtype=bool)):

        def loss(gamma, rest=rest):
            return -np.corrcoef(power_of(x[rest], gamma), y[rest])[0, 1]

        curve = power_of(x, minimize_scalar(loss, bounds=(0.1, 10)).x)
        predicted.append(np.polyval(np.polyfit(curve[rest], y[rest], 1), curve[out]))
    # A replication of every table must be held out along with it.
    twice = pd.concat([rated.assign(rating=y + 9, experiment=number) for number in (1, 2)])
    result = scores(twice, "uniform").iloc[0]
    assert (result["n"], result["tables"]) == (24, 12)
    assert result["r_held_out"] == pytest.approx(np.corrcoef(predicted, y)[0, 1], abs=3e-3)
    assert result["r_held_out"] < result["r"] - 0.02


def test_a_model_that_has_the_ratings_backwards_gains_nothing_from_held_out_tables(rated):
    result = scores(rated.assign(rating=100 - rated["rating"]), "delta_p").iloc[0]
    assert max(result["r_held_out"], result["r"]) < -0.5


def test_a_planted_alpha_is_recovered_and_refitted_for_held_out_tables(rated):
    support = causal_support(rated, prior="ns", alpha=12)
    frame = rated.assign(rating=50 + power_of(support, 0.8))
    free, fixed = scores(frame, "ns", "ns alpha=30", fit="alpha").iloc
    assert (free["alpha"], free["gamma"]) == pytest.approx((12, 0.8), rel=0.01)
    assert 11 < free["alpha_low"] <= free["alpha"] <= free["alpha_high"] < 13
    assert free["r_held_out"] > 0.999 > fixed["r_held_out"]
    assert pd.isna(free["caution"])
    assert fixed["alpha"] == 30


def test_an_alpha_that_the_data_do_not_bound_says_so(rated):
    frame = rated.assign(rating=np.random.default_rng(0).random(12))
    result = scores(frame, "ns", fit="alpha").iloc[0]
    assert (result["alpha_low"], result["alpha_high"]) == (0, 500)
    assert "do not bound the alpha of ns" in result["caution"]


def test_progress_counts_the_fits(rated):
    calls = []
    scores(rated, "ns", "power", progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]


def test_the_scatter_shows_the_correlation_in_its_title():
    panel = plot_fit(fit_ratings(lu_ratings(), "ns")).axes[0]
    assert "r = 0.97" in panel.get_title()
    assert np.corrcoef(panel.collections[0].get_offsets().T)[0, 1] == pytest.approx(0.968, abs=5e-4)
