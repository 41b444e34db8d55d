import json

import pandas as pd
import pytest

import collectors
import mocks
from collectors.tasks import Conditioning


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


@pytest.mark.parametrize(
    ("direction", "background", "expected"),
    [("generative", 0, lambda cue: cue), ("preventive", 1, lambda cue: ~cue)],
)
def test_a_certain_cue_decides_the_reward(path, dialect, direction, background, expected):
    settings = {"direction": direction, "strength": 1, "background": background}
    with mocks.simulator(dialect) as server:
        collectors.collect("conditioning", path, trials=10, seed=1, port=server.port, **settings)
    trials = collectors.load(path)
    assert 0 < trials.cue.sum() < 10
    assert [*trials.reward] == [*expected(trials.cue)]
    assert collectors.load(path, "events").amount.sum() == 10 * trials.reward.sum()


def test_by_default_the_cue_works_and_its_counts_go_into_support(pagi, path, tmp_path):
    pagi("collect", "conditioning", "--out", path, "--seed", 0)
    pagi("export", path, tmp_path / "counts.csv", "--table", "counts")
    (row,) = json.loads(
        pagi("support", tmp_path / "counts.csv", "--prior", "uniform", "--json").stdout
    )
    assert row["e1_c1"] + row["e0_c1"] + row["e1_c0"] + row["e0_c0"] == 100
    assert row["support"] > 3


@pytest.mark.parametrize(
    ("direction", "with_cue"), [("generative", 1 - 0.6 * 0.3), ("preventive", 0.4 * 0.3)]
)
def test_food_follows_the_noisy_logic_of_causal_power(direction, with_cue):
    task = Conditioning(direction, strength=0.7, background=0.4)
    plans = pd.DataFrame([task.plan(0, n) for n in range(8000)], columns=["cue", "food"])
    assert [*plans.groupby("cue").food.mean()] == pytest.approx([0.4, with_cue], abs=0.025)


def test_lost_rewards_do_not_bias_the_counts(tmp_path, path):
    collectors.collect("conditioning", tmp_path / "clean.jsonl", trials=6, seed=3, background=1)
    with mocks.simulator() as server:
        send, lost = server.service.outlet.send, []

        async def losing_the_first_reward(lines):
            lost.extend([] if lost else [line for line in lines if line.startswith("RD")])
            await send([line for line in lines if not any(line is gone for gone in lost)])

        server.service.outlet.send = losing_the_first_reward
        collectors.collect("conditioning", path, trials=6, seed=3, background=1, port=server.port)
    trials = collectors.load(path)
    assert (trials.reward.all(), trials.reruns.sum()) == (True, 1)
    assert [*trials.cue] == [*collectors.load(tmp_path / "clean.jsonl").cue]


def test_sensors_are_sampled_without_creating_anything(pagi, path):
    options = "--sensors", "bp, B4,V0.0,MPN", "--rate", 25, "--trials", 5
    assert "missed" in pagi("collect", "sensors", "--out", path, *options).stdout
    trials = collectors.load(path)
    assert [*trials.BP_x] == [-2.7] * 5
    assert trials.B4_touching.all()
    assert (trials.time >= (trials.trial - 1 + trials.missed.cumsum()) / 25 - 0.02).all()
    assert collectors.load(path, "sensors").MPN.dropna().iloc[0].shape == (11, 16)
    assert not any(verb in path.read_text() for verb in ("createItem", "dropItem", "addForce"))


def test_missed_samples_are_counted(path):
    with mocks.simulator(faults=mocks.Faults(delay=1, delay_seconds=0.02)) as server:
        done = collectors.collect(
            "sensors", path, trials=4, rate=100, sensors="A", port=server.port
        )
    assert done.tally["missed"] == collectors.load(path).missed.sum() >= 6


def test_he_explores_stays_on_the_floor_and_replays(tmp_path, path):
    settings = {"trials": 200, "rate": 1000, "explore": True, "seed": 1}
    with mocks.simulator() as server:
        collectors.collect("sensors", path, port=server.port, **settings)
    trials = collectors.load(path)
    assert 1 < (trials.BP_x + 2.7).abs().max() < 6
    with mocks.replay(path) as server:
        collectors.collect("sensors", tmp_path / "again.jsonl", port=server.port, **settings)
    assert [*collectors.load(tmp_path / "again.jsonl").BP_x] == [*trials.BP_x]


OWN_TASK = """
import dataclasses, numpy as np
from collectors import Column, Task, setting

@dataclasses.dataclass
class Mine(Task):
    {field}: float = setting(100, "")
    cue: bool = setting(True, "")

    def columns(self):
        return dict.fromkeys(["x", "cue"], Column("chosen", "", ""))

    async def trial(self, session, number):
        return {row}
"""


@pytest.fixture
def own_task(pagi, path):
    def run(*options, row="dict(x=np.float32(self.force), cue=np.bool(self.cue))", field="force"):
        path.with_name("mine.py").write_text(OWN_TASK.format(row=row, field=field))
        return pagi("collect", path.with_name("mine.py"), "--out", path, "--trials", 1, *options)

    return run


def test_a_task_s_fields_become_options_and_numpy_s_values_are_plain(own_task, path):
    own_task("--force", 2.5, "--no-cue")
    assert collectors.load(path).to_dict("records") == [
        {"trial": 1, "x": 2.5, "cue": False, "reruns": 0}
    ]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ({"row": "dict(y=1, cue=True)"}, "must return a dict of ['cue', 'x']"),
        ({"row": "None"}, "must return a dict"),
        ({"row": "dict(x=[1, 2], cue=True)"}, "x must be one number or text"),
        ({"row": "session.clock.now"}, "session.using()"),
        ({"field": "timeout"}, "cannot be named timeout"),
    ],
    ids=str,
)
def test_a_mistake_in_a_task_is_named_at_its_first_trial(own_task, mistake, words):
    result = own_task(**mistake)
    assert result.exit_code == 1
    assert words in result.stderr


def test_what_another_task_s_killed_run_left_in_view_is_cleared(path, box):
    with mocks.simulator() as server:
        with server.connect_sync() as world:
            world.items.create("pagi-tank-floor", box, -3, -1, style=1)
        collectors.collect("conditioning", path, trials=1, background=1, port=server.port)
    assert [*collectors.load(path).reward] == [True]
