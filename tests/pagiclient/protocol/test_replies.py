import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagiclient import PagiError, ProtocolError
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import CODECS, JSON, TEXT
from pagiclient.protocol.framing import MAX_LINE, JsonFramer, LineFramer
from pagiclient.protocol.messages import Reason


def update(content):
    return json.dumps({"type": "update", "content": content}, separators=(",", ":"))


def error(content):
    return json.dumps({"type": "errorMsg", "content": content}, separators=(",", ":"))


def wrapped(message, line, wrap=update):
    return message, line, wrap(line)


ZEROS = (0.0, 0.0, 0.0, 0.0)
BOTH = [
    (m.Vector("BP", -2.5, 0.25), "BP,-2.5,0.25", '{"type":"BP","x":-2.5,"y":0.25}'),
    (m.Angle("A", 0), "A,0", '{"type":"A","x":0.0,"y":0.0}'),
    (
        m.Sight("V15.12", ZEROS, "customItem", "box"),
        "V15.12,0,0,0,0,customItem,box",
        '{"sensorCode":"V15.12","vq":[0.0,0.0,0.0,0.0],"type":"customItem","name":"box"}',
    ),
    (
        m.VisionMap("MPN", ["", "far", *[""] * 174]),
        "MPN,,far" + "," * 174,
        '{"type":"MPN","content":",far' + "," * 175 + '"}',
    ),
    (
        m.ItemInfo("box", 1, math.inf, 0, -0.5),
        "getInfoAboutItem,box,1,Infinity,0,-0.5",
        '{"name":"box","x":1.0,"y":Infinity,"vx":0.0,"vy":-0.5}',
    ),
    (m.Found("a", ("V1.2", "P8.2")), "findObj,a,V1.2,P8.2", '{"type":"a","content":"V1.2,P8.2"}'),
    (m.Found("update", ()), "findObj,update", '{"type":"update","content":""}'),
    (m.Found("BP", ()), "findObj,BP", '{"type":"BP","content":""}'),
    (
        m.Listing("getActiveStates", ()),
        "activeStates:(none)",
        '{"type":"activeStates","content":"(none)"}',
    ),
    (
        m.Listing("getActiveReflexes", ("a", "b")),
        "activeReflexes,a,b",
        '{"type":"activeReflexes","content":"a,b"}',
    ),
    (m.Done("createItem", "box"), "createItem,box,OK", update("createItem,box,OK\n")),
    wrapped(m.Done("print"), "print,OK"),
    wrapped(m.Done("setState", "go"), "stateUpdated,go"),
    wrapped(m.Done("removeReflex", "r"), "removedReflex,r,OK"),
    wrapped(m.Effect("J", False), "J,0"),
    wrapped(m.ReflexFired("r"), "reflexFired,r"),
    (m.Reward(-10, 3), "RD,-10,3", "RD,-10,3"),
    (m.OperatorText('go, "now"'), 'SC,go, "now"', 'SC,go, "now"'),
    (m.Trigger("zone", "BE"), "TB,zone,BE", '{"type":"trigger","content":"TB,zone,BE"}'),
    wrapped(
        m.Failure(Reason.NO_ITEM, "destroyItem", "x"),
        "destroyItem,x,ERR:Item_Name_Not_Found",
        error,
    ),
    wrapped(m.Failure(Reason.NO_REFLEX, "removeReflex", "r"), "removedReflexFAILEDr,FAILED", error),
    wrapped(
        m.Failure(Reason.NO_IMAGE, "createItem", "a"), "createItem,a,FAILED,fileNotFound", error
    ),
    wrapped(
        m.Failure(Reason.CRASHED, "say"), "ERR: While processing message of type say (see log)"
    ),
]
ONE_DIALECT = [
    (TEXT, m.Touch("B0", True, 1000, ZEROS, 0, "lavaBlock"), "B0,1,1000,0,0,0,0,0,lavaBlock"),
    (TEXT, m.Touch("L4", True, 0, (), 0, '"hi"'), 'L4,1,0,0,"hi"'),
    (TEXT, m.Vector("S", 1e-5, 1.234568e7), "S,1E-05,1.234568E+07"),
    (TEXT, m.Failure(Reason.BAD_FORMAT), "ERR,formattingError"),
    (
        JSON,
        m.Touch("L4", True, 0, (), 0),
        '{"sensorCode":"L4","p":1,"temp":0.0,"texture":[],"endorphins":0.0}',
    ),
    (
        JSON,
        m.Failure(Reason.OUT_OF_RANGE, "sensorRequest", detail="V"),
        error("In SensorRequest V, ERR:IndexOutOfRange"),
    ),
]
CASES = [
    *((TEXT, message, line) for message, line, _ in BOTH),
    *((JSON, message, line) for message, _, line in BOTH),
    *ONE_DIALECT,
]


