import itertools

import pytest

import mocks
import pagiclient
from collectors.clock import NAME, Clock
from tests.support import ScriptedWorld


async def test_gravity_is_measured_even_if_the_item_vanishes_meanwhile(box):
    with mocks.simulator() as server:
        async with server.connect() as world:
            clock, attempt, trips = Clock(world, str(box)), world.attempt, itertools.count()

            async def meddling(*commands):
                if next(trips) == 3:
                    await world.items.destroy(NAME)
                return await attempt(*commands)

            world.attempt = meddling
            await clock.start()
    assert clock.gravity == pytest.approx(9.81, abs=0.01)


async def test_a_wait_ends_if_things_begin_to_fall_upward():
    speeds = itertools.count()

    def rising(request):
        return [f"{request},150,0,0,{next(speeds)}"] if request.endswith(NAME) else None

    with ScriptedWorld(rising) as peer:
        async with pagiclient.connect("127.0.0.1", peer.port) as world:
            with pytest.raises(pagiclient.PagiError, match="Nothing falls"):
                await Clock(world, "clock.png").wait(1)
