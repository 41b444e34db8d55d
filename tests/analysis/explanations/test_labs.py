"""Tables as labs keep them: with labels, answers of yes and no, and participants."""

import functools

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.errors import InputError

explain = functools.partial(analysis.explain, shuffles=39)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def objects(rng, materials, sinking, rows=60):
    table = pd.DataFrame({"material": np.resize(materials, rows), "mass": rng.random(rows)})
    return table.assign(outcome=np.where(table["material"].isin(sinking), "sink", "float"))


@pytest.mark.parametrize(
    ("materials", "sinking", "sentence"),
    [
        (["iron", "cork"], ["iron"], "iron things sink"),
        (["ash", "iron", "oak", "tin", "wax"], ["iron", "tin"], "iron or tin things sink"),
        (["iron", *(f"wood {letter}" for letter in "abcdefghi")], ["iron"], "iron things sink"),
    ],
)
def test_a_label_is_a_cause(rng, materials, sinking, sentence):
    table = objects(rng, materials, sinking)
    found = explain(table)
    pair = found.pairs.set_index("sentence").loc[sentence]
    assert table.eval(pair["cause"]).tolist() == (table["outcome"] == "sink").tolist()
    assert found.predict({"Material": "IRON"}).outcome == "sink"
    with pytest.raises(InputError, match="no example has material 'gold'"):
        found.predict({"material": "gold"})


def test_a_label_and_a_number_are_two_properties(rng):
    table = objects(rng, ["iron", "cork"], ["iron"], rows=120)
    table.loc[table["mass"] < 0.5, "outcome"] = "float"
    assert "heavy, iron things sink" in repr(explain(table))


def test_two_columns_may_match(rng):
    table = pd.DataFrame(rng.choice(["red", "green", "blue"], (80, 2)), columns=["word", "ink"])
    found = explain(table.assign(correct=table["word"] == table["ink"]), "correct")
    assert "things whose ink matches their word are correct" in repr(found)
    assert not found.predict({"word": "red", "ink": "blue"}).outcome


@pytest.mark.parametrize("codes", [("no", "yes"), (False, True), (0, 1)])
def test_a_drug_may_prevent_a_headache(codes):
    cells = np.repeat([(1, 1), (1, 0), (0, 1), (0, 0)], [10, 90, 60, 40], axis=0)
    found = explain(pd.DataFrame(np.array(codes)[cells], columns=["drug", "headache"]), "headache")
    pair = found.pairs.set_index("sentence").loc[
        "things with drug are less likely to have headache"
    ]
    expected = analysis.causal_support(10, 90, 60, 40, "preventive", "uniform")
    assert pair["support"] == pytest.approx(expected)
    assert found.predict({"drug": "Yes"}).outcome == codes[0]


def test_two_properties_may_prevent_one_of_three_outcomes(rng):
    table = pd.DataFrame(rng.random((600, 2)) < 0.5, columns=["lid", "seal"])
    table["outcome"] = rng.choice(["leaks", "cracks", "lasts"], 600, p=[0.4, 0.3, 0.3])
    safe = table["lid"] & table["seal"]
    table.loc[safe, "outcome"] = rng.choice(["cracks", "lasts"], safe.sum())
    best = explain(table).pairs.nlargest(1, "support").squeeze()
    assert best["sentence"] == "things with lid and seal do not have outcome leaks"
    assert (best["direction"], best["e1_c1"]) == ("preventive", 0)


def people(rng, count=20, trials=30):
    """Each has their own chance of a hit, and those with a higher one happen to be slower."""
    skill = np.repeat(np.linspace(0.05, 0.75, count), trials)
    table = pd.DataFrame({"subject": np.repeat(rng.permutation(count), trials)})
    table["rt"] = skill + rng.normal(0, 0.05, len(table))
    table["cue"] = rng.random(len(table)) < 0.5
    return table, skill


def test_differences_between_participants_are_not_causes(rng):
    table, skill = people(rng)
    table["outcome"] = rng.random(len(table)) < skill
    assert explain(table.drop(columns="subject")).pairs["cause"].str.contains("rt").any()
    assert explain(table).pairs.empty


def test_they_do_not_hide_a_weaker_cause_within_participants(rng):
    table, skill = people(rng)
    table["outcome"] = rng.random(len(table)) < skill + 0.2 * table["cue"]
    assert set(explain(table).pairs["cause"]) == {"cue == True", "cue == False"}


@pytest.mark.parametrize(("count", "causes"), [(24, {"group"}), (4, set())])
def test_what_differs_only_between_participants_needs_enough_of_them(rng, count, causes):
    table, _ = people(rng, count)
    table["group"] = np.where(table["subject"] % 2, "drug", "placebo")
    table["age"] = rng.integers(18, 80, count)[table["subject"]]
    table["outcome"] = rng.random(len(table)) < np.where(table["group"] == "drug", 0.8, 0.3)
    assert {cause.split()[0] for cause in explain(table).pairs["cause"]} == causes


def test_participants_with_one_row_each_are_just_rows(rng):
    table = objects(rng, ["iron", "cork"], ["iron"]).assign(participant=[0, *range(59)])
    assert "iron things sink" in repr(explain(table))


@pytest.mark.parametrize(
    ("name", "cause", "left_out", "rows_left_out"),
    [
        ("dropped", "start_y", [], 0),
        ("material", "material", [], 0),
        ("sorted-ids", "mass/area", ["id"], 0),
        ("one-gap", "mass", [], 1),
        ("psychopy", "mass/area", ["trials.thisN", "participant", "instr.rt"], 1),
    ],
)
def test_the_shared_cases(shared, name, cause, left_out, rows_left_out):
    found = explain(analysis.read_table(shared / "cases" / f"{name}.csv"))
    assert found.pairs.nlargest(1, "support")["cause"].item().split()[0] == cause
    assert found.left_out.keys() >= set(left_out)
    assert found.rows_left_out == rows_left_out


@pytest.mark.parametrize(("own_strength", "named"), [(0, {"light"}), (0.9, {"light", "tone"})])
def test_a_cue_that_comes_with_a_cause_is_named_only_if_it_adds_to_it(own_strength, named):
    rng = np.random.default_rng(0)
    light = rng.random(600) < 0.5
    tone = rng.random(600) < np.where(light, 0.6, 0.1)
    food = (light & (rng.random(600) < 0.7)) | (tone & (rng.random(600) < own_strength))
    pairs = analysis.explain(
        pd.DataFrame({"light": light, "tone": tone, "food": food}), "food"
    ).pairs
    assert {cause.split()[0] for cause in pairs.cause[pairs.stage == "one property"]} == named


@pytest.mark.parametrize(("with_drug", "direction"), [(35, "generative"), (5, "preventive")])
def test_a_yes_no_cause_has_one_row_whose_counts_are_those_of_its_sentence(with_drug, direction):
    rash = [*(np.arange(40) < with_drug), *(np.arange(40) < 20)] * 2
    pairs = explain(pd.DataFrame({"drug": ([1] * 40 + [0] * 40) * 2, "rash": rash}), "rash").pairs
    (pair,) = pairs.itertuples()
    assert (pair.cause, pair.effect, pair.direction) == ("drug == 1", True, direction)
    assert (pair.e1_c1, pair.e1_c0) == (2 * with_drug, 40)
