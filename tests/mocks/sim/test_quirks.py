"""Odd input, read as PAGI World reads it."""

import json

import pytest

from tests.support import json_request
from tests.taskfiles import write_task

BAD_VALUE = "Error parsing one or more values"


def crash(verb):
    return f"ERR: While processing message of type {verb} (see log)"


def contents(lines):
    return [json.loads(line)["content"] for line in lines]


def test_only_a_blank_line_is_a_format_error_for_lack_of_a_command(world):
    assert world.send(" ", ",") == [
        "ERR,formattingError",
        'UnrecognizedCommandError:ERR: Unrecognized Command. Received string:","',
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [("02,0,0,1", "you said 02"), ("+2,0,0,1", "you said +2"), ("2,0,0,-0", "Kinematic option")],
)
def test_material_and_style_are_one_digit(world, json_world, options, words):
    assert words in world.send(f"createItem,a,box.png,0,9,1,{options}")[0]
    assert (
        words in json_world.send(json_request("createItem", "box.png", others=[f"a,{options}"]))[0]
    )
    assert world.send("createItem,a,box.png,0,9,1, 2,0,0,1\r") == ["createItem,a,OK"]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("addForce,BMH,4e38", "formattingError"),
        ("dropItem,apple,-4e38,0", "formattingError"),
        ("setReflex,r,A|<|1e99", "formattingError"),
        ("addForceToItem,a,1e999,0,0", BAD_VALUE),
        ("createItem,a,box.png,0,9,4e38,1,0,0,1", BAD_VALUE),
        ("addForce,BMH,[4e38]", crash("addForce")),
        ("addForce,BMH,3e38", "BMH,1"),
        ("addForce,BMH,-Infinity", "BMH,1"),
    ],
)
def test_a_number_must_fit_32_bits(world, request_, words):
    assert words in world.send(request_)[0]


def test_an_images_path_is_not_trimmed(world):
    assert world.send("createItem,a, box.png,0,9,1,1,0,0,1") == ["createItem,a,FAILED,fileNotFound"]


@pytest.mark.parametrize(("path", "others"), [("", ["a,1,0,0,1"]), ("box.png", ["a,1,0,0,1", ""])])
def test_a_json_item_needs_a_path_and_one_string_of_options(json_world, path, others):
    request = json_request("createItem", path, others=others)
    assert contents(json_world.send(request)) == [crash("createItem")]


@pytest.mark.parametrize(
    ("effector", "others", "replies"),
    [
        ("LHG", ["x"], ["LHG,1"]),
        ("nothing", ["x"], []),
        ("BMH", ["1", "x"], ["BMH,1"]),
        ("BMH", ["x", "1"], [crash("addForce")]),
        ("BMV", ["[nope]", "1"], ["BMV,1"]),
        ("BMV", ["[*2]", "1"], [crash("addForce")]),
        ("BMvec", ["1", "2", "x"], ["BMvec,1"]),
    ],
)
def test_a_json_force_runs_if_the_values_that_it_needs_are_readable(
    json_world, effector, others, replies
):
    assert contents(json_world.send(json_request("addForce", effector, others=others))) == replies


def test_a_json_action_is_never_checked_for_bad_values(json_world):
    actions = [
        json_request("createItem", "box.png", others=["a,9,0,0,1"]),
        json_request("addForce", "TEST"),
    ]
    json_world.send(json_request("setReflex", "r", others=["-off"], messages=actions))
    assert contents(json_world.send()) == ["reflexFired,r", crash("createItem"), crash("addForce")]


def test_an_unreadable_json_reflex_is_in_the_way_at_once(json_world):
    lines = json_world.send(
        json_request("setReflex", "bad", others=["A|<"]),
        json_request("getReflexes"),
        json_request("setReflex", "good", others=["off"]),
        json_request("removeReflex", "bad"),
    )
    assert contents(lines[1:]) == [*map(crash, ["getReflexes", "setReflex", "removeReflex"])]


@pytest.mark.parametrize("aspect", ["B04_tmp", "B+4_tmp", "B4_tmp_x"])
def test_an_aspects_index_is_an_integer(world, aspect):
    world.send("loadTask,missing.tsk", "dropItem,lavaBlock,-2.7,-5.5")
    world.send(f"setReflex,r,{aspect}|=|1000")
    assert world.send() == ["reflexFired,r"]


