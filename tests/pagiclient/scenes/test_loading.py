"""A scene works wherever a task file does."""

import random
import runpy
from pathlib import Path

import pytest

import mocks
import pagiclient
from mocks.sim import Game
from pagiclient import Scene, actions
from pagiclient.protocol.codec import CODECS
from pagiclient.scenes import STOCK

solve = runpy.run_path(Path(__file__).parents[3] / "examples/open_the_jar.py")["solve"]
TYPED = 'guy = { x = 5, y = -2.86 }\nbox = [{ name = "crate", x = 8, y = -4, height = 3 }]'


def busy_scene():
    scene = Scene(guy=(0.1, 3), gravity=(0.3, -9)).trigger("zone", 0, -3, events=["BE", "OE"])
    scene.box("shelf", 5.01, 0.3, width=7.77, height=0.31, colour="#10305080", fixed=True)
    scene.box("ball", 6.123456789, 1 / 3 + 4, mass=0.1, material="bouncy")
    for number, kind in enumerate(STOCK):
        scene.add(kind, number * 7.3 % 40 - 22, 8 + number * 2.1)
    return scene


def state(game):
    return [(thing.kind, *thing.body.position, thing.body.angle) for thing in game.things()]


def test_starting_in_a_scene_and_loading_it_give_the_same_world(tmp_path, dialect):
    codec = CODECS[dialect]
    started, loaded = Game(codec, busy_scene()), Game(codec)
    for command in busy_scene().setup().write(tmp_path):
        loaded.submit(codec.encode(command))
    assert all("OK" in line for line in loaded.frame(0))
    lines = [[line for _ in range(140) for line in game.frame()] for game in (started, loaded)]
    assert lines[0] == lines[1]
    assert "TB,zone,BE" in "".join(lines[0])
    assert state(started) == state(loaded)


@pytest.mark.parametrize("kind", STOCK)
def test_x_and_y_are_the_centre_of_every_stock_item(kind):
    game = Game(CODECS["text"], Scene(floor=False).add(kind, 30, 40))
    boxes = [shape.bb for thing in game.things() for shape in thing.shapes if shape.bb.left > 20]
    xs = [x for box in boxes for x in (box.left, box.right)]
    ys = [y for box in boxes for y in (box.bottom, box.top)]
    half_width, half_height = STOCK[kind].width / 2, STOCK[kind].height / 2
    assert [min(xs), max(xs)] == pytest.approx([30 - half_width, 30 + half_width], abs=0.01)
    assert [min(ys), max(ys)] == pytest.approx([40 - half_height, 40 + half_height], abs=0.01)


async def test_a_live_world_loads_a_scene_and_its_files_go_with_the_connection(tmp_path, dialect):
    scene = Scene(guy=(5, -2.86)).box("crate", 8, -4, height=3, mass=2)
    with mocks.simulator(dialect) as server:
        async with server.connect(record=tmp_path / "run.jsonl") as world:
            await world.load_task(scene)
            assert (await world.guy.position()).x == 5
            await world.items.push("crate", 0, 1000)
            await world.tick()
            crate = await world.items.info("crate")
    assert (crate.x, crate.vy) == pytest.approx((7.5, 1000 * 0.02 / 2 - 9.81 * 0.02), abs=0.25)
    folder = world._loader._folder
    assert folder.name in (tmp_path / "run.jsonl").read_text()
    assert not folder.exists()


def test_a_session_replays_in_another_run_on_another_machine(tmp_path, dialect, monkeypatch):
    def session(server, scene, **options):
        with server.connect_sync(**options) as world:
            world.load_task(scene)
            return world.items.info("shelf")

    with mocks.simulator(dialect) as server:
        shelf = session(server, busy_scene(), record=tmp_path / "run.jsonl")
    monkeypatch.setattr("pagiclient.connection.link.SocketLink.is_local", lambda link: False)
    with mocks.replay(tmp_path / "run.jsonl") as server:
        assert session(server, busy_scene()) == shelf
    with (
        pytest.raises(pagiclient.ReplayMiss, match="loadTask"),
        mocks.replay(tmp_path / "run.jsonl") as server,
    ):
        session(server, busy_scene().add("apple", 0, 0))


def test_a_world_on_another_machine_is_left_as_it_is(monkeypatch):
    monkeypatch.setattr("pagiclient.connection.link.SocketLink.is_local", lambda link: False)
    with mocks.simulator() as server, server.connect_sync() as world:
        for scene in Scene(), "jar", "my.toml":
            with pytest.raises(pagiclient.InvalidCommand, match=r"on another.*write_task"):
                world.load_task(scene)
        assert world.sense("B4")["B4"].touching


def test_a_world_that_cannot_see_our_files_keeps_its_floor_and_gains_no_block(monkeypatch):
    monkeypatch.setattr(Path, "exists", lambda path: True)  # so that no file is written
    with mocks.simulator() as server, server.connect_sync() as world:
        with pytest.raises(pagiclient.CommandFailed, match="floor has been put back"):
            world.load_task(Scene().box("crate", 0, 0))
        names = {thing.name for thing in server.call(lambda sim: sim.game.things())}
    assert names == {"floatingHorizontalWall", "mainBody", "leftHand", "rightHand"}


