import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from analysis.errors import InputError
from analysis.features import feature_wins, select_features
from tests.analysis.features.tank import floating_trials

PROPERTIES = ["mass", "area", "red", "green", "blue"]


@pytest.fixture
def X():
    return pd.DataFrame(np.random.default_rng(0).random((2000, 4)), columns=list("abcd"))


@pytest.mark.parametrize("planted", list("abcd"))
def test_a_planted_feature_wins_wherever_it_stands(X, planted):
    wins = select_features(X, pd.cut(X[planted], 3, labels=["low", "mid", "high"]), 20, 20, 200)
    assert wins.index.tolist() == list("abcd")
    assert wins.sum() == 200
    assert wins[planted] > 180


@pytest.mark.parametrize("error", ["squared", "misclassified"])
def test_noise_wins_evenly_whatever_its_unit(X, error):
    y = np.random.default_rng(1).integers(3, size=len(X))
    wins = select_features(X * [1, 1e6, 1e-6, 255], y, iterations=2000, error=error)
    assert chisquare(wins).pvalue > 0.01


def test_units_and_class_names_change_nothing(X):
    y = X["a"] > X["b"]
    renamed = y.map({True: "a", False: "z"})
    assert select_features(X * [1, 1024, 0.5, 8] + 3, renamed).equals(select_features(X, y))


def test_ties_to_the_first_column_are_a_bias_that_must_be_asked_for(X):
    twins = X.assign(b=X["a"])[["a", "b"]]
    alike = {"y": X["a"] > 0.5, "weight_range": 0, "epochs": 2}
    assert select_features(twins, **alike, ties="first").tolist() == [1000, 0]
    assert chisquare(select_features(twins, **alike)).pvalue > 0.01


def test_without_new_examples_or_random_weights_every_iteration_is_the_same(X):
    noise = {"y": np.arange(len(X)) % 2, "weight_range": 0}
    assert select_features(X, **noise, new_examples=False).max() == 1000
    assert select_features(X, **noise).max() < 400


def test_a_range_is_the_same_as_scaling_by_hand(X):
    y, unit = X["a"] > 0.5, (X - X.min()) / (X.max() - X.min())
    by_hand = select_features(unit.assign(b=1 + 254 * unit["b"]), y, scaling="none")
    assert select_features(X, y, ranges={"b": (1, 255)}).equals(by_hand)


@pytest.mark.parametrize("labels", [["iron", "cork"], ["ash", "iron", "oak", "tin"], ["Yes", "no"]])
@pytest.mark.parametrize("candidates", ["single", "constructed"])
def test_a_planted_label_wins(X, labels, candidates):
    X = X[["a", "b"]].assign(kind=np.resize(labels, len(X)))
    y = X["kind"].isin(labels[::2])
    assert select_features(X, y, 20, 20, 100, candidates=candidates)["kind"] > 90


@pytest.mark.parametrize("labels", [3, 5, 20])
def test_labels_that_mean_nothing_do_not_win_by_their_number(X, labels):
    rng = np.random.default_rng(1)
    X = X[["a"]].head(200).assign(word=[f"word {k}" for k in rng.integers(labels, size=200)])
    y = X["a"] + rng.normal(0, 0.3, 200) > 0.5
    assert select_features(X, y, iterations=200)["a"] > 150


def test_a_label_and_a_number_win_as_a_pair(X):
    X = X.assign(kind=np.resize(["x", "y", "z"], len(X)))
    y = (X["kind"] != "y") & (X["c"] > 0.4)
    assert select_features(X, y, 20, 20, 100, candidates="pairs").idxmax() == "c & kind"


def test_a_planted_pair_wins(X):
    wins = select_features(X, X["b"] + X["d"] > 1, 20, 20, 200, candidates="pairs")
    assert len(wins) == 6
    assert wins.idxmax() == "b & d"


def test_a_planted_product_wins_even_among_signed_values(X):
    X -= 0.5
    wins = select_features(X, X["a"] * X["c"] > 0.03, 20, 20, 200, candidates="constructed")
    assert wins.idxmax() == "a*c"


@pytest.mark.parametrize(("order", "density"), [(1, "mass/area"), (-1, "area/mass")])
def test_density_is_discovered(order, density):
    trials = floating_trials()
    wins = select_features(
        trials[PROPERTIES[::order]], trials["outcome"], 20, 20, 200, candidates="constructed"
    )
    assert len(wins) == 5 + 10 + 10
    assert wins[density] > 100


