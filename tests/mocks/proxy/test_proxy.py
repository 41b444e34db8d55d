import pytest

import mocks
import pagiclient
from pagiclient.protocol.codec import CODECS
from pagiclient.recording import Batch, Header, Mark, read_records
from tests.support import Controller, json_request, unused_port, wait_until

NESTED = json_request("setReflex", "r", others=["never"], messages=[json_request("print")])
SESSIONS = {
    "text": ["print,caf\xe9\r", "sensorRequest", "\nsensorRequest,A"],
    "json": [json_request("getStates"), NESTED.replace("}]}", "}\n]}").rjust(512), "\n oops}"],
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def wire(path, side):
    return [line for r in read_records(path) if isinstance(r, Batch) for line in getattr(r, side)]


def test_any_controller_is_recorded_byte_for_byte_and_replays(path, dialect):
    requests = SESSIONS[dialect]
    with mocks.simulator(dialect) as sim, mocks.proxy(path, sim.host, sim.port) as proxy:
        with Controller(proxy.port) as controller:
            replies = [*map(controller.ask, requests)]
            controller.send("unfinis")
        wait_until(lambda: b"unfinis" in path.read_bytes())
    assert "\n".join(wire(path, "send")) == "\n".join(requests)
    assert wire(path, "recv") == replies
    assert [r.data for r in read_records(path) if isinstance(r, Mark)][1:] == [{"send": "unfinis"}]
    with mocks.replay(path) as server, Controller(server.port) as controller:
        assert [*map(controller.ask, requests)] == replies


def test_each_connection_is_a_segment_with_the_source_upstream(path):
    with mocks.simulator() as sim, mocks.proxy(path, sim.host, sim.port) as proxy:
        with Controller(proxy.port):  # only checks that the port is open
            pass
        for _ in range(2):
            with proxy.connect_sync() as world:
                assert world.source == "sim"
    assert [r.source for r in read_records(path) if isinstance(r, Header)] == ["sim", "sim"]


def test_it_writes_while_the_controller_is_still_there(path):
    with (
        mocks.simulator() as sim,
        mocks.proxy(path, sim.host, sim.port) as proxy,
        Controller(proxy.port) as controller,
    ):
        assert controller.ask("sensorRequest,A") == "A,0"
        wait_until(lambda: b"A,0" in path.read_bytes())


def test_the_controller_hears_when_the_world_goes(path):
    with (
        mocks.simulator() as sim,
        mocks.proxy(path, sim.host, sim.port) as proxy,
        Controller(proxy.port) as controller,
    ):
        assert controller.ask("print,a") == "print,OK"
        sim.__exit__(None, None, None)
        assert controller.read() == ""


def test_without_a_world_it_does_not_start(path):
    with (
        pytest.raises(pagiclient.ConnectionFailed, match="Nothing answers"),
        mocks.proxy(path, "127.0.0.1", unused_port()),
    ):
        pass
    assert not path.exists()


def test_it_never_replaces_a_file(path, pagi):
    path.write_text("precious")
    result = pagi("proxy", "--out", path, "--world-port", unused_port(), "--port", 0)
    assert (result.exit_code, path.read_text()) == (1, "precious")
    assert "never replaces" in result.stderr


def test_a_session_in_which_the_world_hitched_replays(path, dialect):
    # With this seed, two lines in a row are so late that the client repeats its barrier.
    faults = mocks.Faults(delay=0.05, delay_seconds=0.35, seed=3462)
    with (
        mocks.simulator(dialect, faults=faults) as sim,
        mocks.proxy(path, sim.host, sim.port) as proxy,
        proxy.connect_sync() as world,
    ):
        seen = [world.sense("BP", "S", "A") for _ in range(4)]
    assert any(batch.took > 0.3 for batch in read_records(path) if isinstance(batch, Batch))
    barriers = [request.strip() for request in wire(path, "send") if "pagi-sync" in request]
    assert len(barriers) > len(set(barriers))
    with mocks.replay(path) as server, server.connect_sync() as world:
        assert [world.sense("BP", "S", "A") for _ in range(4)] == seen


def test_the_newline_that_acknowledges_a_reply_is_no_request(path, dialect):
    encode = CODECS[dialect].encode
    barriers = [encode(pagiclient.actions.QueryItem(f"pagi-sync-{n}")) for n in range(2)]
    with (
        mocks.simulator(dialect) as sim,
        mocks.proxy(path, sim.host, sim.port) as proxy,
        Controller(proxy.port) as controller,
    ):
        controller.ask(barriers[0])
        controller.ask("\n" + barriers[1])
    assert wire(path, "send") == barriers


def test_a_paced_session_without_quick_acknowledgements_replays(path, dialect, monkeypatch):
    monkeypatch.delattr("socket.TCP_QUICKACK", raising=False)
    with (
        mocks.simulator(dialect, lockstep=False) as sim,
        mocks.proxy(path, sim.host, sim.port) as proxy,
        proxy.connect_sync() as world,
    ):
        seen = [world.sense("BP", "S", "A", "LP", "RP") for _ in range(4)]
    assert all(request.strip(" ")[:1] not in "\n" for request in wire(path, "send"))
    with mocks.replay(path) as server, server.connect_sync() as world:
        assert [world.sense("BP", "S", "A", "LP", "RP") for _ in range(4)] == seen
