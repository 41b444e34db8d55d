"""Frequencies, codes and wide ratings give what the plain table of the same data gives."""

import json

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis import InputError
from analysis.causal import COUNTS


@pytest.fixture
def admissions():
    """Women apply more to the department that admits few, and neither favours a sex."""
    kinds = [["admitted", "rejected"], ["man", "woman"], ["easy", "hard"]]
    table = pd.MultiIndex.from_product(kinds, names=["admit", "sex", "dept"]).to_frame(index=False)
    return table.assign(Freq=[160, 10, 40, 40, 40, 40, 10, 160])


@pytest.fixture
def run(pagi, tmp_path):
    def run(command, table, *options):
        table.to_csv(tmp_path / "table.csv", index=False)
        return pagi(command, tmp_path / "table.csv", *options, "--json")

    return run


@pytest.mark.parametrize("name", ["Freq", "students"])
@pytest.mark.parametrize("model", [analysis.explain, analysis.feature_wins])
def test_frequencies_are_not_taken_for_a_feature(admissions, model, name):
    with pytest.raises(InputError, match=f"Does column '{name}' say how many"):
        model(admissions.rename(columns={"Freq": name}), "admit")


def test_frequencies_are_explained_as_their_cases_are(run, admissions):
    pairs = pd.DataFrame(
        json.loads(run("explain", admissions, "--target", "admit", "--count", "Freq").stdout)
    )
    assert set(pairs.cause) == {"dept == 'easy'", "dept == 'hard'"}
    assert pairs[list(COUNTS)].values.tolist() == [[200, 50, 50, 200]] * 2
    assert analysis.explain(admissions, "admit", count=False, shuffles=19).pairs.empty


def test_too_many_cases_are_refused(admissions):
    with pytest.raises(InputError, match="adds up to 8,000,000 cases"):
        analysis.explain(admissions.assign(Freq=10**6), "admit", count="Freq")


def test_a_code_for_no_answer_is_not_taken_for_a_measurement(run, caplog):
    mass = np.random.default_rng(0).uniform(1, 9, 40).round(2)
    table = pd.DataFrame({"mass": mass, "outcome": np.where(mass > 5, "sink", "float")})
    table.loc[2:4, "mass"] = -99
    assert "Row 3, column 'mass' is -99" in run("explain", table).stderr
    for code in "-99", "mass=-99":
        result = run("explain", table, "--missing", code)
        assert "Left out 3 of 40 rows" in caplog.text
        assert [pair["e0_c1"] for pair in json.loads(result.stdout)] == [0, 0]
    assert analysis.choose_columns(table, features=["mass"]).features == ["mass"]


def test_clock_times_are_no_features():
    table = pd.DataFrame(
        {"text.started": [1.5, 3.2, 5.1], "rt": [0.3, 0.5, 0.2], "outcome": [*"aab"]}
    )
    assert analysis.choose_columns(table).features == ["rt"]


DOSES = pd.DataFrame({"dose": ["High", "low", "none", "spilt", "high"], "ill": [1, 0, 1, 1, 1]})


def test_a_cause_may_have_several_codes(run, caplog):
    result = run("support", DOSES, "--cause", "dose=high/low,none", "--effect", "ill", "--totals")
    assert [json.loads(result.stdout)[0][name] for name in COUNTS] == [2, 0, 1, 1]
    assert "Left out 1 of 5 rows" in caplog.text


@pytest.mark.parametrize(
    ("code", "cause"),
    [("high", "as in dose=high/low,none,spilt"), ("high/lo", "no code 'lo'"), ("low/low", "both")],
)
def test_codes_that_leave_a_doubt_are_refused(code, cause):
    with pytest.raises(InputError, match=cause):
        analysis.causal_table(DOSES, cause=f"dose={code}", effect="ill")


def test_results_say_which_code_is_the_cause(admissions):
    causes = ["sex=man", "dept=easy"]
    result = analysis.causal_table(admissions, cause=causes, effect="admit=admitted", count="Freq")
    assert ([*result.cause], [*(result.support > 0)]) == (causes, [False, True])