@pytest.mark.parametrize(("codec", "message", "line"), CASES, ids=[c[2][:40] for c in CASES])
def test_a_line_and_its_message(codec, message, line):
    assert codec.decode(line) == message
    assert codec.render(message) == line


def test_angles_arrive_in_radians_and_are_given_in_degrees():
    assert TEXT.decode("A,1.570796").degrees == pytest.approx(90)


def test_a_map_has_its_bottom_row_first():
    seen = TEXT.decode("MDN" + "," * 34 + "box" + "," * 617).array
    assert (seen.shape, seen[1, 2]) == ((21, 31), "box")


@pytest.mark.parametrize(
    "line",
    [
        "BP,-2,7,-2,868163",
        "S,0,-0,5",
        "A,1,570796",
        "getInfoAboutItem,box,1,5,2,0,0",
        "B0,1,0,5,0,0,0,0,0,wall",
        "V1.1,0,5,0,0,0,food,apple",
    ],
)
def test_decimal_commas_are_refused(line):
    with pytest.raises(ProtocolError, match="decimal commas"):
        TEXT.decode(line)


def test_a_reward_with_a_decimal_comma_is_read():
    assert JSON.decode("RD,2,5,7") == m.Reward(2.5, 7)


def test_every_transcript_line_decodes_and_is_written_back_alike(shared, dialect):
    codec = CODECS[dialect]
    cases = (shared / f"pagi/transcripts/{dialect}.jsonl").read_text("utf-8").splitlines()
    for line in (line for case in cases for line in json.loads(case)["recv"]):
        message = codec.decode(line)
        assert not isinstance(message, m.Unreadable), line
        assert isinstance(message, m.Failure) == any(
            word in line for word in ("ERR", "FAILED", "Error", "WARNING")
        )
        if line.startswith("{") and "NaN" not in line:
            assert json.loads(codec.render(message)) == json.loads(line)
        else:
            assert codec.render(message) == line


@st.composite
def mangled_lines(draw):
    line = draw(st.sampled_from([line for _, _, line in CASES]))
    start = draw(st.integers(0, len(line)))
    return line[:start] + draw(st.text(',:"{}[]1e-n ', max_size=3)) + line[start + 2 :]


@given(st.binary(max_size=60).map(lambda data: data.decode("latin-1")) | mangled_lines())
def test_any_line_gives_a_message_or_our_error(line):
    for codec in CODECS.values():
        try:
            message = codec.decode(line)
        except PagiError:
            continue
        assert isinstance(message, m.Message)
        assert message.key is None or len(message.key) == 2


@pytest.mark.parametrize("line", ["[" * 100_000, '{"type":"A","x":1' + "0" * 400 + "}", "null"])
def test_hostile_json_is_unreadable(line):
    assert JSON.decode(line) == m.Unreadable(line)


@pytest.mark.parametrize(
    ("framer", "pieces"),
    [
        (LineFramer, ["BP,1,2", "", "SC,caf\xe9\r", "x"]),
        (JsonFramer, ['  {"a":{"x":1},"b":2}', '{\n"a":"}"}', "\n\n}"]),
    ],
)
@given(data=st.data())
def test_any_split_of_the_stream_gives_the_same_pieces(framer, pieces, data):
    stream = "".join(piece + "\n" for piece in pieces).encode("latin-1")
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)))))
    reader = framer()
    parts = [stream[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    assert [piece for part in parts for piece in reader.feed(part)] == pieces


def test_a_newline_inside_a_json_list_ends_nothing():
    assert JsonFramer().feed(b'{"m":[{}\n,{}\n]}\n') == ['{"m":[{}\n,{}\n]}']


def test_an_endless_line_is_refused():
    with pytest.raises(ProtocolError, match="no end of line"):
        LineFramer().feed(b"x" * (MAX_LINE + 1))
