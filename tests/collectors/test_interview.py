"""The interview: what is said before each release, what is learnt from it, and the report."""

import html

import pandas as pd
import pytest

import collectors
import mocks
from collectors.tasks import Interview
from pagiclient import InputError, ReplyLost
from pagiclient.recording import Batch, Mark, read_records
from tests.collectors.test_floating import assert_archimedes, without_forces

TRIALS = 24


def collect(path, task="interview", **options):
    collectors.collect(task, path, **{"seed": 0, "trials": 6} | options)
    return collectors.load(path)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return collectors.study(tmp_path_factory.mktemp("study"), "interview", seed=0, trials=TRIALS)


def test_the_learner_starts_with_no_idea_and_finds_the_tank_s_rule(study):
    trials = study.trials
    assert_archimedes(trials)
    assert trials.loc[0, ["predicted", "confidence", "correct"]].isna().all()
    assert [*trials.correct[1:]] == [*(trials.predicted == trials.outcome)[1:]]
    assert (trials.stage.iloc[0], trials.stage.iloc[-1]) == ("one property", "relation")
    assert "for their size" in trials.sentence.iloc[-1]
    assert trials.filter(like="belief_").sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-3)


def test_each_prediction_is_recorded_and_said_before_the_object_appears(study):
    steps, marked = [], []
    for record in read_records(study.recording):
        if isinstance(record, Mark) and record.mark == "pagi:prediction":
            steps.append("predicted")
            marked.append(record.data)
        elif isinstance(record, Batch):
            kinds = {"say,P,I ": "said", "createItem,pagi-object": "created"}
            steps += [k for line in record.send for s, k in kinds.items() if line.startswith(s)]
    # An object is created to be looked at, to be released, and to be looked at again.
    assert steps == ["predicted", "said", "created", "created", "created"] * TRIALS
    marked = pd.DataFrame(marked)
    assert marked[1:].to_dict("list") == study.trials[marked.columns][1:].to_dict("list")


def test_given_objects_behave_as_in_the_floating_task_despite_the_bubble(tmp_path):
    given, watched = collect(tmp_path / "a", choose=False), collect(tmp_path / "b", "floating")
    same = ["mass", "area", "red", "green", "blue", "outcome", "height_change", "seen_end_y"]
    pd.testing.assert_frame_equal(given[same], watched[same])


def test_it_chooses_objects_near_the_water_s_density(study):
    # Of random objects, about one in four lies so near.
    density = (study.trials.mass / study.trials.area)[TRIALS // 2 :]
    assert density.between(1.6, 2.5).mean() > 0.7


def test_it_learns_what_the_world_did_and_not_what_it_should_have(tmp_path, monkeypatch):
    monkeypatch.setattr("mocks.sim.Game.submit", without_forces(mocks.sim.Game.submit))
    assert {*collect(tmp_path / "run.jsonl", choose=False).sentence} == {"all things sink"}


def test_a_spoilt_trial_teaches_nothing(tmp_path, study):
    class Unlucky(Interview):
        attempts = 0

        async def try_out(self, session, objects):
            rows = await super().try_out(session, objects)
            self.attempts += 1
            if self.attempts == 2:
                raise ReplyLost("as if the last look had been lost")
            return dict.fromkeys(rows, collectors.Spoilt("why")) if self.attempts == 5 else rows

    trials = collect(tmp_path / "run.jsonl", Unlucky)
    assert [*trials.pop("reruns")] == [0, 1, 0, 1, 0, 0]
    pd.testing.assert_frame_equal(trials, study.trials[trials.columns][:6])


def test_a_run_that_dies_after_a_prediction_resumes_with_what_it_had_learnt(tmp_path, study):
    lines = study.recording.read_text("utf-8").splitlines(keepends=True)
    predictions = [n for n, line in enumerate(lines) if '"pagi:prediction"' in line]
    (path := tmp_path / "run.jsonl").write_text("".join(lines[: predictions[15] + 20]), "utf-8")
    collectors.collect("interview", path, resume=True)
    pd.testing.assert_frame_equal(collectors.load(path), study.trials, check_exact=True)


def test_the_report_leads_with_the_belief_and_tells_each_change_of_mind(study):
    trials, (headline, changes, score) = study.trials, study.in_words()
    assert headline == f"After 24 objects, the learner believes that {trials.sentence.iloc[-1]}."
    changed = [n + 1 for n in range(1, TRIALS) if trials.sentence[n] != trials.sentence[n - 1]]
    assert f"{len(changed)} times" in changes
    assert f"object {changed[-1]}." in changes
    assert f"{trials.correct.sum()} of its 23 predictions" in score
    entries = study.sections[-1].parts[-1].entries
    assert [entry.trial for entry in entries if entry.remark] == [1, *changed]
    page = html.unescape(study.recording.with_name("report.html").read_text("utf-8"))
    assert all(reason in page for reason in trials.reason)


def test_one_object_is_enough_for_a_report(pagi, tmp_path):
    result = pagi("study", "interview", "--out", tmp_path, "--trials", 1, "--no-choose")
    assert "After 1 object, the learner believes that all things" in result.stdout
    assert "no prediction yet" in result.stdout


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"offered": 0}, "from 1 to 100"),
        ({"offered": 2.5}, "whole number"),
        ({"stage_cost": -1}, "between 0 and 100"),
        ({"prior": "flat"}, "one of .*ns"),
        ({"max_area": 4}, "fills a lane"),
    ],
)
def test_a_bad_setting_is_refused_with_its_range(tmp_path, setting, words):
    with pytest.raises(InputError, match=words):
        collect(tmp_path / "run.jsonl", **setting)
    assert not [*tmp_path.iterdir()]


def test_a_sweep_says_from_which_object_the_learner_kept_a_relation(tmp_path):
    simple, relation = "one property", "relation"
    runs = [[simple, relation, simple, relation], [simple, relation, relation, simple]]
    trials = pd.DataFrame({"recording": [1] * 4 + [2] * 4, "trial": [1, 2, 3, 4] * 2})
    trials = trials.assign(stage=[*runs[0], *runs[1]], correct=[None, True, True, False] * 2)
    task, varied = collectors.TASKS["interview"](), {"stage_cost": [1, 5]}
    positions = pd.DataFrame({"stage_cost": trials["recording"] - 1})
    sweep = collectors.SweepFindings(tmp_path, task, varied, range(1), trials, positions, trials)
    [section] = task.sweep_sections(sweep)
    assert "in 1 of 1 run, typically from object 4 on. With stage_cost set to 5" in section.finding
    assert section.finding.endswith("in 0 of 1 run.")
