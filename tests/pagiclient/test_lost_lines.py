"""Whichever lines are lost, a caller gets its own reply or none."""

import asyncio
import itertools

import pytest

import mocks
import pagiclient
from pagiclient import actions
from pagiclient.protocol import sensors
from pagiclient.protocol.codec import JSON, TEXT
from pagiclient.protocol.matching import pair
from tests.support import ScriptedWorld

LOOK_ALIKES = {
    "searches": [("findObj,a,P", "findObj,a,P1.1"), ("findObj,a,D", "findObj,a")] * 2,
    "jumps": [("addForce,J,0", "J,1"), ("addForce,J,0", "J,0")],
    "around a change": [
        ("getActiveStates", "activeStates:(none)"),
        ("setState,s,-1", "stateUpdated,s"),
        ("getActiveStates", "activeStates:s"),
    ],
    "an item's life": [
        ("addForceToItem,a,1,0,0", "addForceToItem,a,ERR:Item_Name_Not_Found"),
        ("createItem,a,no.png,0,0,1,1,0,0,5", "createItem,a,FAILED,fileNotFound"),
        ("createItem,a,a.png,0,0,1,1,0,0,5", "createItem,a,OK"),
        ("addForceToItem,a,1,0,0", "addForceToItem,a,OK"),
        ("destroyItem,a", "destroyItem,a,OK"),
        ("destroyItem,a", "destroyItem,a,ERR:Item_Name_Not_Found"),
    ],
    "removals": [
        ("removeReflex,r", "removedReflex,r,OK"),
        ("removeReflex,r", "removedReflexFAILEDr,FAILED"),
    ],
    "an error with no subject": [
        ("addForce,BR,1", "BR,1"),
        ("addForce,BMH,1", "ERR: While processing message of type addForce (see log)"),
    ],
}


@pytest.mark.parametrize("exchanges", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_no_loss_gives_a_command_anothers_reply(exchanges):
    commands = [TEXT.parse(request) for request, _ in exchanges]
    truth = [TEXT.decode(line) for _, line in exchanges]
    assert pair(commands, truth).replies == truth
    for kept in itertools.product([True, False], repeat=len(truth)):
        replies = pair(commands, [*itertools.compress(truth, kept)]).replies
        assert all(reply in (None, own) for reply, own in zip(replies, truth, strict=True))


@pytest.mark.parametrize("codec", [TEXT, JSON], ids=["text", "json"])
def test_a_search_never_gets_cells_of_a_field_that_it_did_not_name(codec):
    theirs, ours = (
        codec.decode(codec.render(TEXT.decode(f"findObj,a,{cell}"))) for cell in ("V1.1", "P2.2")
    )
    assert pair([actions.Find("a", "P")], [theirs, ours]).replies == [ours]


async def test_many_searches_for_one_name_each_get_their_own_field(dialect, box):
    with mocks.simulator(dialect, faults=mocks.Faults(lose=0.05, seed=1)) as server:
        async with server.connect() as world:
            await world.attempt(actions.CreateItem("a", str(box), -3.7, -0.9, style=1))
            for pairs in (1, 1, 1, 40):
                found = await asyncio.gather(*(world.guy.find("a", f) for f in "PD" * pairs))
                assert [cells[0][0] for cells in found] == [*"PV" * pairs]


def numbering_trips(lost):
    """A world whose readings say in which trip they were taken. It loses (code, trip) pairs."""
    trip = -1  # the handshake

    def script(request):
        nonlocal trip
        verb, _, code = request.partition(",")
        trip += "pagi-sync" in request
        if verb == "sensorRequest" and code in sensors.VECTORS:
            return [] if (code, trip) in lost else [f"{code},{trip},0"]
        return None

    return ScriptedWorld(script)


async def test_one_calls_readings_come_from_one_round_trip():
    with numbering_trips({("S", 0), ("BP", 1)}) as peer:
        async with pagiclient.connect("127.0.0.1", peer.port) as world:
            asked = (actions.jump(), *map(actions.Sense, ("BP", "S", "LP")))
            (_, *readings), other = await asyncio.gather(world.run(*asked), world.sense("RP"))
    assert ([reading.x for reading in readings], other["RP"].x) == ([2, 2, 2], 0)
    assert peer.heard.count("addForce,J,0") == 1


async def test_a_reading_before_a_change_gets_no_neighbour_from_a_later_trip():
    with numbering_trips({("S", 0)}) as peer:
        async with pagiclient.connect("127.0.0.1", peer.port) as world:
            asked = (actions.Sense("BP"), actions.jump(), actions.Sense("S"))
            before, _, after = await world.attempt(*asked)
    assert (before.x, type(after)) == (0, pagiclient.ReplyLost)


async def test_a_busy_round_trip_splits_no_call():
    with numbering_trips(()) as peer:
        async with pagiclient.connect("127.0.0.1", peer.port) as world:
            calls = [world.run(*[actions.Sense("BP")] * size) for size in (200, 100, 900)]
            trips = [{reading.x for reading in seen} for seen in await asyncio.gather(*calls)]
    assert trips == [{0}, {1}, {2}]


async def test_many_readings_at_once_get_through_a_lossy_world():
    with mocks.simulator(faults=mocks.Faults(lose=0.05, seed=1)) as server:
        async with server.connect() as world:
            seen = await world.sense(*sensors.CELLS[:150])
    assert all(reading.code == code for code, reading in seen.items())
