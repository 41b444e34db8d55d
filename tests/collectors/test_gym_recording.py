"""Gymnasium's further actions, and its recordings."""

import pickle

import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

import collectors
import mocks
import pagiclient
from collectors.gym import PagiWorldEnv
from pagiclient.recording import Mark, marks, read_records

NAME = "collectors.gym:PagiWorld-v0"
ALL = {"extra_actions": ["turn", "jump", "grip"], "sensors": ["position", "angle"]}


def action(env, **shares):
    return [shares.get(name, 0) for name in env.unwrapped.action_names]


@pytest.mark.filterwarnings("error")
def test_further_actions_follow_the_forces_in_one_order():
    with gymnasium.make(NAME, task="choice", **ALL) as env:
        assert env.unwrapped.action_names[6:] == ["left_grip", "right_grip", "jump", "turn"]
        assert env.action_space.shape == (10,)
        check_env(env.unwrapped, skip_render_check=True)


def test_a_hand_holds_on_while_its_grip_is_above_zero():
    scene = pagiclient.Scene().box("ball", -0.22, 0.65, mass=0.01)  # under his right hand
    with PagiWorldEnv(task=scene, **ALL) as env:
        for _ in range(2):  # a new episode begins with open hands
            env.reset()
            for _ in range(50):
                env.step(action(env, right_grip=0.1))
            assert env.world.items.info("ball").y > -0.5
        for _ in range(70):
            env.step(action(env))
        assert env.world.items.info("ball").y < -2


def test_a_step_with_every_action_is_still_one_frame():
    with PagiWorldEnv(task=pagiclient.Scene(guy=(0, 100)), **ALL) as env:
        env.reset()
        for step in range(71):
            seen, *_ = env.step(action(env, turn=0.5, jump=1, left_grip=step % 2))
    assert seen["angle"] == pytest.approx([90 * 71 / 70], abs=0.1)
    assert 100 - seen["position"][1] < 9.81 / 2 * 1.2


@pytest.mark.parametrize("task", [None, "choice"])
def test_a_recording_holds_all_that_is_needed_to_run_it_again(tmp_path, task):
    with PagiWorldEnv(task=task, record=tmp_path / "run.jsonl", **ALL) as env:
        env.action_space.seed(0)
        for seed in range(3):
            env.reset(seed=seed)
            for _ in range(30):
                env.step(env.action_space.sample())
    made = collectors.render(tmp_path / "run.jsonl", tmp_path / "run.png")
    assert made.doubt is None
    assert made.seconds > 90 / 70


def test_no_recording_is_replaced_and_a_pickled_copy_takes_a_number(tmp_path):
    path = tmp_path / "run.jsonl.gz"
    with PagiWorldEnv(record=path) as env:
        env.reset()
        with pickle.loads(pickle.dumps(env)) as copy:
            copy.reset()
    before = path.read_bytes()
    with pytest.raises(pagiclient.RecordingError, match=r"exists.*run-\{\}\.jsonl\.gz"):
        PagiWorldEnv(record=path)
    assert path.read_bytes() == before
    assert sorted(tmp_path.iterdir()) == [tmp_path / "run-1.jsonl.gz", path]


def test_an_environment_that_was_never_used_leaves_no_file(tmp_path):
    PagiWorldEnv(record=tmp_path / "unused.jsonl").close()
    with pytest.raises(pagiclient.InvalidCommand, match="timeout must be above 0"):
        PagiWorldEnv(record=tmp_path / "failed.jsonl", timeout=0)
    with PagiWorldEnv(record=tmp_path / "used.jsonl") as env:
        env.world.tick()
    assert [path.name for path in tmp_path.iterdir()] == ["used.jsonl"]


def test_each_environment_of_a_vector_has_its_own_recording(tmp_path):
    vector = gymnasium.make_vec(NAME, 2, "sync", record=tmp_path / "run-{}.jsonl")
    vector.reset(seed=0)
    vector.step(np.array([[0.25] * 6, [0.5] * 6]))
    vector.close()
    for number in 1, 2:
        records = read_records(tmp_path / f"run-{number}.jsonl")
        (step,) = (r for r in records if isinstance(r, Mark) and r.is_a(marks.STEP))
        assert step.data["action"]["body_x"] == number / 4


def test_the_steps_table_holds_what_the_agent_did_and_got(tmp_path, pagi):
    scene = pagiclient.Scene(guy=(0, -2.86)).add("apple", 2.4, -4)
    options = {"extra_actions": "turn", "max_episode_steps": 20, "sensors": "position"}
    expected = []
    with gymnasium.make(NAME, task=scene, record=tmp_path / "run.jsonl.gz", **options) as env:
        for episode, push in (1, -0.5), (2, 7):
            env.reset()
            for step in range(1, 21):
                _, *result, _ = env.step([push, 0, 0, 0.25, 0, 0, 0])
                expected.append([episode, step, min(push, 1), 0, 0, 0.25, 0, 0, 0, *result])
                if any(result[1:]):
                    break
    assert (expected[19][-3:], expected[-1][-3:]) == ([0, False, True], [10, True, False])

    pagi("export", tmp_path / "run.jsonl.gz", tmp_path / "steps.csv", "--table", "steps")
    written = pd.read_csv(tmp_path / "steps.csv")
    forces = [f"{part}_{axis}" for part in ("body", "left", "right") for axis in "xy"]
    names = ["episode", "step", *forces, "turn", "reward", "terminated", "truncated"]
    assert written[names].to_numpy().tolist() == expected
    lengths = written.groupby("episode")["world_time"].diff().dropna()
    assert [*lengths] == pytest.approx([1 / 70] * (len(expected) - 2), abs=2e-6)
    about = collectors.load(tmp_path / "run.jsonl.gz", "steps").attrs["about"]
    described = {column["name"]: (column["type"], column["role"]) for column in about["columns"]}
    assert [described[name] for name in ("step", "turn", "reward", "truncated")] == [
        *(("integer", "bookkeeping"), ("number", "feature")),
        *(("number", "outcome"), ("boolean", "bookkeeping")),
    ]


def test_a_recording_without_steps_says_so(tmp_path):
    with PagiWorldEnv(record=tmp_path / "run.jsonl") as env:
        env.reset()
    with pytest.raises(pagiclient.RecordingError, match="holds no steps"):
        collectors.load(tmp_path / "run.jsonl", "steps")


def test_episodes_on_a_running_world_replay(tmp_path):
    def episodes(port, **options):
        with PagiWorldEnv(port=port, task="choice", **ALL, **options) as env:
            env.reset(seed=0)
            return [env.step(action(env, jump=1))[0]["position"].tolist() for _ in range(9)]

    with mocks.simulator() as server:
        live = episodes(server.port, record=tmp_path / "run.jsonl")
    with mocks.replay(tmp_path / "run.jsonl") as server:
        assert episodes(server.port) == live
    assert live[-1][1] > -2


def test_a_table_s_name_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(pagiclient.RecordingError, match=r"end its name in \.jsonl"):
        PagiWorldEnv(record=tmp_path / "run.csv")
    assert not any(tmp_path.iterdir())
