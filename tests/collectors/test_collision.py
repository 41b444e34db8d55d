import collections
import math

import numpy as np
import pandas as pd
import pytest

import analysis
import collectors
import mocks
from collectors.tasks.collision import Collision
from collectors.tasks.collision.surprise import surprises
from pagiclient import InputError, PagiError
from pagiclient.actions import PushItem
from tests.taskfiles import FLOOR, write_task

FIRST, SECOND, SIDE, STEP = "pagi-first-block", "pagi-second-block", 0.4, 0.02
SEEN = {  # contact, moved, turned
    "launch": (True, True, False),
    "miss": (False, False, False),
    "delay": (True, True, False),
    "gap": (False, True, False),
    "no_reaction": (True, False, False),
    "swerve": (False, False, True),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def collect(path, server=None, **options):
    address = {"port": server.port} if server else {}
    collectors.collect("collision", path, **{"trials": 6, "seed": 0, **address, **options})
    return collectors.load(path)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    collect(path := tmp_path_factory.mktemp("collision") / "run.jsonl", trials=12)
    return path


def assert_as_chosen(trials, steps=2):
    for row in trials.itertuples():
        assert (row.contact, row.moved, row.turned) == SEEN[row.event]
        assert row.gap == pytest.approx(row.chosen_gap, abs=steps * STEP * row.speed)
        if row.moved:
            assert row.delay == pytest.approx(row.chosen_delay, abs=steps * STEP)
        else:
            assert pd.isna([row.delay, row.chosen_delay, row.second_speed]).all()


def paths_of(recording):
    """For each trial, the two blocks' places and speeds by the world's time."""
    rows = collectors.load(recording, "trajectories").dropna(subset="trial")
    for _, trial in rows.groupby("trial"):
        yield [trial[trial.name == n].groupby("world_time").last() for n in (FIRST, SECOND)]


@pytest.mark.parametrize(
    ("dialect", "speed", "gap", "delay"),
    [("text", 1.5, 0.25, 0.2), ("json", 3, 0.25, 0.9), ("text", 3, 1, 0.2), ("json", 1.5, 1, 0.2)],
)
def test_each_event_is_as_chosen_at_the_ends_of_the_settings(path, dialect, speed, gap, delay):
    ends = {"speed": speed, "gap": gap, "delay": delay}
    settings = {f"{end}_{name}": ends[name] for name in ends for end in ("min", "max")}
    with mocks.simulator(dialect) as server:
        trials = collect(path, server, max_mass=3, seed=int(10 * speed + gap), **settings)
    assert set(trials.event) == set(SEEN)
    assert not trials.reruns.any()
    assert_as_chosen(trials)
    assert [*trials.first_speed] == pytest.approx([speed] * 6, abs=0.05)


def test_the_trajectories_give_the_same_delays_and_gaps(run):
    trials = collectors.load(run)
    assert_as_chosen(trials)
    for row, (first, second) in zip(trials.itertuples(), paths_of(run), strict=True):
        gaps = second.x - first.x - SIDE
        arrived = first.vx.diff().idxmin()
        assert gaps[:arrived].min() == pytest.approx(row.gap, abs=STEP * row.speed)
        assert gaps[:arrived].min() == pytest.approx(row.chosen_gap, abs=2 * STEP * row.speed)
        assert (gaps.min() < 0.06) == row.contact
        moving = second.index[second.vx > 0.1]
        assert bool(len(moving)) == row.moved
        if row.moved:
            assert moving[0] - arrived == pytest.approx(row.delay, abs=1.01 * STEP)
            assert moving[0] - arrived == pytest.approx(row.chosen_delay, abs=2 * STEP)
        else:
            assert second.index[-1] - arrived > 0.7  # the longest delay


def test_the_blocks_stay_in_his_detailed_view(path):
    collect(path, min_speed=3, max_speed=3, max_mass=3)
    blocks = collectors.load(path, "trajectories").dropna(subset="trial")
    assert blocks.x.between(-4.95, -0.51 - SIDE).all()
    assert blocks.y.between(-1.21, 1.74 - SIDE).all()


def changing_pushes(monkeypatch, change):
    """Have the simulator carry out `change(push)` in place of each push."""
    push = mocks.sim.items.Items.push
    monkeypatch.setattr("mocks.sim.items.Items.push", lambda self, c: push(self, change(c)))


def test_a_launch_is_one_push_and_then_the_law_of_impact(path, monkeypatch):
    pushed = []
    changing_pushes(monkeypatch, lambda push: pushed.append(push.name) or push)
    trials = collect(path, events="launch", trials=4, max_mass=3)
    assert pushed == [FIRST] * 4
    share = trials.first_mass / (trials.first_mass + trials.second_mass)
    assert [*trials.second_speed] == pytest.approx([*1.75 * share * trials.speed], abs=0.06)


@pytest.mark.parametrize(
    ("event", "ignored", "seen"),
    [
        ("delay", lambda push: push.name == SECOND, "showed no_reaction in place of delay"),
        ("gap", lambda push: push.name == SECOND, "showed miss in place of gap"),
        ("miss", lambda push: push.x < 0, "showed launch in place of miss"),
        ("launch", lambda push: True, "never arrived"),
    ],
)
def test_a_world_that_ignores_a_force_spoils_the_trial(path, monkeypatch, event, ignored, seen):
    monkeypatch.setattr("collectors.running.runner.MAX_RERUNS", 1)
    changing_pushes(monkeypatch, lambda push: PushItem(push.name, 0, 0) if ignored(push) else push)
    with pytest.raises(PagiError, match=seen):
        collect(path, events=event)


def test_a_world_that_acts_a_step_late_gives_a_longer_delay(tmp_path, monkeypatch):
    step, held = mocks.sim.physics.Physics.step, collections.defaultdict(float)

    def late_step(physics):
        for thing in physics.things:
            if thing.kind.name == SECOND:
                thing.fx, held[thing] = held[thing], thing.fx
        return step(physics)

    prompt = collect(tmp_path / "prompt", events="delay", trials=1)
    monkeypatch.setattr("mocks.sim.physics.Physics.step", late_step)
    late = collect(tmp_path / "late", events="delay", trials=1)
    assert late.delay[0] == pytest.approx(prompt.delay[0] + STEP)


def test_a_world_with_wider_blocks_gives_a_wider_gap(path, monkeypatch):
    box = mocks.sim.kinds.box
    monkeypatch.setattr("mocks.sim.kinds.box", lambda width, *rest: box(width + 0.04, *rest))
    assert collect(path, events="launch", trials=1).gap[0] == pytest.approx(0.04, abs=0.015)


@pytest.mark.parametrize(
    "faults",
    [
        mocks.Faults(stall=1, stall_seconds=1 / 15),
        mocks.Faults(stall=0.04),
        mocks.Faults(stall=1, stall_seconds=1 / 23, lose=0.01),
    ],
    ids=["slow", "stalling", "losing lines"],
)
def test_a_bad_world_keeps_no_wrong_trial(path, faults):
    with mocks.simulator(faults=faults) as server:
        trials = collect(path, server)
    assert_as_chosen(trials, steps=3)
    assert trials.reruns.any() or faults.stall == 1


def test_a_world_too_slow_to_measure_keeps_nothing(path):
    with (
        mocks.simulator(faults=mocks.Faults(stall=1, stall_seconds=0.2)) as server,
        pytest.raises(PagiError, match=r"went unread for 0\.2 s"),
    ):
        collect(path, server, events="launch")


def test_it_runs_at_pagi_world_s_pace(path):
    with mocks.simulator(lockstep=False) as server:
        trials = collect(path, server, events="launch", trials=1, min_speed=3, max_speed=3)
    assert_as_chosen(trials, steps=3)


def test_crushing_gravity_is_refused(tmp_path, path):
    task = write_task(tmp_path / "gravity.tsk", FLOOR, gravity=(0.0, -40.0))
    with mocks.simulator(task=task) as server, pytest.raises(InputError, match="gravity of 40"):
        collect(path, server)


def test_a_resumed_run_gives_the_same_file(run, tmp_path, path):
    collect(path, trials=5)
    collect(path, trials=12, resume=True)
    collectors.export(run, tmp_path / "whole.csv")
    collectors.export(path, tmp_path / "resumed.csv")
    assert (tmp_path / "whole.csv").read_bytes() == (tmp_path / "resumed.csv").read_bytes()


def events_of(seed, trials, **settings):
    task = Collision(**settings)
    return [task.choice(seed, trial).event for trial in range(1, trials + 1)]


def test_a_short_run_has_every_kind_and_each_round_has_the_mix():
    runs = [events_of(seed, 24) for seed in range(30)]
    assert len({tuple(events) for events in runs}) == 30
    for events in runs:
        assert set(events[:6]) == set(SEEN)
        for one_round in events[:12], events[12:]:
            assert collections.Counter(one_round) == dict.fromkeys(SEEN, 1) | {
                "launch": 4,
                "miss": 4,
            }


def test_habituation_comes_first_and_events_can_be_written_in_several_ways():
    events = events_of(1, 10, habituation=4, events="gap=2,no_reaction")
    assert {*events[:2]} == {*events[2:4]} == {"launch", "miss"}
    assert sorted(events[4:7]) == sorted(events[7:]) == ["gap", "gap", "no_reaction"]
    for spelling in "No-reaction; GAP = 2", "gap+no_reaction+gap", ["gap=2", "no_reaction"]:
        assert events_of(1, 10, habituation=4, events=spelling) == events


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"events": "launch,bounce"}, "no event 'bounce'"),
        ({"events": "gap=0"}, "at least one event"),
        ({"events": "gap=many"}, "whole number"),
        ({"habituation": -1}, "whole number of trials"),
        ({"min_speed": 0.9}, "might not bounce"),
        ({"max_speed": math.nan}, "max_speed must lie between 1.5 and 3,"),
        ({"min_mass": 3}, "least first"),
        ({"max_mass": 50}, "max_mass must lie between 1 and 3, not 50"),
        ({"min_delay": 0.05}, "max_delay must lie between 0.2 and 5,"),
        ({"min_gap": 0.05}, "between 0.25 and 1, .* are 0.05 and 0.8"),
        ({"max_gap": 2}, "between 0.25 and 1, .* are 0.3 and 2"),
    ],
)
def test_bad_settings_are_refused(path, settings, cause):
    with pytest.raises(InputError, match=cause):
        collect(path, **settings)


