import json
import signal
import sys
import time

import pytest

import mocks
import pagiclient
from pagiclient import ReplayMiss
from tests.support import Controller, json_request, serving, wait_until

HEADER = {
    "format": "pagiclient-recording",
    "version": 1,
    "dialect": "text",
    "source": "live",
    "origin": "live",
    "started": "",
    "versions": {},
    "task": None,
    "seed": None,
    "trials": None,
    "settings": {},
    "columns": [],
}
SESSION = [
    (["sensorRequest,A", "addForce,BR,90"], ["A,0", "BR,1"]),
    ([], ["SC,hello"]),
    (["sensorRequest,A"], ["A,1.570796"]),
    (["createItem,a,C:\\lab\\box.png,0,0,1,1,0,0,1"], ["createItem,a,OK"]),
]


@pytest.fixture
def recorded(tmp_path):
    def write(batches=SESSION, gap=0.0, **header):
        records = [
            {"t": gap * number, "took": 0, "send": send, "recv": recv}
            for number, (send, recv) in enumerate(batches)
        ]
        path = tmp_path / "run.jsonl"
        path.write_text("".join(json.dumps(r) + "\n" for r in [HEADER | header, *records]))
        return path

    return write


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_requests_may_be_split_into_any_writes(recorded, size):
    stream = "sensorRequest,A\n\naddForce,BR,90.0\nsensorRequest,A\n"
    with mocks.replay(recorded(SESSION[:3])) as server, Controller(server.port) as controller:
        for start in range(0, len(stream), size):
            controller.send(stream[start : start + size])
        assert [controller.read() for _ in range(4)] == ["A,0", "BR,1", "SC,hello", "A,1.570796"]


def test_a_batch_may_be_sent_one_request_at_a_time_and_from_another_folder(recorded):
    with mocks.replay(recorded()) as server, Controller(server.port) as controller:
        assert controller.ask("sensorRequest,A") == "A,0"
        assert controller.ask("addForce,BR,90") == "BR,1"
        assert controller.read() == "SC,hello"
        assert controller.ask("sensorRequest,A") == "A,1.570796"
        assert controller.ask("createItem,a,/home/b/box.png,0,0,1,1,0,0,1") == "createItem,a,OK"


def test_lines_keep_their_recorded_order(recorded):
    lines = ["ERR,formattingError", "print,OK", "TB,z,LG", "LHG,1"]
    path = recorded([(["print,a", "sensorRequest", "addForce,LHG,0"], lines)])
    with mocks.replay(path) as server, Controller(server.port) as controller:
        controller.send("print,a\nsensorRequest\naddForce,LHG,0\n")
        assert [controller.read() for _ in lines] == lines


@pytest.mark.parametrize(
    ("requests", "words"),
    [
        (
            ["sensorRequest,A", "addForce,BR,45"],
            r"request 2: .*never recorded.*nearest is `addForce,BR,90`: amounts was \(90.0,\)",
        ),
        (["addForce,BR,90"], "out of order.*`sensorRequest,A` is next"),
        (["sensorRequest,A", "addForce,BR,90", "addForce,BR,90"], "is used up"),
        (["createItem,a,other.png,0,0,1,1,0,0,1"], "image was 'box.png', and is now 'other.png'"),
        (["\xff\x00"], "never recorded"),
    ],
)
def test_a_miss_reaches_the_controller_and_the_owner(recorded, requests, words):
    heard = []

    def session():
        with mocks.replay(recorded()) as server, Controller(server.port) as controller:
            controller.send("".join(request + "\n" for request in requests))
            heard.extend(iter(controller.read, ""))  # until the connection closes

    with pytest.raises(ReplayMiss, match=words) as miss:
        session()
    assert heard[-1] == f"ERR,replayMiss,{miss.value}"


def test_our_client_raises_a_miss_itself(recorded, dialect):
    def session():
        with mocks.replay(recorded([], dialect=dialect)) as server, server.connect_sync() as world:
            assert (world.dialect, world.source, world.origin) == (dialect, "replay", "live")
            with pytest.raises(ReplayMiss, match="holds no requests"):
                world.guy.jump()

    with pytest.raises(ReplayMiss, match="holds no requests"):
        session()


