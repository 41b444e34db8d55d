import itertools
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from analysis import InputError, Learner, causal_support
from analysis.causal import named_prior
from analysis.known_tables import Vocabulary
from analysis.learning.encoding import Encoding
from analysis.learning.hypotheses import Hypotheses
from analysis.learning.support import support_surface
from tests.analysis.features.tank import floating_trials

TRIALS = floating_trials(400)
X, OUTCOMES = TRIALS[["mass", "area", "red", "green", "blue"]], TRIALS["outcome"]
SINKS = (OUTCOMES == "sink").to_numpy()


def test_it_passes_the_estimator_checks():
    check_estimator(Learner(), on_skip=None)


@pytest.mark.parametrize(("cost", "prior"), [(1, "ns"), (0.25, "uniform")])
def test_belief_and_vote_follow_the_formula(cost, prior):
    """Two columns of yes and no have so few causes that they can be written out."""
    things = pd.DataFrame({"a": [1, 1, 0, 0, 1, 0, 1], "b": [1, 0, 1, 0, 1, 1, 0]})
    y = np.array([1, 0, 0, 0, 1, 0, 1], dtype=bool)
    a, b = things.to_numpy(bool).T
    stages = [[a, ~a, b, ~b], [a & b, a & ~b, ~a & b, ~a & ~b], [a == b, a != b]]
    weights, vote = np.zeros(3), 0
    for stage, causes in enumerate(stages):
        for cause, effect in itertools.product(causes, (y, ~y)):
            counts = [int((c & e).sum()) for c in (cause, ~cause) for e in (effect, ~effect)]
            support = causal_support(*counts, "generative", prior)
            weights[stage] += (weight := math.exp(support - cost * stage) / len(causes))
            like_the_first = y[cause == cause[0]]
            vote += weight * (like_the_first.sum() + 0.5) / (len(like_the_first) + 1)

    learner = Learner(stage_cost=cost, prior=prior).fit(things, y)
    assert [*learner.belief_.values()] == pytest.approx(weights / weights.sum())
    assert learner.predict_proba(things)[0, 1] == pytest.approx(vote / weights.sum())


@pytest.mark.parametrize(
    ("effects", "others", "prior"),
    [
        (250, 250, "ns"),
        (499, 1, "ns"),
        (0, 9, "ss+"),
        (30, 70, "uniform"),
        (240, 260, "ns alpha=150"),
    ],
)
def test_a_whole_surface_of_support_agrees_with_its_single_tables(effects, others, prior):
    a, b = np.meshgrid(*(np.linspace(0, n, 7, dtype=int) for n in (effects, others)))
    expected = causal_support(a, b, effects - a, others - b, "generative", prior)
    surface = support_surface(effects, others, named_prior(prior))
    assert surface[a, b] == pytest.approx(expected, abs=1e-9)


def test_it_speaks_from_before_the_first_example():
    learner, iron, wood = Learner(), [["iron"]], [["wood"]]
    assert learner.reason(iron)[0].outcome is None
    assert learner.choose(iron + wood) == 0
    with pytest.raises(NotFittedError):
        learner.predict(iron)
    learner.partial_fit(iron, ["sink"])
    assert (learner.sentence_, learner.cause_) == ("all things sink", None)
    assert learner.reason(wood)[0].why == "So far, all things sink."
    assert learner.choose(iron + wood) == 1
    assert learner.partial_fit(wood, ["float"]).predict(wood + iron).tolist() == ["float", "sink"]
    assert Learner().fit(iron, pd.Series(["no"], name="rash")).sentence_ == "no things have rash"


def test_a_number_among_text_outcomes_stays_a_number():
    learner = Learner().partial_fit([[1], [2]], [0, "many"], classes=[0, 1, "many"])
    assert learner.classes_.tolist() == [0, 1, "many"]


