"""Tables of ratings as labs keep them."""

import numpy as np
import pandas as pd
import pytest

from analysis import fit_ratings, use_columns
from analysis.causal import COUNTS
from analysis.errors import InputError


def fit(frame, **options):
    return fit_ratings(frame, "delta_p", query="strength", resamples=100, **options)


def score(frame, **options):
    return fit(frame, **options).scores.iloc[0]


def with_people(rated, people):
    rows = pd.concat([rated.assign(Subject=f"p{n}") for n in range(people)], ignore_index=True)
    return rows.assign(rating=rows["rating"] + np.repeat(np.arange(people), len(rated)))


def test_rows_are_averaged_to_conditions_and_tables_are_counted(rated):
    result = fit(with_people(rated.head(5), 41))
    row = result.scores.iloc[0]
    assert list(row[["n", "tables", "participants", "ratings"]]) == [5, 5, 41, 205]
    assert np.isnan(row["r_low"])
    assert list(result.points["rating"]) == pytest.approx(list(rated["rating"].head(5) + 20))


def test_rows_are_averaged_though_no_column_names_the_participants(rated):
    row = score(with_people(rated, 3).drop(columns="Subject"))
    assert (row["n"], row["participants"]) == (12, None)


def test_one_who_rates_a_table_many_times_counts_once(rated):
    rows = pd.concat([rated.assign(who="a", rating=0.0)] * 9 + [rated.assign(who="b")])
    means = fit(rows, participant="who").points["rating"]
    assert list(means) == pytest.approx(list(rated["rating"] / 2))


def test_each_experiment_numbers_its_own_participants(rated):
    rows = with_people(rated, 3)
    assert score(rows.assign(experiment=rows["e1_c1"] > 8))["participants"] == 6


def test_rows_without_a_rating_are_left_out_and_counted(rated, caplog):
    rows = pd.concat([pd.DataFrame({"screen": ["welcome"]}), rated], ignore_index=True)
    rows.loc[3, "rating"] = np.nan
    assert list(score(rows)[["n", "left_out", "r"]]) == pytest.approx([11, 2, 1])
    assert "Left out 2 of 13 rows" in caplog.text
    rows.loc[5, "e1_c0"] = np.nan
    with pytest.raises(InputError, match="Row 6, column 'e1_c0'"):
        score(rows)


@pytest.mark.parametrize(
    ("scale", "code"),
    [
        *((np.linspace(3, 90, 24), code) for code in (-99, 999, -999, 9999, 888, -88, 12345)),
        *((np.arange(24) * 4.0, code) for code in (-1, -9)),
        *((np.arange(24) % 7 + 1.0, code) for code in (99, 9, -9, 77, -1)),
        (np.linspace(-80, 90, 24), -99),
        (np.linspace(-100, 100, 24), -999),
        (np.linspace(0, 1, 24), 9),
    ],
)
def test_a_code_for_a_missing_answer_is_named_until_the_range_is_given(rated, scale, code, caplog):
    rows = with_people(rated, 2).drop(columns="rating").assign(answer=scale)
    rows.loc[[4, 9], "answer"] = code
    with pytest.raises(InputError, match=f"Row 5, column 'answer' is {code}, which looks like"):
        score(rows, rating="answer")
    assert score(rows, rating="answer", rating_range=(min(scale), max(scale)))["left_out"] == 2
    assert "Row 5, column 'answer'" in caplog.text


@pytest.mark.parametrize(
    "ratings",
    [
        [*range(20, 75, 5), 99],
        [*range(1, 8), 8, 9, 3, 4, 5],
        [-1, *np.linspace(5.5, 80, 11)],
        [*range(-3, 4), -2, -1, 0, 1, 2],
        [*range(50, 1000, 90), 999],
    ],
)
def test_ordinary_ratings_are_no_codes(rated, ratings):
    assert score(rated.assign(rating=ratings))["n"] == 12


