"""What the client does when the world misbehaves."""

import asyncio
import os
import socket
import subprocess
import sys

import pytest

import mocks
import pagiclient
from pagiclient import ALWAYS, actions
from tests.support import PAGI, Controller, ScriptedWorld, json_request, unused_port

NOISY = mocks.Faults(lose=0.05, split=0.05, delay=0.01, delay_seconds=0.003, seed=1)


def connect(peer, **options):
    return pagiclient.connect("127.0.0.1", peer.port, **options)


def once(request, lines):
    pending = {request: lines}
    return lambda heard: pending.pop(heard, None)


async def test_a_world_that_does_not_know_our_name_is_live():
    with ScriptedWorld() as peer:
        async with connect(peer) as world:
            assert (world.dialect, world.source) == ("text", "live")
    assert peer.ending == "gentle"


async def test_a_lost_answer_never_makes_a_simulator_live():
    async def source(seed):
        with mocks.simulator(faults=mocks.Faults(lose=0.25, seed=seed)) as server:
            async with server.connect() as world:
                return world.source

    assert await asyncio.gather(*map(source, range(6))) == ["sim"] * 6


async def test_concurrent_calls_share_one_round_trip():
    with ScriptedWorld() as peer:
        async with connect(peer) as world:
            peer.heard.clear()
            await asyncio.gather(world.guy.position(), world.guy.angle(), world.guy.jump())
            *requests, barrier = peer.heard
    assert requests == ["sensorRequest,BP", "sensorRequest,A", "addForce,J,0"]
    assert barrier.startswith("getInfoAboutItem,pagi-sync-")


async def test_a_lost_read_is_asked_again():
    with ScriptedWorld(once("sensorRequest,BP", ["LP,9,9"])) as peer:
        async with connect(peer) as world:
            assert await world.guy.position() == pagiclient.Vector("BP", 1.5, -2)
            assert await world.pending_events() == [pagiclient.Vector("LP", 9, 9)]


async def test_a_lost_action_is_not_sent_again():
    with ScriptedWorld(once("addForce,J,0", [])) as peer:
        async with connect(peer) as world:
            with pytest.raises(pagiclient.ReplyLost, match="probably ran"):
                await world.guy.jump()
            assert await world.guy.angle() == 0
    assert peer.heard.count("addForce,J,0") == 1


async def test_a_lost_barrier_is_sent_again_alone():
    lost = []

    def script(request):
        if "addForce,J,0" in peer.heard and "sync" in request and not lost:
            lost.append(request)
            return []
        return None

    with ScriptedWorld(script) as peer:
        async with connect(peer) as world:
            assert await world.guy.jump()
            assert await world.pending_events() == []
    assert peer.heard[-3:] == ["addForce,J,0", *lost * 2]


async def test_a_late_reply_never_reaches_a_later_caller():
    held = []

    def script(request):
        if held == [] and request == "sensorRequest,BP":
            held.append("BP,111,111")
        return [] if held and held[-1] else None

    with ScriptedWorld(script) as peer:
        async with connect(peer, timeout=0.3) as world:
            with pytest.raises(pagiclient.WorldTimeout, match=r"Shift\+Ctrl\+R"):
                await world.guy.position()
            later = asyncio.create_task(world.guy.position())
            held.append(None)
            peer.say(held[0])
            assert (await later).x == 1.5


async def test_a_cancelled_call_is_withdrawn_or_its_reply_discarded():
    answers = iter(range(10))
    with ScriptedWorld(lambda r: [f"S,{next(answers)},0"] if r.endswith(",S") else None) as peer:
        async with connect(peer) as world:
            sent = asyncio.create_task(world.guy.velocity())
            for _ in range(2):
                await asyncio.sleep(0)
            unsent = asyncio.create_task(world.guy.jump())
            await asyncio.sleep(0)
            sent.cancel()
            unsent.cancel()
            assert (await world.guy.velocity()).x == 1
    assert "addForce,J,0" not in peer.heard