@pytest.mark.parametrize(("line", "words"), [("sensorRequest,A", "in JSON"), ("{}\r", "ends in")])
def test_a_request_that_json_would_wait_on_for_ever_is_a_miss(recorded, line, words):
    with (
        pytest.raises(ReplayMiss, match=words),
        mocks.replay(recorded([], dialect="json")) as server,
        Controller(server.port) as controller,
    ):
        controller.ask(line)


def test_loose_gives_each_request_its_next_reply_and_events_in_their_place(recorded):
    def session():
        with mocks.replay(recorded(), loose=True) as server, Controller(server.port) as controller:
            assert controller.ask("createItem,a,box.png,0,0,1,1,0,0,1") == "SC,hello"
            assert controller.read() == "createItem,a,OK"
            assert [controller.ask("sensorRequest,A") for _ in range(2)] == ["A,0", "A,1.570796"]
            controller.ask("sensorRequest,A")

    with pytest.raises(ReplayMiss, match="used up"):
        session()


def test_a_controller_that_only_listens_gets_the_events(recorded):
    path = recorded([([], ["RD,10,0"])])
    with mocks.replay(path) as server, Controller(server.port) as controller:
        assert controller.read() == "RD,10,0"


def test_the_recorded_pace_is_kept_on_request(recorded):
    path = recorded([(["print,a"], ["print,OK"])] * 2, gap=0.2)
    with mocks.replay(path, paced=True) as server:
        start = time.monotonic()
        with Controller(server.port) as controller:
            assert [controller.ask("print,a") for _ in range(2)] == ["print,OK"] * 2
        assert time.monotonic() - start >= 0.19


def test_a_task_file_may_lie_in_another_folder(recorded):
    path = recorded([(["loadTask,/old/hero.tsk"], ["loadTask,/old/hero.tsk,OK"])])
    with mocks.replay(path) as server, Controller(server.port) as controller:
        assert controller.ask("loadTask,hero.tsk") == "loadTask,hero.tsk,OK"


def controller_story(world):
    story = [world.states.active()]  # in JSON, this is much like the probe
    world.items.drop("apple", -2.7, 1)
    story += [world.pending_events(), world.guy.walk_to(-2.5)]
    while not (events := world.pending_events()):
        world.tick()
        story.append("waited")
    world.reflexes.add("r", pagiclient.state("never"))
    return [*story, events]


@pytest.mark.parametrize("loose", [False, True])
@pytest.mark.parametrize("through_proxy", [False, True])
def test_our_client_lives_the_same_story_again(tmp_path, dialect, loose, through_proxy):
    path = tmp_path / "run.jsonl.gz"
    with mocks.simulator(dialect) as sim:
        with sim.connect_sync() as world:
            world.states.set("earlier")
        if through_proxy:
            with mocks.proxy(path, sim.host, sim.port) as proxy, proxy.connect_sync() as world:
                story = controller_story(world)
        else:
            with sim.connect_sync(record=path) as world:
                story = controller_story(world)
    assert (story[0], story[-1]) == (("earlier",), [pagiclient.Reward(10, 0)])
    with mocks.replay(path, loose=loose) as server:
        for _ in range(2):
            with server.connect_sync() as world:
                assert controller_story(world) == story


def test_a_reading_that_a_fault_takes_is_given_when_it_is_asked_again(recorded):
    path = recorded(
        [(["sensorRequest,BP", "sensorRequest,S"], [f"BP,{n},0", "S,0,0"]) for n in range(8)]
    )
    faults = mocks.Faults(lose=0.15, seed=4)
    with mocks.replay(path, faults=faults) as server, server.connect_sync() as world:
        assert [world.sense("BP", "S")["BP"].x for _ in range(8)] == [*range(8)]


def test_a_reading_is_not_repeated_once_a_copy_of_it_got_through(recorded, monkeypatch):
    path = recorded([(["sensorRequest,BP"], [f"BP,{n},0"]) for n in range(2)])
    losses = []
    monkeypatch.setattr(
        "mocks.sender.LineSender._happens", lambda _, chance: chance and losses and losses.pop(0)
    )
    with mocks.replay(path, faults=mocks.Faults(lose=1)) as server, server.connect_sync() as world:
        # The reading, its repeat, then one of two copies; a barrier follows each try.
        losses += [True, False, True, False, True, False, False]
        assert [world.sense("BP")["BP"].x for _ in range(2)] == [0, 1]


