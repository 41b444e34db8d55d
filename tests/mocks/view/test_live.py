import asyncio
import contextlib
import http.client
import json
import re
import select
import socket
import threading
from urllib.parse import urlsplit

import pytest
from websockets import ConnectionClosedError, InvalidStatus

import mocks
import pagiclient
from mocks.sim import Game
from mocks.view.live.log import MAX_ENTRIES, Log
from pagiclient import InputError
from pagiclient.protocol.codec import TEXT
from tests.support import Controller, serving, wait_until

paced_or_not = pytest.mark.parametrize("lockstep", [True, False], ids=["lockstep", "paced"])


@pytest.fixture
def sim():
    with mocks.simulator(view=True) as sim:
        yield sim


def now(sim):
    return sim.call(lambda simulation: simulation.game.world.now)


def get(url, path="/", **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=10)) as link:
        link.request("GET", path, headers=headers)
        response = link.getresponse()
        return response.status, response.headers, response.read().decode()


def test_the_command_says_where_the_page_is():
    with serving("sim", "--view") as (process, _):
        words, _, url = process.stdout.readline().strip().rpartition(" ")
        status, headers, _ = get(url)
    assert (words, status) == ("viewing at", 200)
    assert headers["Content-Type"] == "text/html; charset=utf-8"
    assert {"default-src 'none'", "frame-ancestors 'none'"} < {
        *headers["Content-Security-Policy"].split("; ")
    }


def test_the_page_stays_on_loopback_whatever_the_host(monkeypatch):
    asked, create = [], socket.create_server

    def on_loopback(address, **options):
        asked.append(address[0])
        return create(("127.0.0.1", 0))

    monkeypatch.setattr(socket, "create_server", on_loopback)
    with mocks.simulator(host="0.0.0.0", view=True):
        assert asked == ["0.0.0.0", "127.0.0.1"]


def test_there_is_no_page_unless_it_is_asked_for():
    with mocks.simulator() as sim:
        assert sim.view_url is None


def test_a_taken_port_is_refused(sim):
    second = mocks.simulator(view_port=urlsplit(sim.view_url).port)
    with pytest.raises(InputError, match="already in use"), second:
        pass


def test_other_hosts_origins_and_paths_are_refused(sim, watch):
    url, port = sim.view_url, urlsplit(sim.view_url).port
    assert get(url, Host=f"localhost:{port}")[0] == 200
    assert get(url, Host=f"other.invalid:{port}")[0] == 403
    assert get(url, Origin="http://other.invalid")[0] == 403
    assert get(url, "/live.js")[0] == 404
    for origin in None, "null", "http://other.invalid", f"http://127.0.0.1:{port + 1}":
        with pytest.raises(InvalidStatus, match="403"), watch(sim, origin=origin):
            pass


def test_bad_messages_close_their_page_alone(sim, watch, caplog):
    drop = {"do": "drop", "name": "apple", "x": 0, "y": 0}
    orders = [[], {"do": "fly"}, drop | {"x": float("nan")}, drop | {"name": "pear"}]
    refusals = dict.fromkeys(["{", "[" * 5000, b"\xff", *map(json.dumps, orders)], 1008)
    for message, code in (refusals | {" " * 9000: 1009}).items():
        with watch(sim) as page:
            page.socket.send(message)
            with pytest.raises(ConnectionClosedError, match=str(code)):
                page.until(lambda: False)
    with Controller(sim.port) as controller:
        controller.send("addForce,J,0\n")
        assert controller.read() == "J,1"
    assert caplog.text == ""


def test_only_so_many_pages_can_be_open(sim, watch):
    with contextlib.ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(watch(sim)).until(lambda: True)
        with watch(sim) as page, pytest.raises(ConnectionClosedError, match="8 pages are open"):
            page.until(lambda: True)


def test_watching_pausing_and_stepping_leave_a_lockstep_recording_as_it_was(watch, tmp_path):
    def drive(sim, path):
        with sim.connect_sync(record=path, timeout=60) as world:
            for n in range(6):
                world.items.drop("wallBlock", n - 4, 3 * n)
            for _ in range(100):
                world.run(pagiclient.actions.AddForce("BMvec", (60, 500)))
                world.sense("BP", "S", "LP", "MPN", "B0")

    with mocks.simulator() as sim:
        drive(sim, tmp_path / "alone.jsonl")
    with mocks.simulator(view=True) as sim, watch(sim) as page:
        page.do("senses", layers=["detailed", "peripheral", "touch"])
        page.pause()
        driver = threading.Thread(target=drive, args=[sim, tmp_path / "watched.jsonl"])
        driver.start()
        page.until(lambda: page.latest["status"]["controllers"])
        for frames in range(1, 15):
            page.do("step")
            page.until(lambda frames=frames: page.latest["time"] == round(frames / 70, 3))
        page.do("pause", on=False)
        page.until(lambda: not page.latest["status"]["controllers"])
        driver.join()
    alone, watched = (lines_of(tmp_path / f"{name}.jsonl") for name in ("alone", "watched"))
    assert watched == alone
    assert len(alone) > 200


def lines_of(path):
    """Without the wall's time, and the connection's random name."""
    text = re.sub("pagi-sync-[0-9a-f]+", "", path.read_text("utf-8"))
    records = map(json.loads, text.splitlines()[1:])
    return [(record["send"], record["recv"]) for record in records if "send" in record]


@paced_or_not
def test_a_pause_holds_commands_until_the_last_page_closes(watch, lockstep):
    with mocks.simulator(lockstep=lockstep, view=True) as sim, Controller(sim.port) as controller:
        with watch(sim) as page:
            page.pause()
            paused_at = now(sim)
            controller.send("addForce,J,0\n")
            assert select.select([controller.socket], [], [], 0.1)[0] == []
            assert now(sim) == paused_at
        assert controller.read() == "J,1"
        assert paused_at < now(sim)


