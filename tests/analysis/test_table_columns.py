import json

import click
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import pagiclient
from analysis import tables
from analysis.cli.common import analysis_command, read_table_argument, table_argument
from analysis.errors import InputError


def test_a_missing_column_gets_the_nearest_name_and_the_option():
    frame = pd.DataFrame(columns=["id", "Ratings"])
    with pytest.raises(InputError, match=r"Did you mean 'Ratings'.*--column rating=YOURS"):
        tables.require_column(frame, "rating", "It is needed.")
    with pytest.raises(InputError, match=r"no column .nope.[^=]*$"):
        tables.require_column(frame, "nope")


def test_a_users_column_stands_for_ours_and_keeps_its_name():
    plain = pd.DataFrame({"rating": [1, 2], "My Answer": [3, 4]})
    frame = tables.use_columns(plain, {"rating": "my_answer"})
    assert tables.require_column(frame[1:], "rating") == "My Answer"
    assert tables.require_column(plain, "rating") == "rating"
    with pytest.raises(InputError, match="no column 'reply'"):
        tables.use_columns(plain, {"rating": "reply"})


@analysis_command
@table_argument()
def total(table):
    frame = read_table_argument(table, ["rating"], typed=["rating"], as_written=True)
    column = tables.require_column(frame, "rating")
    click.echo(f"{column} {frame[column].sum()}")


def run(tmp_path, *options):
    (tmp_path / "t.csv").write_text("id;Answer\na;1,5\nb;2\n")
    return CliRunner().invoke(total, [str(tmp_path / "t.csv"), *options])


def test_the_column_option_names_a_column_to_compute_with(tmp_path):
    assert run(tmp_path, "--column", "rating=Answer").output == "Answer 3.5\n"


def test_mistakes_in_the_column_option_are_named(tmp_path):
    assert "write OURS=THEIRS" in run(tmp_path, "--column", "rating").output
    assert "two columns" in run(tmp_path, "--column=rating=id", "--column=rating=Answer").output
    error = run(tmp_path, "--column", "Answer=rating").exception
    assert isinstance(error, pagiclient.InputError)
    assert "our name first" in str(error)


ROLES = {"trial": "bookkeeping", "mass": "feature", "end_y": None, "outcome": "outcome"}
ABOUT = {"columns": [{"name": name, "role": role} for name, role in ROLES.items()]}


@pytest.mark.parametrize(
    ("header", "companion", "roles"),
    [
        ("trial,mass,end_y,outcome", json.dumps(ABOUT), ROLES),
        ("trial,mass,end_y,outcome,a,b,c,d,e", json.dumps(ABOUT), ROLES),
        ("Mass,outcome", json.dumps(ABOUT), {"Mass": "feature", "outcome": "outcome"}),
        ("trial,word,ink,outcome", json.dumps(ABOUT), {}),
        ("mass,outcome", '{"columns": [{"name": "mass"}, {"name": "outcome"}]}', {}),
        ("mass,outcome", '{"columns": [{"name": "mass", "role": []}, {"name": "outcome"}]}', {}),
        ("mass,outcome", '{"columns": ["mass", "outcome"]}', {}),
        ("mass,outcome", '{"columns": [', {}),
        ("mass,outcome", "[]", {}),
    ],
)
def test_roles_come_from_a_companion_that_fits(tmp_path, header, companion, roles):
    (tmp_path / "t.csv").write_text(header)
    (tmp_path / "t.csv.json").write_text(companion)
    assert tables.column_roles(tables.read_table(tmp_path / "t.csv")) == roles


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        ([1.5, np.nan], [False, True]),
        (["sink", "NA", None, "none"], [False, True, True, False]),
        (["yes", "None", "-"], [False, True, True]),
        (["EU", "NA"], [False, False]),
        ([True, None], [False, True]),
        ([None, None], [True, True]),
    ],
)
def test_gaps_are_told_from_labels(cells, missing):
    assert tables.is_missing(pd.Series(cells)).tolist() == missing


def test_rows_with_gaps_are_counted_and_later_errors_name_the_right_row(caplog):
    frame = pd.DataFrame({"a": [None, "1", "0", "x"], "b": [None, 1, None, 1], "c": [None] * 4})
    kept = tables.complete_rows(frame, ["a", "b"])
    assert caplog.messages == ["Left out 2 of 4 rows, for lack of a value in 'a' or 'b'."]
    with pytest.raises(InputError, match="Row 4, column 'a'"):
        tables.numeric_column(kept, "a")
    with pytest.raises(InputError, match="Every row lacks a value in 'c'"):
        tables.complete_rows(frame, ["c"])
    assert [tables.is_mostly_empty(frame[name]) for name in frame] == [False, False, True]


@pytest.mark.parametrize(
    "name", ["Subject", "subj_id", "ParticipantID", "subject_nr", "ppt", "Participant Private ID"]
)
def test_the_participant_is_found_by_name(name):
    others = {"subjective_rating": [1], "participant_age": [20], "subtotal": [3]}
    assert tables.participant_column(pd.DataFrame(others | {name: [1]})) == name
    assert tables.participant_column(pd.DataFrame(others)) is None


def test_identifiers_are_told_from_measurements():
    scattered = [3, 1, 4, 15, 9, 2, 6, 5]
    identifiers = {"ID": scattered, "itemId": scattered, "trials.thisN": scattered}
    identifiers |= {"n": range(101, 109), "file": list("abcdefgh"), "subject": [1] * 8}
    others = {"acid": scattered, "VALID": [0, 1] * 4, "case": ["upper", "lower"] * 4}
    others |= {"mass": sorted(scattered), "index": np.divide(scattered, 7)}
    frame = pd.DataFrame(identifiers | others)
    assert [name for name in frame if tables.identifier_reason(frame, name)] == list(identifiers)


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ([1.0, 0.0], "drug"),
        (["Yes.", "no"], "drug"),
        ([True, False], "drug"),
        (["1e+00", "０"], "drug"),
        (["present", "ABSENT"], "drug"),
        ([2, 1], "drug=2"),
        ([0, 1], "drug=0"),
        (["Aspirin", "placebo"], "Drug=aspirin"),
    ],
)
def test_yes_and_no_in_any_code(cells, text):
    frame = pd.DataFrame({"drug": cells})
    answers = tables.yes_no_column(frame, *tables.column_and_code(frame, text))
    assert answers.tolist() == [True, False]


@pytest.mark.parametrize(
    ("cells", "yes", "message"),
    [
        ([1, 2], None, "'drug' holds 1 and 2. Say which code means yes.*drug=1 or drug=2"),
        ([1, 2], 3, "'3' cannot be its code for yes"),
        ([1, 2, 1, 2, 9], 1, "Row 5, column 'drug' is '9'"),
        (["yes", "no", "maybe"], None, "Row 3, column 'drug' is 'maybe'"),
        ([1, None], None, "Row 2, column 'drug' is empty"),
    ],
)
def test_other_codes_are_refused_in_the_users_words(cells, yes, message):
    with pytest.raises(InputError, match=message):
        tables.yes_no_column(pd.DataFrame({"drug": cells}), "drug", yes)
