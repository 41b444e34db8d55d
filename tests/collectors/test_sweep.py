import contextlib
import dataclasses
import itertools
import json
import os
import re
import signal
import subprocess
import sys
import threading

import joblib
import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import stats

import collectors
from collectors.cli.swept_values import joined_settings, swept_values
from collectors.sweeps.effects import Setting, effect_of, evidence_needed
from collectors.sweeps.grid import Grid
from collectors.sweeps.measures import Measure
from collectors.sweeps.sections import _share_margins
from collectors.sweeps.trial_count import TrialCount
from collectors.tasks.lookup import task_class
from pagiclient import InputError, RecordingError
from pagiclient.recording.lock import sole_writer
from tests.support import PAGI, wait_until

TASK = '''
import os, time
from dataclasses import dataclass
from pathlib import Path
from collectors import Column, Section, Task, draws, require, setting

@dataclass
class Dice(Task):
    """A die whose throws are multiplied."""
    default_trials = 4
    top_gain: float = setting(1.0, "")
    word: str = setting("plain", "")
    sides: int = setting(6, "")
    loud: bool = setting(False, "")
    pair: tuple[int, ...] = setting((1, 2), "")

    def __post_init__(self):
        require(self.top_gain < 100, "The gain must be under 100.")

    def columns(self):
        return {"score": Column("sensed", "points", "", "number", "outcome")}

    async def trial(self, session, number):
        require(self.word != "fail", "The die broke.")
        if number == 3 and (hold := os.environ.get("HOLD")):
            Path(hold, str(os.getpid())).touch()
            time.sleep(100)
        return {"score": self.top_gain * draws(session.seed, number).randint(1, self.sides)}

    def sweep_sections(self, sweep):
        if self.loud:
            yield Section("Mine", finding=str([(v, len(t)) for v, t in sweep.by("top_gain")]))
'''


@pytest.fixture
def dice(tmp_path):
    (tmp_path / "dice.py").write_text(TASK)
    return tmp_path / "dice.py"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my sweep"


@pytest.fixture
def sweep(dice, out, monkeypatch):
    """Without its plots, which take most of the time."""
    monkeypatch.setattr("collectors.sweeps.sections._MOST_PLOTS", 0)
    return lambda vary, **options: collectors.sweep(dice, out, vary, **{"n_jobs": 1} | options)


def scores(gains, seeds, trials):
    throws = [collectors.draws(s, n + 1).randint(1, 6) for s in range(seeds) for n in range(trials)]
    return [gain * throw for gain in gains for throw in throws]


def recordings(out):
    return {path.name: path.read_bytes() for path in out.glob("recordings/*.jsonl")}


def test_the_command_joins_the_runs_and_leads_with_the_answer(pagi, dice, out):
    typed = "--set", "Top", "gain", "=", "3,", "1", "--set", "word=<b>$x$", "--seeds", 2
    result = pagi("sweep", "--out", out, dice, *typed, "--trials", 10, "--jobs", 1)
    table = pd.read_csv(out / "trials.csv")
    assert [*table.score] == scores([3, 1], 2, 10)
    assert [*table.top_gain] == [3] * 20 + [1] * 20
    assert [*table.seed] == ([0] * 10 + [1] * 10) * 2
    assert {*table.word} == {"<b>$x$"}
    low, high = (np.mean(scores([gain], 2, 10)) for gain in (1, 3))
    answer = f"The mean score rose from {low:.3g} points to {high:.3g} points as top_gain went"
    assert " ".join(result.stdout.split()).startswith(answer)
    page = (out / "report.html").read_text("utf-8")
    assert answer in page
    assert "<svg" in page
    assert "<b>$x$" not in page


def test_it_grows_by_values_seeds_and_trials_and_keeps_what_it_has(sweep, out, caplog):
    sweep({"top_gain": [1]}, loud=True)
    before = recordings(out)
    grown = sweep({"top-gain": np.array([2.0, 1.0, 2.0])}, seeds=2, trials=5, loud=True)
    assert [*grown.trials.score] == scores([2, 1], 2, 5)
    sources = grown.trials.attrs["about"]["recordings"]
    assert grown.trials.score.attrs["about"]["recordings"] is sources  # and not a slow copy
    assert grown.in_words()[0] == "[(2.0, 10), (1.0, 10)]"
    after = recordings(out)
    assert len(after) == 4
    assert all(after[name].startswith(content) for name, content in before.items())

    assert [*sweep({"top_gain": [2]}, loud=True).trials.score] == scores([2], 1, 5)
    assert recordings(out) == after
    assert "leave out 3 of the recordings" in caplog.text


