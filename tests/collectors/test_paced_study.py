"""The whole study at PAGI World's pace, also as macOS and Windows would run it."""

import socket

import pandas as pd
import pytest

import mocks


@pytest.mark.parametrize("has_quick_ack", [True, False], ids=["as it is", "no TCP_QUICKACK"])
@pytest.mark.usefixtures("without_pictures")
def test_a_study_runs_against_the_paced_simulator(
    pagi, tmp_path, monkeypatch, dialect, has_quick_ack
):
    if not has_quick_ack:
        monkeypatch.delattr(socket, "TCP_QUICKACK", raising=False)
    settings = "--trials", 3, "--seed", 8, "--seconds", 0.6
    with mocks.simulator(dialect, lockstep=False, faults=mocks.Faults(lose_on_write=1)) as sim:
        result = pagi("study", "--out", tmp_path, "--port", sim.port, *settings)
    assert result.exit_code == 0, result.stderr

    trials = pd.read_csv(tmp_path / "trials.csv")
    relative_density = trials["mass"] / trials["area"] / 2
    assert [*trials["outcome"]] == ["sink" if d > 1 else "float" for d in relative_density]
    assert {*trials["outcome"]} == {"sink", "float"}
    assert "What floats, and why?" in (tmp_path / "report.html").read_text("utf-8")