def test_it_moves_from_one_property_to_the_relation():
    assert Learner().fit(X[:3], OUTCOMES[:3]).stage_ == "one property"
    learner = Learner().fit(X[:100], OUTCOMES[:100])
    assert learner.stage_ == "relation"
    assert learner.sentence_ == "things that are heavy for their size sink"
    assert float(learner.cause_.removeprefix("mass/area > ")) == pytest.approx(2.16, abs=0.1)
    assert learner.score(X[100:], OUTCOMES[100:]) > 0.95
    [middle] = learner.reason(X[:1].assign(mass=1.0, area=0.5))
    assert middle.outcome == "stationary"
    assert middle.why.endswith(". This is neither.")
    assert Learner(stage_cost=100).fit(X[:100], OUTCOMES[:100]).stage_ == "one property"


def test_the_state_depends_only_on_what_was_seen():
    things = X[:80].iloc[:, :2].assign(coat=["none", "wax"] * 39 + ["tar", None])
    stepwise = Learner()
    for row in range(80):
        stepwise.partial_fit(things[row : row + 1], OUTCOMES[row : row + 1])
        if row % 7 == 0:
            stepwise.reason(things[-1:].assign(coat="unheard of"))
    at_once = pickle.loads(pickle.dumps(Learner().fit(things, OUTCOMES[:80])))
    assert stepwise.belief_ == at_once.belief_
    assert stepwise.reason(things[-5:]) == at_once.reason(things[-5:])


def test_no_column_wins_a_tie_by_its_name_or_place():
    rng, causes = np.random.default_rng(0), set()
    for things in rng.random((12, 2, 3)):
        table = pd.DataFrame(things, columns=[*"abc"])
        cause = Learner().fit(table, [0, 1]).cause_
        assert Learner().fit(table[[*"cab"]], [0, 1]).cause_ == cause
        causes.add(cause[0])
    assert causes == {*"abc"}


def test_it_chooses_the_object_in_doubt_and_so_finds_a_cut_by_halving():
    offer, learner = np.arange(100.0)[:, np.newaxis], Learner()
    for _ in range(14):
        row = learner.choose(offer)
        assert learner.choose(offer) == row
        learner.partial_fit(offer[[row]], [row > 61])
    assert learner.predict(offer).tolist() == [row > 61 for row in range(100)]


def test_shuffled_outcomes_leave_it_unsure_and_a_colour_keeps_it_at_one_property():
    shuffled = np.random.default_rng(0).permutation(SINKS)
    learner = Learner().fit(X[:100], shuffled[:100])
    assert learner.score(X[100:], shuffled[100:]) < 0.62
    assert learner.predict_proba(X[100:]).max(axis=1).mean() < 0.7
    learner.fit(X[:100], X["green"][:100] > 100)
    assert learner.stage_ == "one property"
    assert learner.cause_.startswith("green > ")


@pytest.mark.parametrize(
    ("rule", "stage"),
    [
        ("a * b > 0", "relation"),
        ("word == ink", "relation"),
        ("wet and a > 0", "two properties"),
        ("town == 't3'", "one property"),
    ],
)
def test_it_finds_a_planted_cause_among_features_of_every_kind(rule, stage):
    rng = np.random.default_rng(1)
    things = pd.DataFrame(
        {
            **{name: rng.integers(-3, 4, 700) for name in "ab"},
            **{name: rng.choice(["red", "blue", "pink"], 700) for name in ("word", "ink")},
            "wet": rng.random(700) < 0.5,
            "town": rng.choice([f"t{n}" for n in range(40)], 700),
            "zero": 0,
        }
    )
    y = things.eval(rule)
    learner = Learner().fit(things[:600], y[:600])  # past the 500 at which counts are scaled
    assert (learner.stage_, learner.score(things[600:], y[600:])) == (stage, 1)
    assert things.eval(learner.cause_).equals(y)


