"""The slips that a newcomer makes in a task's file."""

import sys
from pathlib import Path

import pytest

import collectors
from pagiclient import InputError
from pagiclient.recording import Mark, read_header, read_records

TASK = """\
from dataclasses import dataclass
from typing import Literal
from collectors import *
# more imports

@dataclass
class Pushes(Task):
    force: float = setting(8000, "How hard.")

    def __post_init__(self):
        require(self.force != 0, "The force cannot be 0.")

    def columns(self):
        return {"y": Column("sensed", "units", "His height.")}

    async def trial(self, session, number):
        guy = session.world.guy
        await guy.push(0, self.force)
        return {"y": (await guy.position()).y}
"""
FORCE = '    force: float = setting(8000, "How hard.")\n'
PUSH = "await guy.push(0, self.force)"


@pytest.fixture
def collect(pagi, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])

    def collect(right, slip, *options):
        assert right in TASK
        Path("mine.py").write_text(TASK.replace(right, slip))
        return pagi("collect", "mine.py", "--out", "run.jsonl", "--trials", 2, *options)

    return collect


@pytest.mark.parametrize(
    ("right", "slip", "cause"),
    [
        ("@dataclass\n", "", "force of Pushes would be ignored. Write @dataclass"),
        (' = setting(8000, "How hard.")', "", "The setting force needs a value"),
        (FORCE, FORCE + "    at_once = 0\n", "at_once must be 1 or more"),
        (FORCE, FORCE + "    stage: int = 1\n", "stage must be a method"),
        (FORCE, FORCE + "    async def stage(self, s): yield\n", "asynccontextmanager"),
        (FORCE, FORCE + "    def trials(self, s, n): return {}\n", "Write `async def trials`"),
        ("session, number", "session", "trial(self, session, number)"),
        ('{"y": Column("sensed", "units", "His height.")}', '["y"]', "must return a dict"),
        (PUSH, "guy.push(0, 1)", "mine.py, line 18: the coroutine 'Guy.push' was never awaited"),
        ("(await guy.position()).y", "guy.position()", "y is a call that lacks its `await`"),
        (PUSH, "await guy.push(0, None)", "mine.py, line 18: await guy.push(0, None)"),
        (PUSH, "async with session.using(): await session.clock.wait(1e999)", "not inf"),
        ("# more imports", "Picture(0.5, 1, (0, 0, 0))", "50 pixels make a unit"),
        ("# more imports", "Picture(5, 5, 'red')", "line 4: Picture(5, 5, 'red')"),
        (".y}\n", ".y}\nclass Hard(Pushes): ...", "one Task, not Hard and Pushes"),
    ],
)
def test_a_slip_is_named_and_no_trial_is_kept(collect, right, slip, cause):
    assert cause in collect(right, slip).stderr
    records = read_records("run.jsonl") if Path("run.jsonl").exists() else ()
    assert not any(isinstance(r, Mark) and r.mark == "pagi:trial" for r in records)


def test_a_refused_option_is_one_line(collect):
    assert collect("", "", "--force", 0).stderr.endswith("\nError: The force cannot be 0.\n")


@pytest.mark.parametrize(
    ("right", "bug", "error", "line"),
    [
        (PUSH, "open('missing.csv')", FileNotFoundError, 18),
        (PUSH, "raise TimeoutError", TimeoutError, 18),
        ("# more imports", "open('missing.csv')", FileNotFoundError, 4),
        ("# more imports", "int('x')", ValueError, 4),
    ],
)
def test_a_bug_keeps_its_traceback(collect, right, bug, error, line):
    with pytest.raises(error) as caught:
        collect(right, bug)
    assert (caught.traceback[-1].path.name, caught.traceback[-1].lineno + 1) == ("mine.py", line)


def test_a_new_default_that_would_be_ignored_is_refused(tmp_path):
    class Brine(collectors.TASKS["floating"]):
        water_density = 2.5

    with pytest.raises(InputError, match="water_density of Brine would be ignored"):
        collectors.collect(Brine, tmp_path / "run.jsonl")


def test_it_may_import_the_file_beside_it(collect):
    Path("my_forces.py").write_text("def read(): return open('forces.csv')")
    with pytest.raises(FileNotFoundError) as caught:
        collect("# more imports", "import my_forces; my_forces.read()")
    assert caught.traceback[-1].path.name == "my_forces.py"


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        ("float | None = setting(None, '')", "2.5", 2.5),
        ("'int | None' = setting(None, '')", "2", 2),
        ("list[float] = setting([1], '')", "1, 2.5", [1.0, 2.5]),
        ("tuple = setting(('a',), '')", "b,c", ["b", "c"]),
        ("list = setting([[1]], '')", "[[2], [3]]", [[2], [3]]),
        ("dict[str, int] = setting({}, '')", '{"a": 1}', {"a": 1}),
        ("Literal['l', 'r'] = setting('l', '')", "r", "r"),
    ],
)
def test_an_option_has_its_settings_type(collect, field, typed, value):
    collect(FORCE, f"{FORCE}    more: {field}\n", "--more", typed)
    assert repr(read_header("run.jsonl").settings["more"]) == repr(value)


def test_a_word_that_a_setting_does_not_list_is_refused(collect):
    result = collect(FORCE, f"{FORCE}    side: Literal['l', 'r'] = 'l'\n", "--side", "up")
    assert "'up' is not one of 'l', 'r'" in result.stderr


def test_the_task_may_come_last_but_a_recording_is_no_table(pagi, tmp_path):
    words = "--trials", 1, "--no-explore", "sensors"
    assert "1 trial finished" in pagi("collect", "--out", tmp_path / "a.jsonl", *words).stdout
    assert "end its name in .jsonl" in pagi("collect", "--out", tmp_path / "a.csv", *words).stderr
    assert "Name a task: floating" in pagi("collect", "--out", tmp_path / "b.jsonl").stderr
