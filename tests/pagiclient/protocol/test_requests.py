import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagiclient import ALWAYS, InvalidCommand, actions, aspect, state
from pagiclient.protocol import commands as c
from pagiclient.protocol import messages as m
from pagiclient.protocol.checks import check
from pagiclient.protocol.codec import CODECS, JSON, TEXT
from pagiclient.protocol.expressions import check_expression
from pagiclient.protocol.housekeeping import PurposeReader
from pagiclient.protocol.matching import match
from tests.support import json_request
from tests.support import json_request as request

REQUESTS = [
    (c.Sense("B4"), "sensorRequest,B4", request("sensorRequest", "B4")),
    (
        actions.push(500, -1.5),
        "addForce,BMvec,500,-1.5",
        request("addForce", "BMvec", 0.0, 500.0, -1.5),
    ),
    (c.AddForce("BMV", (7,)), "addForce,BMV,7", request("addForce", "BMV", y=7.0)),
    (
        c.AddForce("LHV", ("[0*BPy]",)),
        "addForce,LHV,[0*BPy]",
        request("addForce", "LHV", others=["0", "[0*BPy]"]),
    ),
    (actions.jump(), "addForce,J,0", request("addForce", "J")),
    (c.Find("apple", "P"), "findObj,apple,P", request("findObj", "apple", others=["P"])),
    (c.Print('a, "b"'), 'print,a, "b"', request("print", 'a, "b"')),
    (c.Say("hi", "N", 2, 3, 4), "say,N,hi,2,3,4", request("say", "hi", 2.0, 3.0, 4.0, ["N"])),
    (c.SetState("s", -1), "setState,s,-1", request("setState", "s", -1.0)),
    (c.ListStates(), "getActiveStates", request("getStates")),
    (c.ListReflexes(), "getActiveReflexes", request("getReflexes")),
    (
        c.SetReflex("r", ("go", "A|<|1"), (c.Sense("A"), c.RemoveReflex("r"))),
        "setReflex,r,go;A|<|1,sensorRequest|A;removeReflex|r",
        request(
            "setReflex",
            "r",
            others=["go;A|<|1"],
            messages=[request("sensorRequest", "A"), request("removeReflex", "r")],
        ),
    ),
    (c.DropItem("apple", 1, 2), "dropItem,apple,1,2", request("dropItem", "apple", x=1.0, y=2.0)),
    (
        c.CreateItem("a", "box.png", 1, 2, 3, material=4, style=6),
        "createItem,a,box.png,1,2,3,4,0,0,6",
        request("createItem", "box.png", 3.0, 1.0, 2.0, ["a,4,0,0,6"]),
    ),
    (
        c.PushItem("a", 1, 2, 3),
        "addForceToItem,a,1,2,3",
        request("addForceToItem", "a", 3.0, 1.0, 2.0),
    ),
    (c.QueryItem("a"), "getInfoAboutItem,a", request("getInfoAboutItem", "a")),
    (c.DestroyItem("a"), "destroyItem,a", request("destroyItem", "a")),
    (c.LoadTask("t.tsk"), "loadTask,t.tsk", request("loadTask", "t.tsk")),
]


@pytest.mark.parametrize(("command", "text", "in_json"), REQUESTS, ids=[r[1] for r in REQUESTS])
def test_a_command_and_its_requests(command, text, in_json):
    assert TEXT.encode(command) == text
    assert JSON.encode(command) == in_json.rjust(255)
    assert TEXT.parse(text) == JSON.parse(in_json) == command
    for dialect in CODECS:
        check(command, dialect)


def test_every_request_of_pypagi_has_a_counterpart(shared):
    for line in (shared / "pagi/transcripts/pypagi-requests.jsonl").read_text().splitlines():
        command = JSON.parse(json.loads(line)["send"][0])
        check(command, "json")
        assert TEXT.encode(JSON.parse(JSON.encode(command))) == TEXT.encode(command)


def reflex(*steps, when="go"):
    return c.SetReflex("r", (when,), steps)


def turns(*expressions):
    return [c.AddForce("BR", (expression,)) for expression in expressions]


def reflexes(*conditions):
    return [reflex(when=condition) for condition in conditions]


