"""A lockstep recording gives the very pictures and times of its run, and no other claims to."""

import json
import shutil

import pytest
from PIL import Image

import collectors
import mocks
import pagiclient
from mocks import view
from mocks.sim import journal
from pagiclient import Scene, actions
from pagiclient.protocol.commands import LoadTask
from tests.support import Controller, ScriptedWorld

SCENE = Scene(guy=(0, -2.8)).add("apple", 0, 1).box("crate", 3, 2, colour="brown")


def watched(sim):
    """From here on, note the world's time and picture after each frame."""
    seen, game = [], sim.service.game
    frame, began = game.frame, game.world.now

    def noting(seconds):
        lines = frame(seconds)
        if seconds:
            seen.append((game.world.now - began, view.picture_of(game)))
        return lines

    game.frame = noting
    return seen


def drive(world, image, trips=40):
    world.attempt(actions.CreateItem("box", str(image), -2.5, 3, mass=2), actions.jump())
    for trip in range(trips):
        world.attempt(actions.PushItem("box", 3, 0, 1), actions.AddForce("RHV", (trip,)))
        world.sense("BP")


def assert_shows(clip, seen):
    assert clip.doubt is None
    assert clip.times == pytest.approx([seconds for seconds, _ in seen])
    assert clip.pictures == [picture for _, picture in seen]
    assert clip.pictures[0] != clip.pictures[-1]


@pytest.mark.parametrize(
    ("task", "faults"),
    [(None, None), (SCENE, mocks.Faults(stall=0.2)), (SCENE, mocks.Faults(lose=0.012, seed=4))],
    ids=["default", "stalls", "losses"],
)
def test_the_pictures_are_those_of_the_run(dialect, task, faults, box, path, whole):
    server = mocks.simulator(dialect, task=task, faults=faults)
    with server as sim, sim.connect_sync(record=path) as world:
        seen = watched(sim)
        drive(world, box)
    box.unlink()
    assert_shows(whole(path), seen)


def test_a_second_connection_starts_where_the_first_left_off(dialect, box, path, whole):
    with mocks.simulator(dialect, task=SCENE, faults=mocks.Faults(stall=0.1)) as sim:
        with sim.connect_sync() as world:
            drive(world, box, 5)
        Image.new("RGB", (20, 80), "blue").save(box)
        with sim.connect_sync(record=path) as world:
            seen = watched(sim)
            world.items.create("another", box, 4, 6)
            world.tick(30)
    assert_shows(whole(path), seen)


def test_loaded_files_are_kept_and_never_opened_again(box, path, whole, tmp_path):
    task = tmp_path / "my.tsk"
    Scene(guy=(5, 0)).add("steak", 5, 3).write_task(task)
    with mocks.simulator() as sim, sim.connect_sync(record=path) as world:
        seen = watched(sim)
        world.load_task(task)
        drive(world, box, 3)
        Image.new("RGB", (20, 80), "blue").save(box)
        drive(world, box, 3)
        world.load_task("jar")
        world.attempt(actions.CreateItem("lost", str(tmp_path / "later.png"), 0, 0))
    Scene().write_task(tmp_path / "other.tsk")
    shutil.copy(tmp_path / "other.tsk", task)
    shutil.move(box, tmp_path / "later.png")
    assert_shows(whole(path), seen)


def test_a_file_that_is_no_task_stays_out_of_the_recording(path, whole, tmp_path):
    (secret := tmp_path / "notes.txt").write_text("a secret")
    with mocks.simulator() as sim, sim.connect_sync(record=path) as world:
        world.attempt(LoadTask(str(secret)))
    assert '"bytes"' not in path.read_text()
    assert whole(path).doubt is None


def test_what_the_operator_and_another_client_did_is_shown(box, path, whole):
    with mocks.simulator() as sim, sim.connect_sync(record=path) as world:
        seen = watched(sim)
        world.tick(3)
        sim.call(lambda simulation: simulation.game.drop("poison", 9, 5))
        world.sense("BP", "S")
        with sim.connect_sync() as other:
            drive(other, box, 2)
        world.tick(3)
        world.sense("A")
    assert_shows(whole(path), seen)
    assert collectors.load(path, "sensors")["world_time"].iloc[-1] == pytest.approx(
        seen[-2][0], abs=1e-6
    )


def test_a_proxied_controller_that_sends_no_barrier(box, path, whole):
    faults = mocks.Faults(stall=0.2)
    with (
        mocks.simulator(task=SCENE, faults=faults) as sim,
        mocks.proxy(path, port=0, world_port=sim.port) as proxy,
    ):
        seen = watched(sim)
        with Controller(proxy.port) as controller:
            controller.ask(f"createItem,box,{box},1,4,1,1,0,0,5")
            for _ in range(15):
                controller.ask("addForce,BMH,3000")
                controller.ask("sensorRequest,BP")
    assert_shows(whole(path), seen)
    times = collectors.load(path, "trajectories")["world_time"]
    assert [*times] == pytest.approx([seconds for seconds, _ in seen[1::2]], abs=1e-6)


def test_a_client_behind_a_proxy_and_a_replay_record_it_too(dialect, box, path, whole, tmp_path):
    between, again = tmp_path / "proxy.jsonl", tmp_path / "again.jsonl"
    with (
        mocks.simulator(dialect, task=SCENE, faults=mocks.Faults(stall=0.2)) as sim,
        mocks.proxy(between, world_port=sim.port) as proxy,
        proxy.connect_sync(record=path) as world,
    ):
        seen = watched(sim)
        drive(world, box, 10)
    with mocks.replay(path) as replay, replay.connect_sync(record=again) as world:
        drive(world, tmp_path / "elsewhere" / box.name, 10)
    assert_shows(whole(path), seen)
    assert_shows(whole(again), seen)
    assert whole(between).doubt is None
    assert whole(between).pictures[1:] == [picture for _, picture in seen]


