import io
import json

import pandas as pd
import pytest

from analysis import lu_ratings


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ratings.csv"


def rows_of(result):
    assert result.exit_code == 0, result.output
    return pd.DataFrame(json.loads(result.stdout))


def test_fit_prints_scores_and_draws_them(pagi, path):
    lu_ratings().to_csv(path, index=False)
    plot = path.with_suffix(".png")
    text = pagi("fit", path, "--model", "ns", "--model", "uniform", "--plot", plot).stdout
    for words in "0.968", "0.677", "-0.291", "Caution: only 6 different tables":
        assert words in text
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_studies_are_labels(pagi, path):
    studies = [lu_ratings().assign(study=name) for name in ("1.1", "1.10", "Pilot", "pilot")]
    pd.concat(studies).assign(pay=["1,000", "500"] * 12).to_csv(path, index=False)
    rows = rows_of(pagi("fit", path, "--model", "ns", "--json"))
    assert dict(zip(rows["study"], rows["ratings"], strict=True)) == {
        "1.1": 6,
        "1.10": 6,
        "Pilot": 12,
    }


def test_columns_keep_the_users_names(pagi, path, rated):
    rows = pd.concat([rated.assign(Who=n, Story=n % 2) for n in range(6)], ignore_index=True)
    rows = rows.rename(columns={"rating": "Q7", "e1_c1": "Hits"})
    rows.to_csv(path, index=False)
    command = "fit", path, "--model", "delta_p", "--column", "rating=Q7", "--column", "e1_c1=Hits"
    scores = rows_of(pagi(*command, "--participant", "who", "--by", "story", "--json"))
    assert scores[["study", "participants"]].to_numpy().tolist() == [["0", 3], ["1", 3]]
    assert list(scores["r"]) == pytest.approx([1, 1])
    rows.loc[2, "Hits"] = -1
    rows.to_csv(path, index=False)
    assert "Row 3, column 'Hits' is -1" in pagi(*command).stderr


def test_a_design_with_ratings_goes_straight_into_fit(pagi, path):
    models = "--model", "ss alpha=10", "--model", "power"
    result = pagi("design", *models, "--query", "strength", "--direction", "both", "--csv")
    assert "in line with power, ss alpha=10 reaches r = 0." in result.stderr
    design = pd.read_csv(io.StringIO(result.stdout))
    design.assign(rating=100 * design["ss alpha=10"] ** 0.7).to_csv(path, index=False)
    true, rival = rows_of(pagi("fit", path, *models, "--json")).iloc
    assert (true["r"], true["gamma"], true["n"]) == pytest.approx((1, 0.7, 12), abs=1e-3)
    assert rival["r_diff_high"] < 0


def test_fit_accounts_for_every_published_rating(pagi, shared):
    paths = list((shared / "causal" / "human").glob("*.csv"))
    assert paths
    for path in paths:
        rows = rows_of(pagi("fit", path, "--resamples", 100, "--json")).query("model == 'ns'")
        assert (rows["n"] + rows["left_out"]).sum() == len(pd.read_csv(path))


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("two-conditions", "Too few different tables"),
        ("forty-people", "only 5 different tables, too few for intervals"),
        ("minus-99", "Row 4, column 'rating' is -99"),
        ("qualtrics", "ratings of 5 conditions"),
    ],
)
def test_known_cases(pagi, shared, case, words):
    assert words in pagi("fit", shared / "cases" / f"{case}.csv").output
