import pickle
import subprocess
import sys
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import mocks
import pagiclient
from collectors.gym import PagiWorldEnv
from tests.support import unused_port, wait_until
from tests.taskfiles import FLOOR, saved, write_task

STILL, RIGHT = np.zeros(6), np.array([1.0, 0, 0, 0, 0, 0])
APPLE, BACON, TOXIN, BLOCK = 1, 2, 3, 13  # in a task file
FOOD, POISON, OTHER = range(3)


def make(**options):
    return gymnasium.make("collectors.gym:PagiWorld-v0", **options)


def episode(env, action, seed=0):
    """Every step's result, until the episode is over."""
    env.reset(seed=seed)
    steps = [env.step(action)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(action))
    return steps


def rewards(steps):
    return [reward for _, reward, *_ in steps if reward]


@pytest.fixture
def lunch(tmp_path):
    return write_task(tmp_path / "a lunch.tsk", FLOOR, saved(APPLE, 3.5, 0.2))


@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_own_checks_without_a_warning():
    with make(render_mode="rgb_array") as env:
        check_env(env.unwrapped)


def test_a_seed_repeats_an_episode_whatever_came_before():
    pushes = np.random.default_rng(0).uniform(-1, 1, (40, 6))

    def run(env, seed):
        return [env.reset(seed=seed), *map(env.step, pushes)]

    with make() as used, make() as fresh:
        other = run(used, 2)
        again, first = run(used, 1), run(fresh, 1)
    assert data_equivalence(first, again, exact=True)
    assert not data_equivalence(first[0], other[0])


def test_walking_to_what_he_sees_earns_its_endorphins():
    with make(drop=["apple", "poison"], sensors=["peripheral"]) as env:
        view = env.reset(seed=0)[0]["peripheral"]
        food_x = -14.5 + 2 * view[FOOD].nonzero()[1].mean()
        assert rewards(episode(env, np.sign(food_x) * RIGHT)) == [10]
        assert rewards(episode(env, -np.sign(food_x) * RIGHT)) == [-10]


def test_observations_describe_the_scene(tmp_path):
    task = write_task(tmp_path / "t.tsk", FLOOR, saved(BLOCK, 9.5, 6.5), saved(TOXIN, -8.5, 4.5))
    with make(task=task) as env:
        seen, info = env.reset()
    assert info == {"source": "sim"}
    assert seen["position"] == pytest.approx([0, 0], abs=0.05)
    assert seen["hands"] == pytest.approx(np.array([[-3, 2], [3, 2]]), abs=0.05)
    assert seen["touch"].nonzero()[0].tolist() == [4]  # the underside
    assert np.argwhere(seen["peripheral"]).tolist() == [[POISON, 2, 3], [OTHER, 3, 12]]
    assert not seen["detailed"].any()


def test_a_step_is_a_frame_and_forces_are_scaled_and_clipped(tmp_path):
    with make(task=write_task(tmp_path / "space.tsk", gravity=(0.0, 0.0))) as env:
        env.reset()
        env.step(0.5 * RIGHT)
        env.step(7 * RIGHT)
        start = [env.step(STILL) for _ in range(3)][-1][0]["position"][0]
        seen = [env.step(STILL) for _ in range(14)][-1][0]
    speed = (500 + 1000) * 0.02 / 50
    assert seen["velocity"] == pytest.approx([speed, 0], abs=1e-4)
    assert seen["position"][0] - start == pytest.approx(speed * 14 / 70, abs=1e-4)


def test_meals_say_when_an_episode_ends(tmp_path):
    task = write_task(tmp_path / "t.tsk", saved(APPLE, 0, -4), saved(BACON, 0, -9), gravity=(0, 0))
    down = [0, -1, 0, 0, 0, 0]
    for meals, eaten in (1, [10]), (2, [10, 100]):
        with make(task=task, meals=meals, sensors="angle") as env:
            steps = episode(env, down)
        assert (rewards(steps), steps[-1][1:4]) == (eaten, (eaten[-1], True, False))


def test_falling_out_of_the_world_ends_an_episode(tmp_path):
    with make(task=write_task(tmp_path / "t.tsk", gravity=(0, -200)), sensors="position") as env:
        seen, _, terminated, truncated, _ = episode(env, STILL)[-1]
    assert (seen["position"][1] < -120, terminated, truncated) == (True, True, False)


def test_an_unread_reward_does_not_reach_the_next_episode():
    with make(max_episode_steps=5) as env:
        env.reset(seed=0)
        env.unwrapped.world.items.drop("bacon", -2.7, -2)
        env.unwrapped.world.tick(3)
        assert rewards([env.step(STILL)]) == [100]
        env.unwrapped.world.items.drop("bacon", -2.7, -2)
        env.unwrapped.world.tick(3)
        assert rewards(episode(env, STILL)) == []


def test_the_picture_shows_him_and_the_floor_where_they_are():
    with make(render_mode="rgb_array") as env:
        env.reset(seed=0)
        picture = env.render()

    def colour_at(x, y):  # the camera is centred on (-0.8, 2) and shows 40 units of height
        return tuple(picture[round(240 - 12 * (y - 2)), round(320 + 12 * (x + 0.8))])

    assert (picture.shape, picture.dtype) == ((480, 640, 3), np.uint8)
    assert len({colour_at(-2.7, -2.86), colour_at(-2, -5.7), colour_at(0, 15)}) == 3
    assert colour_at(-2.7, -2.86) == colour_at(-1.9, -2.86) != colour_at(-1.2, -2.86)


