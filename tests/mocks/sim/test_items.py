from pathlib import Path

import pytest
from PIL import Image

from pagiclient.scenes.stock import PREFABS, STOCK


@pytest.mark.parametrize(
    ("style", "is_seen", "ends_at"),
    [(0, False, 0), (1, True, 0), (3, True, -4), (5, True, -4), (6, True, 0)]
    + [(style, False, -20) for style in (2, 4)],
)
def test_styles(world, style, is_seen, ends_at):
    world.create("a", -1.2, 0, style)
    assert (world.send("findObj,a,D") != ["findObj,a"]) == is_seen
    world.wait(2)
    assert round(world.info("a")[1]) == ends_at


def test_size_colour_and_half_turn(world):
    image = Image.new("RGB", (100, 25), (200, 0, 100))
    image.paste((0, 100, 100), (0, 0, 50, 25))
    image.save("wide.png")
    world.send("createItem,a,wide.png,10,20,1,1,0.3,0,1")
    (item,) = (thing for thing in world.game.things() if thing.name == "a")
    assert tuple(item.shapes[0].bb) == pytest.approx((8, 19.5, 10, 20))
    assert item.kind.colour == (100, 50, 100, 255)


def test_a_destroyed_item_is_seen_until_the_frame_ends(world):
    world.create("a", -3.2, 0, style=1)
    assert world.send("destroyItem,a", "sensorRequest,V15.12")[1].endswith("customItem,a")
    assert world.send("sensorRequest,V15.12")[0].endswith("Background")


def test_a_name_used_again_replaces_the_item(world):
    world.create("a", 0, 10)
    world.create("a", 5, 10)
    assert (world.names().count("a"), world.info("a")) == (1, [5, 10, 0, 0])


def test_an_item_that_leaves_the_world_is_reported_once(world):
    world.create("a", 50, -121, wait=1)
    world.create("b", 195, 0, style=1)
    assert world.send("getInfoAboutItem,a", "getInfoAboutItem,a", "destroyItem,b") == [
        "getInfoAboutItem,a,ERR:Object_Deleted",
        "getInfoAboutItem,a,ERR:Item_Name_Not_Found",
        "destroyItem,b,WARNING:Object_Already_Deleted",
    ]


def test_a_missing_image_leaves_a_block(world, caplog):
    assert world.send("createItem,a,no.png,9,9,1,1,0,0,1") == ["createItem,a,FAILED,fileNotFound"]
    assert "customItem" in world.names()
    assert "no.png" in caplog.text


def test_any_readable_file_is_accepted(world, caplog):
    Path("notes.txt").write_text("secret")
    assert world.send("createItem,a,notes.txt,9,9,1,1,0,0,1") == ["createItem,a,OK"]
    assert "not a PNG or JPEG" in caplog.text


@pytest.mark.parametrize(
    ("food", "amount"),
    {"apple": 10, "bacon": 100, "steak": 5, "bluePill": 5, "redPill": -5, "poison": -10}.items(),
)
def test_food_rewards_once_and_vanishes(world, food, amount):
    before = world.sense("BP")
    lines = world.send(f"dropItem,{food},-2.7,-0.3", wait=0.5)
    assert lines == [f"dropItem,{food},OK", f"RD,{amount},0"]
    assert food not in world.names()
    assert world.sense("BP") == pytest.approx(before, abs=0.01)


def test_a_reward_names_the_nearest_sensor(world):
    world.send("dropItem,apple,0.5,-2.69", wait=1)
    assert world.send("addForce,BMH,15000", wait=1) == ["BMH,1", "RD,10,2"]


def test_every_kind_can_be_dropped(world, caplog):
    for name in sorted({*STOCK, *PREFABS.values(), ""}):
        assert world.send(f"dropItem,{name},10,30", wait=0.02) == [f"dropItem,{name},OK"]
    assert world.send("dropItem,Apple,0,0") == ["dropItem,Apple,FAILED:obj_not_found"]
    assert "water is not simulated" in caplog.text


def test_dynamite_removes_the_wall_of_its_colour(world):
    walls = ["dropItem,redWall,10,0", "dropItem,blueWall,30,0"]
    world.send(*walls, "dropItem,redDynamite,10,4.3", "dropItem,redDynamite,30,4.3", wait=1)
    assert (world.names().count("redDynamite"), world.names().count("redWall")) == (1, 1)
    world.wait(1)
    assert {"redWall", "blueWall"} & {*world.names()} == {"blueWall"}


def test_a_medkit_is_used_up_healing_a_soldier(world):
    world.send("dropItem,soldier,10,-1", "dropItem,medkit,10,5", wait=1)
    assert {"medkit", "soldier_injured", "soldier_healthy"} & {*world.names()} == {
        "soldier_healthy"
    }


@pytest.mark.parametrize(("height", "name"), [(-6, "medkit"), (20, "medkit_halved")])
def test_a_hard_knock_splits_the_large_medkit(world, height, name):
    world.send(f"dropItem,largeMedkit,15,{height}", wait=3)
    assert world.names().count(name) == 2


def test_the_dispenser_gives_one_apple_per_grip(world):
    world.send("dropItem,dispenser,-4.85,0.7", *["addForce,LHG,0", "addForce,LHR,0"] * 2)
    assert world.names().count("apple") == 2
