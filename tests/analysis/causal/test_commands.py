import csv
import json

import pandas as pd
import pytest

from analysis.causal import lu_ratings, priors, replicate_causal

PERFECT = "--e1-c1", 8, "--e0-c1", 0, "--e1-c0", 0, "--e0-c0", 8


@pytest.fixture
def ratings(tmp_path):
    path = tmp_path / "ratings.csv"
    lu_ratings().to_csv(path, index=False)
    return path


def rows_of(result):
    assert result.exit_code == 0, result.output
    return pd.DataFrame(json.loads(result.stdout))


def words(text):
    return " ".join(text.split())


def test_a_typed_table_gets_a_sentence_that_tells_judgement_from_estimate(pagi):
    judged = words(pagi("support", *PERFECT).stdout)
    assert "17.848" in judged
    assert "very strong evidence for" in judged
    assert "biased on purpose" in judged
    estimated = words(pagi("support", *PERFECT, "--prior", "uniform", "--interval").stdout)
    assert "estimated strength is 0.89 (95% interval" in estimated
    assert "biased" not in estimated


def test_evidence_against_and_no_evidence(pagi):
    against = pagi("support", *PERFECT, "--prior", "uniform", "--direction", "preventive")
    assert "against the claim that the candidate prevents the effect (9.00 to 1)" in words(
        against.stdout
    )
    assert "even odds" in words(pagi("support", *PERFECT, "--e1-c1", 0).stdout)


def test_json_is_alone_on_stdout(pagi):
    result = pagi("support", *PERFECT, "--log-prior-odds", -1, "--json")
    assert rows_of(result)["support"][0] == pytest.approx(16.848, abs=5e-4)
    assert "biased on purpose" in words(result.stderr)


