"""Commands that are added to every round trip."""

import asyncio

import pytest

import mocks
import pagiclient
from pagiclient import actions
from tests.support import ScriptedWorld

LOOK = [actions.Sense("RP")]


async def test_every_kind_of_call_carries_them_last_and_resumes_after_their_outcomes():
    seen = []
    with ScriptedWorld() as peer:
        async with pagiclient.connect("127.0.0.1", peer.port) as world:
            with world.every_trip(lambda: LOOK, seen.extend):
                await world.tick(3)
                assert seen == [pagiclient.Vector("RP", 1.5, -2)] * 3
                await asyncio.gather(world.guy.jump(), world.sense("A"))
                assert len(seen) == 4
                assert peer.heard[-4:-1] == ["addForce,J,0", "sensorRequest,A", "sensorRequest,RP"]
            await world.tick()
            assert await world.pending_events() == []
    assert peer.heard.count("sensorRequest,RP") == 4


def test_a_lost_reply_is_reported_and_not_asked_again():
    seen = []
    with (
        ScriptedWorld(lambda r: [] if r.endswith("RP") else None) as peer,
        pagiclient.connect_sync("127.0.0.1", peer.port) as world,
        world.every_trip(lambda: LOOK, seen.extend),
    ):
        world.tick()
    assert [type(outcome) for outcome in seen] == [pagiclient.ReplyLost]


@pytest.mark.parametrize(
    ("commands", "on_outcomes", "error", "words"),
    [
        (lambda: [actions.Sense("X")], print, pagiclient.InvalidCommand, "no sensor"),
        (lambda: LOOK, lambda outcomes: 1 / 0, ZeroDivisionError, "by zero"),
    ],
)
def test_their_errors_reach_the_caller_and_spare_the_connection(
    commands, on_outcomes, error, words
):
    with mocks.simulator() as server, server.connect_sync() as world:
        with world.every_trip(commands, on_outcomes), pytest.raises(error, match=words):
            world.tick()
        assert world.guy.angle() == 0
