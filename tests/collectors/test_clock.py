import contextlib
import itertools

import pytest

import collectors
import mocks
import pagiclient
from collectors import Session
from collectors.running.clock import NAME, Clock
from tests.support import ScriptedWorld
from tests.taskfiles import FLOOR, write_task


@contextlib.asynccontextmanager
async def timed(folder, **options):
    with mocks.simulator(**options) as server:
        async with server.connect() as world:
            session = Session(world, 0, folder, None, {})
            async with session.using():
                yield world, session.clock, server


async def test_any_call_moves_the_clock_and_a_wait_starts_from_there(tmp_path, dialect):
    async with timed(tmp_path, dialect=dialect) as (world, clock, _):
        assert (clock.now, clock.gravity) == (0, 9.81)
        await world.tick(35)
        for _ in range(35):
            await world.guy.position()
        assert clock.now == pytest.approx(1)
        await clock.wait(0.5)
        assert clock.now == pytest.approx(1.5)


async def test_it_keeps_time_for_minutes_and_through_lost_lines(tmp_path):
    faults = mocks.Faults(stall=1, stall_seconds=0.3)
    async with timed(tmp_path, faults=faults) as (world, clock, server):
        send, replies = server.service.outlet.send, itertools.count()

        async def losing_some_readings(lines):
            lost = next(replies) % 5 == 2
            await send([line for line in lines if not (lost and NAME in line)])

        server.service.outlet.send = losing_some_readings
        await world.tick(1000)
        assert clock.now == pytest.approx(300)


async def test_a_wait_after_a_long_silence_lasts_its_full_time(tmp_path):
    async with timed(tmp_path) as (world, clock, server):
        await world.tick(2)
        before = clock.now
        server.call(lambda sim: [sim.game.frame(0.25) for _ in range(80)])
        await clock.wait(0.5)
        assert clock.now - before == pytest.approx(20.5, abs=0.021)


async def test_it_outlasts_a_new_scene_with_another_gravity(tmp_path):
    async with timed(tmp_path) as (world, clock, _):
        await world.tick(34)
        await world.load_task(write_task(tmp_path / "moon.tsk", FLOOR, gravity=(0.0, -1.62)))
        await world.tick(35)
        assert (clock.now, clock.gravity) == (pytest.approx(1, abs=0.021), 1.62)


async def test_a_world_in_which_things_fall_upward_is_refused():
    def rising(request):
        return [f"{request},150,0,0,1"] if request.endswith(NAME) else None

    with ScriptedWorld(rising) as peer:
        async with pagiclient.connect("127.0.0.1", peer.port) as world:
            with pytest.raises(pagiclient.PagiError, match="do not fall straight down"):
                async with Clock(world, "clock.png").running():
                    pass


def test_starting_the_clock_costs_the_first_trial_no_event_and_no_more_time(tmp_path):
    class Fall(collectors.Task):
        def columns(self):
            return dict.fromkeys(["speed", "meals"], collectors.Column("sensed", "", ""))

        async def trial(self, session, number):
            world = session.world
            await world.items.drop("apple", -2.7, -2)
            await world.items.create("ball", session.image(picture), 9, 50)
            async with session.using():
                ball = await world.items.info("ball")
            return {"speed": ball.vy, "meals": len(await world.pending_events())}

    picture = collectors.Picture(5, 5, (0, 0, 0))
    trials = collectors.load(collectors.collect(Fall, tmp_path / "run.jsonl", trials=3).path)
    assert [*trials["meals"]] == [1, 1, 1]
    assert trials["speed"].max() - trials["speed"].min() < 0.45  # two steps of gravity