def test_a_file_keeps_its_rows_and_columns(pagi, tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text(
        "Who;E0 C0;e1 c0;E0_C1;e1c1;Direction\nZoë;4;12;0;16;generative\n;12;4;16;0;Preventive\n",
        encoding="utf-8",
    )
    result = pagi("support", path, "--json")
    assert [row["Who"] for row in json.loads(result.stdout)] == ["Zoë", None]
    assert list(rows_of(result)["support"]) == pytest.approx([0.050, 10.591], abs=5e-4)
    assert "biased on purpose" in result.stderr


OTHERS = {
    "id": ["1e3", "2e5"],
    "version": ["1.1", "1.10"],
    "flag": ["TRUE", "FALSE"],
    "pay": ["1,000", "500"],
    "cause": ["Drug", "drug"],
    "effect": ["1.5", "2,5"],
    "rating": ["1.50", "72"],
    "age": ["NA", "20"],
}


@pytest.mark.parametrize("separator", ",;")
def test_other_cells_come_out_as_they_went_in(pagi, tmp_path, separator):
    path, table = tmp_path / "counts.csv", pd.DataFrame(OTHERS)
    if separator == ";":
        table["rating"] = ["1,50", "72"]
        table = table.drop(columns="pay")  # here the comma would be a decimal mark
    table.assign(e1_c1=8, e0_c1=0, e1_c0=0, e0_c0=8).to_csv(path, sep=separator, index=False)
    expected = {name: OTHERS[name] for name in table}

    rows = list(csv.DictReader(pagi("support", path, "--csv").stdout.splitlines()))
    assert list(rows[0])[: len(expected)] == list(expected)
    assert {name: [row[name] for row in rows] for name in expected} == expected
    rows = json.loads(pagi("support", path, "--json").stdout)
    numbers = {"rating": [1.5, 72], "age": [None, 20]}
    assert {name: [row[name] for row in rows] for name in expected} == expected | numbers


def test_an_unused_column_needs_no_name_of_its_own(pagi, tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text("note,,note,e1_c1,e0_c1,e1_c0,e0_c0\na,b,c,8,0,0,8\n")
    row = rows_of(pagi("support", path, "--json")).iloc[0, :3]
    assert row.to_dict() == {"note": "a", "column_2": "b", "note_3": "c"}


def test_studies_are_labels(pagi, ratings):
    studies = [lu_ratings().assign(study=name) for name in ("1.1", "1.10", "Pilot", "pilot")]
    pd.concat(studies).assign(pay=["1,000", "500"] * 12).to_csv(ratings, index=False)
    rows = rows_of(pagi("fit", ratings, "--model", "ns", "--resamples", 100, "--json"))
    assert dict(zip(rows["study"], rows["n"], strict=True)) == {"1.1": 6, "1.10": 6, "Pilot": 12}


@pytest.mark.parametrize("last", ["4,4,-4,4,ns", "4,4,x,4,ns", "4,4,4,4,flat"])
def test_rows_that_were_left_out_still_count(pagi, tmp_path, last):
    path = tmp_path / "counts.csv"
    path.write_text(f"Title\n\ne1_c1,e0_c1,e1_c0,e0_c0,prior\n6,2,2,6,ns\n,,,,\n\n{last}\n")
    assert "Row 4, column" in pagi("support", path).stderr


def test_prior_odds_are_shown_and_are_no_evidence(pagi):
    nothing = *PERFECT, "--e1-c1", 0, "--e0-c0", 0, "--log-prior-odds", 5
    text = words(pagi("support", *nothing).stdout)
    assert "there is no evidence" in text
    assert "set at 148 to 1 in favour before the data, and are now 148 to 1 in favour" in text
    assert rows_of(pagi("support", *nothing, "--json"))["log_prior_odds"][0] == 5


@pytest.mark.parametrize("direction", ["generative", "preventive"])
def test_published_support(pagi, shared, direction):
    path = shared / "causal" / "human" / "perales_shanks_2007.csv"
    rows = rows_of(pagi("support", path, "--prior", "uniform", "--direction", direction, "--json"))
    assert len(rows) == 114
    assert (rows["support"] - rows[f"published_support_{direction}"]).abs().max() < 0.03


@pytest.mark.parametrize(
    ("header", "options"),
    [("cause,effect", ()), ("Drug,Cured", ("--cause", "drug", "--effect", "cured"))],
)
def test_trials_give_support_after_each(pagi, tmp_path, header, options):
    path, plot = tmp_path / "trials.csv", tmp_path / "learning.svg"
    path.write_text(header + "\n1.00,yes\n0.00,no" * 8)
    rows = rows_of(pagi("support", path, *options, "--plot", plot, "--json"))
    assert rows["support"][15] == pytest.approx(17.848, abs=5e-4)
    assert "Trials seen" in plot.read_text(encoding="utf-8")


def test_one_table_draws_its_posterior(pagi, tmp_path):
    pagi("support", *PERFECT, "--alpha", 10, "--plot", tmp_path / "posterior.svg")
    assert "ns alpha=10" in (tmp_path / "posterior.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (PERFECT[:4], "Missing: --e1-c0, --e0-c0"),
        (("ratings.csv", *PERFECT), "not both"),
        ((*PERFECT, "--e1-c1", -2), "'e1_c1' is -2"),
        (("absent.csv",), "No such file"),
        (("ratings.csv", "--plot", "ratings.csv"), "must end in"),
        (("ratings.csv", "--plot", "out.png"), "not 6 rows"),
        (("ratings.csv", "--cause", "drug"), "no column drug"),
    ],
)
def test_mistakes_get_one_message(pagi, ratings, monkeypatch, arguments, message):
    monkeypatch.chdir(ratings.parent)
    result = pagi("support", *arguments)
    assert result.exit_code
    assert message in result.stderr
    assert not result.stdout


def test_a_plot_never_replaces_the_table(pagi, ratings):
    table = ratings.rename(ratings.with_suffix(".svg"))
    assert "the table itself" in pagi("fit", "--plot", table, table).stderr
    assert table.read_text().startswith("direction,")


def test_fit_prints_scores_and_draws_them(pagi, ratings):
    plot = ratings.with_suffix(".png")
    text = words(pagi("fit", ratings, "--model", "ns", "--model", "uniform", "--plot", plot).stdout)
    assert "0.968" in text
    assert "0.677 -0.291" in text
    assert "Caution: only 6 rows" in text
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_fit_accounts_for_every_published_rating(pagi, shared):
    paths = list((shared / "causal" / "human").glob("*.csv"))
    assert paths
    for path in paths:
        rows = rows_of(pagi("fit", path, "--resamples", 100, "--json")).query("model == 'ns'")
        assert (rows["n"] + rows["left_out"]).sum() == len(pd.read_csv(path))


def test_replication(pagi):
    verdicts = rows_of(pagi("replicate", "causal", "--json"))["verdict"]
    assert list(verdicts) == ["holds"] * 4 + ["cannot be recomputed"] * 3
    text = words(pagi("replicate", "causal").stdout)
    for figures in "0.146 / 1.891", "-2.016 / 3.385", "-5.718 / 8.687", "10.591 / 2.215":
        assert figures in text


def test_the_claims_fail_for_a_flat_prior(monkeypatch):
    flat = priors.named_prior("uniform")
    monkeypatch.setattr("analysis.causal.frames.named_prior", lambda *_: flat)
    assert set(replicate_causal().claims["verdict"][:4]) == {"does not hold"}
