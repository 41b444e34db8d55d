"""The client's calls, against the simulator in both dialects."""

import asyncio
import inspect
import threading

import pytest

import mocks
import pagiclient
from pagiclient import ALWAYS, actions, aspect, state
from pagiclient.client import sync
from pagiclient.client.guy import Guy
from pagiclient.client.items import Items
from pagiclient.client.reflexes import Reflexes, States


@pytest.fixture
def server(dialect):
    with mocks.simulator(dialect) as server:
        yield server


@pytest.fixture
async def world(server):
    async with server.connect() as world:
        yield world


async def test_it_finds_the_dialect_and_the_source(world, dialect):
    assert (world.dialect, world.source, world.origin) == (dialect, "sim", "sim")


async def test_readings_are_typed(world):
    seen = await world.sense("BP", "A", "B4", "B0", "V0.0", "MDN")
    assert (seen["BP"].x, seen["BP"].y) == pytest.approx((-2.7, -2.86), abs=0.02)
    assert (seen["A"].degrees, seen["B4"].touching, seen["B0"].touching) == (0, True, False)
    assert seen["V0.0"].name == "Background"
    assert seen["MDN"].array.shape == (21, 31)
    assert (await world.guy.look("peripheral")).shape == (11, 16)


async def test_an_item_from_creation_to_destruction(world, box):
    await world.items.create("box", box, -4.9, -1.3, style=pagiclient.Style.FIXED)
    info, view = await world.items.info("box"), await world.guy.look()
    assert (info.name, info.x, info.y) == ("box", pytest.approx(-4.9), pytest.approx(-1.3))
    assert (view[0, 1], view[20, 1], view[0, 30]) == ("box", "", "")  # low on his left
    assert "V1.0" in await world.guy.find("box")
    await world.items.say("box", "hello", x=30, y=30)
    await world.items.destroy("box")
    with pytest.raises(pagiclient.ItemNotFound, match="box"):
        await world.items.info("box")


async def test_a_force_gives_one_step_of_impulse(world, box):
    await world.items.create("box", box, 0, 100, mass=2)
    await world.items.push("box", 300, 0)
    await world.tick(2)
    assert (await world.items.info("box")).vx == pytest.approx(300 * 0.02 / 2)


async def test_a_missing_image_is_refused_before_it_can_leave_a_block(world):
    with pytest.raises(pagiclient.InvalidCommand, match="no file"):
        await world.items.create("box", "missing.png", 0, 0)
    assert await world.guy.find("customItem") == ()


async def test_a_bad_task_file_is_refused_before_the_world_empties(world, box):
    with pytest.raises(pagiclient.TaskFileError, match="not a task saved by PAGI World"):
        await world.load_task(box)
    await world.tick(2)
    assert (await world.sense("B4"))["B4"].touching


async def test_the_floor_is_put_back_when_a_remote_task_fails(world):
    with pytest.raises(pagiclient.CommandFailed, match="floor has been put back"):
        await world.load_task("elsewhere.tsk", remote=True)
    assert (await world.guy.settle()).y == pytest.approx(-2.86, abs=0.03)


async def test_he_cannot_jump_in_the_air(world):
    assert await world.guy.jump()
    await world.tick(20)
    assert not await world.guy.jump()


@pytest.mark.parametrize("stall", [0, 1], ids=["70 trips a second", "15 trips a second"])
async def test_steering(stall):
    faults = mocks.Faults(stall=stall, stall_seconds=1 / 15)
    with mocks.simulator(faults=faults) as server:
        async with server.connect() as world:
            assert await world.guy.turn_to(135.5) == pytest.approx(135.5, abs=0.01)
            for x in (6, 5.7, -10):
                assert (await world.guy.walk_to(x)).x == pytest.approx(x, abs=0.1)
            await world.guy.turn_to(0)
            hand = await world.guy.move_hand("right", 3.5, 1)
            assert (hand.x, hand.y) == pytest.approx((3.5, 1), abs=0.1)
            assert (await world.guy.position()).x == pytest.approx(-10, abs=0.2)


async def test_steering_gives_up(world):
    await world.items.drop("floatingVerticalWall", 2, 0)
    with pytest.raises(pagiclient.GoalNotReached, match="in his way"):
        await world.guy.walk_to(10, max_trips=150)
    with pytest.raises(pagiclient.GoalNotReached, match="out of reach"):
        await world.guy.move_hand("left", -30, 0, max_trips=50)


@pytest.mark.parametrize(("trips_a_second", "mass"), [(70, 5), (70, 25), (15, 7), (70, 100)])
async def test_a_load_is_lifted_at_any_pace_or_blamed(box, trips_a_second, mass):
    slow = mocks.Faults(stall=1, stall_seconds=1 / trips_a_second)
    with mocks.simulator(faults=slow) as server:
        async with server.connect() as world:
            await world.items.create("box", box, 0, -4, mass=mass)
            await world.guy.move_hand("right", 3.2, -0.5)
            await world.guy.grip("right")
            if mass < 100:
                await world.guy.move_hand("right", 3.2, 2)
                assert (await world.items.info("box")).y == pytest.approx(-1.5, abs=0.3)
            else:
                with pytest.raises(pagiclient.GoalNotReached, match="too heavy"):
                    await world.guy.move_hand("right", 3.2, 2, max_trips=100)


