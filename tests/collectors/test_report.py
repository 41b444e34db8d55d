import html
import os
import re
import shlex

import pandas as pd
import pytest

import collectors
from collectors.reports import page
from collectors.reports.axis import Axis
from pagiclient.outputs import write_output


@pytest.fixture
def recording(tmp_path):
    return collectors.collect("floating", tmp_path / "run.jsonl", trials=9, seed=0).path


def report_of(recording):
    out = recording.with_name("report.html")
    collectors.report(recording, out)
    return out.read_text(encoding="utf-8")


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def commands(markup):
    lines = re.search("<pre>(.*)</pre>", markup, re.DOTALL)[1].splitlines()
    return [shlex.split(words(line)) for line in lines if words(line)]


def playable(markup):
    """Each trial's rises, in world units."""
    options = re.findall(r'<option value="(\d+)".*?data-rises="(.*?)"', markup)
    return {int(trial): [int(n) / 100 for n in rises.split()] for trial, rises in options}


def test_it_says_where_the_data_came_from_and_names_no_folder(recording, tmp_path):
    markup = report_of(recording)
    for fact in "Simulated data", "Source: sim", "The water is the controller's model", "run.jsonl":
        assert fact in words(markup)
    assert tmp_path.name not in markup
    assert not re.search(r"https?:|\.png", markup)


def test_the_tank_holds_the_recorded_heights(recording):
    rises = playable(report_of(recording))
    readings = collectors.load(recording, "trajectories")
    for trial in collectors.load(recording).itertuples():
        early = readings.query("trial == @trial.trial and world_time == 0.4")["y"].iloc[0]
        path = rises[trial.trial]
        expected = [0, early - trial.start_y, trial.height_change]
        assert [path[0], path[:21][-1], path[-1]] == pytest.approx(expected, abs=0.016)


@pytest.mark.parametrize(
    ("settings", "again"),
    [({}, "again/recording.jsonl"), ({"max_mass": 1.25, "seconds": 0.5}, "again.jsonl")],
)
def test_its_command_repeats_the_run(tmp_path, monkeypatch, pagi, settings, again):
    monkeypatch.chdir(tmp_path)
    run = collectors.collect("floating", tmp_path / "run.jsonl", trials=4, **settings)
    for program, *arguments in commands(report_of(run.path)):
        assert (program, pagi(*arguments).exit_code) == ("pagi", 0)
    pd.testing.assert_frame_equal(collectors.load(again), collectors.load(run.path))


def test_a_live_runs_command_does_not_use_the_simulator(recording):
    recording.write_bytes(recording.read_bytes().replace(b'"sim"', b'"live"', 2))
    assert commands(report_of(recording))[0][-2:] == ["--port", "42209"]


def test_a_cut_off_run_and_its_resumption(recording):
    content = recording.read_bytes()
    recording.write_bytes(content[: len(content) * 5 // 6])
    markup = report_of(recording)
    assert "unfinished, with 6 of its 9 trials" in words(markup)
    assert sorted(playable(markup)) == [1, 2, 3, 4, 5, 6]

    collectors.collect("floating", recording, resume=True, trials=12)
    markup = report_of(recording)
    assert "unfinished" not in markup
    assert sorted(playable(markup)) == [*range(1, 13)]
    assert commands(markup)[0][-2:] == ["--trials", "12"]


@pytest.mark.parametrize("trials", [1, 6])
def test_objects_that_are_all_alike_still_get_a_page(tmp_path, trials):
    alike = {"min_mass": 2, "min_area": 0.25, "max_area": 0.25}
    run = collectors.collect("floating", tmp_path / "run.jsonl.gz", trials=trials, **alike)
    markup = report_of(run.path)
    assert f"0 floated, {trials} sank" in words(markup)
    assert len(playable(markup)) == trials
    assert not re.search(r"\b(nan|inf)\b", markup)


def test_a_recording_without_trajectories_has_no_tank(recording):
    lines = recording.read_bytes().splitlines(keepends=True)
    recording.write_bytes(b"".join(line for line in lines if b'"recv"' not in line))
    markup = report_of(recording)
    assert ("<script" in markup, markup.count("data-trial=")) == (False, 9)


def test_only_the_start_of_a_long_run_is_drawn(recording, monkeypatch):
    monkeypatch.setattr(page, "MOST_DRAWN", 4)
    markup = report_of(recording)
    assert sorted(playable(markup)) == [1, 2, 3, 4]
    assert "the first 4 trials; the models use all 9" in words(markup)


@pytest.mark.parametrize(
    ("name", "problem"),
    [("run.jsonl", "is a recording"), ("run.html", "is a recording"), ("run.csv", "end in .html")],
)
def test_data_is_never_overwritten(recording, pagi, name, problem):
    recording.with_name("run.html").write_bytes(recording.read_bytes())
    recording.with_name("run.csv").write_bytes(b"mass\n1\n")
    out = recording.with_name(name)
    before, result = out.read_bytes(), pagi("report", recording, out)
    assert (result.exit_code, problem in result.stderr, out.read_bytes()) == (1, True, before)


def test_a_failed_write_leaves_the_earlier_report(recording, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_output(tmp_path / "report.html", b"earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*report\.html"):
        report_of(recording)
    assert (tmp_path / "report.html").read_bytes() == b"earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        ".pagi-written",
        "report.html",
        "run.jsonl",
    ]


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0.32, 2], [0.5, 1, 1.5, 2]),
        ([0, 1000], [0, 200, 400, 600, 800, 1000]),
        ([7], [6.8, 7, 7.2]),
    ],
)
def test_an_axis_has_round_ticks(values, ticks):
    assert Axis.around(values).ticks == pytest.approx(ticks)
