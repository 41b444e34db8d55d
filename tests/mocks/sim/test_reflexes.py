import pytest

from pagiclient.protocol import commands as c
from pagiclient.protocol.codec import JSON


def update(content):
    return f'{{"type":"update","content":"{content}"}}'


def test_a_state_lasts_in_world_time(world):
    world.send("setState,brief,100", "setState,kept,-1", "setState,gone,-1", "setState,gone,0")
    world.wait(0.08)
    assert world.send("getActiveStates", wait=0.04) == ["activeStates:brief,kept"]
    assert world.send("getActiveStates") == ["activeStates:kept"]


def test_a_name_with_a_leading_space_cannot_be_reached_again(world, caplog):
    assert world.send("setState, a,-1", "setState, a,0", "getActiveStates")[2] == "activeStates: a"
    assert "looked up without" in caplog.text


@pytest.mark.parametrize(
    ("conditions", "holds"),
    [
        *((text, True) for text in ("on", "-off", "on;BPy|<|0", "A|{|0", "A|=|0.009", "B4_x|}|0")),
        *((text, False) for text in (" on", "-on", "on;off", "A|>=|0", "A|!|0.009", "off;Q|>|0")),
    ],
)
def test_conditions(world, conditions, holds):
    world.send("setState,on,-1", f"setReflex,r,{conditions}")
    assert world.send("print,a") == ["reflexFired,r"] * holds + ["print,OK"]


def test_order_within_a_frame(world):
    world.send("setReflex,a,-off,sensorRequest|A", "setReflex,b,-off,removeReflex|b")
    assert world.send("print,a") == [
        *("reflexFired,a", "reflexFired,b"),
        *("print,OK", "A,0", "removedReflex,b,OK"),
    ]
    assert world.send("getActiveReflexes") == ["reflexFired,a", "activeReflexes,a", "A,0"]


def test_an_actions_state_lasts_from_when_the_reflex_was_defined(world):
    world.send("setReflex,r,go,setState|short|200;setState|long|900;setState|go|0", wait=0.5)
    world.send("setState,go,-1", wait=0.02)
    assert world.send("getActiveStates") == ["activeStates:long"]


@pytest.mark.parametrize("condition", ["Q|>|0", "A|~|0", "L5_e|>|0", " A|>|0", "P16.0_vq1|>|0"])
def test_a_bad_reflex_stalls_all_but_format_errors(world, condition, caplog):
    assert world.send(f"setReflex,bad,{condition}") == ["reflexUpdated,bad"]
    assert world.send("removeReflex,bad", "sensorRequest", wait=0.2) == ["ERR,formattingError"]
    assert caplog.text.count("stalls PAGI World") == 1


def test_a_stall_behind_a_state_ends_with_it(world):
    world.send("setReflex,bad,gate;Q|>|0", "setState,gate,500")
    assert world.send("print,a", wait=0.4) == []
    assert world.wait(0.2) == ["print,OK"]


@pytest.mark.parametrize("rest", ["A|<", "A|<|x", "on,addForce|BR|[*2]"])
def test_the_text_build_refuses_a_malformed_reflex(world, rest):
    lines = world.send(f"setReflex,r,{rest}", "getActiveReflexes")
    assert lines == ["ERR,formattingError", "activeReflexes"]


@pytest.mark.parametrize(
    "reflex",
    [
        c.SetReflex("", ("off",)),
        c.SetReflex("r", ("off", "A|<")),
        c.SetReflex("r", ("A|<|x",)),
        c.SetReflex("r", ("-off",), (c.SetReflex("inner", ("off",)), c.RemoveReflex("r"))),
    ],
)
def test_the_json_build_stalls_on_it(json_world, reflex):
    assert json_world.send(JSON.encode(reflex), wait=0.02)[0] == update(
        f"reflexUpdated,{reflex.name}"
    )
    assert json_world.send(JSON.encode(c.Print("a")), wait=0.1) == []


def test_actions_that_fail_in_json(json_world):
    failing = (c.AddForce("BMH", (5.0,)), c.SetState("on"), c.CreateItem("a", "box.png", 0, 9))
    reflex = c.SetReflex("r", ("on",), (*failing, c.AddForce("J"), c.ListStates()))
    json_world.send(JSON.encode(c.SetState("on")), JSON.encode(reflex))
    assert json_world.send() == [
        update("reflexFired,r"),
        *(update(f"ERR: While processing message of type {a.verb} (see log)") for a in failing),
        update("J,1"),
        '{"type":"activeStates","content":"(none)"}',
    ]


def test_a_connection_notice_holds_up_the_queue_for_a_frame(json_world):
    assert json_world.send('{"messageType":"removeConnection"}', '{"messageType":"print"}') == []
    assert json_world.send() == [update("print,OK")]