def test_every_table_has_the_world_s_time_with_stalls(dialect, path):
    server = mocks.simulator(dialect, task=SCENE, faults=mocks.Faults(stall=0.1))
    with server as sim, sim.connect_sync(record=path) as world:
        seen, eaten = watched(sim), None
        for frame in range(40):
            world.run(actions.Sense("BP"), actions.QueryItem("crate"))
            if eaten is None and "apple" not in [f.look.name for f in seen[-1][1]]:
                eaten = seen[frame][0]
    starts = [0, *(seconds for seconds, _ in seen[:-1])]
    assert starts[-1] > 0.8  # and not 39 frames of 1/70 s
    assert [*collectors.load(path, "sensors")["world_time"]] == pytest.approx(starts, abs=1e-6)
    for _, rows in collectors.load(path, "trajectories").groupby("name", observed=True):
        assert [*rows["world_time"]] == pytest.approx(starts, abs=1e-6)
    assert [*collectors.load(path, "events")["world_time"]] == pytest.approx([eaten], abs=1e-6)


def test_a_reply_that_comes_out_differently_makes_it_a_reconstruction(path, whole):
    with mocks.simulator() as sim, sim.connect_sync(record=path) as world:
        for _ in range(5):
            world.sense("BP")
    path.write_text(path.read_text().replace("BP,-2.7,", "BP,8,"))
    clip = whole(path)
    assert "other replies" in clip.doubt
    assert view.Camera().following(clip.pictures[-1]).x == pytest.approx(8)


def test_a_history_that_is_too_long_makes_it_a_reconstruction(path, whole, monkeypatch):
    monkeypatch.setattr(journal, "MAX_CHARACTERS", 100)
    with mocks.simulator(task=SCENE) as sim, sim.connect_sync(record=path) as world:
        world.tick(2)
    clip = whole(path)
    assert "not all that happened" in clip.doubt
    assert "crate" in [figure.look.name for figure in clip.pictures[0]]


def test_a_paced_simulator_is_a_reconstruction_without_world_time(box, path, whole):
    with mocks.simulator(lockstep=False, task=SCENE) as sim, sim.connect_sync(record=path) as world:
        drive(world, box, 1)
    box.unlink()
    clip = whole(path)
    assert clip.doubt == "the simulator kept its own pace, and its frames were not recorded"
    assert {"box", "crate"} <= {figure.look.name for figure in clip.pictures[-1]}
    assert collectors.load(path, "sensors")["world_time"].isna().all()


def test_a_live_world_s_bodies_are_put_where_it_reported_them(box, path, whole):
    def script(request):
        if request.startswith("createItem"):
            return ["createItem,box,OK"]
        return {
            "sensorRequest,BP": ["BP,12,7"],
            "getInfoAboutItem,box": ["getInfoAboutItem,box,-6,9,0,0"],
        }.get(request)

    Image.new("RGB", (100, 25), (1, 2, 3)).save(box)
    with (
        ScriptedWorld(script) as live,
        pagiclient.connect_sync(port=live.port, record=path) as world,
    ):
        world.items.create("box", box, 0, 0)
        world.run(actions.Sense("BP"), actions.QueryItem("box"))
    box.unlink()
    clip = whole(path)
    figures = {figure.look.name: figure for figure in clip.pictures[-1]}
    assert clip.doubt.endswith("the simulator guesses whatever was not read")
    assert (figures["mainBody"].x, figures["mainBody"].y) == pytest.approx((12, 7))
    assert figures["box"].bounds() == pytest.approx((-6, 9, -4, 9.5))
    assert figures["box"].look.shapes[0].fill == (1, 2, 3, 255)


def test_a_file_that_an_old_recording_lacks_is_not_looked_for(box, path, whole):
    Image.new("RGB", (200, 200)).save(box)
    with mocks.simulator() as sim, sim.connect_sync(record=path) as world:
        world.items.create("box", box, 0, 5, style=pagiclient.Style.FIXED)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if "pagi:journal" not in line))
    clip = whole(path)
    assert "does not hold the file a box.png" in clip.doubt
    assert [f.bounds() for f in clip.pictures[-1] if f.look.name == "box"] == [(0, 5, 1, 6)]


@pytest.mark.parametrize(
    "entry", [["start", {"drops": 1}], ["image", "a", [0, 1]], ["task", "a", {"bytes": "?"}]]
)
def test_a_damaged_journal_is_one_clear_error(path, tmp_path, entry):
    with mocks.simulator() as sim, sim.connect_sync(record=path) as world:
        world.mark("pagi:journal", entries=[entry])
        world.tick()
    with pytest.raises(pagiclient.RecordingError, match="damaged journal"):
        collectors.render(path, tmp_path / "run.png")


def test_a_proxy_s_segments_without_a_journal_go_on_in_one_world(path, whole):
    with mocks.simulator() as sim, mocks.proxy(path, world_port=sim.port) as proxy:
        seen = watched(sim)
        for _ in range(2):
            with Controller(proxy.port) as controller:
                for _ in range(10):
                    controller.ask("addForce,BMH,3000")
    records = [json.loads(line) for line in path.read_text().splitlines()]
    kept = [record | {"took": 0} for record in records if "mark" not in record]
    path.write_text("".join(json.dumps(record) + "\n" for record in kept))
    clip = whole(path)
    assert "does not say how its world began" in clip.doubt
    assert clip.pictures == [picture for _, picture in seen]