def test_a_damaged_recording_is_told_to_the_controller(recorded):
    path = recorded()
    path.write_text(path.read_text().replace('"SC,hello"]', "oops"))
    with (
        pytest.raises(ReplayMiss, match="damaged at line 3"),
        mocks.replay(path) as server,
        server.connect_sync() as world,
    ):
        world.run(pagiclient.actions.Sense("A"), pagiclient.actions.turn(90))


def test_json_requests_are_compared_by_meaning(recorded):
    reply = '{"type":"A","x":0.0,"y":0.0}'
    path = recorded([([json_request("sensorRequest", "A")], [reply])], dialect="json")
    with serving("replay", path) as (_, port), Controller(port) as controller:
        assert controller.ask('{"stringContent": "A", "messageType": "sensorRequest"}') == reply


PRINTS = [([f"print,{word}"], ["print,OK"]) for word in "abc"]


def play(path, *connections, **options):
    """Each connection prints its letters."""
    with mocks.replay(path, **options) as server:
        for letters in connections:
            with Controller(server.port) as controller:
                for letter in letters:
                    controller.ask(f"print,{letter}")


@pytest.mark.parametrize(
    ("connections", "words"),
    [
        (["a"], "request 2: .*stopped early.* 2 of .*Next is `print,b`"),
        (["abc", "ab"], "request 3: .*stopped early"),
        ([], "request 1: no controller sent it.* 3 of"),
        ([""], "request 1: no controller sent it"),
    ],
)
def test_unplayed_requests_fail_a_strict_replay_only(recorded, connections, words):
    with pytest.raises(ReplayMiss, match=words):
        play(recorded(PRINTS), *connections)
    play(recorded(PRINTS), *connections, loose=True)


def test_a_controller_that_is_still_connected_has_stopped_early_too(recorded, monkeypatch):
    monkeypatch.setattr("mocks.server._LAST_REQUESTS_WAIT", 0.01)
    server = mocks.replay(recorded(PRINTS)).__enter__()
    with Controller(server.port) as controller:
        controller.ask("print,a")
        with pytest.raises(ReplayMiss, match="stopped early"):
            server.__exit__(None, None, None)


def test_each_segment_must_be_played_and_a_port_check_takes_none(recorded):
    path = recorded(PRINTS)
    path.write_text(path.read_text() * 2)
    play(path, "", "abc", "abc", segment=None)
    play(path, "abc", segment=2)
    with pytest.raises(ReplayMiss, match="segment 2, request 1"):
        play(path, "abc", segment=None)


def test_unplayed_requests_do_not_hide_another_error(recorded):
    with pytest.raises(KeyError, match="mine"), mocks.replay(recorded(PRINTS)):
        raise KeyError("mine")


def test_requests_that_are_still_on_their_way_count_as_played(recorded):
    path = recorded([(["say,P,bye,1,0,0"], [])])
    for _ in range(20):
        with mocks.replay(path) as server, Controller(server.port) as controller:
            controller.send("say,P,bye,1,0,0\n")
        assert server.service.unplayed.begun == {1}


def test_a_controller_is_not_blamed_for_a_connection_that_a_fault_cut(recorded):
    with (
        mocks.replay(recorded(PRINTS), faults=mocks.Faults(drop=1)) as server,
        Controller(server.port) as controller,
    ):
        controller.send("print,a\n")
        wait_until(lambda: not server.has_clients())
    assert server.service.misses == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
@pytest.mark.parametrize(("letters", "status"), [("ab", 1), ("abc", 0)])
def test_the_command_fails_if_the_controller_stopped_early(recorded, letters, status):
    with serving("replay", recorded(PRINTS)) as (process, port):
        with Controller(port) as controller:
            for letter in letters:
                controller.ask(f"print,{letter}")
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == status
        assert ("Next is `print,c`" in process.stderr.read()) == bool(status)
