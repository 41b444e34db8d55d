"""Holding an action for several frames is the same as repeating the step."""

import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import collectors
import mocks
from collectors.gym import PagiWorldEnv
from pagiclient import InputError, Scene

FEAST = Scene(guy=(0, -2.86)).add("apple", 0, -1).add("bacon", 0.2, 0.2)
OPTIONS = {"task": FEAST, "meals": None, "extra_actions": ["grip", "jump", "turn"]}
ACTIONS = [[0] * 10, *np.random.default_rng(0).uniform(-1, 1, (2, 10))]
HELD = 40


def play(frame_skip, **options):
    """The last observation under each action, and the rewards that it earned."""
    with PagiWorldEnv(frame_skip=frame_skip, **OPTIONS, **options) as env:
        env.reset(seed=0)
        runs = [[env.step(action) for _ in range(HELD // frame_skip)] for action in ACTIONS]
    return [(steps[-1][0], sum(step[1] for step in steps)) for steps in runs]


def test_it_is_the_same_as_repeating_the_step():
    repeated = play(1)
    assert repeated[0][1] == 10 + 100
    assert data_equivalence(play(HELD), repeated, exact=True)
    assert data_equivalence(play(4), repeated, exact=True)


def test_on_a_running_world_too(dialect):
    def on_a_server(frame_skip):
        with mocks.simulator(dialect) as server:
            return play(frame_skip, port=server.port)

    for (held, reward), (repeated, total) in zip(on_a_server(8), on_a_server(1), strict=True):
        assert reward == total
        # Forces are scaled by the measured pace there, which the first few frames make inexact.
        assert held["position"] == pytest.approx(repeated["position"], abs=0.01)


def test_a_recorded_step_has_the_time_of_its_first_frame(tmp_path):
    play(10, record=tmp_path / "run.jsonl")
    steps = collectors.load(tmp_path / "run.jsonl", "steps")
    play(1, record=tmp_path / "each.jsonl")
    each = collectors.load(tmp_path / "each.jsonl", "steps")
    assert [*steps.step] == [*range(1, 13)]
    assert [*steps.world_time] == [*each.world_time[::10]]
    assert steps.reward.sum() == 110


def test_a_copy_and_a_video_keep_the_pace():
    with PagiWorldEnv(frame_skip=5) as env, pickle.loads(pickle.dumps(env)) as copy:
        assert copy.metadata["render_fps"] == 14
    assert PagiWorldEnv.metadata["render_fps"] == 70


@pytest.mark.parametrize("frame_skip", [0, -1, 701, 2.5, "4", None])
def test_a_refusal_gives_the_range(frame_skip):
    with pytest.raises(InputError, match="whole number from 1 to 700"):
        PagiWorldEnv(frame_skip=frame_skip)