def test_ratios_with_zero_have_a_rank_but_no_range():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 9, (200, 2)), columns=["a", "b"])
    call = {"y": X["a"] > X["b"], "iterations": 100, "candidates": "constructed"}
    assert select_features(X, **call).idxmax() == "a/b"
    with pytest.raises(InputError, match="'a/b' has infinite"):
        select_features(X, **call, scaling="range")


def test_a_constant_column_wins_nothing(X):
    wins = select_features(X.assign(b=7), np.arange(len(X)) % 2, epochs=2)
    assert wins.index.tolist() == list("abcd")
    assert (wins["b"], wins.sum()) == (0, 1000)


def test_the_grid_is_the_papers_and_agrees_with_single_runs():
    trials = floating_trials()
    wins = feature_wins(trials, iterations=100, seed=3)
    assert wins.columns.tolist() == ["n_examples", "epochs", "feature", "wins"]
    cells = dict(iter(wins.groupby(["n_examples", "epochs"])))
    assert list(cells) == [(5, 2), (5, 20), (10, 2), (10, 20), (20, 2), (20, 20)]
    for (n, epochs), cell in cells.items():
        alone = select_features(trials[PROPERTIES], trials["outcome"], n, epochs, 100, seed=3)
        assert dict(zip(cell["feature"], cell["wins"], strict=True)) == alone.to_dict()


def test_the_seed_decides_the_result_and_the_workers_do_not(X):
    def run(seed, n_jobs=None):
        return select_features(X, X["a"] > 0.5, 5, 1, 12_000, seed, n_jobs=n_jobs).tolist()

    with joblib.parallel_config("threading"):
        assert run(0) == run(0, n_jobs=3) != run(1)
    assert run(None) != run(None)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.head(4), "only 4 rows, too few to draw 5"),
        (lambda t: t.head(0), "no rows"),
        (lambda t: t.assign(outcome="sink"), "only one class, 'sink'"),
        (lambda t: t.assign(outcome=t["mass"]), "300 different values"),
        (
            lambda t: t.assign(mass=t["mass"].where(t["trial"] > 0, np.inf)),
            "Row 1, column 'mass'.* infinite",
        ),
        (lambda t: t.assign(age=["1O", *["10"] * 299]), "Row 1, column 'age': '1O'"),
        (lambda t: t.assign(**dict.fromkeys(PROPERTIES, 1)), "no feature"),
        (lambda t: t.drop(columns="outcome"), "no column 'outcome'"),
        (lambda t: t[["trial", "outcome"]], "no feature"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(spoil, message):
    with pytest.raises(InputError, match=message):
        feature_wins(spoil(floating_trials()))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": 0}, "epochs must be a whole number"),
        ({"n_examples": 2.5}, "n_examples must be a whole number"),
        ({"n_examples": []}, "n_examples is empty"),
        ({"iterations": 10**12}, "training steps"),
        ({"seed": -1}, "seed"),
        ({"learning_rate": float("nan")}, "learning_rate"),
        ({"error": "accuracy"}, "one of squared, misclassified"),
        ({"ranges": {"weight": (0, 1)}}, "'weight', which is not a feature"),
        ({"features": ["mass"], "candidates": "pairs"}, "needs 2 to"),
        ({"features": ["mass", "outcome"]}, "is the target"),
        ({"features": ["mass", "Mass"]}, "two features are named"),
    ],
)
def test_a_bad_option_is_refused_with_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        feature_wins(floating_trials(), **options)


def test_arrays_must_be_complete_and_fit_each_other(X):
    y = X["a"] > 0.5
    with pytest.raises(InputError, match="Row 3, column 'b': the value is missing"):
        select_features(X.assign(b=X["b"].drop(2)), y)
    with pytest.raises(InputError, match="Row 5, column 'a': there is no class"):
        select_features(X, y.mask(X.index == 4))
    with pytest.raises(InputError, match="one class for each of the 2,000 rows"):
        select_features(X, y[:-1])
    with pytest.raises(InputError, match="X must be a table"):
        select_features(X["a"], y)


@pytest.mark.parametrize("columns", ["ab", "ba"])
def test_a_ratio_that_changes_sign_wins_from_either_position(columns):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 2)), columns=["a", "b"])
    y = table["b"] / table["a"] > 1
    wins = select_features(table[list(columns)], y, 20, 20, 200, candidates="constructed")
    assert len(wins) == 4
    assert wins["b/a"] > 140


def test_selecting_loads_no_slow_library_that_it_does_not_need():
    call = "analysis.select_features([[0], [1]], [0, 1], n_examples=2)"
    code = f"import sys, analysis; {call}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"sklearn", "matplotlib", "joblib"}.isdisjoint(loaded)