CONDITIONS = pd.DataFrame(
    [
        (n, a, 8 - a, c, 8 - c)
        for n, (a, c) in enumerate([(8, 0), (6, 2), (5, 4), (7, 1), (4, 2)], 1)
    ],
    columns=["condition", *COUNTS],
)
# Three people who rate ΔP exactly, each from a level of their own.
LONG = pd.concat(
    CONDITIONS.assign(subject=f"s{n}", rating=10 * (CONDITIONS.e1_c1 - CONDITIONS.e1_c0) + n)
    for n in range(3)
).reset_index(drop=True)
BY_PERSON = LONG.pivot(index="subject", columns="condition", values="rating").iloc[:, ::-1]
BY_CONDITION = LONG.pivot(index=["condition", *COUNTS], columns="subject", values="rating")
SCREENS = pd.DataFrame({"rating": ['{"age":"21"}', "0"], "trial_type": ["survey", "button"]})


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (LONG[["subject", "condition", "rating"]], {"conditions": CONDITIONS[::-1]}),
        (BY_PERSON.add_prefix("Q"), {"conditions": CONDITIONS, "rating": "Q*"}),
        (BY_PERSON.rename(columns=str).reset_index(), {"conditions": CONDITIONS}),
        (BY_CONDITION.reset_index(), {"rating": "s*"}),
        (
            BY_CONDITION.droplevel(list(COUNTS)).reset_index(),
            {"conditions": CONDITIONS, "rating": "s*"},
        ),
        (LONG.assign(rating=LONG.rating.map("{}%".format)), {}),
        (LONG.assign(rating=LONG.rating.map("{} - Quite sure".format)), {}),
        (LONG.assign(rating=LONG.rating.map("Quite sure ({})".format)), {}),
        (pd.concat([SCREENS, LONG.assign(trial_type="slider")]), {}),
    ],
)
def test_ratings_in_any_shape_are_fitted_alike(table, options):
    fit = analysis.fit_ratings(table, ["delta_p"], **options)
    assert [*fit.scores.iloc[0][["participants", "ratings", "r"]]] == pytest.approx([3, 15, 1])
    assert sorted(fit.points.rating) == pytest.approx([11, 21, 41, 61, 81])


def test_the_command_takes_conditions_from_a_file(run, tmp_path):
    CONDITIONS.to_csv(path := tmp_path / "design.csv", index=False)
    options = "--conditions", path, "--rating", "Q*_1", "--model", "delta_p"
    (score,) = json.loads(run("fit", BY_PERSON.rename(columns="Q{}_1".format), *options).stdout)
    assert (score["participants"], score["r"]) == (3, pytest.approx(1))


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (LONG, {"conditions": CONDITIONS[1:]}, "Row 1, column 'condition' is '1', which is none"),
        (LONG, {"conditions": CONDITIONS.assign(condition=1)}, "conditions: Row 2.*of its own"),
        (BY_PERSON.add_prefix("Q"), {"conditions": CONDITIONS, "rating": "R*"}, "have no 'R1'"),
        (BY_CONDITION.reset_index(), {"rating": "p*"}, "no column with a name like"),
        (BY_CONDITION.reset_index().assign(s1="1O"), {"rating": "s*"}, "Row 1, column 's1'"),
        (LONG.assign(rating="3-4"), {}, "'3-4' is not a number"),
        (pd.concat([LONG, pd.DataFrame({"rating": [5]})]), {}, "Row 16, column 'e1_c1'"),
    ],
)
def test_ratings_that_do_not_fit_their_shape_are_refused(table, options, cause):
    with pytest.raises(InputError, match=cause):
        analysis.fit_ratings(table, ["delta_p"], **options)


def test_the_names_of_rows_explain_nothing_once_the_rows_are_repeated(admissions):
    named = admissions.assign(cell=[*"abcdefgh"])
    assert analysis.explain(named, "admit", count="Freq", shuffles=19).columns.features == [
        "sex",
        "dept",
    ]


def test_participants_in_the_index_are_not_pooled():
    trials = pd.DataFrame({"subject": [*"aabb"], "cause": [1, 0, 1, 0], "effect": [1, 0, 0, 1]})
    result = analysis.causal_table(trials.set_index("subject"), totals=True)
    assert [*result.direction] == ["generative", "preventive"]
    means = LONG.groupby(["subject", *COUNTS])[["rating"]].mean()
    assert analysis.fit_ratings(means, ["delta_p"]).scores.participants[0] == 3


def test_fit_can_be_told_that_no_column_names_participants(run):
    (score,) = json.loads(run("fit", LONG, "--model", "delta_p", "--participant", "none").stdout)
    assert score["participants"] is None


@pytest.mark.parametrize("model", ["causal_table", "explain", "feature_wins", "fit_ratings"])
def test_the_name_of_a_file_is_no_table(model):
    with pytest.raises(InputError, match="read_table makes one from a file"):
        getattr(analysis, model)("trials.csv")
