import contextlib
import random
import signal
import socket
import sys

import pytest

import mocks
import pagiclient
from tests.support import Controller, json_request, serving, wait_until


def steps_fallen(report):
    return round(-float(report.rpartition(",")[2]) / (9.81 * 0.02))


def test_each_command_is_a_frame_until_a_barrier_is_sent(box):
    barrier = "getInfoAboutItem,pagi-sync-"
    with mocks.simulator() as server, Controller(server.port) as controller:
        controller.send(f"createItem,a,{box},100,0,1,1,0,0,2\n" + "print,x\n" * 69)
        assert [controller.read() for _ in range(70)][-1] == "print,OK"
        assert steps_fallen(controller.ask("getInfoAboutItem,a")) == 50  # 70 frames are a second
        for number in (1, 1, 1, 2, 3, 4, 5, 6):  # a repeated barrier passes no time
            assert controller.ask(f"{barrier}{number}").endswith("Not_Found")
        controller.send("print,x\n" * 20 + f"getInfoAboutItem,a\n{barrier}7\n")
        assert steps_fallen([controller.read() for _ in range(21)][-1]) == 55


def test_lockstep_does_not_depend_on_how_writes_are_split(box):
    stream = f"createItem,a,{box},0,0,1,1,0,0,5\n" + "getInfoAboutItem,a\naddForce,BMH,900\n" * 60

    def run(size):
        with mocks.simulator() as server, Controller(server.port) as controller:
            for start in range(0, len(stream), size):
                controller.send(stream[start : start + size])
            return [controller.read() for _ in range(121)]

    assert run(5) == run(10_000)


def test_a_paced_world_runs_by_itself_and_tells_every_client():
    with (
        mocks.simulator(lockstep=False) as server,
        Controller(server.port) as listener,
        Controller(server.port) as controller,
    ):
        assert controller.ask("dropItem,apple,-2.7,-0.3") == "dropItem,apple,OK"
        assert [listener.read(), listener.read()] == ["dropItem,apple,OK", "RD,10,0"]


def test_unpadded_json_backs_up_and_the_server_says_why(caplog):
    burst = "".join(json_request("getInfoAboutItem", f"n{n}") + "\n" for n in range(10))
    with mocks.simulator("json") as server, Controller(server.port) as controller:
        controller.send(burst)
        assert "n5" in [controller.read() for _ in range(6)][-1]
        assert "n6" in controller.ask(json_request("print"))  # one read frees one older command
    assert "Pad each command" in caplog.text


def test_faults_repeat_under_a_seed():
    def survivors(seed):
        faults = mocks.Faults(lose=0.3, split=0.3, seed=seed)
        with mocks.simulator(faults=faults) as server, Controller(server.port) as controller:
            controller.send("".join(f"destroyItem,n{n}\n" for n in range(60)))
            controller.socket.shutdown(socket.SHUT_WR)
            return [*iter(controller.read, "")]

    assert survivors(1) == survivors(1) != survivors(2)
    assert 30 < len(survivors(1)) < 54


def test_a_dropped_connection_is_a_fault_too():
    with (
        mocks.simulator(faults=mocks.Faults(drop=0.02)) as server,
        pytest.raises(pagiclient.ConnectionFailed, match="closed the connection"),
        server.connect_sync() as world,
    ):
        world.tick(1000)


@pytest.mark.parametrize(
    "abuse",
    [random.Random(0).randbytes(20_000), b"x" * 3_000_000],
    ids=["garbage", "endless line"],
)
def test_it_survives(dialect, abuse):
    with mocks.simulator(dialect) as server:
        with Controller(server.port) as abuser, contextlib.suppress(OSError):
            abuser.socket.sendall(abuse)
            abuser.socket.shutdown(socket.SHUT_WR)
            while abuser.socket.recv(2**16):
                pass
        with server.connect_sync() as world:
            assert world.guy.angle() == 0


def test_a_client_that_stops_reading_is_dropped(caplog, monkeypatch):
    monkeypatch.setattr("mocks.client.MAX_UNREAD", 2**20)
    with mocks.simulator() as server, Controller(server.port), server.connect_sync() as world:
        query = pagiclient.actions.QueryItem("x" * 4000)
        wait_until(lambda: world.attempt(*[query] * 100) and "stopped reading" in caplog.text)
        assert world.guy.angle() == 0


def test_a_busy_port_is_one_clear_error(pagi):
    with mocks.simulator() as first:
        result = pagi("sim", "--port", first.port)
    assert result.exit_code == 1
    assert f"Cannot listen on 127.0.0.1:{first.port}: the port is already in use" in result.stderr


def test_a_socket_error_is_told_in_the_systems_own_words(monkeypatch):
    def refuse(*args, **options):  # as on Windows, whose socket codes `os.strerror` does not know
        raise OSError(10049, "The address is not valid (while attempting to bind on address ...)")

    monkeypatch.setattr("socket.create_server", refuse)
    with pytest.raises(pagiclient.InputError, match=r":0: The address is not valid\. Port"):
        mocks.simulator().__enter__()


@pytest.mark.parametrize(
    "use",
    [
        lambda server: server.connect_sync(),
        lambda server: server.connect(),
        lambda server: server.port,
        lambda server: server.call(print),
        lambda server: server.wait(),
    ],
)
def test_a_server_that_was_never_started_says_so(use):
    with pytest.raises(pagiclient.ConnectionFailed, match=r"not started.*`with` block"):
        use(mocks.simulator())


def test_a_server_that_has_stopped_says_so():
    with mocks.simulator() as server:
        pass
    with pytest.raises(pagiclient.ConnectionFailed, match="has stopped"):
        server.connect_sync()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: mocks.simulator("xml"), "not 'xml'"),
        (lambda: mocks.simulator(port=70_000).__enter__(), "not 70000"),
        (lambda: mocks.Faults(lose_on_write=2), "lose_on_write is a chance"),
        (lambda: mocks.Faults(stall_seconds=-1), "0 to 3,600 seconds"),
    ],
)
def test_a_mistaken_argument_is_an_input_error(mistake, words):
    with pytest.raises(pagiclient.InputError, match=words):
        mistake()


def test_a_reset_silences_later_clients_until_it_is_unmuted():
    with mocks.simulator(faults=mocks.Faults(reset_mutes=True)) as server:
        with Controller(server.port) as killed:
            killed.send("print,a\n")
            killed.socket.recv(1, socket.MSG_PEEK)  # it closes with this reply unread
        wait_until(lambda: server.service.outlet.resets)
        with Controller(server.port) as unheard:
            unheard.send("setState,ran,-1\n")
            unheard.socket.shutdown(socket.SHUT_WR)
            assert unheard.read() == ""
        server.service.outlet.unmute()
        with Controller(server.port) as heard:
            assert heard.ask("getActiveStates") == "activeStates:ran"


@pytest.mark.parametrize(
    ("option", "words"),
    [
        (("--task", "missing.tsk"), "missing.tsk"),
        (("--fault", "lose=2"), "chance from 0 to 1"),
        (("--fault", "lose=often"), "not a valid float"),
        (("--fault", "fire=1"), "not one of"),
    ],
)
def test_a_mistaken_option_is_one_clear_error(pagi, option, words):
    result = pagi("sim", "--port", 0, *option)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert words in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_stops_it_with_a_client_attached():
    with serving("sim", "--dialect", "json") as (process, port), Controller(port) as controller:
        assert "print,OK" in controller.ask(json_request("print"))
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0
        assert "Traceback" not in process.stderr.read()