def test_a_strong_preventer_may_be_rated_minus_99(conditions):
    a, b, c, d = conditions.to_numpy().T
    delta_p = a / (a + b) - c / (c + d)
    assert score(conditions.assign(rating=(delta_p / delta_p.min() * -99).round()))["r"] > 0.999


def mirrored(rated):
    return rated.rename(columns=dict(zip(COUNTS, np.take(COUNTS, [1, 0, 3, 2]), strict=True)))


def test_a_study_of_preventers_alone_needs_no_direction(rated, caplog):
    assert score(mirrored(rated))["r"] == pytest.approx(1)
    assert "rated a preventive cause" in caplog.text


def test_the_direction_that_was_asked_about_is_kept_where_a_table_contradicts_it(rated):
    rows = pd.concat([rated, mirrored(rated).assign(rating=-rated["rating"])])
    result = fit(rows.assign(rating=rows["rating"] + 100))
    assert set(result.points["direction"]) == {"generative"}
    assert result.scores["r"][0] == pytest.approx(1)


def test_high_ratings_of_both_generators_and_preventers_need_a_direction(rated):
    rows = pd.concat([rated.assign(asked="gen"), mirrored(rated).assign(asked="Preventive")])
    with pytest.raises(InputError, match="--direction contingency"):
        score(rows)
    assert score(rows, direction="contingency")["r"] == pytest.approx(1)
    assert score(use_columns(rows, {"direction": "asked"}))["r"] == pytest.approx(1)
    assert score(rows.rename(columns={"asked": "framing"}))["r"] == pytest.approx(1)


def test_a_signed_scale_is_announced_and_stays_in_its_study(rated, caplog):
    signed = pd.concat([rated, mirrored(rated).assign(rating=-rated["rating"])])
    rows = pd.concat([rated.assign(study="A"), signed.assign(study="B")])
    assert list(fit(rows).scores["scale"]) == ["one-way", "signed"]
    assert "B: No direction is given, so the scale is taken to be signed" in caplog.text


def test_z_scores_are_no_signed_scale(rated):
    centred = rated.assign(rating=rated["rating"] - 50)
    row = fit_ratings(centred, "delta_p", query="structure").scores.iloc[0]
    assert (row["scale"], row["r"]) == ("one-way", pytest.approx(1))


@pytest.mark.parametrize(
    "columns",
    [
        {"A": "e1_c1", "B": "e0_c1", "C": "e1_c0", "D": "e0_c0"},
        {"N(e+,c+)": "e1_c1", "N(e-,c+)": "e0_c1", "N(e+,c-)": "e1_c0", "N(e-,c-)": "e0_c0"},
        {"e1_c1": "e1_c1", "e1_c0": "e1_c0", "n_c1": "16", "n_c0": "16"},
        {"P(E|C)": "e1_c1 / 16", "P(E|~C)": "e1_c0 / 16", "n per group": "16"},
        {"p(e+|c+)": "e1_c1 / 0.16", "p(e+|c-)": "e1_c0 / 0.16", "N total": "32"},
        {"p_e_given_c": "e1_c1 / 16", "p_e_given_not_c": "e1_c0 / 16", "N": "16"},
    ],
)
def test_counts_as_published_data_sets_give_them(rated, columns):
    rows = rated[["rating"]].assign(**{name: rated.eval(cell) for name, cell in columns.items()})
    points = fit(rows.round(2).rename(columns={"rating": "Mean judgment"})).points
    assert points[list(COUNTS)].equals(rated[list(COUNTS)])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "need the number of cases"),
        ({"N": 8}, 'Say which, with --column "n_each=N"'),
        ({"n_each": 6}, "Row 1, column 'p_c0' is 0.25, which is no whole number of the group's 6"),
        ({"n_total": 9}, "Row 1, column 'n_total' must be an even number"),
    ],
)
def test_probabilities_that_leave_the_counts_in_doubt_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        fit(pd.DataFrame({"p_c1": [0.5, 1], "p_c0": 0.25, "rating": [30, 90], **columns}))