@paced_or_not
def test_our_client_waits_out_a_pause_that_is_longer_than_its_time_out(watch, lockstep, tmp_path):
    with (
        mocks.simulator(lockstep=lockstep, view=True) as sim,
        watch(sim) as page,
        sim.connect_sync(timeout=0.7, record=tmp_path / "run.jsonl") as world,
    ):
        page.pause()
        threading.Timer(1, page.do, ["pause"], {"on": False}).start()
        assert world.guy.position().x == pytest.approx(-2.7)
        assert world.pending_events() == []
    assert b"paused" not in (tmp_path / "run.jsonl").read_bytes()


@pytest.mark.parametrize("turns", range(5))
async def test_a_simulator_can_be_stopped_just_as_its_pause_ends(turns):
    service = mocks.simulator(lockstep=False).service
    service.pause.set(True)
    running = asyncio.create_task(service.run())
    await asyncio.sleep(0.03)
    service.pause.set(False)
    for _ in range(turns):
        await asyncio.sleep(0)
    running.cancel()
    await asyncio.wait([running], timeout=2)
    assert running.cancelled()


@paced_or_not
def test_a_step_without_a_controller_is_one_step_of_the_physics(watch, lockstep):
    with mocks.simulator(lockstep=lockstep, view=True) as sim, watch(sim) as page:
        page.pause()
        start = now(sim)
        page.do("step")
        wait_until(lambda: now(sim) > start)
        page.until(lambda: page.latest["time"] == round(start + 0.02, 3))
        assert now(sim) == pytest.approx(start + 0.02)


@paced_or_not
def test_a_typed_message_arrives_although_no_frame_runs(watch, dialect, lockstep):
    sim = mocks.simulator(dialect, lockstep=lockstep, view=True)
    with sim, sim.connect_sync() as world, watch(sim) as page:
        events = world.events(timeout=20)
        page.pause()
        page.do("type", text="go left, then\nJ,1")
        assert next(events) == pagiclient.OperatorText("go left, then J,1")
        world.check_sole_control()


def test_a_message_to_nobody_is_remarked_on(sim, watch):
    with watch(sim) as page:
        page.do("type", text="hello")
        page.until(lambda: page.log)
    assert "no controller is connected" in page.texts("remark")[0]


def test_a_reset_still_answers_the_commands_that_wait(watch):
    sim = mocks.simulator(lockstep=False, view=True)
    with sim, watch(sim) as page, Controller(sim.port) as controller:
        controller.send("setState,hungry,-1\naddForce,BR,90\n")
        page.until(lambda: page.latest["status"]["states"]["rows"] == [["hungry"]])
        page.until(lambda: "BR,1" in page.texts("reply"))
        page.pause()
        controller.send("sensorRequest,A\n")
        page.until(lambda: "sensorRequest,A" in page.texts("command"))
        page.do("reset")
        page.do("step")
        assert [controller.read() for _ in range(3)][-1] == "A,0"
        page.until(lambda: page.latest["status"]["states"]["count"] == 0)


def test_the_log_shows_the_controller_s_lines_and_none_of_the_client_s_own(watch, dialect):
    with mocks.simulator(dialect, view=True) as sim, sim.connect_sync() as world:
        world.tick(3)
        world.attempt(pagiclient.actions.QueryItem("ghost"))
        with watch(sim) as page:
            page.until(lambda: page.log)
    own = [entry for entry in page.log.values() if "states" not in entry["text"].lower()]
    assert [(entry["kind"], "ghost" in entry["text"]) for entry in own] == [
        ("command", True),
        ("error", True),
    ]


def test_an_event_is_explained():
    game = Game(TEXT)
    log = game.listener = Log(game)
    game.submit("dropItem,defaultTriggerBoxName,-2.7,-2")
    game.submit("dropItem,poison,-2.7,-0.6")
    game.frame(0.3)
    assert {entry["note"] for entry in log.since(0) if entry["kind"] == "event"} == {
        "his body entered a trigger box",
        "a reward of -10, nearest to the sensor B0",
    }


def test_repeats_fold_and_traffic_never_pushes_out_an_error(monkeypatch):
    monkeypatch.setattr("mocks.view.live.log.FOLD_SECONDS", 100)
    game = Game(TEXT)
    log = game.listener = Log(game)
    game.submit("addForce,XYZ,1")
    game.submit("jump")
    for n in range(500):
        game.submit(f"addForce,BMH,{n / 7 - 9}")
        game.submit("print," + "".join("abcdfghijk"[int(digit)] for digit in str(n)))
        game.frame()
    entries = log.since(0)
    assert len(entries) == MAX_ENTRIES + 2
    assert [entry["kind"] for entry in entries[:2]] == ["remark", "error"]
    assert [entry["count"] for entry in entries if "BMH" in entry["text"]] == [500, 500]
    assert log.since(log.revision) == []


def test_a_stalled_page_is_sent_two_frames_and_holds_up_nothing(watch):
    with contextlib.ExitStack() as pages:
        with mocks.simulator(lockstep=False, view=True) as sim:
            page = pages.enter_context(watch(sim))
            spare = socket.create_connection(("127.0.0.1", urlsplit(sim.view_url).port))
            pages.enter_context(spare)
            messages = [page.socket.recv(timeout=20) for _ in range(3)]
            start = now(sim)
            wait_until(lambda: now(sim) > start + 0.2)
        with contextlib.suppress(ConnectionClosedError):
            messages += page.socket
    assert len(messages) == 3
