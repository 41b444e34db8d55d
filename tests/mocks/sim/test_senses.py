import pytest

CRASH = "ERR: While processing message of type sensorRequest (see log)"


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("B4", ["B4,1,0,0,0,0,0,0,floatingHorizontalWall"]),
        ("L0_tmp", ["L0,0,0,0,0,0,0,0,Background"]),
        ("Speed", ["S,0,0"]),
        ("V01.2.3", ["V01.2.3,0,0,0,0,defaultType,Background"]),
        ("P3.11", ["sensorRequest,P3.11,ERR:IndexOutOfRange", CRASH]),
        ("Q", ["sensorRequest,UNRECOGNIZED_SENSOR_ERROR:Q"]),
        *((code, [CRASH]) for code in ("", "B9", "R5", "V-2.0", "V4")),
    ],
)
def test_sensor_codes(world, code, lines):
    assert world.send(f"sensorRequest,{code}") == lines


def test_a_search_finds_the_cells_that_the_geometry_predicts(world):
    world.create("a", -2, 0.9, style=6)
    x, y = world.sense("BP")
    detailed = [
        f"V{i}.{j}"
        for i in range(31)
        for j in range(21)
        if -2 < x - 2.25 + 0.148 * i < -1 and 0.9 < y + 1.65 + 0.1475 * j < 1.9
    ]
    assert world.send("findObj,a,PD") == [",".join(["findObj,a", *detailed, "P8.2"])]
    assert world.send("findObj,a,X") == ["findObj,a"]


@pytest.mark.parametrize("degrees", [0, 37, 180])
@pytest.mark.parametrize(("code", "columns", "rows"), [("MDN", 31, 21), ("MPN", 16, 11)])
def test_a_map_agrees_with_its_cells(world, degrees, code, columns, rows):
    drops = ["dropItem,leftRamp,-4,1", "dropItem,unnamedObject,-3,0", "dropItem,breakablebox,-2,-6"]
    world.send(*drops, f"addForce,BR,{degrees}")
    letter = "V" if code == "MDN" else "P"
    cells = [f"sensorRequest,{letter}{i}.{j}" for j in range(rows) for i in range(columns)]
    names = [line.split(",")[-1].replace("Background", "") for line in world.send(*cells)]
    assert any(names)
    assert world.send(f"sensorRequest,{code}") == [",".join([code, *names])]


def test_touch_turns_with_the_body(world):
    world.send("dropItem,iceBlock,-2.7,-0.2", "addForce,BR,90")
    assert world.send("sensorRequest,B2") == ["B2,1,-1000,0,0,0,0,0,iceBlock"]


def test_a_speech_bubble_is_sensed_while_it_lasts(world):
    assert world.send('say,N,a "b",1,-2.7,-2', wait=0.9) == []
    assert world.send("sensorRequest,L4") == ["L4,1,0,0,\"a 'b'\""]
    world.wait(0.2)
    assert world.send("sensorRequest,L4") == ["L4,0,0,0,0,0,0,0,Background"]


def test_speech_is_placed_relative_to_its_speaker(world):
    world.create("a", 50, 50, style=1)
    assert world.send("say,a,hi,1,-52.7,-52", "sensorRequest,V15.10", "say,b,hi,1,0,0") == [
        "say,a,OK",
        'V15.10,0,0,0,0,speechBubble,"hi"',
        "say,b,ERR:Speaker_Name_Not_Found",
    ]
