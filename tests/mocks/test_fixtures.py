from importlib import metadata

import pytest

import mocks
import pagiclient

TEST = """
import contextlib, pytest

@pytest.mark.pagi(dialect="json")
def test_turning(pagi_replay, request):
    with pagi_replay.connect_sync() as world, contextlib.suppress(Exception):
        for degrees in {degrees}:
            world.guy.turn(degrees)
    assert {passes}
"""
LATE = """
import pytest

@pytest.fixture
def world(pagi_replay):
    with pagi_replay.connect_sync() as world:
        yield world
        {last}

def test_it(world):
    world.guy.turn(90)
"""


@pytest.fixture
def run(pytester, monkeypatch):
    # pytester unloads whatever a run was the first to import, which other tests could not bear.
    assert all([mocks.simulator, mocks.replay, mocks.proxy, pagiclient.connect_sync])
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # a test changes within one second
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeconftest('pytest_plugins = ["mocks.fixtures"]')

    def run(*options, degrees=(90, 1), passes=True):
        pytester.makepyfile(test_mine=TEST.format(degrees=degrees, passes=passes))
        return pytester.runpytest(*options)

    run.recording = pytester.path / "recordings/test_mine/test_turning.jsonl"
    return run


def test_it_records_once_and_then_replays(run):
    run("--pagi-record=sim").assert_outcomes(passed=1)
    recorded = run.recording.read_bytes()
    assert b'"dialect":"json"' in recorded
    run().assert_outcomes(passed=1)
    changed = run("--pagi-record=sim", degrees=[4])
    changed.assert_outcomes(failed=1)
    changed.stdout.fnmatch_lines(["*never recorded*"])
    assert run.recording.read_bytes() == recorded


def test_a_missing_recording_is_not_made_unasked_or_in_ci_or_by_a_failing_test(run, monkeypatch):
    run().assert_outcomes(errors=1)
    run("--pagi-record=sim", passes=False).assert_outcomes(failed=1)
    monkeypatch.setenv("CI", "true")
    run("--pagi-record=sim").assert_outcomes(errors=1)
    assert not run.recording.exists()


def test_a_test_that_stops_early_fails_once_and_never_hides_its_own_failure(run):
    run("--pagi-record=sim").assert_outcomes(passed=1)
    for degrees in ([90], []):
        early = run(degrees=degrees)
        early.assert_outcomes(failed=1)
        early.stdout.fnmatch_lines(["*unplayed*"])
    failing = run(degrees=[90], passes=False)
    failing.assert_outcomes(failed=1)
    failing.stdout.no_fnmatch_line("E *unplayed*")
    run(degrees=[90], passes="pytest.skip()").assert_outcomes(skipped=1)


def test_another_fixture_may_send_the_last_requests(run, pytester):
    pytester.makepyfile(test_late=LATE.format(last="world.guy.jump()"))
    pytester.runpytest("--pagi-record=sim").assert_outcomes(passed=1)
    pytester.runpytest().assert_outcomes(passed=1)
    pytester.makepyfile(test_late=LATE.format(last="pass"))
    pytester.runpytest().assert_outcomes(passed=1, errors=1)


def test_recording_again_replaces_a_recording_only_if_all_goes_well(run, pytester, monkeypatch):
    again = "--pagi-record=sim", "--pagi-record-again"
    run("--pagi-record=sim").assert_outcomes(passed=1)
    recorded = run.recording.read_bytes()
    run(*again, degrees=[4], passes=False).assert_outcomes(failed=1)
    breaks_teardown = "request.addfinalizer(lambda: 1 / 0) is None"
    run(*again, degrees=[4], passes=breaks_teardown).assert_outcomes(passed=1, errors=1)
    run(again[1]).stderr.fnmatch_lines(["*needs --pagi-record=*"])
    with monkeypatch.context() as patch:
        patch.setenv("CI", "true")
        run(*again).stderr.fnmatch_lines(["*refused where CI*"])
    assert run.recording.read_bytes() == recorded
    run(*again, degrees=[4]).assert_outcomes(passed=1)
    run(degrees=[4]).assert_outcomes(passed=1)
    assert [*run.recording.parent.iterdir()] == [run.recording]


def test_no_option_of_the_mark_is_silently_ignored(run, pytester):
    marks = {"a": '"json"', "b": 'dialekt="json"', "c": "loose=True"}
    tests = (f"@pytest.mark.pagi({m})\ndef test_{n}(pagi_sim): ...\n" for n, m in marks.items())
    pytester.makepyfile("import pytest\n" + "".join(tests))
    result = pytester.runpytest()
    result.assert_outcomes(passed=1, errors=2)
    result.stdout.fnmatch_lines(["Name each option*", "*no 'dialekt'. Did you mean 'dialect'?"])


def test_installing_us_adds_nothing_to_a_test_run():
    assert not metadata.distribution("pagiclient").entry_points.select(group="pytest11")
