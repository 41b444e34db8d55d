"""An action has the same effect for each second of a world's time, or the pace is refused."""

import asyncio
import contextlib
import math

import pytest

import mocks
from collectors.gym import PagiWorldEnv
from pagiclient import InputError, PagiError
from tests.taskfiles import write_task

UP, STILL = [0, 1, 0, 0, 0, 0], [0] * 6
THRUST = 1000 * 0.02 * 70 / 50  # units/s²: 70 impulses a second on a mass of 50


@contextlib.contextmanager
def running(step=None, *, is_local=True, task=None, lose=0.0, extra_actions=(), **world):
    faults = mocks.Faults(stall=bool(step), stall_seconds=step or 0, lose=lose)
    options = {"task": task, "drop": [], "sensors": ["position", "velocity", "hands", "angle"]}
    with (
        mocks.simulator(faults=faults, **world) as server,
        PagiWorldEnv(port=server.port, extra_actions=extra_actions, **options) as env,
    ):
        env._world.is_local = is_local
        yield env


def change(env, action, steps, key="position"):
    env.reset()
    seen = [env.step(action)[0][key] for _ in range(steps + 1)]
    return seen[-1] - seen[0]


@pytest.mark.parametrize("step", [1 / 70, 0.04, 0.1])
def test_a_second_of_thrust_lifts_him_as_newton_says(step, dialect):
    with running(step, dialect=dialect) as env:
        assert change(env, UP, round(1 / step))[1] == pytest.approx((THRUST - 9.81) / 2, rel=0.1)


@pytest.mark.parametrize("step", [1 / 70, 0.1])
def test_a_second_of_force_moves_a_hand_against_its_drag(step):
    with running(step) as env:
        left, _ = change(env, [0, 0, 0, -0.1, 0, 0], round(1 / step), "hands")
    assert left[1] == pytest.approx(-5 * 0.02 * 70 / math.e, rel=0.1)


@pytest.mark.parametrize("step", [1 / 70, 0.04, 0.1])
def test_a_second_of_turning_at_half_speed_is_a_right_angle(step):
    with running(step, extra_actions="turn") as env:
        (degrees,) = change(env, [*STILL, 0.5], round(1 / step), "angle")
    assert degrees == pytest.approx(90, rel=0.05)


@pytest.mark.parametrize("step", [1 / 70, 0.1])
@pytest.mark.parametrize("wait", range(4))  # each way in which frames and physics steps line up
def test_a_held_jump_is_one_jump(step, wait):
    with running(step, extra_actions="jump") as env:
        env.reset()
        for _ in range(wait):
            env.step([*STILL, 0])
        speeds = [env.step([*STILL, 1])[0]["velocity"][1] for _ in range(5)]
    assert max(speeds) == pytest.approx(30_000 * 0.02 / 50, abs=1.1)


@pytest.mark.parametrize("gravity", [(0, 0), (-15, 5)], ids=str)
@pytest.mark.parametrize("is_local", [True, False])
def test_neither_gravity_nor_our_files_are_needed(tmp_path, gravity, is_local):
    task = write_task(tmp_path / "space.tsk", gravity=gravity)
    with running(0.06, task=task, is_local=is_local) as env:
        env._world.guy.settle = lambda: asyncio.sleep(0)  # there is no floor to rest on
        pushed, free = (change(env, action, 17, "velocity") for action in (UP, STILL))
    assert (pushed - free)[1] == pytest.approx(THRUST, rel=0.1)


def test_lost_replies_lose_no_force():
    with running(0.02, lose=0.05) as env:
        assert acceleration(env) == pytest.approx(THRUST - 9.81, rel=0.2)


def acceleration(env):
    """From v² = 2as, which needs no clock. None if the episode was truncated."""
    start = env.reset()[0]["position"][1]
    for _ in range(200):
        seen, _, _, truncated, _ = env.step(UP)
        if truncated:
            return None
        if (height := seen["position"][1] - start) > 6:
            return seen["velocity"][1] ** 2 / (2 * height)
    return 0


@pytest.mark.parametrize(("dialect", "is_local"), [("text", True), ("json", False)])
def test_a_paced_world_is_timed_with_an_item_or_by_the_wall(dialect, is_local):
    def measure():
        with running(lockstep=False, dialect=dialect, is_local=is_local) as env:
            return acceleration(env)

    newton = pytest.approx(THRUST - 9.81, rel=0.2)
    assert any(measure() == newton for _ in range(4))  # a busy machine can stall any one flight


def test_the_wall_is_not_trusted_in_lockstep():
    with running(is_local=False) as env, pytest.raises(InputError, match="cannot be timed"):
        env.reset()


def test_a_slow_world_is_refused_before_any_episode():
    with running(0.15) as env, pytest.raises(PagiError, match="fewer than 8 steps"):
        env.reset()


@pytest.mark.parametrize("frames", [20, 200])
def test_a_pause_truncates_the_episode_if_a_force_was_held(frames):
    with running() as env:
        env.reset()
        env.world.tick(frames)
        assert not env.step(UP)[3]
        env.world.tick(frames)
        _, _, terminated, truncated, _ = env.step(STILL)
        assert (terminated, truncated) == (False, True)
        assert abs(env.world.guy.velocity().y) < 1  # no kick made up for the pause
        with pytest.raises(PagiError, match=r"longer than usual.*reset"):
            env.step(STILL)
