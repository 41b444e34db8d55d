import numpy as np
import pandas as pd
import pytest

from analysis import choose_columns, feature_wins, use_columns
from analysis.errors import InputError
from tests.analysis.features.tank import floating_trials

PROPERTIES = ["mass", "area", "red", "green", "blue"]
RNG = np.random.default_rng(0)


def table_of(*names, rows=40):
    table = pd.DataFrame(RNG.random((rows, len(names))), columns=names)
    return table.assign(outcome=np.resize(["hit", "miss"], rows))


def with_roles(table, **roles):
    table.attrs["about"] = {"columns": [{"name": name, "role": roles.get(name)} for name in table]}
    return table


def test_roles_give_the_target_and_the_features():
    table = table_of("speed", "wait", "distance", "extra", rows=80).rename(
        columns={"outcome": "moved"}
    )
    roles = {"speed": "feature", "wait": "bookkeeping", "distance": "outcome", "moved": "outcome"}
    columns = choose_columns(with_roles(table, **roles))
    assert (columns.target, columns.features) == ("moved", ["speed", "extra"])
    assert list(columns.left_out) == ["wait", "distance"]


def test_a_floating_table_without_roles_is_recognised():
    trials = floating_trials().assign(seconds=RNG.random(300), lane=np.arange(300) % 3)
    assert choose_columns(trials).features == PROPERTIES
    assert choose_columns(trials.iloc[:, ::-1]).features == PROPERTIES[::-1]
    recoded = trials.assign(outcome=trials["outcome"] == "sink", seen_end_y=trials["red"])
    recoded = recoded[["height_change", "outcome", "mass", "seen_end_y"]].rename(columns=str.upper)
    assert choose_columns(recoded).features == ["MASS"]


@pytest.mark.parametrize(
    "names",
    [
        ("mass", "area", "seconds", "start_y"),
        ("mass", "area", "height_change"),
        (*PROPERTIES, "lane"),
    ],
)
def test_a_table_that_shares_some_names_with_it_is_like_any_other(names):
    assert choose_columns(table_of(*names)).features == list(names)


def test_an_export_without_roles_keeps_its_bookkeeping_out():
    table = pd.DataFrame({"trial": [1, 2], "cue": [True, False], "reward": [True, False]})
    table = table.assign(endorphins=[10.0, 0.0], reruns=[0, 1], recording=[0, 1])
    assert choose_columns(table)[:2] == choose_columns(table, "reward")[:2] == ("reward", ["cue"])


def test_every_column_that_is_left_out_has_its_reason(caplog):
    rows = np.arange(40)
    table = table_of("size").assign(
        kind=np.resize(["a", "b", "c"], 40),
        wet=rows % 5 == 0,
        item_id=RNG.permutation(40),
        n=rows + 1,
        subject=rows // 5,
        started=[f"day {row // 5}" for row in rows],
        note=[f"note {row % 30}" for row in rows],
        day=pd.date_range("2020-01-01", periods=40),
        rate=60,
        blank=np.nan,
        rare=np.where(rows < 5, rows, np.nan),
        pixels=[[row] for row in rows],
    )
    wins = feature_wins(table, iterations=1)
    assert wins["feature"].unique().tolist() == ["size", "kind", "wet"]
    assert wins.attrs["left_out"] == {
        "item_id": "it is an identifier",
        "n": "it numbers the rows",
        "subject": "it names the participant",
        "started": "it names the participant",
        "note": "its text has too many different values",
        "day": "it holds dates or times",
        "rate": "it is constant",
        "blank": "it is empty",
        "rare": "it is mostly empty",
        "pixels": "it holds lists",
    }
    assert "2 columns, each because it names the participant: subject, started." in caplog.text
    alone = wins.attrs["left_out"].keys() - {"subject", "started"}
    assert all(f"Left out {name!r}: " in caplog.text for name in alone)


def test_a_slip_among_numbers_is_reported_but_a_scale_with_a_word_is_labels():
    table = table_of("size").astype(object).assign(children=np.resize(["0", "1", "2", "3+"], 40))
    assert set(feature_wins(table, iterations=1)["feature"]) == {"size", "children"}
    table.loc[4, "size"] = "O.5"
    with pytest.raises(InputError, match=r"Row 5, column 'size': 'O\.5' is not a number"):
        feature_wins(table)


def test_a_named_column_is_used_whatever_it_is():
    table = table_of("size").assign(id=range(40), subject=np.arange(40) // 10)
    assert choose_columns(table, features=["ID", "subject"])[1:] == (["id", "subject"], None, {})


def test_rows_with_gaps_are_left_out_and_counted():
    table = table_of("a", "b", rows=21)
    table.loc[3, "a"] = table.loc[8, "outcome"] = None
    wins = feature_wins(table, iterations=20)
    assert wins.attrs["rows_left_out"] == 2
    assert wins.equals(feature_wins(table.dropna(), n_examples=[5, 10], iterations=20))


def test_columns_give_way_before_most_rows_do():
    table = table_of("a", "b", "c")
    table.loc[:14, "a"] = table.loc[22:, "b"] = None
    assert choose_columns(table).features == ["a", "c"]


def test_columns_may_stand_for_ours():
    table = table_of("size").rename(columns={"outcome": "result"}).assign(child=np.arange(40) % 4)
    columns = choose_columns(use_columns(table, {"outcome": "result", "participant": "child"}))
    assert columns[:3] == ("result", ["size"], "child")
