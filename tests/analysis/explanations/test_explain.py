import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from analysis import causal_strength, causal_support
from analysis.errors import InputError
from analysis.explanations import explain
from tests.analysis.features.tank import FLOATS_UNDER, SINKS_OVER, floating_trials

TRIALS = floating_trials()


@pytest.fixture(scope="module")
def found():
    return explain(TRIALS)


def noise(rows=300):
    return pd.DataFrame(np.random.default_rng(0).random((rows, 3)), columns=list("abc"))


def test_each_stage_is_said_in_words(found):
    stages = dict(zip(found.pairs["sentence"], found.pairs["stage"], strict=True))
    assert stages["heavy things sink"] == stages["large things float"] == "one property"
    assert stages["heavy, small things sink"] == "two properties"
    assert stages["things that are heavy for their size sink"] == "relation"


def test_the_best_cuts_are_the_planted_densities(found):
    best = found.pairs.nlargest(2, "support").set_index("effect")["cause"].str.split()
    assert (best["sink"][:2], best["float"][:2]) == (["mass/area", ">"], ["mass/area", "<="])
    assert float(best["sink"][2]) == pytest.approx(SINKS_OVER, abs=0.05)
    assert float(best["float"][2]) == pytest.approx(FLOATS_UNDER, abs=0.05)


def test_every_row_can_be_checked_from_its_printed_cause(found):
    for pair in found.pairs.itertuples():
        cause, effect = TRIALS.eval(pair.cause), TRIALS["outcome"] == pair.effect
        counts = [(c & e).sum() for c in (cause, ~cause) for e in (effect, ~effect)]
        assert [pair.e1_c1, pair.e0_c1, pair.e1_c0, pair.e0_c0] == counts
        assert pair.support == pytest.approx(causal_support(*counts))
        assert pair.strength == pytest.approx(causal_strength(*counts))
        assert pair.support > found.bar


def test_the_order_of_columns_does_not_change_the_relation():
    sentences = explain(TRIALS.iloc[:, ::-1], shuffles=19).pairs["sentence"]
    assert "things that are heavy for their size sink" in set(sentences)


def test_a_lone_cause_gets_no_second_part():
    trials = TRIALS.assign(outcome=np.where(TRIALS["mass"] > 1, "sink", "float"))
    assert set(explain(trials).pairs["sentence"]) == {"heavy things sink", "light things float"}


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        ("a > 0.5 and c < 0.5", "things with high a and low c are ill"),
        ("b / c > 1", "things with high b for their c are ill"),
        ("a * b > 0.2", "things whose a times b is high are ill"),
    ],
)
def test_a_planted_cause_is_the_best_in_any_table(rule, sentence):
    table = noise()
    pairs = explain(table.assign(ill=table.eval(rule)), "ill").pairs
    assert pairs[pairs["effect"]].nlargest(1, "support")["sentence"].item() == sentence


def test_a_middle_class_gets_one_cause_with_two_cuts():
    pairs = explain(TRIALS, features=["mass", "area"]).pairs
    best = pairs[pairs["effect"] == "stationary"].nlargest(1, "support").squeeze()
    assert best["sentence"] == (
        "things that are neither light nor heavy for their size stay where they are"
    )
    cuts = [float(part.split()[-1]) for part in best["cause"].split(" and ")]
    assert cuts == pytest.approx([FLOATS_UNDER, SINKS_OVER], abs=0.05)


def test_two_extremes_stay_two_causes():
    table = noise()
    pairs = explain(table.assign(odd=(table["a"] - 0.5).abs() > 0.3), "odd").pairs
    assert set(pairs["sentence"]) == {
        "things with low a have odd",
        "things with high a have odd",
        "things with middling a are less likely to have odd",
    }


def test_a_weak_cause_is_not_said_as_a_rule():
    table = noise(2000)
    table["outcome"] = np.where((table["a"] > 0.5) & (table.pop("b") < 0.3), "sink", "float")
    sentences = explain(table).pairs["sentence"]
    assert "things with high a are more likely to sink" in set(sentences)


def test_searching_seldom_invents_a_cause():
    anything = colour = 0
    for seed in range(30):
        trials = floating_trials(25 + 75 * (seed % 2), seed)
        causes = explain(trials, shuffles=19, seed=seed).pairs["cause"]
        colour += causes.str.contains("red|green|blue").any()
        trials["outcome"] = np.random.default_rng([seed, 1]).permutation(trials["outcome"])
        anything += not explain(trials, shuffles=19, seed=seed).pairs.empty
    assert max(anything, colour) <= binom.ppf(0.95, 30, 0.05)