def test_a_folder_of_anything_else_is_refused_and_left_alone(sweep, out):
    sweep({"top_gain": [1]})
    before = recordings(out), (out / "trials.csv").read_bytes()
    for vary, options, cause in [
        ({"sides": [4]}, {}, "different sweep: it varies top_gain, not sides"),
        ({"top_gain": [2]}, {"sides": 8}, "different sweep: its sides is 6, not 8"),
        ({"top_gain": [2]}, {"trials": 3}, "have 4 trials each"),
    ]:
        with pytest.raises(InputError, match=cause):
            sweep(vary, **options)
    with pytest.raises(InputError, match="its task is dice, not conditioning"):
        collectors.sweep("conditioning", out, {"strength": [1]})
    with sole_writer(out / "sweep.json"), pytest.raises(RecordingError, match="another program"):
        sweep({"top_gain": [2]})
    (out / "sweep.json").write_text("[]")
    with pytest.raises(InputError, match="not the description of a sweep"):
        sweep({"top_gain": [2]})
    (out / "sweep.json").unlink()
    with pytest.raises(InputError, match="does not belong to a sweep"):
        sweep({"top_gain": [2]}, force=True)
    assert (recordings(out), (out / "trials.csv").read_bytes()) == before


@pytest.mark.parametrize(
    ("vary", "options", "cause"),
    [
        ({"top_gain": [1, 100]}, {}, r"1 of the 2 combinations.\ntop_gain = 100: The gain must"),
        ({"top_gian": [1]}, {}, "Did you mean 'top_gain'"),
        ({"seed": [1, 2]}, {}, "Use --seeds"),
        ({"sides": range(101), "top_gain": range(100)}, {}, "up to 10,000 runs.*10,100"),
        ({"sides": []}, {}, "from 1 to 10,000 values"),
        ({"word": "abc"}, {}, "as a list"),
        ({"sides": [2]}, {"sides": 3}, "given twice"),
        ({"sides": [2]}, {"seeds": 0}, "seeds must be a whole number from 1"),
        ({"sides": [2]}, {"trials": 0}, "trials must be a whole number from 1"),
        ({"sides": [2]}, {"n_jobs": 0}, "jobs must be from 1"),
        ({}, {}, "at least one setting"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(sweep, out, vary, options, cause):
    with pytest.raises(InputError, match=cause):
        sweep(vary, **options)
    assert not out.exists()


def test_old_trials_are_not_passed_off_as_those_of_an_edited_task(sweep, dice):
    def edit(old, new):
        assert old in dice.read_text()
        dice.write_text(dice.read_text().replace(old, new))

    edit("@dataclass", "LEAST = 1\n@dataclass")
    edit("randint(1,", "randint(LEAST, 1 // 0 +")
    with pytest.raises(ZeroDivisionError):
        sweep({"top_gain": [1]})
    edit("1 // 0 +", "")  # before any trial, so there is nothing to mix up
    sweep({"top_gain": [1]})
    for harmless in ("A die", "One die"), ('"Mine"', '"Ours"'), ("LEAST = 1", "LEAST=1  # a\nB=2"):
        edit(*harmless)
    sweep({"top_gain": [1]})
    edit("LEAST=1", "LEAST=6")
    with pytest.raises(InputError, match="edited since it made the trials"):
        sweep({"top_gain": [1]})
    sweep({"top_gain": [1]}, accept_edits=True)
    assert [*sweep({"top_gain": [1]}, trials=5).trials.score] == [*scores([1], 1, 4), 6]


def test_a_setting_named_force_reaches_the_task(sweep, dice):
    dice.write_text(TASK.replace("top_gain", "force"))
    assert [*sweep({"word": ["a"]}, force=3).trials.score] == scores([3], 1, 4)


def test_progress_counts_the_trials_of_runs_that_are_under_way(dice, tmp_path):
    resumed, new = tmp_path / "resumed.jsonl", tmp_path / "new.jsonl"
    collectors.collect(dice, resumed, trials=2)
    count = TrialCount({resumed: 7, new: 9}, total=27)  # and a third run, which is finished
    assert count.update() == 11
    collectors.collect(dice, resumed, trials=5, resume=True)
    content = resumed.read_bytes()
    new.write_bytes(content[: content.rindex(b'"score"')])  # in the middle of its fifth trial
    assert count.update() == count.update() == 9 + 5 + 4
    new.write_bytes(content)
    assert count.update() == 9 + 5 + 5


def test_an_error_in_a_run_names_that_run(sweep):
    with pytest.raises(InputError, match="The die broke") as caught:
        sweep({"word": ["fine", "fail"]})
    assert caught.value.__notes__ == ["This happened in the run with word = fail and seed 0."]


def test_any_values_get_different_names_that_every_system_takes(dice):
    words = ["Red", "red", "", ".", "../..", "CON", "a:b*?<>|\\", "é", "e\u0301", "x" * 999, "\0"]
    names = [run.file_name for run in Grid(task_class(dice), {"word": words}, {}, 0, 1).runs]
    assert len({*names}) == len(words)
    assert all(re.fullmatch(r"word[a-z0-9_.-]{,100}\.jsonl", name) for name in names)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("TOP-GAIN = 1.5 , 2,", {"top_gain": [1.5, 2]}),
        ("top_gain=1,2,3", {"top_gain": [1, 2, 3]}),
        ("top_gain=-1 −2 1e1", {"top_gain": [-1, -2, 10]}),
        ("top_gain=0,5;1,05;2", {"top_gain": [0.5, 1.05, 2]}),
        ("top_gain=[1, 2] --set topgain=3", {"top_gain": [1, 2, 3]}),
        ("loud=Yes,FALSE --set sides=2,4", {"loud": [True, False], "sides": [2, 4]}),
        ("word=a,b;c", {"word": ["a,b", "c"]}),
        ('word=["a;b",""]', {"word": ["a;b", ""]}),
        ("pair=1,2;3", {"pair": [(1, 2), (3,)]}),
        ("pair=[1,2],[3]", {"pair": [(1, 2), (3,)]}),
        ("top_gain=0,5,0,7", "repeated, or else a comma is a decimal comma"),
        ("top_gain=1,5, 2,25", "may be a decimal comma"),
        ("top_gain=1,500;2", "may be a decimal comma"),
        ("top_gain=0,05", "comma seems to stand inside a number"),
        ("sides=1,000", "thousands without a comma"),
        ("sides=2,many", "'many' is not a valid integer"),
        ("sides=2,loud=1", "a --set of its own"),
        ("sides", "as --set NAME=A,B"),
    ],
)
def test_values_are_read_as_people_type_them(dice, typed, expected):
    assignments = joined_settings(["--set", *typed.split()])[1::2]
    if isinstance(expected, dict):
        assert swept_values(task_class(dice), assignments) == expected
    else:
        with pytest.raises(InputError, match=expected):
            swept_values(task_class(dice), assignments)


def test_two_whole_numbers_that_may_be_one_decimal_get_a_remark(dice, capsys):
    assert swept_values(task_class(dice), ["top_gain=1,5"]) == {"top_gain": [1, 5]}
    assert "the values 1 and 5" in capsys.readouterr().err


def effect(varied, name, values):
    measure = Measure({"name": "hit", "unit": ""}, True, 100.0 * values)
    settings = {other: Setting.among(varied, other) for other in varied}
    needed = evidence_needed([*settings.values()], [measure])
    return effect_of(settings[name], measure, needed).sentence


def test_chance_is_rarely_called_an_effect_and_a_crossover_is_not_averaged_away():
    rng, varied = np.random.default_rng(0), {"dose": [2, 1, 3], "drug": ["a", "b"]}
    noise = rng.random((100, 3, 2, 50)) < 0.5
    assert sum(any(effect(varied, name, each) for name in varied) for each in noise) <= 5
    planted = np.arange(100) < np.array([[50, 50], [10, 90], [90, 10]])[..., np.newaxis]
    said = effect(varied, "dose", planted)
    assert said.startswith("The effect of dose depends on drug. With drug = a,")
    assert "rose from 10% to 90% as dose went from 1 to 3" in said
    assert "fell from 90% to 10%" in said


@pytest.mark.parametrize("pairs", range(1, 9))
def test_a_few_trials_keep_to_the_risk_of_five_per_cent(pairs):
    """Without an effect, each way in which the pairs could fall is as likely as any other."""
    ways = [np.array([way, np.logical_not(way)]) for way in itertools.product([0, 1], repeat=pairs)]
    named = [bool(effect({"dose": [1, 2]}, "dose", way)) for way in ways]
    assert np.mean(named) <= 0.05
    assert named[0] == (pairs >= 6)


@dataclasses.dataclass
class Walk(collectors.Task):
    """A random walk. `path` only picks other steps, and `drift` really moves it."""

    depends_on_earlier_trials = True
    path: int = collectors.setting(0, "")
    drift: float = collectors.setting(0.0, "")

    def columns(self):
        return {"place": collectors.Column("sensed", "", "", "number", "outcome")}

    async def trial(self, session, number):
        step = collectors.draws(session.seed + 1000 * self.path, number).gauss(self.drift)
        return {"place": session.finished.get(number - 1, {"place": 0})["place"] + step}


def test_trials_that_build_on_each_other_count_as_one_piece_of_evidence(out):
    vary = {"path": [0, 1], "drift": [0, 1]}
    few = collectors.sweep(Walk, out, vary, trials=30, seeds=2, n_jobs=1)
    # Six comparisons need z > 2.64, and n equal differences give (n - 1) / sqrt(n).
    assert all("That takes at least 9 seeds" in answer for answer in few.in_words())

    enough = collectors.sweep(Walk, out, vary, seeds=9, n_jobs=1)
    of_drift, of_path = enough.in_words()
    assert re.search("The mean place rose from .* as drift went from 0 to 1", of_drift)
    assert "Changing path made no clear difference" in of_path


def test_a_bar_is_the_textbook_interval_even_for_a_few_trials(dice, out):
    findings = collectors.sweep(dice, out, {"top_gain": [1, 2]}, trials=3, n_jobs=1)
    (bars,) = findings.sections[0].parts[0].axes[0].collections
    expected = stats.ttest_1samp(scores([1], 1, 3), 0).confidence_interval()
    assert bars.get_segments()[0][:, 1] == pytest.approx(expected)


def test_a_writer_left_from_a_killed_sweep_is_waited_for(sweep, dice, out):
    (run,) = Grid(task_class(dice), {"top_gain": [1]}, {}, 0, 1).runs
    (out / "recordings").mkdir(parents=True)
    with contextlib.ExitStack() as writer:
        writer.enter_context(sole_writer(out / "recordings" / run.file_name))
        threading.Timer(0.2, writer.close).start()
        assert [*sweep({"top_gain": [1]}).trials.score] == scores([1], 1, 4)


def test_a_worker_that_cannot_see_the_folder_says_so(sweep, monkeypatch):
    monkeypatch.setattr("collectors.sweeps.folder.SweepFolder.describe", lambda *_: None)
    with joblib.parallel_config("threading"), pytest.raises(InputError, match="machines share"):
        sweep({"top_gain": [1, 2]}, n_jobs=2)


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_workers_end_with_their_parent_and_the_sweep_goes_on(sweep, dice, out, tmp_path, how):
    if how == "ctrl-c" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl+C to one process group")
    (held := tmp_path / "held").mkdir()
    command = [PAGI, "sweep", dice, "--out", out, "--set", "top_gain=1,2,3", "--jobs", "2"]
    options = {"env": os.environ | {"HOLD": str(held)}, "start_new_session": True, "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as parent:
        try:
            wait_until(lambda: len([*held.iterdir()]) == 2, 60)
            workers = [psutil.Process(int(path.name)) for path in held.iterdir()]
            if how == "ctrl-c":
                os.killpg(parent.pid, signal.SIGINT)
                said = parent.communicate(timeout=60)[1]
                assert (parent.returncode, "Traceback" in said) == (130, False)
                assert "Run the same command again" in said
        finally:
            parent.kill()
    before = recordings(out)
    assert [*sweep({"top_gain": [1, 2, 3]}).trials.score] == scores([1, 2, 3], 1, 4)
    assert all(recordings(out)[name].startswith(content) for name, content in before.items())
    wait_until(lambda: all(map(has_ended, workers)))
    about = json.loads((out / "trials.csv.json").read_text())
    assert [facts["segments"] for facts in about["recordings"]] == [2, 2, 1]


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_the_bar_of_a_share_is_wilsons_interval():
    shares = np.full((2, 29), np.nan)
    shares[0, :20], shares[1] = 0, [100] + [0] * 28
    below, above = _share_margins(shares)
    for row, (hits, trials) in enumerate([(0, 20), (1, 29)]):
        low, high = stats.binomtest(hits, trials).proportion_ci(method="wilson")
        ends = 100 * hits / trials - below[row], 100 * hits / trials + above[row]
        assert ends == pytest.approx((100 * low, 100 * high), abs=0.01)
