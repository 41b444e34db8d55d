import csv
import json

import pandas as pd
import pytest

from analysis import lu_ratings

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


def typed(*counts):
    return [part for pair in zip(PERFECT[::2], counts, strict=True) for part in pair]


def test_the_sentence_gives_first_the_data_and_then_a_person(pagi):
    data, person = words(pagi("support", *typed(30, 70, 10, 90)).stdout).split("A person")
    assert "strong evidence for the claim that the candidate produces the effect (89 to 1)" in data
    assert "very strong evidence against" in person
    assert "for the claim that the candidate prevents" in words(
        pagi("support", *typed(10, 90, 60, 40)).stdout
    )


def test_a_chosen_prior_gets_a_sentence_that_tells_judgement_from_estimate(pagi):
    judged = words(pagi("support", *PERFECT, "--prior", "ns").stdout)
    assert "17.848" in judged
    assert "biased on purpose" in judged
    estimated = words(pagi("support", *PERFECT, "--prior", "uniform", "--interval").stdout)
    assert "estimated strength is 0.89 (95% interval" in estimated
    assert "person" not in estimated


TRIALS = "Subject,age,A,B,E,k\n" + "\n".join(
    f"{who},{age},{row}"
    for who, age in (("p1", "young"), ("p2", "old"))
    for row in ("0,0,0,5", "1,0,1,4", "1,1,0,7", "0,1,1,2", "1,0,1,3")
)


@pytest.mark.parametrize(
    "options",
    [
        "--cause A --effect E",
        "--cause A --effect E=0 --prior ss+ --alpha 2.718281828 --beta 3 --direction unknown",
        "--column cause=A --column effect=E --column count=k --log-prior-odds -2 --interval",
        "--cause A --effect E --by age --participant none --totals --prior ns",
        "--cause A --cause B --effect E --count k --interval --log-prior-odds 1",
        "--cause A --cause B --effect E --direction generative --direction preventive",
    ],
)
def test_csv_that_is_fed_back_gives_the_same_result(pagi, tmp_path, options):
    (tmp_path / "trials.csv").write_text(TRIALS)
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text(pagi("support", tmp_path / "trials.csv", *options.split(), "--csv").stdout)
    second.write_text(pagi("support", first, "--csv").stdout)
    pd.testing.assert_frame_equal(pd.read_csv(second), pd.read_csv(first))


def test_counts_under_other_names_are_named_in_errors_and_can_be_fed_back(pagi, tmp_path):
    path, option = tmp_path / "counts.csv", ("--column", "e1_c1=hits")
    path.write_text("hits,e0_c1,e1_c0,e0_c0\n-8,0,0,8\n")
    assert "Row 1, column 'hits' is -8" in pagi("support", path, *option).stderr
    path.write_text("hits,e0_c1,e1_c0,e0_c0\n8,0,0,8\n")
    path.write_text(pagi("support", path, *option, "--csv").stdout)
    assert rows_of(pagi("support", path, "--json"))["support"][0] == pytest.approx(8.019, abs=5e-4)


def test_two_causes_get_a_sentence_and_a_curve_each(pagi, tmp_path):
    path, plot = tmp_path / "trials.csv", tmp_path / "strengths.svg"
    path.write_text("_A,$B$,E" + "\n0,0,0\n1,1,1" * 8)
    options = "--cause", "_A", "--cause", "$B$", "--effect", "E", "--plot", plot
    text = words(pagi("support", path, *options).stdout)
    assert "It never varies while $B$ stays the same" in text
    assert "the claim that $B$ produces E" in text
    assert "Cause $B$: generative" in plot.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "options", "support"),
    [
        ("preventive-trials", "--cause cue --effect reward", 7.611),
        ("frequencies", "--cause pill --effect rash --count count", 70.977),
        ("blocking", "--cause B --cause A --effect E", 9.148),
    ],
)
def test_tables_from_the_field(pagi, shared, name, options, support):
    rows = rows_of(pagi("support", shared / "cases" / f"{name}.csv", *options.split(), "--json"))
    assert rows["support"].iloc[-1] == pytest.approx(support, abs=5e-4)


