import itertools

import joblib
import numpy as np
import pytest

from analysis import use_columns
from analysis.errors import InputError
from analysis.features import feature_wins, plot_wins
from analysis.papers.licato import CLAIMS, PROPERTIES, READINGS, replicate_floating, replication
from analysis.papers.licato.resampling import ROUNDS, interval, is_settled
from tests.analysis.features.tank import floating_trials

QUICK = {"iterations": 50, "resamples": 20}


@pytest.fixture(scope="module")
def result():
    return replicate_floating(floating_trials(), **QUICK)


@pytest.fixture
def few_epochs(monkeypatch):
    """Training takes nearly all the time, and these tests are about what happens around it."""
    monkeypatch.setattr(replication, "PAPER_EPOCHS", (1, 2))


def test_each_claim_gets_a_verdict_under_each_reading(result):
    verdicts = result.verdicts.set_index(["reading", "claim"])["verdict"]
    readings = ["literal", "same scale", "mixed scales", "misclassified"]
    assert verdicts.index.tolist() == list(itertools.product(readings, "abc"))
    # Five examples and two epochs teach next to nothing, so colours get their share by chance.
    assert verdicts["same scale", "a"] == verdicts["same scale", "b"] == "fails"


@pytest.mark.parametrize(
    ("reading", "options"),
    [
        ("literal", {"ranges": dict.fromkeys(PROPERTIES, (1, 255)), "error": "misclassified"}),
        ("same scale", {}),
        ("misclassified", {"error": "misclassified"}),
    ],
)
def test_a_reading_is_algorithm_1_with_its_options(result, reading, options):
    alone = feature_wins(floating_trials(), iterations=QUICK["iterations"], **options)
    wins = result.wins[result.wins["reading"] == reading]
    assert wins[alone.columns].to_numpy().tolist() == alone.to_numpy().tolist()


def test_the_claims_measure_what_they_say():
    area = np.array([500, 540, 550, 580, 590, 640])
    red = np.array([6, 0, 0, 0, 0, 0])
    wins = np.column_stack([1000 - area - red, area, red, 0 * red, 0 * red]).reshape(1, 3, 2, 5)
    gaps_by_epochs = np.mean([80, 160, 280]) - np.mean([6, 100, 180])
    assert [claim.measure(wins).item() for claim in CLAIMS.values()] == pytest.approx(
        [994, 1, gaps_by_epochs]
    )


@pytest.mark.parametrize(
    ("claim", "low", "high", "verdict"),
    [
        ("a", 950, 990, "holds"),
        ("a", 850, 950, "undecided"),
        ("a", 400, 500, "fails"),
        ("b", 0, 0.5, "holds"),
        ("b", 2, 9, "fails"),
        ("c", 0, 0, "undecided"),
    ],
)
def test_a_verdict_needs_the_whole_interval(claim, low, high, verdict):
    assert CLAIMS[claim].verdict(low, high) == verdict


def test_intervals_are_wider_than_the_iterations_alone_would_make_them(monkeypatch):
    monkeypatch.setattr(replication, "READINGS", {"same scale": READINGS["same scale"]})
    wins = replicate_floating(floating_trials(30), iterations=200, resamples=20).wins
    cell = wins.set_index(["reading", "n_examples", "epochs", "feature"]).loc[
        "same scale", 20, 20, "mass"
    ]
    widest_binomial = 2 * 1.96 * np.sqrt(200 / 4)
    assert cell["high"] - cell["low"] > 3 * widest_binomial


def test_only_a_close_verdict_gets_every_resample(monkeypatch):
    def planted(algorithm, number, sizes, iterations):
        """Mass always wins, but for red in one resample of 'mixed scales'."""
        is_odd = number == 1 and algorithm.options == READINGS["mixed scales"]
        wins = np.zeros((len(algorithm.errors), len(sizes), 2, len(PROPERTIES)), dtype=int)
        wins[..., PROPERTIES.index("red" if is_odd else "mass")] = iterations
        return wins

    monkeypatch.setattr(replication, "run_resample", planted)
    verdicts = replicate_floating(floating_trials()).verdicts.query("claim == 'a'")
    assert verdicts["resamples"].tolist() == [40, 40, 100, 40]
    assert verdicts["verdict"].tolist() == ["holds"] * 4  # of 40, one would have left it undecided


def test_stopping_early_changes_no_verdict_and_progress_reaches_its_end(few_epochs):
    reports = []
    trials = floating_trials()
    early = replicate_floating(trials, iterations=10, progress=lambda *told: reports.append(told))
    full = replicate_floating(trials, iterations=10, resamples=100)
    assert early.verdicts["verdict"].equals(full.verdicts["verdict"])
    assert early.verdicts["resamples"].min() < 100 == full.verdicts["resamples"].min()
    assert reports == sorted(reports)
    assert reports[-1] == (303, 303)


@pytest.mark.parametrize("distance", [0, 1, 1.5, 2, 2.5, 3, 3.5, 4])
def test_stopping_early_nearly_always_gives_the_verdict_of_all_the_resamples(distance):
    claim = CLAIMS["c"]
    changed = 0
    for measures in np.random.default_rng(0).normal(distance, 1, (300, ROUNDS[-1])):
        stop = next((n for n in ROUNDS if is_settled(measures[:n], claim.threshold)), None)
        changed += claim.verdict(*interval(measures[:stop])) != claim.verdict(*interval(measures))
    assert changed / 300 <= 0.02


def test_an_interval_never_rests_on_too_few_resamples(result):
    # The range of n draws holds a further draw with the chance (n - 1) / (n + 1).
    drawn = result.verdicts["resamples"]
    assert ((drawn - 1) / (drawn + 1) >= 0.95).all()


def test_workers_do_not_change_the_result(few_epochs):
    alone = replicate_floating(floating_trials(), **QUICK, n_jobs=1)
    with joblib.parallel_config("threading"):
        shared = replicate_floating(floating_trials(), **QUICK, n_jobs=2)
    assert shared.wins.equals(alone.wins)


def test_columns_may_have_other_names_and_errors_use_them():
    trials = floating_trials().assign(weight=1.0)
    with pytest.raises(InputError, match="'weight' does not"):
        replicate_floating(use_columns(trials, {"mass": "weight"}))


def test_colours_that_never_vary_cannot_confirm_a_claim():
    with pytest.raises(InputError, match="'red' does not"):
        replicate_floating(floating_trials().assign(red=1))


def test_a_misspelt_outcome_is_not_taken_for_a_fourth():
    trials = floating_trials()
    trials.loc[7, "outcome"] = "snik"
    with pytest.raises(InputError, match=r"three outcomes.*'snik'"):
        replicate_floating(trials)


def test_the_figure_shows_the_wins_of_each_reading_and_epoch(result):
    figure = plot_wins(result.wins)
    assert len(figure.axes) == 8
    last = figure.axes[-1]
    area = result.wins.query("reading == 'misclassified' and epochs == 20 and feature == 'area'")
    assert last.get_title() == "misclassified\n20 epochs"
    assert last.lines[1].get_xydata().tolist() == area[["n_examples", "wins"]].to_numpy().tolist()


def test_a_crowded_figure_keeps_the_leaders_and_prints_names_as_they_are(tmp_path):
    trials = floating_trials().rename(columns={"mass": r"_$\bad$"})
    figure = plot_wins(feature_wins(trials, iterations=50, candidates="constructed"))
    figure.savefig(tmp_path / "wins.png")
    assert figure.legends[0].get_title().get_text() == "Top 7 of 25"
    assert r"_\$\bad\$/area" in [text.get_text() for text in figure.legends[0].texts]
