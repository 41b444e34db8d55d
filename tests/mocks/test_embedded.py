"""The embedded simulator differs from one behind a socket only in how it is reached."""

import asyncio
import functools
import re
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import collectors
import mocks
from collectors.gym import PagiWorldEnv
from collectors.tasks import TASKS
from mocks.sim.physics import Physics
from pagiclient import ConnectionFailed, InvalidCommand, Scene, WorldTimeout, actions
from pagiclient.connection.batcher import Batcher

# What differs between any two runs: wall times, the barriers' random tag and the scratch folder.
_CHANCE = re.compile(
    r'"(t|took|time|timestamp|missed|started)":[^,]*|pagi-sync-\w+|pagi-\w{8}(?=[/\\])'
)


def lines(path):
    return _CHANCE.sub("", path.read_text("utf-8")).splitlines()


@pytest.fixture
def embedded_in(dialect, monkeypatch):
    """Tasks and Gymnasium offer no choice of dialect, since it changes nothing that they show."""
    simulator = functools.partial(mocks.EmbeddedSimulator, dialect)
    monkeypatch.setattr(mocks, "EmbeddedSimulator", simulator)
    return dialect


@pytest.mark.parametrize("task", TASKS)
def test_a_task_records_the_same_lines_as_through_a_socket(
    task, embedded_in, tmp_path, monkeypatch
):
    monkeypatch.setattr(TASKS[task], "keeps_wall_time", False)
    settings = {"rate": 1000, "explore": True} if task == "sensors" else {}
    collect = functools.partial(collectors.collect, task, trials=2, seed=1, **settings)
    collect(tmp_path / "embedded.jsonl")
    with mocks.simulator(embedded_in) as server:
        collect(tmp_path / "socket.jsonl", port=server.port)
    assert lines(tmp_path / "embedded.jsonl") == lines(tmp_path / "socket.jsonl")
    assert sum('"pagi:trial"' in line for line in lines(tmp_path / "socket.jsonl")) == 2


def test_gymnasium_records_the_same_lines_as_through_a_socket(embedded_in, tmp_path, monkeypatch):
    def play(record):
        with PagiWorldEnv(record=record, extra_actions=["grip", "jump", "turn"]) as env:
            for seed in 0, 1:
                env.reset(seed=seed)
                for action in np.random.default_rng(seed).uniform(-1, 1, (15, 10)):
                    env.step(action)
        return lines(record)

    embedded = play(tmp_path / "embedded.jsonl")
    with mocks.simulator(embedded_in) as server:
        server.game = server.service.game  # so it is reset as an embedded one is
        monkeypatch.setattr(mocks, "EmbeddedSimulator", lambda task: server)
        assert play(tmp_path / "socket.jsonl") == embedded
    assert sum('"pagi:step"' in line for line in embedded) == 30


def test_faults_strike_the_same_lines_as_through_a_socket(dialect, tmp_path):
    faults = mocks.Faults(stall=0.3, stall_seconds=0.05, split=0.05, seed=3)

    def play(simulator, record):
        with simulator.connect_sync(record=record) as world:
            for _ in range(10):
                world.run(actions.push(0, 2000), actions.Sense("BP"))
        return lines(record)

    embedded = play(mocks.EmbeddedSimulator(dialect, faults=faults), tmp_path / "embedded.jsonl")
    with mocks.simulator(dialect, faults=faults) as server:
        assert play(server, tmp_path / "socket.jsonl") == embedded
    assert any('"stall":0.05' in line for line in embedded)


def test_lost_readings_are_asked_for_again(monkeypatch):
    monkeypatch.setattr("pagiclient.connection.schedule.PATIENCE", 0.01)
    with mocks.EmbeddedSimulator().connect_sync() as world:
        expected = world.sense("BP", "S", "A")
    with mocks.EmbeddedSimulator(faults=mocks.Faults(lose=0.1, seed=1)).connect_sync() as world:
        assert [world.sense("BP", "S", "A") for _ in range(8)] == [expected] * 8


@pytest.mark.parametrize(
    ("faults", "error", "words"),
    [
        (mocks.Faults(drop=1), ConnectionFailed, "closed the connection"),
        (mocks.Faults(lose=1), WorldTimeout, "did not answer"),
    ],
)
def test_a_failed_connection_is_reported(faults, error, words):
    with pytest.raises(error, match=words):
        mocks.EmbeddedSimulator(faults=faults).connect_sync(timeout=0.01)


def test_a_refused_timeout_is_reported():
    with pytest.raises(InvalidCommand, match="above 0"):
        mocks.EmbeddedSimulator().connect_sync(timeout=0)


def test_it_starts_no_thread_and_listens_on_no_port(tmp_path, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("started a thread"))
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("listened"))
    assert collectors.collect("conditioning", tmp_path / "run.jsonl", trials=1).source == "sim"
    with PagiWorldEnv() as env:
        assert env.reset()[1] == env.step([0] * 6)[4] == {"source": "sim"}


def test_it_takes_one_connection_at_a_time_and_keeps_its_world():
    simulator = mocks.EmbeddedSimulator(task=Scene(guy=(7, -2.86)))
    with simulator.connect_sync() as world:
        world.states.set("fed")
        with pytest.raises(ConnectionFailed, match="one connection at a time"):
            simulator.connect_sync()
    with pytest.raises(ConnectionFailed, match="has been closed"):
        world.tick()
    with simulator.connect_sync() as world:
        assert ([*world.states.active()], world.guy.position().x) == (["fed"], pytest.approx(7))


