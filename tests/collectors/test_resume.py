import dataclasses
import gzip
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import collectors
import mocks
import pagiclient
from collectors.tasks import Floating
from pagiclient.recording import read_records
from tests.support import PAGI, wait_until

CHOSEN = ["trial", "mass", "area", "red", "green", "blue", "outcome"]
ON_WINDOWS = sys.platform == "win32"


def finished(path):
    try:
        return sum(getattr(record, "mark", "") == "pagi:trial" for record in read_records(path))
    except pagiclient.RecordingError:
        return 0


def start_collecting(path, server, trials=45):
    options = "--out", path, "--port", server.port, "--trials", trials, "--max-mass", 1.5
    command = [PAGI, "collect", "floating", *map(str, options)]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    wait_until(
        lambda: path.exists() and path.stat().st_size > 3000 and (ON_WINDOWS or finished(path))
    )
    return process


def scene(server):
    return server.call(lambda sim: {thing.name for thing in sim.game.things()})


@pytest.mark.parametrize("name", ["run.jsonl", "run.jsonl.gz"])
def test_a_killed_run_resumes_with_its_own_settings(tmp_path, pagi, name):
    path = tmp_path / name
    with mocks.simulator() as server:
        before = scene(server)
        with start_collecting(path, server) as process:
            process.kill()
        assert finished(path) < 45
        result = pagi("collect", "floating", "--out", path, "--port", server.port, "--resume")
        assert (result.exit_code, scene(server)) == (0, before)
    resumed = collectors.load(path)
    seed = resumed.attrs["about"]["recordings"][0]["seed"]
    collectors.collect("floating", tmp_path / "whole.jsonl", trials=45, seed=seed, max_mass=1.5)
    whole = collectors.load(tmp_path / "whole.jsonl")
    pd.testing.assert_frame_equal(resumed[CHOSEN[:-1]], whole[CHOSEN[:-1]])


@pytest.mark.skipif(ON_WINDOWS, reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_tidies_up_and_says_how_to_go_on(tmp_path, pagi):
    path = tmp_path / "run.jsonl"
    with mocks.simulator() as server:
        before = scene(server)
        with start_collecting(path, server, trials=10_000) as process:
            rival = pagi("collect", "floating", "--out", path, "--resume")
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=20)[1]
        assert "being written by another program" in rival.stderr
        assert (process.returncode, "--resume" in said, "Traceback" in said) == (130, True, False)
        assert (scene(server), server.service.outlet.resets) == (before, 0)


@pytest.mark.skipif(ON_WINDOWS, reason="needs a limit on file size")
def test_a_full_disk_keeps_the_finished_trials(tmp_path):
    path = tmp_path / "run.jsonl"
    limit = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (250_000, 250_000))"
    code = f"{limit}; from pagiclient.cli.root import pagi; pagi()"
    command = [sys.executable, "-Bc", code, "collect", "floating", "--out", path, "--trials", "12"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "cannot be written" in result.stderr
    assert 3 <= len(collectors.load(path)) < 12
    collectors.collect("floating", path, resume=True)
    assert [*collectors.load(path).trial] == [*range(1, 13)]


@pytest.fixture
def short_run(tmp_path):
    collectors.collect("floating", tmp_path / "run.jsonl", trials=2, seed=5)
    return tmp_path / "run.jsonl"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("floating",), "--resume"),
        (("floating", "--resume", "--seed", 6), "seed = 5"),
        (("floating", "--resume", "--max-mass", 3), "max_mass = 2.0"),
        (("floating", "--resume", "--trials", 1), "not fewer"),
        (("conditioning", "--resume"), "holds the floating task"),
    ],
)
def test_a_recording_is_neither_replaced_nor_mixed(pagi, short_run, arguments, words):
    before = short_run.read_bytes()
    result = pagi("collect", *arguments, "--out", short_run)
    assert (result.exit_code, short_run.read_bytes()) == (1, before)
    assert words in result.stderr


def test_a_live_run_never_goes_on_in_the_simulator(pagi, short_run):
    short_run.write_text(short_run.read_text().replace('"sim"', '"live"'))
    result = pagi("collect", "floating", "--out", short_run, "--resume", "--trials", 3)
    assert "holds live data, and this world would add sim data" in result.stderr


def test_a_finished_run_is_left_alone_unless_it_is_extended(short_run):
    before = short_run.read_bytes()
    collectors.collect("floating", short_run, resume=True)
    assert short_run.read_bytes() == before
    collectors.collect("floating", short_run, resume=True, trials=4)
    assert [*collectors.load(short_run).trial] == [1, 2, 3, 4]


def csv_of(path):
    collectors.export(path, out := path.with_suffix(".csv"))
    return out.read_bytes()


