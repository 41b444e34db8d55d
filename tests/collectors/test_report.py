import html
import os
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import collectors
from collectors.reports import figures
from pagiclient.outputs import write_output


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "run.jsonl"
    return collectors.collect("floating", path, trials=9, seed=0).path


@pytest.fixture
def recording(original, tmp_path):
    return Path(shutil.copy(original, tmp_path))


def report_of(recording):
    out = recording.with_name("report.html")
    collectors.report(recording, out)
    return out.read_text(encoding="utf-8")


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def commands(markup):
    lines = re.search("<pre>(.*)</pre>", markup, re.DOTALL)[1].splitlines()
    return [shlex.split(words(line)) for line in lines if words(line)]


def drawn(markup):
    return sorted(map(int, re.findall(r'xlink:href="#trial-(\d+)"', markup)))


def test_it_says_where_the_data_came_from_and_names_no_folder(recording, tmp_path):
    markup = report_of(recording)
    for fact in "Simulated data", "The data came from", "The water is a model", "run.jsonl":
        assert fact in words(markup)
    assert tmp_path.name not in markup
    assert not re.search(r"https?:|\.png", markup)


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        ("floating", {}),
        ("floating", {"max_mass": 1.25, "seconds": 0.5}),
        ("conditioning", {"direction": "preventive", "background": 0.9}),
    ],
)
@pytest.mark.usefixtures("without_pictures")
def test_its_command_repeats_the_run(tmp_path, monkeypatch, pagi, task, settings):
    monkeypatch.chdir(tmp_path)
    run = collectors.collect(task, tmp_path / "run.jsonl", trials=4, **settings)
    [(program, *arguments)] = commands(report_of(run.path))
    assert (program, pagi(*arguments).exit_code) == ("pagi", 0)
    again = collectors.load("again/recording.jsonl")
    pd.testing.assert_frame_equal(again, collectors.load(run.path))


@pytest.mark.usefixtures("without_pictures")
def test_a_live_runs_command_does_not_use_the_simulator(recording):
    recording.write_bytes(recording.read_bytes().replace(b'"sim"', b'"live"', 2))
    assert commands(report_of(recording))[0][-2:] == ["--port", "42209"]


def test_a_cut_off_run_and_its_resumption(recording):
    content = recording.read_bytes()
    recording.write_bytes(content[: len(content) * 5 // 6])
    markup = report_of(recording)
    assert "unfinished, with 6 of its 9 trials" in words(markup)
    assert drawn(markup) == [1, 2, 3, 4, 5, 6]

    collectors.collect("floating", recording, resume=True, trials=12)
    markup = report_of(recording)
    assert "unfinished" not in markup
    assert drawn(markup) == [*range(1, 13)]
    assert commands(markup)[0][-2:] == ["--trials", "12"]


@pytest.mark.parametrize("trials", [1, 6])
def test_objects_that_are_all_alike_still_get_a_page(tmp_path, trials):
    alike = {"min_mass": 2, "min_area": 0.25, "max_area": 0.25}
    run = collectors.collect("floating", tmp_path / "run.jsonl.gz", trials=trials, **alike)
    markup = report_of(run.path)
    assert f"0 floated, {trials} sank" in words(markup)
    assert len(drawn(markup)) == trials
    assert not re.search(r"\b(nan|inf)\b", re.sub(r'base64,[^"]*', "", markup))


def test_only_the_start_of_a_long_run_is_drawn(recording, monkeypatch):
    monkeypatch.setattr(figures, "MOST_DRAWN", 4)
    markup = report_of(recording)
    assert drawn(markup) == [1, 2, 3, 4]
    assert "The first 4 trials" in words(markup)
    assert "Of 9 objects" in words(markup)


@pytest.mark.parametrize(
    ("name", "problem"),
    [("run.jsonl", "end in .html"), ("run.html", "is a recording"), ("run.csv", "end in .html")],
)
def test_data_is_never_overwritten(recording, pagi, name, problem):
    recording.with_name("run.html").write_bytes(recording.read_bytes())
    recording.with_name("run.csv").write_bytes(b"mass\n1\n")
    out = recording.with_name(name)
    before, result = out.read_bytes(), pagi("report", recording, out)
    assert (result.exit_code, problem in result.stderr, out.read_bytes()) == (1, True, before)


@pytest.mark.usefixtures("without_pictures")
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
