import pytest

import collectors
import mocks


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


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
