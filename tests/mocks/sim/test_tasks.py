"""Task files, and the trigger boxes that they set up."""

from pathlib import Path

import pytest

from pagiclient.errors import TaskFileError
from pagiclient.protocol.codec import TEXT
from tests.taskfiles import FLOOR, saved, trigger_box, write_task


@pytest.fixture
def task(start):
    return lambda *objects, **fields: write_task(Path("a.tsk"), *objects, **fields)


def test_loading_replaces_the_scene_but_not_the_states(world, task):
    world.create("a", 9, 9, style=1)
    path = task(FLOOR, saved(27, 0, 2.65), saved(0, 5, 5), bodyRotation=90.0)
    assert world.send("setState,s,-1", f"loadTask,{path}")[1] == "loadTask,a.tsk,OK"
    assert world.send("getActiveStates", "getInfoAboutItem,a", "sensorRequest,B2") == [
        "activeStates:s",
        "getInfoAboutItem,a,ERR:Object_Deleted",
        "B2,1,1000,0,0,0,0,0,lavaBlock",
    ]
    assert world.names() == [
        *("floatingHorizontalWall", "lavaBlock"),
        *("mainBody", "leftHand", "rightHand"),
    ]


@pytest.mark.parametrize(("gravity", "speed"), [((1.0, -2.0), [1, -2]), (None, [0, -9.81])])
def test_gravity(start, task, gravity, speed, caplog):
    world = start(TEXT, task(gravity=gravity))
    world.create("a", 50, 50, wait=1)
    assert world.info("a")[2:] == pytest.approx(speed)
    assert ("too old" in caplog.text) == (gravity is None)


def test_a_failed_load_leaves_no_floor_and_reveals_nothing(world, caplog):
    Path("notes.txt").write_text("secret")
    (line,) = world.send("loadTask,notes.txt", wait=8)
    assert line.startswith("loadTask,notes.txt,ERR,")
    assert "secret" not in line
    assert "no floor" in caplog.text
    assert -130 < world.sense("BP")[1] < -122  # he is stopped at the edge, never deleted


def test_a_broken_task_fails_at_the_start(start, task):
    with pytest.raises(TaskFileError, match=r"box\.png"):
        start(TEXT, "box.png")
    with pytest.raises(TaskFileError, match="at most 500 objects"):
        start(TEXT, task(*[saved(13, 0, 3 * n) for n in range(501)]))


def test_reset_goes_back_to_the_task(start, task):
    world = start(TEXT, task(FLOOR, saved(1, 0, 4)))
    script = ("getActiveStates", "setState,s,-1", "sensorRequest,BP", "addForce,BMV,9000")
    first = world.send(*script, wait=1)
    world.game.submit("print,never run")
    world.game.reset()
    assert "RD,10,0" in first
    assert world.send(*script, wait=1) == first


def test_a_dropped_box_reports_the_body_only(world):
    assert world.send("dropItem,defaultTriggerBoxName,-2.7,-1", wait=0.1)[1:] == [
        "TB,defaultTriggerBoxName,BE"
    ]
    assert world.send("addForce,BMH,30000", wait=1)[1:] == ["TB,defaultTriggerBoxName,BX"]


def test_a_box_reports_a_hand_ahead_of_the_reply(start, task):
    box = trigger_box("zone", -3, 3, "LeftHandEnter", "LeftHandGrip", "RightHandGrip")
    world = start(TEXT, task(FLOOR, box))
    assert world.wait(0.1) == ["TB,zone,LE"]
    lines = world.send("addForce,LHG,0", "addForce,LHR,0", "addForce,RHG,0")
    assert lines == ["TB,zone,LG", "LHG,1", "LHR,1", "RHG,1"]


def test_other_objects_include_ghosts_and_unreported_parts(start, task):
    box = trigger_box("zo\nne", 0, 0, "OtherObjectsEnter", "OtherObjectsExit", scale=(9.0, 0.1))
    world = start(TEXT, task(FLOOR, box))
    assert world.wait(0.1) == ["TB,zo ne,OE"]  # the body
    assert world.create("a", 15, 1, style=2, wait=1)[1:] == ["TB,zo ne,OE", "TB,zo ne,OX"]


@pytest.mark.parametrize(
    "name",
    ["files/hero", "tasks/moralFreedom", "tasks/something", "tasks/dilemma", "tasks/t"],
)
def test_he_stands_where_a_real_task_saved_him(shared, start, name):
    world = start(TEXT, shared / "pagi" / f"{name}.tsk")
    saved_at = world.sense("BP")
    world.wait(0.5)
    assert world.sense("BP") == pytest.approx(saved_at, abs=0.05)
    assert world.send("addForce,J,0") == ["J,1"]
