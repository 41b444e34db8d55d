"""Tests of a controller, with no Unity. Run `pytest` in this folder."""

import pytest

import mocks
import pagiclient


def fetch_apple(world):
    """The controller under test."""
    world.items.drop("apple", 0.5, -2.6)
    world.guy.walk_to(0.5)
    return world.wait_for(pagiclient.Reward).amount


def test_in_the_simulator(pagi_sim):
    with pagi_sim.connect_sync() as world:
        assert fetch_apple(world) == 10


def test_against_a_recording(pagi_replay):  # made once, by `pytest --pagi-record=sim`
    with pagi_replay.connect_sync() as world:
        assert fetch_apple(world) == 10


@pytest.mark.asyncio
@pytest.mark.pagi(dialect="json", faults=mocks.Faults(lose=0.02, seed=1))
async def test_async_and_with_lost_replies(pagi_sim):
    async with pagi_sim.connect() as world:
        assert (await world.guy.walk_to(-2)).x == pytest.approx(-2, abs=0.1)