def test_a_bug_in_the_simulator_keeps_its_traceback(monkeypatch):
    monkeypatch.setattr(Physics, "step", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError), mocks.EmbeddedSimulator().connect_sync() as world:
        world.tick(5)


@pytest.fixture
def press_ctrl_c(monkeypatch):
    """Have Ctrl+C pressed in the middle of a later step of the physics."""

    def press(after):
        steps, step = iter(range(10**9)), Physics.step

        def interrupted(physics):
            if next(steps) == after:
                signal.raise_signal(signal.SIGINT)
            return step(physics)

        monkeypatch.setattr(Physics, "step", interrupted)

    return press


def test_ctrl_c_cancels_the_call_and_spoils_no_frame(press_ctrl_c):
    simulator = mocks.EmbeddedSimulator(task=Scene(guy=(0, 1000)))
    with simulator.connect_sync() as world:
        press_ctrl_c(after=5)
        with pytest.raises(KeyboardInterrupt):
            world.tick(10**6)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        world.tick()
        steps = int(simulator.game.world.now / 0.02 + 1e-6)
        assert steps < 10
        assert world.guy.velocity().y == pytest.approx(-9.81 * 0.02 * steps, rel=0.05)


def test_ctrl_c_leaves_a_run_that_can_be_resumed(press_ctrl_c, tmp_path):
    path = tmp_path / "run.jsonl"
    press_ctrl_c(after=150)
    with pytest.raises(KeyboardInterrupt) as caught:
        collectors.collect("floating", path, trials=6, seed=1)
    assert "--resume" in caught.value.__notes__[0]
    assert len(collectors.load(path)) == 3
    collectors.collect("floating", path, resume=True)
    assert [*collectors.load(path).trial] == [1, 2, 3, 4, 5, 6]


def test_ctrl_c_while_closing_lets_the_closing_finish(monkeypatch):
    def stop(batcher, usual=Batcher.stop):
        signal.raise_signal(signal.SIGINT)
        usual(batcher)
        finished.append(True)

    finished, simulator = [], mocks.EmbeddedSimulator()
    with monkeypatch.context() as patch:
        patch.setattr(Batcher, "stop", stop)
        world = simulator.connect_sync()
        with pytest.raises(KeyboardInterrupt):
            world.close()
    assert finished == [True]
    with simulator.connect_sync() as world:
        assert world.guy.jump()


def test_a_program_s_own_handler_of_ctrl_c_decides_what_happens(press_ctrl_c):
    heard = []
    with mocks.EmbeddedSimulator().connect_sync() as world:
        usual = signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
        try:
            press_ctrl_c(after=1)
            world.tick(7)
        finally:
            signal.signal(signal.SIGINT, usual)
    assert heard == [signal.SIGINT]


def test_a_signal_that_the_program_leaves_to_the_system_is_not_caught(monkeypatch):
    def step(physics):
        seen.add(signal.getsignal(signal.SIGINT))
        return []

    seen = set()
    with mocks.EmbeddedSimulator().connect_sync() as world:
        monkeypatch.setattr(Physics, "step", step)
        usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            world.tick(3)
        finally:
            signal.signal(signal.SIGINT, usual)
    assert seen == {signal.SIG_DFL}


def test_ctrl_c_ends_a_wait_although_it_reaches_another_thread_as_on_windows():
    pressing = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])

    def wait():
        pressing.start()
        next(world.events(timeout=30))

    with mocks.EmbeddedSimulator().connect_sync() as world:
        start = time.monotonic()
        with pytest.raises(KeyboardInterrupt):
            wait()
    assert time.monotonic() - start < 20


def test_a_loop_like_that_of_windows_is_not_left_with_the_program_s_signals(monkeypatch):
    def new_event_loop(usual=asyncio.new_event_loop):
        signal.set_wakeup_fd(loops_own.fileno())
        return usual()

    with socket.socket() as loops_own:
        loops_own.setblocking(False)
        monkeypatch.setattr(asyncio, "new_event_loop", new_event_loop)
        with mocks.EmbeddedSimulator().connect_sync():
            assert signal.set_wakeup_fd(-1) == -1


async def test_a_cancelled_call_leaves_its_replies_to_nobody():
    async with mocks.EmbeddedSimulator(task=Scene(guy=(7, -2.86))).connect() as world:
        for turns in range(5):
            call = asyncio.create_task(world.guy.velocity())
            for _ in range(turns):
                await asyncio.sleep(0)
            call.cancel()
            assert (await world.guy.position()).x == pytest.approx(7)


async def test_blocking_calls_work_inside_a_running_loop_as_in_a_notebook(tmp_path):
    assert collectors.collect("conditioning", tmp_path / "run.jsonl", trials=1).trials == 1
    with PagiWorldEnv(task=Scene(guy=(7, -2.86))) as env:
        env.reset()
        assert env.step([0] * 6)[0]["position"][0] == pytest.approx(7)


def test_a_world_can_move_into_a_loop_and_out_again():
    async def jump():
        return world.guy.jump()

    with mocks.EmbeddedSimulator().connect_sync() as world:
        assert asyncio.run(jump())
        world.tick(2)
        assert world.guy.velocity().y > 10


def test_one_thread_can_wait_for_an_event_that_another_causes():
    with mocks.EmbeddedSimulator().connect_sync() as world, ThreadPoolExecutor(1) as pool:
        event = pool.submit(next, world.events(timeout=20))
        here = world.guy.position()
        world.items.drop("apple", here.x, here.y + 1.5)
        world.tick(30)
        assert event.result().amount == 10
