"""A user's one file gets all that our tasks get."""

import json
import re
import shlex

import pytest

import collectors
from pagiclient import InputError

PLAIN = """
from dataclasses import dataclass
from collectors import *

@dataclass
class Lamps(Task):
    force: float = setting(1.0, "Named like an option of pagi study.")
    label: str = setting("a", "Any text.")
    lit: bool = setting(True, "A flag.")

    def columns(self):
        return {
            "switch": Column("chosen", "", "Whether it was pressed.", "boolean", "feature"),
            "noise": Column("chosen", "dB", "Nothing to do with it.", "number", "feature"),
            "light": Column("sensed", "", "Whether it came on.", "boolean", "outcome"),
            "lux": Column("sensed", "lx", "How bright it was.", "number", "outcome"),
        }

    async def trial(self, session, number):
        on, noise = number % 2 == 0, draws(session.seed, number).random()
        return {"switch": on, "noise": noise, "light": on, "lux": 10.0 * on}
"""
OWN_PARTS = """
    report_title = "Does it work?"

    def contingencies(self, trials):
        yield Contingency("any trial", "dark", trials.trial > 0, ~trials.light, "preventive")

    def report_sections(self, findings):
        means = findings.trials.groupby("switch")[["lux"]].mean()
        yield Section("Brightness", "<b>Text</b>", means, finding=f"Label {self.label}.")
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain lamps.py").write_text(PLAIN)
    (tmp_path / "own.py").write_text(PLAIN + OWN_PARTS)


def text_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page.read_text("utf-8")).replace("&#34;", '"').split())


def test_with_no_code_of_its_own_it_gets_the_models_and_its_command(pagi, tmp_path):
    options = ["--trials", 16, "--seed", 3, "--force", 2.5, "--label", "x, y", "--no-lit"]
    assert pagi("collect", "plain lamps.py", "--out", "run.jsonl", *options).exit_code == 0
    findings = collectors.report("run.jsonl")
    assert findings.in_words()[0].startswith("Trials with switch have light.")
    assert findings.wins.groupby("feature")["wins"].sum().idxmax() == "switch"

    text = text_of(tmp_path / "report.html")
    assert "switch → light 8 of 8 0 of 8 8.0 17.8" in text  # Lu et al.'s 0/8 → 8/8
    assert "The lux depended on the switch. It averaged 10 for “yes”, and 0 for “no”." in text
    assert "greater the noise" not in text
    for said in (
        "The data came from",
        "lux (lx)",
        "How bright it was. From 0 to 10, with a mean of 5.",
    ):
        assert said in text
    command = shlex.split(re.search("in a terminal. pagi (.*) The seed", text)[1])
    assert pagi(*command).exit_code == 0
    again = collectors.load("again/recording.jsonl")
    assert again.equals(findings.trials)
    assert again.attrs["about"]["recordings"][0]["settings"] == findings.provenance["settings"]


@pytest.mark.parametrize("words", ["own.py --out it", "--out it own.py", "--out=it own.py"])
@pytest.mark.usefixtures("without_pictures")
def test_its_counts_and_sections_reach_the_study(pagi, tmp_path, words):
    printed = pagi("study", *words.split(), "--trials", 2, "--label", "b").stdout
    assert printed.startswith("Label b.")
    assert re.search(r"any trial prevents dark +1 of 2 +0 of 0", printed)
    text = text_of(tmp_path / "it/report.html")
    assert "Brightness Label b. &lt;b&gt;Text&lt;/b&gt; switch lux False 0.0 True 10.0" in text


@pytest.mark.usefixtures("without_pictures")
def test_a_recording_runs_no_code_until_its_task_is_named(pagi, tmp_path):
    collectors.collect("own.py", "run.jsonl", trials=6)
    assert collectors.load("run.jsonl", "counts").loc[0, "e1_c1"] == 3
    assert collectors.load("run.jsonl", "counts", task="own.py").loc[0, "e0_c1"] == 3
    pagi("report", "run.jsonl")
    assert "Does it work?" not in text_of(tmp_path / "report.html")
    pagi("report", "run.jsonl", "--task", "own.py")
    assert "Does it work?" in text_of(tmp_path / "report.html")
    with pytest.raises(InputError, match="holds lamps, not floating"):
        collectors.report("run.jsonl", task="floating")


def test_a_bug_keeps_its_traceback_and_a_mistake_is_one_message(pagi, tmp_path):
    (tmp_path / "bug.py").write_text(PLAIN.replace("on, noise =", "on, noise, more ="))
    with pytest.raises(ValueError, match="not enough values") as caught:
        pagi("collect", "bug.py", "--out", "run.jsonl")
    assert caught.traceback[-1].path.name == "bug.py"

    refused = pagi("study", "floting", "--out", "it")
    assert refused.exit_code == 1
    assert refused.stderr.startswith("Error: There is no task 'floting'. Choose from floating,")


@pytest.mark.parametrize(
    ("right", "slip", "cause"),
    [
        ("trials.trial > 0", "trials.noise", "True or False for 'any trial'"),
        ("~trials.light", "'light'", "True or False for 'dark'"),
        ("~trials.light", "trials.light[1:]", "True or False for 'dark'"),
        ('"preventive"', '"prevents"', "generative or preventive, not 'prevents'"),
    ],
)
def test_what_is_not_yes_or_no_is_not_counted(tmp_path, right, slip, cause):
    (tmp_path / "own.py").write_text(PLAIN + OWN_PARTS.replace(right, slip))
    collectors.collect("own.py", "run.jsonl", trials=3)
    with pytest.raises(InputError, match=cause):
        collectors.load("run.jsonl", "counts", task="own.py")


def test_a_section_that_is_returned_is_named_as_the_mistake(tmp_path):
    (tmp_path / "own.py").write_text(PLAIN + OWN_PARTS.replace("yield Section", "return Section"))
    with pytest.raises(InputError, match="must yield its Sections"):
        collectors.study("it", "own.py", trials=3)


@pytest.mark.usefixtures("without_pictures")
def test_a_study_replaces_only_its_own_files(pagi, tmp_path):
    study = ("study", "conditioning", "--out", "it", "--resume", "--trials")
    pagi("study", "conditioning", "--out", "it", "--trials", 2)
    assert pagi(*study, 3).exit_code == 0
    (tmp_path / "it/trials.csv").write_text("mine")
    assert "trials.csv exists, and pagi did not write it" in pagi(*study, 4).stderr
    assert len(collectors.load("it/recording.jsonl")) == 3
    rows = json.loads(pagi(*study, 4, "--force", "--json").stdout)
    assert [row["prior"] for row in rows] == ["uniform", "ns"]
