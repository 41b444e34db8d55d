"""The floating task with several tanks."""

import json

import pandas as pd
import pytest

import collectors
import mocks
from pagiclient import InputError, PagiError, Scene
from pagiclient.recording import Batch, read_records

QUICK = {"seed": 0, "seconds": 0.6}


def collect(path, **options):
    collectors.collect("floating", path, **QUICK | options)
    return collectors.load(path)


@pytest.fixture(scope="module")
def eight(tmp_path_factory):
    """A full round of eight tanks, and two trials of the next."""
    collect(path := tmp_path_factory.mktemp("tanks") / "run.jsonl", trials=26, tanks=8)
    return path


@pytest.fixture(scope="module")
def one_tank(tmp_path_factory):
    return collect(tmp_path_factory.mktemp("tank") / "run.jsonl", trials=26)


def test_each_object_does_what_it_does_in_one_tank(eight, one_tank):
    trials = collectors.load(eight)
    same = ["trial", "mass", "area", "red", "green", "blue", "outcome", "height_change"]
    pd.testing.assert_frame_equal(trials[same], one_tank[same], atol=2e-4)
    assert [*trials.lane] == [*range(1, 25), 1, 2]
    seen, in_view = trials.filter(like="seen_"), trials.lane <= 3
    assert seen[~in_view].isna().all(axis=None)
    pd.testing.assert_frame_equal(seen[in_view], one_tank[seen.columns][in_view], check_dtype=False)


def test_a_world_as_slow_as_four_tanks_make_it_needs_no_rerun(tmp_path, one_tank):
    with mocks.simulator(faults=mocks.Faults(stall=1, stall_seconds=1 / 23)) as server:
        trials = collect(tmp_path / "run.jsonl", trials=26, tanks=4, port=server.port)
    assert (trials.height_change - one_tank.height_change)[
        one_tank.height_change.abs() < 0.5
    ].abs().max() < 0.06
    assert trials.reruns.sum() == 0


def test_a_run_resumes_in_mid_round_and_replays(tmp_path, eight):
    collect(tmp_path / "resumed.jsonl", trials=7, tanks=8)
    resumed = collect(tmp_path / "resumed.jsonl", trials=26, resume=True)
    pd.testing.assert_frame_equal(resumed, collectors.load(eight))
    with mocks.replay(eight) as server:
        replayed = collect(tmp_path / "replayed.jsonl", trials=26, tanks=8, port=server.port)
    pd.testing.assert_frame_equal(replayed, resumed)


def test_a_recording_without_the_setting_goes_on_in_one_tank(tmp_path, one_tank):
    collect(path := tmp_path / "run.jsonl", trials=3)
    header, rest = path.read_text("utf-8").split("\n", 1)
    header = json.loads(header)
    del header["settings"]["tanks"]
    path.write_text(json.dumps(header) + "\n" + rest, "utf-8")
    with pytest.raises(InputError, match="made with tanks = 1"):
        collect(path, trials=6, resume=True, tanks=2)
    pd.testing.assert_frame_equal(collect(path, trials=6, resume=True), one_tank[:6])


def test_the_tanks_do_not_touch_and_are_all_removed(eight):
    sent = [line for r in read_records(eight) if isinstance(r, Batch) for line in r.send]
    last = {line.split(",")[1]: line.split(",") for line in sent if line.startswith("createItem")}
    floors = [tuple(map(float, line[3:5])) for name, line in last.items() if "floor" in name]
    assert len(floors) == 8
    for x, y in floors:  # a tank is 4.66 wide and 3.2 high
        assert sum(abs(x - u) < 4.66 and abs(y - v) < 3.2 for u, v in floors) == 1
    assert {f"destroyItem,{name}" for name in last} <= {*sent[-80:]}


def test_a_trial_out_of_his_view_has_its_trajectory_and_plays_exactly(tmp_path, eight):
    path = collectors.load(eight, "trajectories").query("trial == 17")
    assert {*path.name} == {"pagi-object-17"}
    assert path.y.iloc[-1] == pytest.approx(collectors.load(eight).end_y[16], abs=1e-4)
    shown = collectors.render(eight, tmp_path / "trial.png", trial=17, size=(160, 90))
    assert (shown.doubt, shown.seconds) == (None, pytest.approx(0.6, abs=0.05))


def test_an_obstacle_where_a_tank_must_stand_is_named(tmp_path):
    with mocks.simulator(task=Scene().add("floatingWallBlock", -7.7, 0)) as server:
        with pytest.raises(PagiError, match=r"floatingWallBlock where tank 3 .* only 2"):
            collect(tmp_path / "three.jsonl", trials=1, tanks=3, port=server.port)
        assert len(collect(tmp_path / "two.jsonl", trials=4, tanks=2, port=server.port)) == 4


@pytest.mark.parametrize("tanks", [0, 9, 2.5, "4"])
def test_a_refusal_gives_the_range(tmp_path, tanks):
    with pytest.raises(InputError, match="whole number from 1 to 8"):
        collect(tmp_path / "run.jsonl", tanks=tanks)


def test_only_the_objects_in_his_view_are_held_to_be_looked_at(eight):
    sent = [line for r in read_records(eight) if isinstance(r, Batch) for line in r.send]
    assert sum(line.startswith("createItem,pagi-object-3,") for line in sent) == 3
    assert sum(line.startswith("createItem,pagi-object-4,") for line in sent) == 1