async def test_a_hundred_callers_get_their_own_replies_under_faults(dialect, box):
    async def caller(number):
        await world.attempt(actions.CreateItem(f"n{number}", str(box), number, 50, style=0))
        for _ in range(3):
            item, angle = await asyncio.gather(world.items.info(f"n{number}"), world.guy.angle())
            assert (item.name, item.x, angle) == (f"n{number}", number, 0)

    with mocks.simulator(dialect, faults=NOISY) as server:
        async with server.connect() as world:
            stream = (actions.Sense("BP"), actions.QueryItem("n7"))
            await world.attempt(pagiclient.protocol.commands.SetReflex("s", ALWAYS.terms, stream))
            await asyncio.gather(*map(caller, range(100)))


async def test_an_action_runs_exactly_once_under_faults(dialect):
    with mocks.simulator(dialect, faults=mocks.Faults(lose=0.2, seed=3)) as server:
        async with server.connect() as world:
            outcomes = await world.attempt(*[actions.turn(1)] * 100)
            assert any(isinstance(outcome, pagiclient.ReplyLost) for outcome in outcomes)
            assert await world.guy.angle() == pytest.approx(100, abs=0.01)


@pytest.mark.parametrize(
    ("dialect", "litter"),
    [
        ("text", "getInfoAbo"),
        ("text", "sensorRequest,"),
        ("text", "addForce,BR,45"),
        ("json", '{"messageT'),
        ("json", "sensorRequest,A\n"),
        ("json", (json_request("sensorRequest", "S") + "\n") * 200),
    ],
    ids=lambda value: value[:16],
)
async def test_what_an_earlier_client_left_is_cleared(dialect, litter):
    with mocks.simulator(dialect) as server:
        with Controller(server.port) as earlier:
            earlier.send(litter)
            earlier.socket.shutdown(socket.SHUT_WR)
            while earlier.read():
                pass
        async with server.connect() as world:
            assert world.dialect == dialect
            assert await world.guy.angle() == 0
            assert await world.pending_events() == []


async def test_a_refused_connection_gives_the_usual_causes_and_leaves_no_file(tmp_path):
    with pytest.raises(pagiclient.ConnectionFailed, match=r"title screen.*127\.0\.1\.1"):
        async with pagiclient.connect("127.0.0.1", unused_port(), record=tmp_path / "a/b.jsonl"):
            pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("script", "error", "words"),
    [
        (lambda r: [], pagiclient.WorldTimeout, r"Shift\+Ctrl\+R"),
        (lambda r: ["ERR,formattingError"] * (r[0] == "s"), pagiclient.WorldTimeout, "has stalled"),
        (lambda r: ["ERR,formattingError"], pagiclient.ProtocolError, "2017 fork"),
        (lambda r: ["HTTP/1.1 400 Bad Request"], pagiclient.ProtocolError, "not PAGI World"),
        (
            lambda r: ["BP,-2,7,-2,868163"] if ",BP" in r else None,
            pagiclient.ProtocolError,
            "decimal commas",
        ),
    ],
    ids=["muted", "stalled", "fork", "web server", "German"],
)
async def test_a_world_that_cannot_be_used_is_diagnosed(script, error, words):
    with ScriptedWorld(script) as peer, pytest.raises(error, match=words):
        async with connect(peer, timeout=0.6):
            pass


@pytest.mark.parametrize(
    ("misbehave", "words"),
    [
        (lambda client: client.shutdown(socket.SHUT_RDWR), "closed the connection.*probably ran"),
        (lambda client: client.sendall(b"x" * 2_000_000), "no end of line"),
        (lambda client: client.sendall((b"x" * 999 + b"\n") * 12_000), "never answers"),
    ],
    ids=["dies", "endless line", "endless lines"],
)
async def test_a_world_that_breaks_fails_callers_and_listeners(misbehave, words):
    with ScriptedWorld(lambda r: misbehave(peer.client) if ",J," in r else None) as peer:
        async with connect(peer) as world:
            with pytest.raises(pagiclient.ConnectionFailed, match=words):
                await world.guy.jump()
            with pytest.raises(pagiclient.ConnectionFailed, match=words.partition(".*")[0]):
                [event async for event in world.events()]
            with pytest.raises(pagiclient.ConnectionFailed, match=words.partition(".*")[0]):
                await world.guy.angle()


async def test_closing_a_stalled_world_ends():
    with ScriptedWorld(lambda r: [] if "removeReflex,r" in peer.heard else None) as peer:
        async with connect(peer, timeout=0.3) as world:
            await world.reflexes.add("r", ALWAYS)
    assert peer.ending == "gentle"


