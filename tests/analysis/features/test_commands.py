import json

import pytest

from analysis.features import feature_wins
from tests.analysis.features.tank import floating_trials


@pytest.fixture
def table(tmp_path):
    floating_trials().to_csv(tmp_path / "trials.csv", index=False)
    return tmp_path / "trials.csv"


def test_features_prints_what_the_library_returns(pagi, table):
    result = pagi("features", table, "--json")
    assert json.loads(result.stdout) == feature_wins(floating_trials()).to_dict("records")
    assert "mass, area, red, green, blue" in result.stderr


def test_features_takes_any_table_and_the_open_choices(pagi, tmp_path):
    path = tmp_path / "pets.csv"
    rows = [f"pet {i};{i * 7 % 5};{i * 2};{'cat' if i < 15 else 'dog'}" for i in range(30)]
    path.write_text("\n".join(["name;age;Weight;Kind", *rows]))
    options = "--target kind --n-examples 12 --epochs 50 --scaling rank --same-examples --json"
    result = pagi("features", path, *options.split())
    wins = {row["feature"]: row["wins"] for row in json.loads(result.stdout)}
    assert wins == {"age": 0, "Weight": 1000}


def test_a_plot_is_written_but_never_over_data(pagi, table):
    picture = table.with_name("wins.png")
    assert pagi("features", table, "--iterations", 10, "--plot", picture).exit_code == 0
    assert picture.read_bytes().startswith(b"\x89PNG")

    content = table.read_bytes()
    assert "must end in" in pagi("features", table, "--plot", table).stderr
    disguised = table.replace(picture)
    assert "the table itself" in pagi("features", "--plot", disguised, disguised).stderr
    assert disguised.read_bytes() == content


def test_a_mistake_gets_one_message(pagi, table):
    result = pagi("features", table, "--target", "result")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: The table has no column 'result'")


def test_explain_prints_pairs_or_a_prediction(pagi, table):
    pairs = json.loads(pagi("explain", table, "--json").stdout)
    assert "things that are heavy for their size sink" in [pair["sentence"] for pair in pairs]

    result = pagi("explain", table, "--predict", "mass=0.5", "--predict", "Area = 1", "--json")
    assert json.loads(result.stdout)[0]["outcome"] == "float"
    assert "COLUMN=VALUE" in pagi("explain", table, "--predict", "mass=1,area=1").stderr


def test_explain_names_what_it_leaves_out_and_predicts_from_text(pagi, tmp_path, caplog):
    path = tmp_path / "lab.csv"
    rows = [f"{i},{'iron,sink' if i % 3 else 'cork,float'}," for i in range(30)]
    path.write_text("\n".join(["id,Material,Result,notes", *rows, "30,,sink,"]))
    options = "--column", "outcome=result", "--predict", "material=Cork", "--json"
    result = pagi("explain", path, *options)
    assert json.loads(result.stdout)[0]["outcome"] == "float"
    for remark in "'id': it is an identifier", "'notes': it is empty", "1 of 31 rows":
        assert caplog.text.count(remark) == 1
    result = pagi("explain", path, "--target", "result", "--predict", "material=tin")
    assert "no example has Material 'tin'; they have cork, iron" in result.stderr


def test_a_column_may_stand_for_one_that_is_there_too(pagi, tmp_path):
    table = floating_trials(40)[["mass"]].assign(outcome=["a", "b"] * 20)
    table.assign(result=table["mass"] > 1).to_csv(path := tmp_path / "both.csv", index=False)
    result = pagi("explain", path, "--column", "outcome=result", "--shuffles", 19)
    assert "Features: mass, outcome." in result.stderr
    assert "things with high mass have result True" in result.stdout


def test_by_treats_each_group_apart(pagi, tmp_path):
    trials = floating_trials(63)[["mass", "area"]].assign(lab=["A"] * 30 + ["B"] * 30 + ["C"] * 3)
    trials["outcome"] = trials["mass"].gt(1).where(trials["lab"] == "A", trials["area"] > 0.5)
    trials.to_csv(path := tmp_path / "labs.csv", index=False)
    pairs = json.loads(pagi("explain", path, "--by", "lab", "--json").stdout)
    assert {(pair["lab"], pair["cause"][:4]) for pair in pairs} == {("A", "mass"), ("B", "area")}

    result = pagi("features", path, "--by", "lab", "--n-examples", 20, "--epochs", 20, "--json")
    winners = [
        (row["lab"], row["feature"]) for row in json.loads(result.stdout) if row["wins"] > 900
    ]
    assert winners == [("A", "mass"), ("B", "area")]
    assert "Left out lab C" in result.stderr


def test_explain_may_find_nothing(pagi, table):
    result = pagi("explain", table, "--feature", "red", "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, [])


def test_replicate_prints_verdicts_and_draws_the_figure(pagi, table, monkeypatch):
    monkeypatch.setattr("analysis.papers.licato.replication.PAPER_EPOCHS", (1, 2))  # for speed
    figure = table.with_name("figure.svg")
    options = "--iterations", 10, "--resamples", 20, "--jobs", 1, "--plot", figure, "--json"
    rows = json.loads(pagi("replicate", "floating", table, *options).stdout)
    assert [row["claim"] for row in rows] == list("abc" * 4)
    assert "mixed scales" in figure.read_text(encoding="utf-8")


def test_replicate_refuses_before_it_announces_a_run(pagi, table):
    result = pagi("replicate", "floating", table, "--resamples", 1)
    assert result.stderr.startswith("Error: resamples must be")
