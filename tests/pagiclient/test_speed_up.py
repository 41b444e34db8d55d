"""The speed-up over real sockets. `test_schedules.py` tests when it is used."""

import socket

import pytest

import mocks
from pagiclient import actions
from pagiclient.connection.speed_up import SpeedUp
from pagiclient.protocol import sensors
from pagiclient.recording import Batch, Mark, read_records

SWEEP = (*sensors.POSE, *sensors.TOUCH)


def controller(server, record=None):
    with server.connect_sync(record=record) as world:
        world.attempt(actions.push(20_000, 0))  # so that no two sweeps are alike
        return [world.sense(*SWEEP) for _ in range(8)], world.speed_up_status()


@pytest.mark.parametrize(("dialect", "has_quick_ack"), [("text", False), ("json", True)])
def test_recordings_replay_and_the_proxy_do_not_notice_it(
    dialect, has_quick_ack, monkeypatch, tmp_path
):
    monkeypatch.setattr(SpeedUp, "is_wanted", lambda *_: True)  # even if this machine is busy
    if not has_quick_ack:
        monkeypatch.delattr(socket, "TCP_QUICKACK", raising=False)
    own, passed_on = tmp_path / "own.jsonl", tmp_path / "proxy.jsonl"
    with (
        mocks.simulator(dialect, lockstep=False, faults=mocks.Faults(lose_on_write=0.4)) as world,
        mocks.proxy(passed_on, world.host, world.port) as proxy,
    ):
        sweeps, status = controller(proxy, own)
    assert status.trips > 0
    assert all([reading.code for reading in sweep.values()] == [*SWEEP] for sweep in sweeps)

    for path in (own, passed_on):
        records = [*read_records(path)]
        written = [line for record in records if type(record) is Batch for line in record.send]
        written += [e for r in records if type(r) is Mark for e in r.data.get("entries", ())]
        assert not [w for w in written if isinstance(w, str) and (not w or w.startswith("\n" * 2))]
        with mocks.replay(path) as replay:
            assert controller(replay)[0] == sweeps


def test_the_doctor_says_what_became_of_it(pagi):
    with mocks.simulator() as server:
        report = pagi("doctor", "--port", server.port).stdout
    (row,) = [line for line in report.splitlines() if line.startswith("speed-up")]
    assert row.split()[1:4] == ["ok", "not", "used:"]