def test_evidence_against_and_no_evidence(pagi):
    against = pagi("support", *PERFECT, "--prior", "uniform", "--direction", "preventive")
    assert "against the claim that the candidate prevents the effect (9.00 to 1)" in words(
        against.stdout
    )
    assert "even odds" in words(pagi("support", *typed(0, 0, 0, 8)).stdout)


def test_json_is_alone_on_stdout(pagi):
    result = pagi("support", *PERFECT, "--log-prior-odds", -1, "--json")
    assert rows_of(result)["support"][0] == pytest.approx(7.019, abs=5e-4)
    assert "The data give" in words(result.stderr)


def test_a_file_keeps_its_rows_and_columns(pagi, tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text(
        "Who;E0 C0;e1 c0;E0_C1;e1c1;Direction\nZoë;4;12;0;16;generative\n;12;4;16;0;Preventive\n",
        encoding="utf-8",
    )
    result = pagi("support", path, "--prior", "NS", "--json")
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


@pytest.mark.parametrize("last", ["4,4,-4,4,ns", "4,4,x,4,ns", "4,4,4,4,flat"])
def test_rows_that_were_left_out_still_count(pagi, tmp_path, last):
    path = tmp_path / "counts.csv"
    path.write_text(f"Title\n\ne1_c1,e0_c1,e1_c0,e0_c0,prior\n6,2,2,6,ns\n,,,,\n\n{last}\n")
    assert "Row 4, column" in pagi("support", path).stderr


def test_prior_odds_are_shown_and_are_no_evidence(pagi):
    nothing = *typed(0, 0, 0, 0), "--log-prior-odds", 5
    text = words(pagi("support", *nothing).stdout)
    assert "The data give no evidence" in text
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
    assert rows["ns_support"][15] == pytest.approx(17.848, abs=5e-4)
    assert "Trials seen" in plot.read_text(encoding="utf-8")


def test_one_table_draws_its_posterior(pagi, tmp_path):
    pagi("support", *PERFECT, "--prior", "ns", "--alpha", 10, "--plot", tmp_path / "posterior.svg")
    assert "ns alpha=10" in (tmp_path / "posterior.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (PERFECT[:4], "Missing: --e1-c0, --e0-c0"),
        (("ratings.csv", *PERFECT), "not both"),
        (typed(-2, 0, 0, 8), "'e1_c1' is -2"),
        (("absent.csv",), "No such file"),
        (("ratings.csv", "--plot", "ratings.csv"), "must end in"),
        (("ratings.csv", "--plot", "out.png"), "not 6 rows"),
        (("ratings.csv", "--cause", "drug"), "no column 'drug'"),
        ((*PERFECT, "--by", "age"), "--by is for a TABLE"),
        ((*PERFECT, "--prior", "flat"), "not 'flat'"),
        ((*PERFECT, "--alpha", 10), "uniform prior has no alpha"),
        ((*PERFECT, *["--direction", "generative"] * 2), "--direction once"),
    ],
)
def test_mistakes_get_one_message(pagi, ratings, monkeypatch, arguments, message):
    monkeypatch.chdir(ratings.parent)
    result = pagi("support", *arguments)
    assert result.exit_code
    assert message in result.stderr
    assert not result.stdout


def test_a_table_without_rows_is_refused(pagi, tmp_path):
    (tmp_path / "trials.csv").write_text("cause,effect\n")
    assert "no rows" in pagi("support", tmp_path / "trials.csv").stderr


def test_a_plot_never_replaces_the_table(pagi, ratings):
    table = ratings.rename(ratings.with_suffix(".svg"))
    assert "the table itself" in pagi("support", "--plot", table, table).stderr
    assert table.read_text().startswith("direction,")
