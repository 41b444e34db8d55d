"""The game as a whole: it repeats exactly, and survives garbage."""

import math
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from pagiclient.protocol.codec import TEXT

BUSY_SCENE = """
from mocks.sim import Game
from mocks.sim.kinds import STOCK
from pagiclient.protocol.codec import TEXT

game = Game(TEXT)
for n, name in enumerate([*STOCK, "largeMedkit", "defaultTriggerBoxName"] * 2):
    game.submit(f"dropItem,{name},{n * 7 % 23 - 12},{n % 17}")
    game.submit(f"createItem,i{n},box.png,{n % 9 - 6},{n % 13},1,4,0,0,5")
    for request in (f"getInfoAboutItem,i{n // 2}", "sensorRequest,MPN", "addForce,LHG,0"):
        game.submit(request)
    print(game.frame(0.05))
"""


def test_another_process_gives_the_same_lines(start, capsys):
    exec(BUSY_SCENE, {})
    here = capsys.readouterr().out
    there = subprocess.run([sys.executable, "-c", BUSY_SCENE], capture_output=True, text=True)
    assert "RD," in here
    assert there.stdout == here


def test_it_says_that_it_is_a_simulator(world):
    assert world.send("getInfoAboutItem,pagi-source") == [
        "getInfoAboutItem,pagi-source,SOURCE:sim:sim"
    ]


def test_text_stays_ascii_and_on_one_line(world):
    world.game.type_text("go, café\nRD,1,1")
    assert world.send("setState,caf\xc3\xa9,-1") == ["SC,go, caf? RD,1,1", "stateUpdated,caf??"]


garbage = st.sampled_from(["NaN", "Infinity", "-1e999", "3e38", "-3e38", "1e-44", "0", "-1", "9e5"])
number = garbage | st.integers(-5, 5)
requests = st.one_of(
    st.builds("createItem,a,box.png,{},{},{},4,0,0,5".format, number, number, number),
    st.builds("addForceToItem,a,{},{},{}".format, number, number, number),
    st.builds(
        "dropItem,{},{},{}".format,
        st.sampled_from(["apple", "largeMedkit", "defaultTriggerBoxName"]),
        number,
        number,
    ),
    st.builds("say,P,hi,{},{},{}".format, number, number, number),
    st.builds(
        "addForce,{},{},{}".format,
        st.sampled_from(["BMvec", "LHvec", "BR", "LHG"]),
        number,
        number,
    ),
)


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(requests, min_size=3, max_size=12))
def test_garbage_numbers_do_not_spread(start, script):
    world = start(TEXT)
    world.create("shelf", 150, 5000, style=1)
    world.create("witness", 150, 5001)
    for request in script:
        world.send(request, "sensorRequest,MPN", wait=0.04)
    assert all(map(math.isfinite, world.sense("BP") + world.sense("S") + world.sense("LP")))
    assert all(math.isfinite(sum(thing.body.position)) for thing in world.game.things())
    assert world.info("witness")[:2] == pytest.approx([150, 5001], abs=0.01)


def test_files_that_are_no_images(world):
    Image.new("1", (20_000, 1)).save("long.png")
    Image.new("1", (10_000, 1_000)).save("large.png")
    getattr(os, "mkfifo", os.mkdir)("pipe")
    paths = ["long.png", "large.png", "pipe", ".", "a\0b", "x" * 5000]
    lines = world.send(*(f"createItem,a,{path},0,50,1,1,0,0,0" for path in paths))
    assert lines == ["createItem,a,OK"] * 2 + ["createItem,a,FAILED,fileNotFound"] * 4


@pytest.mark.parametrize(
    ("request_", "room"),
    [("setState,s{},-1", 1000), ("setReflex,r{},off", 200), ("dropItem,redWall,0,{}0", 500 - 7)],
)
def test_limits(world, request_, room, caplog):
    lines = world.send(*map(request_.format, range(room + 2)))
    assert [line.startswith("ERR") for line in lines] == [False] * room + [True] * 2
    assert caplog.text.count("at most") == 1


def test_a_name_cannot_swell_a_vision_map(world):
    assert world.send(f"say,P,{'x' * 2000},1,0,0")[0].startswith("ERR")


def test_replaced_items_do_not_count_against_the_limit(world):
    assert {*world.send(*["createItem,a,box.png,0,50,1,1,0,0,0"] * 600)} == {"createItem,a,OK"}


def test_a_stalled_queue_is_bounded(world, caplog):
    world.send("setReflex,bad,gate;Q|>|0", "setState,gate,100")
    assert len(world.send(*["print," + "x" * 10**6] * 40, wait=0.2)) == 33
    assert "queue is full" in caplog.text
    assert world.send("print,a") == ["print,OK"]


@pytest.mark.parametrize("depth", [3, 300, 470, 100_000])
def test_nested_json_gets_one_reply(json_world, depth):
    opening = '{"messageType":"setReflex","stringContent":"r","otherStrings":["off"],"messages":['
    assert len(json_world.send(opening * depth + "]}" * depth)) == 1