def test_the_counts_and_the_roles_suit_the_models(run, tmp_path, pagi):
    collectors.export(run, tmp_path / "counts.csv", "counts")
    counts = pd.read_csv(tmp_path / "counts.csv")
    assert counts[["e1_c1", "e0_c1", "e1_c0", "e0_c0"]].to_numpy().tolist() == [[5, 1, 1, 5]]
    assert "generative" in pagi("support", tmp_path / "counts.csv").stdout
    columns = analysis.choose_columns(collectors.load(run))
    assert columns.target == "moved"
    assert columns.features == ["speed", "first_mass", "second_mass", "contact"]


def surprise_by_quadrature(prior, launches, misses, cause, effect):
    """The paper's model, summed over a grid of the two strengths."""
    nodes, weights = np.polynomial.legendre.leggauss(80)
    w0, w1 = np.meshgrid((nodes + 1) / 2, (nodes + 1) / 2)
    alpha = 30 if prior == "ns" else 0
    belief = np.exp(-alpha * (w0 + 1 - w1)) + np.exp(-alpha * (1 - w0 + w1))
    belief *= np.outer(weights, weights)
    seen = next_too = 0
    for with_cause in 1 - (1 - w0) * (1 - w1), w0:  # with the link, and without it
        evidence = belief * with_cause**launches * (1 - w0) ** misses
        chance = with_cause if cause else w0
        seen += evidence.sum()
        next_too += (evidence * (chance if effect else 1 - chance)).sum()
    return -math.log(next_too / seen)