@pytest.mark.parametrize(("task", "trials"), [("floating", 7), ("conditioning", 4)])
def test_in_lockstep_a_resumed_run_equals_an_unbroken_one(tmp_path, task, trials):
    collectors.collect(task, whole := tmp_path / "whole.jsonl", trials=trials, seed=1)
    lines = whole.read_text().splitlines(keepends=True)
    ends = [i + 1 for i, line in enumerate(lines) if "pagi:trial" in line]
    for end in ends[0], ends[2] + 20:  # among the marks of a group, and in the middle of a trial
        (cut := tmp_path / f"cut-{end}.jsonl").write_text("".join(lines[:end]) + lines[end][:9])
        collectors.collect(task, cut, resume=True)
        assert csv_of(cut) == csv_of(whole)
    with mocks.simulator() as server:
        with server.connect_sync() as world:
            world.tick(3)
        options = {"out": tmp_path / "grown.jsonl", "port": server.port}
        collectors.collect(task, trials=2, seed=1, **options)
        collectors.collect(task, trials=trials, resume=True, **options)
    assert csv_of(options["out"]) == csv_of(whole)


@pytest.mark.parametrize("resume", [False, True])
def test_an_empty_recording_is_started_afresh(tmp_path, resume):
    (path := tmp_path / "run.jsonl").touch()
    collectors.collect("conditioning", path, trials=1, resume=resume)
    assert len(collectors.load(path)) == 1


class Salty(Floating):
    pass


@dataclasses.dataclass
class Brine(Floating):
    salt: float = 0.1


def test_a_derived_task_and_its_parent_never_share_a_recording(tmp_path, short_run):
    with pytest.raises(pagiclient.RecordingError, match="holds the floating task"):
        collectors.collect(Salty, short_run, resume=True, trials=3)
    collectors.collect(Salty, tmp_path / "salty.jsonl", trials=1)
    with pytest.raises(pagiclient.RecordingError, match="holds the salty task"):
        collectors.collect("floating", tmp_path / "salty.jsonl", resume=True, trials=3)
    assert type("Floating", (Floating,), {}).name != "floating"


@pytest.fixture
def released(tmp_path):
    """A recording that version 0.1.0 made, with one edit."""

    def edit(old="", new=""):
        text = gzip.decompress(Path(__file__).with_name("version-1.jsonl.gz").read_bytes()).decode()
        assert old in text
        (tmp_path / "old.jsonl").write_text(text.replace(old, new))
        return tmp_path / "old.jsonl"

    return edit


@pytest.mark.parametrize(
    ("edit", "maker", "other", "words"),
    [
        ((), Floating, Brine, "holds the floating task"),
        (('"settings":{', '"settings":{"salt":0.2,'), Brine, Floating, "has the setting salt"),
    ],
)
def test_a_released_recording_goes_on_only_as_what_made_it(released, edit, maker, other, words):
    path = released(*edit)
    with pytest.raises(pagiclient.RecordingError, match=words):
        collectors.collect(other, path, resume=True, trials=7)
    for trials in 7, 8:
        collectors.collect(maker, path, resume=True, trials=trials)
    assert [*collectors.load(path).trial] == [*range(1, 9)]


@pytest.mark.parametrize(
    "edit",
    [
        ('"mass":', '"mass":1'),
        ('"outcome":"sink","height_change":-', '"outcome":"float","height_change":'),
    ],
)
def test_a_released_recording_of_other_physics_is_told_by_its_trials(released, edit):
    with pytest.raises(pagiclient.RecordingError, match="would have gone differently"):
        collectors.collect("floating", released(*edit), resume=True, trials=7)


COUNTING = """
from collectors import Column, Task

class Counting(Task):
    def columns(self):
        return {"value": Column("chosen", "", "")}

    async def trial(self, session, number):
        return {"value": number * 10}  # tens
"""


def test_trials_of_an_edited_task_are_added_only_on_request(pagi, tmp_path):
    task, path = tmp_path / "counting.py", tmp_path / "run.jsonl"

    def resume(code, trials):
        task.write_text(code)
        collectors.collect(task, path, trials=trials, resume=path.exists())
        return [*collectors.load(path)["value"]]

    with pytest.raises(ZeroDivisionError):
        resume(COUNTING.replace("* 10", "/ 0"), 1)
    assert resume(COUNTING, 1) == [10]  # there was no trial to mix with
    assert resume(COUNTING.replace("tens", "a comment"), 2) == [10, 20]

    edited, before = COUNTING.replace("10", "100"), path.read_bytes()
    assert resume(edited, 2) == [10, 20]  # there is nothing to add
    with pytest.raises(pagiclient.InputError, match=r"edited since it made.*--accept-edits"):
        resume(edited, 3)
    assert path.read_bytes() == before

    pagi("collect", task, "--out", path, "--trials", 3, "--resume", "--accept-edits")
    assert resume(edited, 4) == [10, 20, 300, 400]