def test_a_typed_scene_by_hand(tmp_path, pagi):
    (path := tmp_path / "My.TOML").write_text(TYPED)
    with mocks.simulator() as server:
        result = pagi("send", "--port", server.port, f"loadTask,{path}", "getInfoAboutItem,crate")
    _, _, x, y, *_ = result.stdout.splitlines()[1].split(",")
    assert (float(x), float(y)) == pytest.approx((7.5, -4.01), abs=0.01)


def test_the_fixture_s_mark_takes_a_scene(pytester):
    pytester.makeconftest('pytest_plugins = ["mocks.fixtures"]')
    pytester.makepyfile("""
        import pagiclient, pytest

        @pytest.mark.pagi(task=pagiclient.Scene(guy=(7, 0)))
        def test_start(pagi_sim):
            with pagi_sim.connect_sync() as world:
                assert world.guy.position().x == 7
    """)
    pytester.runpytest_inprocess("-p", "no:asyncio").assert_outcomes(passed=1)


def test_a_misspelt_drop_gets_the_nearest_kind(dialect):
    with (
        mocks.simulator(dialect) as server,
        server.connect_sync() as world,
        pytest.raises(pagiclient.CommandFailed, match="Did you mean 'redPill'"),
    ):
        world.items.drop("red pill", 0, 0)


@pytest.mark.parametrize(
    ("name", "jumps_at", "events"),
    [("choice", [0], ["RD,10"]), ("hurdles", [-18, -7, 3], ["TB,finish", "RD,100"])],
)
def test_a_shipped_scene_is_at_rest_and_its_food_can_be_reached(name, jumps_at, events):
    game = Game(CODECS["text"], name)
    before = [place for _, *places in state(game) for place in places]
    lines = [line for _ in range(50) for line in game.frame(0.02)]
    after = [place for _, *places in state(game) for place in places]
    assert after == pytest.approx(before, abs=0.05)
    body, ahead = game.world.guy.torso.body, [*jumps_at]
    for _ in range(800):
        game.submit(f"addForce,BMH,{1000 * (3.5 - body.velocity.x)}")
        if ahead and body.position.x > ahead[0] and body.position.y < -2.85:
            game.submit("addForce,J,0")
            del ahead[0]
        lines += game.frame(0.02)
    assert [line.rpartition(",")[0] for line in lines if line[:2] in ("RD", "TB")] == events


def test_the_example_opens_the_jar(dialect):
    with mocks.simulator(dialect, task="jar") as server, server.connect_sync() as world:
        assert solve(world) == 10


def test_the_same_moves_without_a_grip_leave_it_shut(monkeypatch):
    monkeypatch.setattr(actions, "grip", actions.release)
    with mocks.simulator(task="jar") as server, server.connect_sync() as world:
        with pytest.raises(pagiclient.WorldTimeout, match="No Reward"):
            solve(world)
        assert world.items.info("lid").y == pytest.approx(-1.2, abs=0.02)


@pytest.mark.parametrize("seed", range(2))
def test_ramming_jumping_and_waving_leave_it_shut(seed):
    """With forces as large as Gymnasium's, he rams the glass, dives on the lid, and thrashes."""
    codec, chance = CODECS["text"], random.Random(seed)
    game, heard = Game(codec, "jar"), set()
    body = game.world.guy.torso.body
    at_random = [(chance.uniform(-3, 7), chance.uniform(-4, 8)) for _ in range(10)]
    for aim in (5, -1), (-4, 9), (2, 9), (2, 9), (2, -9), *at_random:
        hand = actions.push_hand("right", chance.uniform(-50, 50), chance.uniform(-50, 50))
        for frame in range(80):
            pull = 500 * (aim - body.position) - 200 * body.velocity
            push = actions.push(*(min(max(force, -1000), 1000) for force in pull))
            jump = [actions.jump()] if frame == 0 and aim in at_random else []
            for command in push, hand, *jump, actions.Sense("B2"), actions.Sense("B4"):
                game.submit(codec.encode(command))
            heard.update(game.frame())
    assert {"left glass", "lid"} <= {line.rpartition(",")[2] for line in heard}
    assert not [line for line in heard if line.startswith("RD")]


def test_a_misspelt_name_gets_the_nearest_right_one_on_a_running_world(pagi):
    with mocks.simulator() as sim:
        result = pagi("send", "--port", sim.port, "loadTask,jarr", "dropItem,aple,0,0")
    assert "Did you mean 'jar'?" in result.stderr
    assert "Did you mean 'apple'?" in result.stderr


def test_a_scene_may_start_where_he_stands():
    assert Scene(guy=pagiclient.Vector("BP", 1, 2)) == Scene(guy=(1, 2))


def test_a_scene_in_the_place_of_the_dialect_is_a_plain_mistake():
    with pytest.raises(pagiclient.InputError, match='A dialect is "text" or "json", not <Scene'):
        mocks.simulator(Scene())