async def test_his_speech_bubble_leaves_his_face_free(world):
    skin = [f"B{number}" for number in range(8)]
    before = await world.sense(*skin)
    await world.guy.say("hello")
    assert await world.sense(*skin) == before
    assert any("hello" in name for name in (await world.guy.look()).flat)


async def test_he_lifts_what_he_grips_and_drops_it_on_release(world, box):
    await world.items.create("box", box, 0, -4)
    await world.guy.move_hand("right", 3.2, -0.5)
    await world.guy.grip("right")
    await world.guy.move_hand("right", 3.2, 2)
    assert (await world.items.info("box")).y > -2.5
    await world.guy.release("right")
    await world.tick(100)
    assert (await world.items.info("box")).y < -2.9


@pytest.mark.parametrize(
    "formula",
    [
        lambda x: 2 + x * 4,
        lambda x: -(x - 3) * 4.25,
        lambda x: 10 - x - 2,
        lambda x: x % 2,
        lambda x: 2**x / -0.001 * -0.1,
    ],
)
async def test_the_world_computes_an_expression_as_python_does(world, formula):
    await world.guy.turn(formula(aspect("BPx")))
    assert await world.guy.angle() == pytest.approx(formula(-2.7), abs=0.001)


async def test_a_reflex_fires_once_when_its_condition_holds(world):
    when = state("go") & (aspect("BPx") < -2.5)
    await world.reflexes.add("hop", when, [actions.jump()], once=True)
    await world.tick(3)
    assert await world.pending_events() == []
    await world.states.set("go")
    assert await world.wait_for(pagiclient.ReflexFired) == pagiclient.ReflexFired("hop")
    assert await world.reflexes.active() == ()
    assert await world.states.active() == ("go",)


async def test_states_expire(world):
    await world.states.set("brief", seconds=0.1)
    await world.states.set("cleared")
    await world.states.clear("cleared")
    assert await world.states.active() == ("brief",)
    await world.tick(7)
    assert await world.states.active() == ()


async def test_food_is_a_reward(world):
    await world.items.drop("bacon", -2.7, 2)
    assert (await world.wait_for(pagiclient.Reward)).amount == 100


async def test_listeners_share_events_and_end_with_the_connection(server):
    async def collect(events):
        return [event async for event in events]

    async with server.connect() as world:
        listeners = asyncio.gather(collect(world.events()), collect(world.events()))
        server.call(lambda simulation: simulation.game.type_text("go, now"))
        await world.tick()
    assert await listeners == [[pagiclient.OperatorText("go, now")]] * 2


async def test_a_listener_that_falls_behind_is_told(world, caplog):
    await world.reflexes.add("stream", ALWAYS, [actions.Sense("A")] * 999)
    await world.tick(12)
    await world.reflexes.remove("stream")
    await world.tick()
    dropped, *kept = await world.pending_events()
    assert (dropped, len(kept)) == (pagiclient.Dropped(13_000 - 10_000), 10_000)
    assert caplog.text.count("oldest are dropped") == 1


@pytest.mark.parametrize("ending", [KeyError, asyncio.CancelledError])
async def test_only_our_reflexes_are_removed_however_the_block_ends(server, ending):
    async def session():
        async with server.connect() as world:
            await world.reflexes.add("ours", ALWAYS, [actions.Sense("BP")])
            raise ending

    async with server.connect() as other:
        await other.reflexes.add("theirs", state("never"))
        with pytest.raises(ending):
            await session()
        assert await other.reflexes.active() == ("theirs",)
    assert server.service.outlet.resets == 0


async def test_a_closed_world_says_so(server):
    async with server.connect() as world:
        pass
    with pytest.raises(pagiclient.ConnectionFailed, match="closed"):
        await world.guy.position()


async def test_the_blocking_front_works_inside_a_running_loop(server):
    threads = threading.active_count()
    with server.connect_sync() as world:
        world.items.drop("apple", -2.7, 0)
        world.tick(70)
        assert next(world.events()).amount == 10
        with pytest.raises(pagiclient.WorldTimeout, match="No event came"):
            next(world.events(timeout=0.01))
        with pytest.raises(pagiclient.ItemNotFound, match="getInfoAboutItem,nothing"):
            world.items.info("nothing")
    with pytest.raises(pagiclient.ConnectionFailed, match="has been closed"):
        world.guy.position()
    assert threading.active_count() <= threads


async def test_the_blocking_front_has_every_attribute_and_part(server, world):
    def public(thing):
        return {name for name in dir(thing) if not name.startswith("_")}

    with server.connect_sync() as front:
        assert public(front) == public(world) | {"close"}
        for name, part in vars(world).items():
            if name in public(world) and not isinstance(part, str | bool):
                twin = getattr(front, name)
                assert public(twin) == public(part)
                assert not any(inspect.iscoroutinefunction(getattr(twin, n)) for n in public(twin))


@pytest.mark.parametrize("twin", [pagiclient.World, Guy, Items, States, Reflexes])
def test_the_blocking_front_has_every_call_with_its_docs(twin):
    front = getattr(sync, f"Sync{twin.__name__}")
    for name, method in vars(twin).items():
        if not name.startswith("_"):
            blocking = getattr(front, name)
            assert blocking.__doc__ == method.__doc__ or name == "events"  # no `async for`
            assert inspect.signature(blocking).parameters == inspect.signature(method).parameters