def test_a_task_resets_a_running_world(lunch, dialect):
    with mocks.simulator(dialect) as server, make(port=server.port, task=lunch) as env:
        assert [rewards(episode(env, RIGHT)) for _ in range(2)] == [[10], [10]]
        seen, _ = env.reset()
    assert [seen["position"][0], seen["velocity"][0]] == pytest.approx([0, 0], abs=0.05)


def test_lost_replies_do_not_stop_a_step():
    faults = mocks.Faults(lose=0.02)
    with mocks.simulator(faults=faults) as server, make(port=server.port, drop=[]) as env:
        start = env.reset()[0]["position"][0]
        assert [env.step(RIGHT) for _ in range(30)][-1][0]["position"][0] > start + 1


def test_a_running_world_without_a_task_resets_to_the_default_scene(dialect):
    with mocks.simulator(dialect) as server, make(port=server.port, max_episode_steps=40) as env:
        first, _ = env.reset(seed=1)
        assert episode(env, [1, 1, 0, 0, 0, 0])[-1][0]["position"][1] > -1
        again, _ = env.reset(seed=1)
    assert [*again["position"], *again["velocity"]] == pytest.approx([-2.7, -2.87, 0, 0], abs=0.03)
    assert (again["peripheral"] == first["peripheral"]).all()


def test_a_scene_starts_each_episode_in_any_world():
    scene = pagiclient.Scene(guy=(0, -2.86)).add("apple", 3, -4).box("pebble", -5, -4)
    with mocks.simulator("json") as server:
        for world in {}, {"port": server.port}:
            with make(task=scene, sensors="position", **world) as env:
                assert [rewards(episode(env, RIGHT)) for _ in range(2)] == [[10], [10]]
                env.reset()
                assert env.unwrapped.world.items.info("pebble").x == pytest.approx(-5.5, abs=0.01)


def test_a_world_on_another_machine_needs_a_task_file_of_its_own(monkeypatch):
    with mocks.simulator() as server:
        with make(port=server.port) as env:
            env.reset()
            env.unwrapped._world.is_local = False
            with pytest.raises(pagiclient.PagiError, match="only be reset by loading a task"):
                env.reset()
        monkeypatch.setattr("pagiclient.connection.link.SocketLink.is_local", lambda link: False)
        with pytest.raises(pagiclient.InputError, match="a world on another cannot open"):
            make(port=server.port, task="jar")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"render_mode": "human"}, "only render_mode"),
        ({"sensors": ["smell"]}, "no sensor 'smell'"),
        ({"sensors": []}, "at least one of the sensors position"),
        ({"drop": "aple"}, "no stock item 'aple'. Did you mean 'apple'"),
        ({"extra_actions": ["grab"]}, "no extra action 'grab'"),
        ({"meals": 0}, "at least 1"),
    ],
)
def test_a_bad_option_is_named(options, problem):
    with pytest.raises(pagiclient.InputError, match=problem):
        PagiWorldEnv(**options)


@pytest.mark.parametrize("action", [[1, 0], [np.nan] * 6, "left"])
def test_a_bad_action_is_refused(action):
    with make() as env:
        env.reset()
        with pytest.raises(pagiclient.InputError, match="6 finite numbers"):
            env.unwrapped.step(action)


def test_a_pickled_environment_gives_the_same_episodes():
    with make(drop=["bacon", "poison"], sensors="peripheral") as env:
        first = env.reset(seed=3)
        with pickle.loads(pickle.dumps(env)) as copy:
            assert data_equivalence(copy.reset(seed=3), first, exact=True)


def test_a_running_world_suits_stable_baselines(lunch):
    """`make_vec_env` asks for pictures unasked, and its vector resets after each episode."""
    with (
        mocks.simulator() as server,
        make(render_mode="rgb_array", port=server.port, task=lunch) as env,
    ):
        assert env.render_mode is None
        assert [rewards(episode(env, RIGHT)) for _ in range(2)] == [[10], [10]]


def test_two_environments_on_one_world_both_stop(lunch, dialect):
    with mocks.simulator(dialect) as server, make(port=server.port, task=lunch) as first:
        first.reset()
        with make(port=server.port, task=lunch) as second:
            second.reset()
            with pytest.raises(pagiclient.Interference, match="Another controller"):
                first.step(RIGHT)
            with pytest.raises(pagiclient.Interference, match="Another controller"):
                second.step(RIGHT)


def test_a_client_that_only_reads_does_no_harm():
    with mocks.simulator() as server, make(port=server.port) as env, server.connect_sync() as other:
        env.reset()
        x = other.guy.position().x
        assert env.step(STILL)[0]["position"][0] == pytest.approx(x)


def test_no_thread_outlives_an_environment_or_a_failure_to_make_one():
    before = set(threading.enumerate())
    with make() as env:
        env.reset()
    with pytest.raises(pagiclient.InvalidCommand, match="timeout must be above 0"):
        make(timeout=0)
    with pytest.raises(pagiclient.ConnectionFailed, match="title screen"):
        make(port=unused_port())
    wait_until(lambda: set(threading.enumerate()) <= before)
    with pytest.raises(pagiclient.ConnectionFailed, match="closed"):
        env.reset()


def test_only_the_environment_needs_gymnasium():
    script = (
        "import sys; sys.modules['gymnasium'] = None; from collectors import *; print('fine'); "
        "import collectors.gym"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "fine\n"
    assert "pip install gymnasium" in result.stderr
