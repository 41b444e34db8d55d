import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analysis
import collectors
import mocks
from collectors.reports.measurements import trend
from collectors.reports.support import established_links
from collectors.reports.writing import examine
from pagiclient import RecordingError


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("findings") / "run.jsonl"
    return collectors.collect("floating", path, trials=9, seed=0, seconds=0.8).path


def edited(recording, path, header=(), trial=()):
    """A copy with these fields changed in the header, and in every trial."""
    records = [json.loads(line) for line in recording.read_bytes().splitlines()]
    records[0].update(header)
    for record in records:
        if record.get("mark") == "pagi:trial":
            record["data"].update(trial)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="ascii")
    return path


def test_support_is_that_of_the_exported_counts(recording):
    support, counts = examine(recording).support, collectors.load(recording, "counts")
    for prior, rows in support.groupby("prior"):
        assert [*rows["support"]] == pytest.approx([*analysis.causal_support(counts, prior=prior)])


def test_algorithm_1_keeps_to_the_trials_that_there_are(tmp_path):
    run = collectors.collect("floating", tmp_path / "run.jsonl", trials=12, seed=0)
    cells = examine(run.path).wins[["epochs", "n_examples"]].drop_duplicates()
    assert sorted(cells.to_numpy().tolist()) == [[2, 5], [2, 10], [20, 5], [20, 10]]


def test_one_trial_is_too_few_to_find_anything(tmp_path):
    findings = examine(collectors.collect("floating", tmp_path / "r.jsonl", trials=1, seed=0).path)
    headline, outcomes, *others = findings.in_words()
    assert headline.startswith("With 1 object, this run cannot yet show")
    assert "Of 1 object, 0 floated, 1 sank" in outcomes
    assert "too few, or too alike" in others[-1]


def test_a_replay_names_its_origin(tmp_path):
    first = collectors.collect("floating", tmp_path / "first.jsonl", trials=1, seed=0)
    with mocks.replay(first.path) as server:
        collectors.collect("floating", tmp_path / "again.jsonl", trials=1, seed=0, port=server.port)
    findings = examine(tmp_path / "again.jsonl")
    assert findings.label() == "Simulated data, replayed"
    assert "a replay of data from pagiclient's simulator" in findings.where_from()


def test_a_live_run_that_was_resumed_says_both(tmp_path):
    path = collectors.collect("floating", tmp_path / "run.jsonl", trials=1, seed=0).path
    collectors.collect("floating", path, trials=2, resume=True)
    path.write_bytes(path.read_bytes().replace(b'"sim"', b'"live"'))
    findings = examine(path)
    assert findings.label() == "Live data"
    assert "came from a live PAGI World" in findings.where_from()
    assert "resumed, and has 2 parts" in findings.where_from()


@pytest.mark.parametrize("header", [{"seed": "0; rm x"}, {"trials": None}])
def test_a_damaged_header_is_refused(recording, tmp_path, header):
    with pytest.raises(RecordingError, match="damaged at line 1"):
        examine(edited(recording, tmp_path / "edited.jsonl", header))


@pytest.mark.parametrize(
    ("trial", "opening"),
    [
        ({"mass": "heavy"}, "The run has 9 finished trials."),
        ({"trial": "one"}, "Of 9 objects"),
        ({"area": float("inf")}, "Of 9 objects"),
        ({"mass": None}, "Of 9 objects"),
        ({"outcome": None}, "Of 9 objects, 0 floated, 0 sank"),
    ],
)
def test_values_that_the_task_would_not_write_still_get_a_report(
    recording, tmp_path, trial, opening
):
    path = edited(recording, tmp_path / "edited.jsonl", trial=trial)
    assert opening in " ".join(collectors.report(path, tmp_path / "report.html").in_words())


def test_settings_that_a_new_run_would_refuse_are_still_reported(recording, tmp_path):
    path = edited(recording, tmp_path / "edited.jsonl", {"settings": {"seconds": 0.1}})
    assert "Of 9 objects" in examine(path).in_words()[1]


@pytest.mark.parametrize("size", [3, 8, 25])
def test_the_support_of_the_medians_seldom_names_a_colour(size, monkeypatch):
    """By the formula of buoyancy, in which colour plays no part."""
    monkeypatch.setattr("collectors.reports.findings.PRIORS", ["uniform"])  # the one that decides
    rng, named = np.random.default_rng(size), 0
    for _ in range(60):
        trials = pd.DataFrame(rng.integers(1, 256, (size, 3)), columns=["red", "green", "blue"])
        trials = trials.assign(mass=rng.uniform(0.32, 2, size), area=rng.uniform(0.16, 1, size))
        trials["outcome"] = np.where(trials.mass / trials.area > 2, "sink", "float")
        trials.attrs["about"] = {"columns": []}
        findings = collectors.Findings(None, {}, trials, collectors.TASKS["floating"]())
        said = " ".join(established_links(findings)["cause"])
        named += any(colour in said for colour in ("red", "green", "blue"))
    assert named <= 1


def test_a_run_that_finished_no_trial_is_refused(recording, tmp_path):
    (tmp_path / "r.jsonl").write_bytes(recording.read_bytes().splitlines(keepends=True)[0])
    with pytest.raises(RecordingError, match="no finished trial"):
        examine(tmp_path / "r.jsonl")


@pytest.mark.parametrize("feature", ["force", "kind"])
def test_a_trend_has_the_p_value_of_the_textbook_test(feature):
    rng = np.random.default_rng(0)
    trials = pd.DataFrame({"force": rng.uniform(0, 1, 400), "kind": rng.choice([*"abc"], 400)})
    trials["height"] = 0.3 * trials.force + rng.normal(size=400)
    if feature == "force":
        expected = stats.spearmanr(trials.force, trials.height).pvalue
    else:
        expected = stats.kruskal(*(rows for _, rows in trials.groupby("kind").height)).pvalue
    assert trend(trials[feature], trials.height).p_value == pytest.approx(expected, rel=0.1)


def test_a_trend_says_which_way_it_goes():
    force, height = pd.Series([1, 2, 3, 4], name="force"), pd.Series([8, 6, 3, 1], name="height")
    assert trend(force, height).words == (
        "The greater the force, the smaller the height. It averaged 2 when the force was above "
        "2.5, and 7 otherwise."
    )