def test_a_reset_mutes_later_clients_but_our_goodbye_does_not():
    with mocks.simulator(lockstep=False, faults=mocks.Faults(reset_mutes=True)) as server:
        with server.connect_sync() as world:
            world.reflexes.add("stream", ALWAYS, [actions.Sense("A")] * 5)
        with Controller(server.port) as killed:
            killed.send("print,hello\n")
            assert killed.socket.recv(1, socket.MSG_PEEK)
        with pytest.raises(pagiclient.WorldTimeout, match=r"Shift\+Ctrl\+R"):
            server.connect_sync(timeout=0.3)


def test_importing_the_client_loads_nothing_heavy():
    code = "import pagiclient, sys; pagiclient.connect_sync; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "sklearn", "mocks", "analysis", "collectors"} & {*modules}


async def test_a_reading_from_before_a_change_is_never_replaced_by_one_from_after():
    answers = iter([[], ["A,1"], ["A,1"]])
    with ScriptedWorld(lambda r: next(answers) if r == "sensorRequest,A" else None) as peer:
        async with connect(peer) as world:
            look = actions.Sense("A")
            before, _, after = await world.attempt(look, actions.turn(57.3), look)
    assert isinstance(before, pagiclient.ReplyLost)
    assert after.degrees == pytest.approx(57.3, abs=0.01)


async def test_events_still_come_after_a_time_out():
    with ScriptedWorld(lambda r: [] if "sensorRequest,A" in peer.heard else None) as peer:
        async with connect(peer, timeout=0.2) as world:
            with pytest.raises(pagiclient.WorldTimeout, match="did not answer within"):
                await world.guy.angle()
            peer.say("RD,10,0")
            assert await anext(world.events(5)) == pagiclient.Reward(10, 0)


async def test_a_reflex_that_is_replaced_within_one_batch_is_still_ours():
    with ScriptedWorld() as peer:
        async with connect(peer) as world:
            await world.reflexes.add("r", ALWAYS)
            await asyncio.gather(world.reflexes.remove("r"), world.reflexes.add("r", ALWAYS))
    assert peer.heard.count("removeReflex,r") == 2


@pytest.mark.parametrize("calls_after", [1, 2])
async def test_a_full_disk_is_reported_and_our_reflexes_still_go(
    tmp_path, monkeypatch, calls_after
):
    def fill_disk(recorder):
        recorder.failure = pagiclient.RecordingError("full")
        raise recorder.failure

    async def session():
        async with connect(peer, record=tmp_path / "run.jsonl") as world:
            await world.reflexes.add("r", ALWAYS)
            monkeypatch.setattr("pagiclient.recording.Recorder._flush", fill_disk)
            await world.tick(calls_after)

    with ScriptedWorld() as peer, pytest.raises(pagiclient.RecordingError, match="full"):
        await session()
    assert ("removeReflex,r" in peer.heard, peer.ending) == (True, "gentle")


def test_a_blocking_world_that_is_never_closed_leaves_gently_at_exit():
    with ScriptedWorld() as peer:
        code = (
            f"import pagiclient as p; p.connect_sync(port={peer.port}).reflexes.add('r', p.ALWAYS)"
        )
        subprocess.run([sys.executable, "-c", code], check=True)
    assert ("removeReflex,r" in peer.heard, peer.ending) == (True, "gentle")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_terminated_command_leaves_gently():
    with ScriptedWorld() as peer:
        command = [PAGI, "send", "--port", str(peer.port), "setReflex,r,go", "--wait", "99999999"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.terminate()
    assert ("removeReflex,r" in peer.heard, peer.ending) == (True, "gentle")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_blocking_world_raises_in_a_forked_child_and_still_serves_its_parent():
    code = """
import os, signal, sys, pagiclient
with pagiclient.connect_sync(port=int(sys.argv[1])) as world:
    if os.fork() == 0:
        signal.alarm(20)
        try:
            world.guy.angle()
        except pagiclient.ConnectionFailed as error:
            sys.exit(print(error))
    print(os.wait()[1], world.guy.angle())
"""
    with ScriptedWorld() as peer:
        said = subprocess.check_output([sys.executable, "-c", code, str(peer.port)], text=True)
    assert said.endswith("Connect again in each process.\n0 0.0\n")
