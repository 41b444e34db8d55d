from importlib import metadata

import pytest

TEST = """
import contextlib, pytest

@pytest.mark.pagi(dialect="json")
def test_turning(pagi_replay):
    with pagi_replay.connect_sync() as world, contextlib.suppress(Exception):
        world.guy.turn({degrees})
    assert {passes}
"""


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeconftest('pytest_plugins = ["mocks.fixtures"]')

    def run(*options, degrees=90, passes=True):
        pytester.makepyfile(test_mine=TEST.format(degrees=degrees, passes=passes))
        return pytester.runpytest_subprocess(*options)

    run.recording = pytester.path / "recordings/test_mine/test_turning.jsonl"
    return run


def test_it_records_once_and_then_replays(run):
    run("--pagi-record=sim").assert_outcomes(passed=1)
    recorded = run.recording.read_bytes()
    assert b'"dialect":"json"' in recorded
    run().assert_outcomes(passed=1)
    changed = run("--pagi-record=sim", degrees=4)
    changed.assert_outcomes(failed=1)
    changed.stdout.fnmatch_lines(["*never recorded*"])
    assert run.recording.read_bytes() == recorded


def test_a_missing_recording_is_not_made_unasked_or_in_ci_or_by_a_failing_test(run, monkeypatch):
    run().assert_outcomes(errors=1)
    run("--pagi-record=sim", passes=False).assert_outcomes(failed=1)
    monkeypatch.setenv("CI", "true")
    run("--pagi-record=sim").assert_outcomes(errors=1)
    assert not run.recording.exists()


def test_installing_us_adds_nothing_to_a_test_run():
    assert not metadata.distribution("pagiclient").entry_points.select(group="pytest11")