def test_a_cause_that_needs_a_missing_value_has_no_say():
    learner = Learner().fit(X[:100].mask(np.eye(100, 5, dtype=bool)), OUTCOMES[:100])
    heavy, unknown = learner.reason(X[:2].assign(mass=[1.95, None], area=None))
    assert heavy.outcome == "sink"
    assert "size" not in heavy.why
    assert unknown.confidence < heavy.confidence
    [blank] = learner.reason(X[:1] * np.nan)
    assert blank.outcome == OUTCOMES[:100].mode()[0]


def test_counting_by_sorting_agrees_with_testing_every_object():
    rng = np.random.default_rng(0)
    things = pd.DataFrame(rng.integers(-3, 4, (90, 3)), columns=[*"abc"])  # ties, and 1/0
    things = things.assign(coat=rng.choice([*"xyz"], 90)).mask(rng.random((90, 4)) < 0.1)
    objects, encoding = Encoding(tuple(things)).read(things)
    hypotheses, classes = Hypotheses(objects[:20], encoding, Vocabulary()), rng.integers(3, size=90)
    holds = hypotheses.holds(hypotheses.readings(objects))
    expected = [holds[:, classes == each].sum(axis=1) for each in range(4)]
    assert np.array_equal(hypotheses.count(objects, classes, 4), expected)


def test_old_examples_are_counted_again_only_a_few_times(monkeypatch):
    tested, read = [], Hypotheses.readings
    monkeypatch.setattr(Hypotheses, "readings", lambda h, x: tested.append(len(x)) or read(h, x))
    sizes = np.random.default_rng(0).random((3000, 1))
    learner = Learner().fit(sizes[:1000], sizes[:1000, 0] > 0.5)
    for batch in np.split(sizes[1000:], 100):
        assert learner.partial_fit(batch, batch[:, 0] > 0.5).stage_ == "one property"
    assert len(sizes) <= sum(tested) < 7 * len(sizes)


@pytest.mark.parametrize(
    ("things", "y", "message"),
    [
        ({"size": ["1O"], "name": ["x"]}, ["a"], "'1O' is not a number"),
        ({"size": [np.inf], "name": ["x"]}, ["a"], "column 'size': the value is infinite"),
        ({"size": [1], "name": ["x"]}, [None], "there is no outcome"),
        ({"size": [1, 2], "name": "x"}, ["a", np.nan], "there is no outcome"),
        ({"size": [1], "name": ["x"]}, [0.37], "continuous"),
        ({"size": [1], "name": ["x"]}, ["a", "b"], "one outcome for each"),
        ({"size": [1]}, ["a"], "name"),
        ({"size": 1, "name": [f"n{n}" for n in range(60)]}, ["a"] * 60, "can have up to 50"),
        ({"size": range(60), "name": "x"}, range(60), "up to 50 different outcomes"),
    ],
)
def test_a_bad_example_is_refused_and_changes_nothing(things, y, message):
    learner = Learner().fit(pd.DataFrame({"size": [2, 3], "name": ["x", "y"]}), ["a", "b"])
    before = repr(learner), learner.belief_
    with pytest.raises(InputError, match=message):
        learner.partial_fit(pd.DataFrame(things), y)
    assert (repr(learner), learner.belief_) == before


def test_bad_settings_are_refused_with_what_is_allowed():
    with pytest.raises(InputError, match="stage_cost must be from 0 to 100"):
        Learner(stage_cost=-1).fit(X, SINKS)
    with pytest.raises(InputError, match="one of ns, uniform"):
        Learner(prior="flat").fit(X, SINKS)
    with pytest.raises(InputError, match="from 0 to 300, not 400"):
        Learner(prior="ns alpha=200").fit(X, SINKS)


def test_it_shows_what_it_believes_and_text_stays_text():
    learner = Learner().fit(pd.DataFrame({"material": ["<b>", "wood"]}), ["sink", "float"])
    assert repr(learner) == "<Learner() after 2 examples: <b> things sink (one property)>"
    assert "&lt;b&gt; things sink" in learner._repr_mimebundle_()["text/html"]
    assert Learner()._repr_mimebundle_() == {"text/plain": "Learner()"}
