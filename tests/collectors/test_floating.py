import itertools
import json
import re
import shutil

import pandas as pd
import pytest

import collectors
import mocks
import pagiclient
from pagiclient.recording import read_header
from tests.support import ScriptedWorld, serving, unused_port
from tests.taskfiles import FLOOR, write_task

CHOSEN = ["trial", "mass", "area", "red", "green", "blue"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def collect(path, server=None, **options):
    address = {"port": server.port} if server else {}
    collectors.collect("floating", path, **{"trials": 6, "seed": 0, **address, **options})
    return collectors.load(path)


def assert_archimedes(trials, water=2.0):
    density = trials.mass / trials.area / water
    clear = trials.outcome[(density < 0.8) | (density > 1.25)]
    assert len(clear)
    assert [*clear] == ["float" if density[row] < 1 else "sink" for row in clear.index]


def test_objects_float_and_sink_as_archimedes_says(path, dialect):
    with mocks.simulator(dialect) as server:
        trials = collect(path, server, trials=60)
    assert_archimedes(trials)
    assert [*trials.columns[:7]] == [*CHOSEN, "outcome"]
    assert set(trials.outcome) == {"float", "sink", "stationary"}
    assert trials.mass.between(0.32, 2).all()
    assert trials.area.between(0.16, 1).all()
    assert trials[["red", "green", "blue"]].stack().between(1, 255).all()
    # His vision agrees with the items' own reports, to within its cells of 0.148.
    assert ((trials.seen_start_area**0.5 - trials.area**0.5).abs() < 0.148).all()
    sunk = trials[trials.outcome == "sink"]
    assert ((sunk.seen_end_y - sunk.seen_start_y - sunk.height_change).abs() < 0.15).all()
    assert (read_header(path).source, read_header(path).dialect) == ("sim", dialect)


def test_the_slowest_world_and_the_widest_settings_still_obey_him(path):
    extremes = {"min_mass": 0.85, "max_mass": 8, "min_area": 0.04, "max_area": 1.69}
    with mocks.simulator(faults=mocks.Faults(stall=1, stall_seconds=1 / 15)) as server:
        assert_archimedes(collect(path, server, trials=150, water_density=5, **extremes), water=5)


def under_gravity(folder, gravity, **options):
    task = write_task(folder / "gravity.tsk", FLOOR, gravity=(0.0, -gravity))
    return mocks.simulator(task=task, **options)


@pytest.mark.parametrize(
    ("gravity", "settings"),
    [
        (9.81, {"min_mass": 0.85, "max_mass": 1.15, "min_area": 0.49, "max_area": 0.51}),
        (20.0, {"min_mass": 3.2, "max_mass": 3.7, "min_area": 1.65, "max_area": 1.69}),
    ],
    ids=["ordinary", "near the floor"],
)
def test_the_world_s_pace_hardly_moves_an_object(tmp_path, gravity, settings):
    def heights(chance, seconds):
        faults = mocks.Faults(stall=chance, stall_seconds=seconds)
        with under_gravity(tmp_path, gravity, faults=faults) as server:
            return collect(tmp_path / f"{chance}-{seconds}", server, **settings).height_change

    even = heights(0, 0)
    assert (near := even.abs() < 0.5).sum() >= 4
    for pace in (1, 1 / 23), (1, 0.1), (0.5, 0.1):
        assert (heights(*pace) - even)[near].abs().max() < 0.06


def test_a_pace_that_would_bias_a_short_watch_is_refused(path):
    with (
        mocks.simulator(faults=mocks.Faults(stall=1, stall_seconds=0.14)) as server,
        pytest.raises(pagiclient.PagiError, match="so slow or uneven"),
    ):
        collect(path, server, seconds=0.4)


def test_gravity_in_which_nothing_could_sink_in_time_is_refused(tmp_path, path):
    with (
        under_gravity(tmp_path, 0.5) as server,
        pytest.raises(pagiclient.InputError, match=r"Nothing could sink.* gravity of 0\.5"),
    ):
        collect(path, server)


def test_the_temporary_folder_may_have_any_name(tmp_path, path, monkeypatch):
    (folder := tmp_path / "José, Jr").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    assert_archimedes(collect(path, trials=3))


def test_a_long_run_starts_without_drawing_every_object(path):
    class Stopped(collectors.TASKS["floating"]):
        def specimen(self, seed, trial):
            assert next(drawn) < 2000
            return super().specimen(seed, trial)

        async def trials(self, session, numbers):
            raise pagiclient.PagiError(f"began with {numbers}")

    drawn = itertools.count()
    with pytest.raises(pagiclient.PagiError, match=r"began with \[1, 2, 3\]"):
        collectors.collect(Stopped, path, trials=10_000_000)


def test_a_watch_that_outlasts_the_clock_s_item_keeps_time(path):
    trials = collect(path, seconds=8, trials=3, seed=2)
    assert_archimedes(trials)
    assert [*trials.seconds] == [pytest.approx(8, abs=0.021)] * 3
    watched = collectors.load(path, "trajectories").dropna(subset="trial")
    assert watched.world_time.max() == pytest.approx(8, abs=0.021)


def test_outcomes_come_from_the_world_and_not_from_density(path, monkeypatch):
    monkeypatch.setattr("mocks.sim.Game.submit", without_forces(mocks.sim.Game.submit))
    assert set(collect(path).outcome) == {"sink"}


def without_forces(submit):
    def weightless(game, request):
        if request.startswith("addForceToItem"):
            request = ",".join([*request.split(",")[:2], "0", "0", "0"])
        return submit(game, request)

    return weightless


def test_a_seed_repeats_and_a_drawn_one_is_stored(tmp_path):
    drawn = collect(tmp_path / "a.jsonl", seed=None)
    again = collect(tmp_path / "b.jsonl", seed=read_header(tmp_path / "a.jsonl").seed)
    pd.testing.assert_frame_equal(drawn, again)
    zero, fewer = collect(tmp_path / "c.jsonl"), collect(tmp_path / "d.jsonl", trials=4)
    pd.testing.assert_frame_equal(zero[CHOSEN][:4], fewer[CHOSEN])
    assert not zero.equals(drawn)


@pytest.mark.usefixtures("without_pictures")
def test_the_study_replays_from_another_folder(pagi, tmp_path):
    study = pagi("study", "--out", tmp_path / "étude, 1", "--trials", 23, "--seed", 0)
    assert "runs in the simulator" in study.stderr
    assert "Of 23 objects" in study.stdout
    assert "heavy" in (tmp_path / "étude, 1/report.html").read_text("utf-8")
    moved = shutil.move(tmp_path / "étude, 1", tmp_path / "moved")
    with serving("replay", moved / "recording.jsonl") as (_, port):
        options = "--port", port, "--trials", 23, "--seed", 0
        assert (
            pagi("collect", "floating", "--out", tmp_path / "again.jsonl", *options).exit_code == 0
        )
    pagi("export", tmp_path / "again.jsonl", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (moved / "trials.csv").read_bytes()
    (facts,) = json.loads((tmp_path / "again.csv.json").read_text())["recordings"]
    assert (facts["source"], facts["origin"], facts["seed"]) == ("replay", "sim", 0)


@pytest.mark.parametrize("command", [("study",), ("collect", "floating")])
def test_with_nothing_listening_there_is_one_message_and_no_file(pagi, tmp_path, command):
    result = pagi(*command, "--out", tmp_path / "a" / "b", "--port", unused_port())
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("fault", [{"stall": 0.004}, {"lose": 0.002}], ids=str)
def test_spoilt_trials_are_run_again_counted_and_never_kept(tmp_path, path, fault):
    with mocks.simulator(faults=mocks.Faults(**fault)) as server:
        done = collectors.collect("floating", path, trials=15, seed=0, port=server.port)
    trials, clean = collectors.load(path), collect(tmp_path / "clean.jsonl", trials=15)
    assert done.tally["spoilt and run again"] == trials.reruns.sum() > 0
    pd.testing.assert_frame_equal(trials[[*CHOSEN, "outcome"]], clean[[*CHOSEN, "outcome"]])
    paths = collectors.load(path, "trajectories").dropna().groupby("trial")
    assert paths.world_time.is_monotonic_increasing.all()
    assert paths.world_time.diff().max() < 0.15
    with mocks.replay(path) as server:
        pd.testing.assert_frame_equal(
            collect(tmp_path / "replayed.jsonl", server, trials=15), trials
        )


def test_a_world_that_keeps_stalling_is_given_up_on(path):
    with (
        mocks.simulator(faults=mocks.Faults(stall=0.5)) as server,
        pytest.raises(pagiclient.PagiError, match="spoilt 25 times in a row"),
    ):
        collect(path, server)


def test_he_may_be_anywhere_and_the_world_is_left_as_it_was_found(path):
    with mocks.simulator() as server:
        with server.connect_sync() as world:
            world.guy.push(25_000, 10_000)
            world.guy.turn(100)
        scene = server.call(lambda sim: [thing.name for thing in sim.game.things()])
        trials = collect(path, server)
        assert server.call(lambda sim: [thing.name for thing in sim.game.things()]) == scene
        with server.connect_sync() as world:
            assert world.guy.angle() == pytest.approx(100)
            assert trials.seen_start_x[1] == pytest.approx(world.guy.position().x, abs=0.15)
    assert_archimedes(trials)


def test_an_obstacle_above_him_is_named(path):
    with mocks.simulator() as server:
        with server.connect_sync() as world:
            world.items.drop("floatingWallBlock", -2.7, 1)
        with pytest.raises(pagiclient.PagiError, match="he sees floatingWallBlock"):
            collect(path, server)


def test_a_world_without_gravity_is_refused(path):
    def weightless(request):
        verb, name, *_ = *request.split(","), ""
        if verb in ("createItem", "destroyItem"):
            return [f"{verb},{name},OK"]
        return ["getInfoAboutItem,pagi-clock,150,0,0,0"] if name == "pagi-clock" else None

    with (
        ScriptedWorld(weightless) as world,
        pytest.raises(pagiclient.PagiError, match="no gravity"),
    ):
        collect(path, world)
    assert read_header(path).source == "live"


def test_images_can_be_written_beforehand_and_are_tried_first(pagi, tmp_path):
    folder = tmp_path / "images"
    pagi("collect", "floating", "--write-images", folder, "--trials", 6, "--seed", 0)
    assert_archimedes(collect(tmp_path / "a.jsonl", images=str(folder)))
    with pytest.raises(
        pagiclient.PagiError, match=r"(?s)not on the world's own disk.*--write-images"
    ):
        collect(tmp_path / "b.jsonl", images=str(folder), trials=7)
    assert (tmp_path / "b.jsonl").read_text().count("fileNotFound") == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--trials 0", "from 1 to 10,000,000 trials"),
        ("--seed -1", "A seed is"),
        ("--min-mass 3", "the least first"),
        ("--max-area 4", "fills a lane"),
        ("--water-density nan", "above 0"),
        ("--water-density 50", "thrown out"),
        ("--timeout 0", "timeout must be above 0"),
        ("--seconds 0.1", "Nothing could sink"),
        ("--seconds 0.3 --threshold 0.5", "Nothing could sink"),
        ("--min-mass 1 --max-mass 1 --min-area 0.49 --max-area 0.51", "Nothing could float or"),
        ("--seconds 0.4 --min-mass 0.9 --max-mass 1.2 --min-area 0.5 --max-area 0.5", "float or"),
    ],
    ids=str,
)
def test_bad_settings_are_refused_before_anything_is_written(pagi, path, options, words):
    result = pagi("collect", "floating", "--out", path, *options.split())
    assert words in result.stderr
    assert (result.exit_code, path.exists()) == (1, False)


def test_the_advice_on_images_leads_to_a_finished_study(pagi, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = "study", "--out", "s", "--trials", 3, "--images"
    advice = re.search(r"`pagi (collect .*?)`", pagi(*study, "nowhere").stderr)[1]
    pagi(*advice.split())
    assert "Of 3 objects" in pagi(*study, "FOLDER", "--resume").stdout


def test_a_study_leaves_a_user_s_own_table_alone(pagi, tmp_path):
    (tmp_path / "trials.csv").write_text("mine")
    assert "trials.csv exists" in pagi("study", "--out", tmp_path).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