REFUSED = {  # by the words that name the cause
    "no sensor": [c.Sense("Speed"), c.Sense("V31.0"), c.Sense("R5"), reflex(c.Sense("R5"))],
    "no effector": [c.AddForce("TEST")],
    "takes 2 amount": [c.AddForce("BMvec", (1,))],
    "not a number that the world can hold": [
        *(actions.push(x, 0) for x in (math.nan, 1e39, np.float16("inf"), np.zeros(2))),
        c.PushItem("a", "1\n", 0),
    ],
    "not text": [c.Print(["a"])],
    "would miscompute": turns(
        *("[2+3*4]", "[(2)*3]", "[((2+3))]", "[-(2+3)*4]", "[(-3)*2]", "[-Sx]"),
        *("2*3", "[2*]", "[]", "[#]", "[1 2]", "[1,2]"),
    ),
    "not an aspect": [
        *turns("[1e-1]", "[nope]", "[1]\nprint,x"),
        *reflexes("Q|>|0", "R5_tmp|>|0", " A|>|1", "B0_zzz|=|0"),
    ],
    "empty, or start or end with a space": [
        *map(c.QueryItem, ("", " a", "a ")),
        c.SetReflex("", ("go",)),
        *reflexes("", " go"),
    ],
    "would split the command": [c.QueryItem("a,b"), c.CreateItem("a", "b,c.png", 0, 0)],
    "only plain ASCII": [*map(c.QueryItem, ("a\nprint", "a\n", "é")), c.Print("a\rb")],
    "at most 4,096 characters": [c.QueryItem("x" * 5000)],
    "for its own use": [c.QueryItem("pagi-sync-1")],
    "up to 24 days": [
        c.Say("hi", seconds=1e10),
        c.SetState("s", 1.5),
        c.SetState("s", 3_000_000_000),
    ],
    "cannot be named": [c.SetState("-s")],
    "P, D or PD": [c.Find("a", "X")],
    "mass must be above 0": [c.CreateItem("a", "b.png", 0, 0, mass=0)],
    "style is a number from 0 to 6": [c.CreateItem("a", "b.png", 0, 0, style=7)],
    "half turn": [c.CreateItem("a", "b.png", 0, 0, rotation=1)],
    "discards a created item's endorphins": [c.CreateItem("a", "b.png", 0, 0, endorphins=5)],
    "needs a condition": [c.SetReflex("r", ())],
    "operators are": reflexes("A|?|0", "A|>=|0", "A||1"),
    "not of the form": reflexes("A|>", "A|>|x", "A|>|1\n"),
    "stalls the world": [reflex(reflex())],
    "would time this state|cannot run this setState": [reflex(c.SetState("pulse", 200))],
    "not a command": ["sensorRequest,A"],
}
REFUSED_IN = {
    "text": {
        "would split the command": [
            c.Say("a,b"),
            *(reflex(c.Print(text)) for text in ("a;b", "a|b", "a,b|")),
        ]
    },
    "json": {
        "cannot report a search": [c.Find("MDN")],
        "a reflex cannot run this": [
            reflex(actions.push(1, 0)),
            reflex(c.SetState("s")),
            reflex(c.CreateItem("a", "b.png", 0, 0)),
        ],
    },
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_would_stall_or_mislead_is_refused(words, dialect):
    for command in REFUSED[words]:
        with pytest.raises(InvalidCommand, match=words):
            check(command, dialect)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        *[
            (c.CreateItem(name, "a.png", 0, 0), "object of its own")
            for name in ("Background", "leftHand", "rightHand", "mainBody")
        ],
        (c.SetReflex("r", (aspect("L4_tx1") > 0).terms), "speech bubble"),
        (c.Say("hi", "P", 0.5), "whole seconds"),
        (c.Say("hi", "box", 0), "whole seconds"),
    ],
)
def test_the_worlds_own_traps_are_refused_with_their_cause(command, words, dialect):
    with pytest.raises(InvalidCommand, match=words):
        check(command, dialect)


@pytest.mark.parametrize(("bad", "good"), [("text", "json"), ("json", "text")])
def test_what_fails_in_one_dialect_is_refused_only_there(bad, good):
    for words, commands in REFUSED_IN[bad].items():
        for command in commands:
            check(command, good)
            with pytest.raises(InvalidCommand, match=words):
                check(command, bad)