def test_a_texture_aspect_stalls_while_a_bubble_covers_its_sensor(world):
    world.send("setReflex,r,B0_tx1|>|1", "say,P,hi,1,0,0")
    assert world.send("print,a", wait=0.9) == []
    assert world.wait(0.2) == ["print,OK"]


@pytest.mark.parametrize(("seconds", "lasts"), [(0.4, 0), (0.6, 1), (1.4, 1), (2.5, 2)])
def test_a_bubble_lasts_whole_seconds(world, seconds, lasts):
    world.send(f"say,N,hi,{seconds},50,50")
    shown = ['"hi"' in world.names() for _ in range(30) if not world.wait(0.1)]
    assert sum(shown) / 10 == pytest.approx(lasts, abs=0.11)


def test_odd_state_names_are_stored(world):
    lines = world.send("setState,,-1", "setState,a ,-1", "setState,a ,-1", "setState,b,-1")
    assert lines[0] == "stateUpdated,"
    assert world.send("getActiveStates") == ["activeStates:,a ,a ,b"]


@pytest.mark.parametrize("name", ["Background", "leftHand", "rightHand"])
def test_an_item_with_one_of_the_games_names_cannot_be_felt(world, name, caplog):
    world.create(name, -3.2, -1.7, style=6)
    assert world.send("sensorRequest,B0") == ["B0,0,0,0,0,0,0,0,Background"]
    assert name not in world.send("sensorRequest,MDN")[0]
    assert "its own object" in caplog.text


def test_an_item_named_like_his_body_survives_a_task_and_makes_it_fail(world, tmp_path):
    task_file = write_task(tmp_path / "a.tsk").name
    world.create("mainBody", 50, 50, style=1)
    assert world.send(f"loadTask,{task_file}")[0].startswith(f"loadTask,{task_file},ERR,")
    assert sorted(world.names()) == ["leftHand", "mainBody", "mainBody", "rightHand"]
    world.send("destroyItem,mainBody")
    assert world.send(f"loadTask,{task_file}") == [f"loadTask,{task_file},OK"]


def test_an_item_named_like_his_hand_outlives_the_bounds(world):
    world.create("leftHand", 300, 5, wait=0.1)
    assert world.info("leftHand")[0] == 300


@pytest.mark.parametrize("request_", ["addForceToItem,other,0,0,0", "say,P,hi,1,0,0"])
def test_any_push_or_speech_forgets_the_items_that_left_the_world(world, request_):
    world.create("gone", 300, 0)
    assert world.send(request_, "getInfoAboutItem,gone")[-1].endswith("Item_Name_Not_Found")


def test_a_padded_name_is_found_by_sight_but_cannot_speak(world):
    world.create(" a", -3, 0, style=6)
    world.create("b", 50, 0, style=6)
    assert world.send("findObj,a,D")[0].startswith("findObj,a,V")
    assert world.send("say, b,hi,1,0,0") == ["say, b,ERR:Speaker_Name_Not_Found"]


@pytest.mark.parametrize(
    ("corner", "jumps"),
    [
        *(((x, y), 1) for x, y in [(0.85, -0.95), (-1.85, -0.95), (0.45, -2.15), (-1.45, -2.15)]),
        ((-0.5, -2.15), 1),
        ((0.55, -2.15), 0),
        ((-0.5, -2.25), 0),
    ],
)
@pytest.mark.parametrize("style", [0, 1, 6])
def test_a_jump_tests_five_points_against_ghosts_too(world, corner, jumps, style):
    world.send("loadTask,missing.tsk")  # takes the floor away
    x, y = world.sense("BP")
    world.create("a", x + corner[0], y + corner[1], style=style)
    assert world.send("addForce,J,0") == [f"J,{jumps}"]


def test_a_jump_pushes_what_he_jumps_from_in_his_own_frame(world):
    world.send("loadTask,missing.tsk", "addForce,BR,90")  # his feet point to the right
    x, y = world.sense("BP")
    world.create("a", x + 1.15, y - 0.5, style=2, mass=100)
    assert world.send("addForce,J,0", wait=0.02) == ["J,1"]
    assert world.info("a")[2] == pytest.approx(30_000 * 0.02 / 100)
    assert world.sense("S")[0] < -11


def test_an_empty_state_name_is_stored(world):
    assert world.send("setState,,-1", "getActiveStates") == ["stateUpdated,", "activeStates:"]