def test_the_surprise_is_the_paper_s_model_and_grows_for_anomalies(run):
    trials = collectors.load(run)
    curves = surprises(trials)
    ordinary = [event for event in trials.event if event in ("launch", "miss")]
    meaning = {"launch": (1, 1), "delay": (1, 0), "no_reaction": (1, 0), "miss": (0, 0)}
    assert len(curves) == 2 * 6 * 9
    for row in curves.itertuples():
        launches = ordinary[: row.seen].count("launch")
        cell = meaning.get(row.event, (0, 1))
        expected = surprise_by_quadrature(row.prior, launches, row.seen - launches, *cell)
        assert row.surprise == pytest.approx(expected, rel=1e-6)
    by_seen = curves.pivot_table("surprise", ["event", "prior"], "seen")
    for (event, _), grew in (by_seen[8] > by_seen[0]).items():
        assert grew == (event in ("delay", "gap", "no_reaction", "swerve"))


def test_the_surprise_follows_the_measurements_and_not_the_names(run):
    trials = collectors.load(run)
    trials.loc[trials.event == "delay", "delay"] = 0.0
    curves = surprises(trials).set_index("event").surprise
    assert [*curves["delay"]] == [*curves["launch"]]


def test_the_report_gives_the_surprise_and_says_whose_model_it_is(run, tmp_path):
    findings = collectors.report(run, tmp_path / "report.html")
    ns, uniform = (f"{surprise_by_quadrature(p, 4, 4, True, False):.2f}" for p in ("ns", "uniform"))
    assert "surprised when a block that is hit does not set off" in findings.in_words()[0]
    (table,) = findings.sections[2].tables()
    assert [*table.set_index("Event").loc["delay"]] == ["yes", "no", ns, uniform]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "This is our model, and no infant data was fitted." in page


def test_a_run_without_launches_and_misses_says_so(path, tmp_path):
    collect(path, events="swerve", trials=1)
    said = collectors.report(path, tmp_path / "report.html").in_words()
    assert "it has no ordinary events" in said[0]