@given(st.text(max_size=8) | st.text(',;|}\n "a', max_size=5))
def test_text_that_is_let_through_arrives_as_one_unchanged_command(text):
    for codec in CODECS.values():
        for command in (c.Say(text), c.DestroyItem(text), reflex(c.Print(text)), reflex(when=text)):
            try:
                check(command, codec.dialect)
            except InvalidCommand:
                continue
            wire = (codec.encode(command) + "\n").encode("ascii")
            assert [*map(codec.parse, codec.request_framer().feed(wire))] == [command]


X = aspect("BPx")


@pytest.mark.parametrize(
    ("expression", "wire"),
    [
        (X, "[BPx]"),
        (350 * (1 - X), "[350*(1-BPx)]"),
        (2 + X * 4, "[2+(BPx*4)]"),
        (X - 3 - 2, "[(BPx-3)-2]"),
        (-(X + 3) * 4, "[(0-(BPx+3))*4]"),
        (X * -0.5, "[BPx*(0-(1/2))]"),
        (X / 1e-5, "[BPx/(1/100000)]"),
        (X**2, "[BPx^2]"),
        (X % 3, "[((BPx%3)+3)%3]"),
    ],
    ids=str,
)
def test_expressions_get_exactly_the_parentheses_that_the_world_needs(expression, wire):
    assert str(expression) == wire
    check_expression(wire)


@pytest.mark.parametrize(
    ("condition", "terms"),
    [
        ((X <= 1) & ~state("busy"), ("BPx|{|1", "-busy")),
        (X > -0.25, ("BPx|>|-25E-2",)),
        (~(X < 2), ("BPx|}|2",)),
        (~(X == 0), ("BPx|!|0",)),
        (ALWAYS, ("-pagi-never",)),
    ],
    ids=str,
)
def test_conditions(condition, terms):
    assert condition.terms == terms


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: 0 < X < 1, "Only the world can test"),
        (lambda: state("a") or state("b"), "Only the world can test"),
        (lambda: ~(state("a") & state("b")), 'no "or"'),
        (lambda: state("a") | state("b"), 'no "or"'),
        (lambda: X + 1 > 0, "one aspect with one number"),
        (lambda: aspect("Sx") < X, "one aspect with one number"),
        (lambda: aspect("R5_tmp"), "not an aspect"),
        (lambda: X * math.inf, "not a number"),
        (lambda: state("A|>|1"), "state's name"),
        (lambda: sum([X] * 1000), "at most 2,000 characters"),
    ],
)
def test_conditions_that_the_world_cannot_test_are_refused(mistake, words):
    with pytest.raises(InvalidCommand, match=words):
        mistake()


def test_lines_go_only_to_commands_of_their_kind_and_subject():
    asked = [c.Sense("BP"), c.Say("hi"), c.QueryItem("a"), c.Sense("A"), actions.jump()]
    lines = ["S,0,0", "RD,1,0", "A,0", "getInfoAboutItem,b,0,0,0,0", "A,1", "J,1"]
    assert match(asked, [*map(TEXT.decode, lines)]) == [None, None, 3, None, None, 4]


def test_an_error_without_a_subject_goes_to_an_unanswered_command_of_its_kind():
    asked = [c.Print("lost"), c.AddForce("BR"), c.AddForce("BMH")]
    heard = [m.Failure(m.Reason.CRASHED, "addForce"), m.Effect("BR", True)]
    assert match(asked, heard) == [2, 1]


@pytest.mark.parametrize("codec", [TEXT, JSON], ids=["text", "json"])
def test_an_encoder_refuses_a_command_that_it_does_not_know(codec):
    class Teleport(c.Command):
        verb = "teleport"

    with pytest.raises(TypeError, match="cannot be sent"):
        codec.encode(Teleport())


def test_a_controllers_own_requests_are_told_from_its_housekeeping():
    session = [
        ("PROBE", json_request("getStates")),
        ("QUESTION", "getInfoAboutItem,pagi-source"),
        ("QUESTION", "sensorRequest,BP_locale"),
        ("HANDSHAKE_BARRIER", "getInfoAboutItem,pagi-sync-a-0"),
        ("REPEATED_BARRIER", "getInfoAboutItem,pagi-sync-a-0"),
        ("OWN", "sensorRequest,BP"),
        ("BARRIER", "getInfoAboutItem,pagi-sync-a-1"),
        ("FILLER", ""),
        ("REPEATED_BARRIER", "getInfoAboutItem,pagi-sync-a-1"),
    ]
    reader = PurposeReader("text")
    assert [(reader.read(r, TEXT.parse(r)).name, r) for _, r in session] == session
