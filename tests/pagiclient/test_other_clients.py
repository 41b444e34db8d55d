"""Telling our own changes to the world from those of another controller."""

import asyncio

import pytest

import mocks
import pagiclient
from pagiclient import ALWAYS, actions
from tests.support import ScriptedWorld


def connect(peer, **options):
    return pagiclient.connect("127.0.0.1", peer.port, **options)


async def is_disturbed(world):
    await world.tick()
    try:
        world.check_sole_control()
    except pagiclient.Interference:
        return True
    return False


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("BMvec,1", True),
        ("createItem,box,OK", True),
        ("createItem,box,FAILED,fileNotFound", True),
        ("destroyItem,box,OK", True),
        ("dropItem,apple,OK", True),
        ("loadTask,a.tsk,ERR,trace", True),
        ("stateUpdated,go", True),
        ("removedReflex,ours,OK", True),
        ("reflexUpdated,ours", True),
        ("reflexUpdated,theirs", False),
        ("reflexFired,theirs", False),
        ("destroyItem,box,ERR:Item_Name_Not_Found", False),
        ("getInfoAboutItem,box,ERR:Item_Name_Not_Found", False),
        ("ERR,formattingError", False),
        ("print,OK", False),
        ("BP,1,2", False),
        ("RD,10,0", False),
        ("SC,createItem,box,OK", False),
        ("TB,box,BE", False),
    ],
)
async def test_only_a_change_that_we_did_not_send_counts(line, counts):
    with ScriptedWorld() as peer:
        async with connect(peer) as world:
            await world.reflexes.add("ours", ALWAYS)
            peer.say(line)
            assert await is_disturbed(world) == counts


def test_a_twin_is_noticed_and_a_doctor_is_not(dialect, pagi, monkeypatch):
    monkeypatch.setattr("pagiclient.doctor._SWEEPS", 5)
    with mocks.simulator(dialect) as server, server.connect_sync() as world:
        assert pagi("doctor", "--port", server.port).exit_code == 0
        world.guy.push(1, 0)
        world.check_sole_control()
        with server.connect_sync() as twin:
            twin.guy.push(1, 0)
        world.guy.push(1, 0)
        with pytest.raises(pagiclient.Interference, match=r"'BMvec,1'.*Stop that controller"):
            world.check_sole_control()


@pytest.mark.parametrize("lose", [0, 0.2])
async def test_our_own_reflexes_and_lost_lines_do_not_count(dialect, lose):
    with mocks.simulator(dialect, faults=mocks.Faults(lose=lose, seed=0)) as server:
        async with server.connect() as world:
            for action in (actions.jump(), actions.grip("left")):
                await world.attempt(actions.SetReflex("r", ALWAYS.terms, (action,)))
            await world.attempt(actions.RemoveReflex("r"), *[actions.turn(1)] * 9)
            once = (actions.release("left"), actions.RemoveReflex("once"))
            await world.attempt(actions.SetReflex("once", ALWAYS.terms, once))
            await world.tick()
            assert not await is_disturbed(world)


async def test_a_reflex_that_has_ended_excuses_nothing():
    with mocks.simulator() as server:
        async with server.connect() as world, server.connect() as other:
            await world.reflexes.add("r", ALWAYS, [actions.jump()], once=True)
            await world.tick(4)
            await other.guy.jump()
            assert await is_disturbed(world)


async def test_late_replies_do_not_count_and_a_replay_agrees_trip_by_trip(tmp_path):
    async def controller(world, say):
        with pytest.raises((pagiclient.WorldTimeout, pagiclient.ReplyLost), match="probably ran"):
            await world.guy.jump()
        say("J,1")
        verdicts = [await is_disturbed(world), await is_disturbed(world)]
        say("J,1")
        await asyncio.sleep(0.02)
        world.check_sole_control()  # the line has come, but no trip has ended since
        return [*verdicts, await is_disturbed(world)]

    def say(line):
        peer.heard.clear()
        peer.say(line)

    path = tmp_path / "run.jsonl"
    with ScriptedWorld(lambda r: [] if "addForce,J,0" in peer.heard else None) as peer:
        async with connect(peer, timeout=0.3, record=path) as world:
            assert await controller(world, say) == [False, False, True]
    with mocks.replay(path) as server:
        async with server.connect() as world:
            assert await controller(world, lambda line: None) == [False, False, True]


async def test_a_reflex_that_was_never_sent_is_not_ours_to_remove():
    with ScriptedWorld() as peer:
        async with connect(peer) as world:
            adding = asyncio.create_task(world.reflexes.add("theirs", ALWAYS))
            await asyncio.sleep(0)
            adding.cancel()
            await world.tick()
    assert not [request for request in peer.heard if "theirs" in request]


async def test_a_reflex_that_another_client_has_replaced_is_not_ours_to_remove():
    with mocks.simulator() as server:
        async with server.connect() as other:
            async with server.connect() as world:
                await world.reflexes.add("r", ALWAYS, once=True)
                await world.tick()
                await other.reflexes.add("r", ALWAYS)
                await world.tick()
            assert await other.reflexes.active() == ("r",)
