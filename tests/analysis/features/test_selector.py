import dataclasses

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

from analysis.features import BackpropFeatureSelector, Options, select_features
from tests.analysis.features.tank import floating_trials

TRIALS = floating_trials()
X, Y = TRIALS[["red", "mass", "green", "area", "blue"]], TRIALS["outcome"]
CHECKS = list(estimator_checks_generator(BackpropFeatureSelector(iterations=20, epochs=2)))


@pytest.mark.parametrize(("estimator", "check"), CHECKS)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_pipeline_keeps_mass_and_area():
    pipeline = make_pipeline(BackpropFeatureSelector(k=2), LogisticRegression()).fit(X, Y)
    assert pipeline[0].get_feature_names_out().tolist() == ["mass", "area"]
    assert pipeline.score(X, Y) > 0.85


def test_it_is_select_features_with_every_choice():
    options = {"epochs": 3, "error": "misclassified", "ranges": {"mass": (1, 255)}}
    wins = select_features(X, Y, seed=4, **options).tolist()
    for name in "seed", "random_state":
        assert BackpropFeatureSelector(**{name: 4}, **options).fit(X, Y).wins_.tolist() == wins
    assert BackpropFeatureSelector().get_params().items() >= dataclasses.asdict(Options()).items()


def test_equal_wins_favour_neither_a_position_nor_a_constant():
    table = X.assign(red=0, mass=Y == "sink")
    runners_up = set()
    for seed in range(20):
        selector = BackpropFeatureSelector(n_examples=20, iterations=1, random_state=seed)
        ranking = selector.fit(table, Y == "sink").ranking_
        assert ranking[:2].tolist() == [5, 1]
        runners_up.add(np.argsort(ranking)[1])
    assert runners_up == {2, 3, 4}


def test_it_cannot_keep_more_columns_than_there_are():
    with pytest.raises(ValueError, match="k can be at most 5"):
        BackpropFeatureSelector(k=6).fit(X, Y)
