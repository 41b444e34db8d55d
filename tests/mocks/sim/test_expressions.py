import math

import pytest

CRASH = "ERR: While processing message of type addForce (see log)"
VALUES = {
    "9-(2*3)": 3,
    " (9 / 2) + (2^3) ": 12.5,
    "-9%4": -1,
    "6*-(1+2)": -18,
    "4--1": 5,
    "BPx*10": -27,
    "3*(4)": 12,
    "(3+4": 7,
    "3*": 0,
    "": 0,
    "4+5)": 9,
    "2*((3+4))": 14,
    "-BPx": 2.7,
    "10*-BPx": 27,
    "-BPx+1": 3.7,
    "(1--BPx)*10": -17,
    "--4": 4,
    # An infinity on the way does no harm.
    "5%(1/0)": 5,
    "(4/(0^-1))+1": 1,
    "(2^(-1/0))+3": 3,
    "(1/(99^999))+2": 2,
    # The middle of a chain is dropped unread.
    "3+5*7": 21,
    "20-nonsense-1": 19,
    "-(1+2)*6": -6,
}


@pytest.mark.parametrize(("expression", "value"), VALUES.items())
def test_values(world, expression, value):
    assert world.send(f"addForce,BR,[{expression}]") == ["BR,1"]
    assert math.degrees(*world.sense("A")) == pytest.approx(value)


@pytest.mark.parametrize(
    "expression",
    [
        *("(4)*3", "(-4)*3", "/3", "4++5", "4^*2", "3)+1", "(-(1+2)*4)+1", "3(4)"),
        *("(1+" * 3000, "1+" * 10_000, "-" * 3000, "1" + "+1)" * 3000),
    ],
    ids=lambda text: text[:15],
)
def test_a_format_error_overtakes_the_queue(world, expression):
    assert world.send("print,a", f"addForce,BR,[{expression}]") == [
        "ERR,formattingError",
        "print,OK",
    ]


@pytest.mark.parametrize("expression", ["((1+2))", "2e-3", "Sz", "V31.0_vq1", "(2)", "B8_e", "B0"])
def test_an_unknown_aspect_fails_in_its_turn(world, expression):
    assert world.send("print,a", f"addForce,BR,[{expression}]") == ["print,OK", CRASH]


@pytest.mark.parametrize("expression", ["1/0", "1%0", "-8^0.5", "99^999", "1e38*1e38"])
def test_a_value_that_is_not_finite_has_no_effect(world, expression):
    assert world.send(f"addForce,BR,[{expression}]", "sensorRequest,A") == ["BR,1", "A,0"]


def test_a_dropped_middle_is_remarked_on_once(world, caplog):
    world.send("addForce,BMH,[2+3*4]", "addForce,BMH,[2.5+3*40]")
    assert caplog.text.count("drops the middle") == 1
    assert "reads 2*4" in caplog.text
