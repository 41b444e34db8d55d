import json

import pandas as pd
import pytest

from analysis import InputError, Learner, learn, learning_curves, plot_stages
from analysis.explanations import STAGES
from tests.analysis.features.tank import floating_trials

TRIALS = floating_trials(120)
FEATURES = ["mass", "area", "red"]


def test_each_row_is_predicted_from_the_rows_before_it_alone():
    steps, learner = learn(TRIALS[:12], features=FEATURES, reasons=True), Learner()
    for row, step in steps.iterrows():
        thing, outcome = TRIALS.loc[[row], FEATURES], TRIALS["outcome"][row]
        [guess] = learner.reason(thing)
        learner.partial_fit(thing, [outcome])
        assert (step.predicted, step.reason, step.outcome) == (guess.outcome, guess.why, outcome)
        assert (step.stage, step.sentence) == (learner.stage_, learner.sentence_)
        assert step.correct is (pd.NA if row == 0 else guess.outcome == outcome)


def test_curves_rise_and_the_stages_follow_each_other():
    curves = learning_curves(TRIALS, features=FEATURES, orders=4, examples=50)
    first, last = curves.iloc[0], curves.iloc[-1]
    assert (first["examples"], first["one property"]) == (1, 1)
    assert (last["examples"], last["relation"]) == (50, 1)
    assert min(last["learner"], last["network"]) > last["commonest"] + 0.2
    assert curves[list(STAGES)].sum(axis=1).tolist() == pytest.approx([1] * len(curves))
    accuracy, stages = plot_stages(curves).axes
    assert accuracy.lines[1].get_ydata().tolist() == curves["network"].tolist()
    assert len(stages.collections) == 3


def test_no_learner_is_tested_on_a_row_that_it_was_taught():
    """Each label has a single row, so a learner could get only a row it knows right."""
    table = pd.DataFrame({"name": [*"abcd"], "outcome": [*"wxyz"]})
    assert not learning_curves(table, features=["name"], orders=5)["learner"].any()


@pytest.mark.parametrize(
    ("model", "table", "options", "message"),
    [
        (learn, TRIALS[["outcome"]], {}, "no feature to learn from"),
        (learning_curves, TRIALS[:1], {"features": FEATURES}, "two rows or more"),
        (learning_curves, TRIALS, {"orders": 0}, "orders must be"),
    ],
)
def test_refusals(model, table, options, message):
    with pytest.raises(InputError, match=message):
        model(table, **options)


@pytest.fixture
def table(tmp_path):
    rows = ["A;iron;sink", "B;iron;float", "A;-99;sink", "A;cork;float", "B;cork;sink"] * 3
    (tmp_path / "things.csv").write_text("\n".join(["liquid;material;result", *rows]))
    return tmp_path / "things.csv"


def test_the_command_takes_the_table_options_and_keeps_the_rows_numbers(pagi, table):
    picture = table.with_name("learning.svg")
    options = "--column outcome=result --missing -99 --by liquid --orders 2 --json"
    steps = json.loads(pagi("learn", table, *options.split(), "--plot", picture).stdout)
    assert [step["row"] for step in steps] == [1, 4, 6, 9, 11, 14, 2, 5, 7, 10, 12, 15]
    assert [step["correct"] for step in steps[:6]] == [None, False, True, True, True, True]
    last = {step["liquid"]: step["sentence"] for step in steps}
    assert last == {"A": "cork things float", "B": "cork things sink"}
    assert "liquid B" in picture.read_text(encoding="utf-8")


def test_the_command_counts_shuffles_and_sums_up(pagi, tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text("pill,rash,n\nyes,yes,9\nyes,no,0\nno,yes,0\nno,no,9\n")
    options = path, "--target", "rash", "--count", "n", "--json"
    result = pagi("learn", *options, "--shuffle", "--seed", 2**32)  # too large for pandas
    rows = [step["row"] for step in json.loads(result.stdout)]
    assert rows != sorted(rows) == [1] * 9 + [4] * 9
    assert "Right in 16 of 17 predictions" in result.stderr
    assert "things with pill have rash" in result.stderr
    curves = json.loads(pagi("learn", *options, "--curves", "--orders", 2).stdout)
    assert (curves[-1]["examples"], curves[-1]["learner"]) == (15, 1)


@pytest.mark.parametrize(
    ("target", "first", "denied"),
    [
        ("passed", "all things have passed", "have not passed"),
        ("flying", "all things are flying", "are not flying"),
        ("correct", "all things are correct", "are not correct"),
        ("speed", "all things have speed 1", "do not have speed"),
    ],
)
def test_a_yes_or_no_outcome_is_said_in_good_english(target, first, denied):
    table = pd.DataFrame({"hours": [9, 1, 8, 2, 7, 1], target: [1, 0] * 3})
    steps = learn(table, target, reasons=True)
    assert steps["sentence"][0] == first
    assert steps["reason"][5].startswith(f"Things with low hours {denied},")


def test_a_measurement_is_never_taken_for_the_outcomes():
    distances = [0.0, 0.0, 0.13, 0.52, 0.31, 0.77, 0.95, 0.24]
    table = pd.DataFrame({"push": [3, 1, 4, 15, 9, 26, 53, 5], "distance": distances})
    table["arrived"] = table["distance"] > 0.5
    roles = {"push": "feature", "distance": "outcome", "arrived": "outcome"}
    table.attrs["about"] = {"columns": [{"name": n, "role": role} for n, role in roles.items()]}
    assert learn(table)["outcome"].tolist() == table["arrived"].tolist()
    with pytest.raises(InputError, match="not measurements"):
        learn(table, "distance")


def test_counted_cases_are_shuffled_and_sorted_rows_are_pointed_out(pagi, tmp_path):
    """Nothing predicts a rash here, so only the order could make the learner look good."""
    counts = pd.DataFrame({"pill": [0, 1, 0, 1], "rash": [0, 0, 1, 1], "n": 10})
    assert not learn(counts, "rash", count="n")["row"].is_monotonic_increasing
    counts.loc[counts.index.repeat(10), ["pill", "rash"]].to_csv(tmp_path / "a.csv", index=False)
    assert "Add --shuffle" in pagi("learn", tmp_path / "a.csv", "--target", "rash").stderr
    counts.to_csv(tmp_path / "b.csv", index=False)
    result = pagi("learn", tmp_path / "b.csv", "--target", "rash", "--count", "n", "--json")
    assert len({step["row"] for step in json.loads(result.stdout)[:10]}) > 1