def test_noise_seldom_joins_a_cause_that_works_only_sometimes():
    named = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame({"drug": rng.integers(2, size=600), "age": rng.random(600)})
        table["outcome"] = rng.random(600) < 0.1 + 0.3 * table["drug"]
        named += explain(table, shuffles=19, seed=seed).pairs["cause"].str.contains("age").any()
    assert named <= binom.ppf(0.95, 30, 0.05)


def test_sixty_trials_show_the_relation():
    assert "things that are heavy for their size sink" in repr(explain(TRIALS.head(60)))


@pytest.mark.parametrize(("rule", "columns"), [("b/a", "ab"), ("b/a", "ba"), ("a/b", "ab")])
def test_a_ratio_that_changes_sign_is_found_once_and_the_right_way_up(rule, columns):
    table = noise(100)[list(columns)] - 0.5
    pairs = explain(table.assign(outcome=table.eval(rule) > 1), shuffles=19).pairs
    ratios = pairs[pairs["effect"] & pairs["cause"].str.contains("/")].squeeze()
    assert ratios["cause"].startswith(f"{rule} > ")
    assert (ratios["e0_c1"], ratios["e1_c0"]) == (0, 0)


def test_a_perfect_split_of_four_rows_is_luck():
    table = pd.DataFrame({"a": [1, 2, 3, 4], "outcome": list("xxyy")})
    found = explain(table)
    assert found.pairs.empty
    assert found.predict({}) == (
        None,
        "No known cause tells it apart: 2 of 4 such things have outcome x, and as many have "
        "outcome y. It is a tie.",
    )


@pytest.mark.parametrize("rows", [1, 2, 3, 5])
def test_a_tiny_table_gives_no_pairs(rows):
    for table in TRIALS.head(rows), TRIALS.drop_duplicates("outcome").head(rows):
        pairs = explain(table).pairs
        assert pairs.empty
        assert pairs["support"].dtype == float


def test_a_table_with_one_outcome_or_no_feature_gives_no_pairs():
    assert explain(TRIALS.assign(outcome="sink")).predict({}).outcome == "sink"
    assert explain(TRIALS[["trial", "outcome"]]).pairs.empty


def test_the_floating_tasks_words_are_not_used_of_other_tables():
    table = noise(60).set_axis(["mass", "area", "start_y"], axis="columns")
    table["outcome"] = np.where(table["mass"] > 0.5, "breaks", "lasts")
    assert "things with high mass have outcome breaks" in repr(explain(table, shuffles=19))


def test_new_objects_are_predicted_with_reasons(found):
    new = floating_trials(100, seed=1)
    predicted = [found.predict(thing).outcome for _, thing in new.iterrows()]
    assert (new["outcome"] == predicted).mean() >= 0.95
    assert found.predict({"mass": 1, "area": 0.5}).outcome == "stationary"
    outcome, why = found.predict({"mass": 0.6, "area": 0.16})  # light, but dense
    assert outcome == "sink"
    assert why.startswith("It is among the things that are heavy for their size (mass/area > 2.")


def test_a_prediction_names_what_it_lacks(found):
    with pytest.raises(InputError, match="give the object's area"):
        found.predict({"mass": 1})
    with pytest.raises(InputError, match="'area' must be a finite number"):
        found.predict({"mass": 1, "area": np.nan})


def test_workers_do_not_change_the_bar():
    table = floating_trials(2000)[["mass", "outcome"]]
    with joblib.parallel_config("threading"):
        assert explain(table).bar == explain(table, n_jobs=2).bar != explain(table, seed=1).bar


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TRIALS, {"shuffles": 18}, "at least 19"),
        (TRIALS, {"level": 5}, "from 0.000001 to under 1"),
        (TRIALS, {"prior": "flat"}, "one of ns, uniform"),
        (TRIALS.assign(**{f"x{i}": TRIALS["red"] for i in range(46)}), {}, "51 features"),
    ],
)
def test_what_cannot_be_searched_is_refused(table, options, message):
    with pytest.raises(InputError, match=message):
        explain(table, **options)


def test_a_notebook_gets_a_short_table_in_which_text_stays_text():
    table = pd.DataFrame({"material": ["<i>", "wood"] * 10, "outcome": ["sink", "float"] * 10})
    html = explain(table)._repr_html_()
    assert "&lt;i&gt; things sink" in html
    assert "10 of 10" in html
    assert "<i>" not in html
    assert "No cause of outcome in 2 rows" in explain(table[:2])._repr_html_()
