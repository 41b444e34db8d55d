import io
import json
import math

import pytest
from PIL import Image, ImageChops

import mocks
from mocks import view
from mocks.sim import Game
from mocks.view import browser
from mocks.view.shapes import SKY, Text
from pagiclient import InputError, Scene
from pagiclient.protocol.codec import JSON, TEXT
from pagiclient.protocol.commands import Say
from pagiclient.scenes import STOCK


def game_after(*requests):
    game = Game(TEXT)
    for request in requests:
        game.submit(request)
    game.frame(0)
    return game


def named(picture, name):
    return next(figure for figure in picture if figure.look.name == name)


def alone(name):
    """An item in empty sky, at 10 pixels to the unit."""
    picture = view.picture_of(game_after(f"dropItem,{name},0,50"))
    return view.paint(picture, (0, 50, 24, 24), (240, 240))


@pytest.mark.parametrize("item", STOCK.values(), ids=STOCK)
def test_a_stock_item_fills_its_true_size_and_no_more(item):
    image = alone(item.name)
    painted = ImageChops.difference(image, Image.new("RGB", image.size, SKY)).getbbox()
    (x, y), across, up = item.offset, item.width / 2, item.height / 2
    edges = [120 + 10 * edge for edge in (x - across, -y - up, x + across, -y + up)]
    spare = [(a - b) * sign for a, b, sign in zip(painted, edges, (1, 1, -1, -1), strict=True)]
    assert min(spare) > -2
    assert max(spare) < 0.25 * 10 * max(across, up)


def test_no_two_stock_items_look_the_same():
    assert len({alone(name).tobytes() for name in STOCK}) == len(STOCK)


def test_a_created_item_has_its_colour_and_opacity_whatever_its_name(tmp_path):
    Image.new("RGBA", (100, 50), (0, 0, 200, 102)).save(tmp_path / "glass.png")
    game = game_after(f"createItem,apple,{tmp_path / 'glass.png'},10,20,1,1,0,0,1")
    image = view.paint(view.picture_of(game), (10, 20, 6, 6), (60, 60))
    seen_through = [0.4 * ink + 0.6 * sky for ink, sky in zip((0, 0, 200), SKY, strict=True)]
    assert image.getpixel((48, 22)) == pytest.approx(seen_through, abs=2)
    assert image.getpixel((52, 22)) == image.getpixel((48, 32)) == SKY


def test_edges_are_smooth():
    image = alone("floatingLeftRamp")
    beside_the_slope = {image.getpixel((x, 120)) for x in range(115, 126)}
    assert len(beside_the_slope) > 3


def test_a_hand_closes_and_opens():
    game = Game(TEXT)
    looks = [named(view.picture_of(game), "leftHand").look]
    for effector in "LHG", "RHR", "LHR":
        game.submit(f"addForce,{effector},0")
        game.frame()
        looks.append(named(view.picture_of(game), "leftHand").look)
    assert looks[0] is looks[3] is not looks[1] is looks[2]


def test_a_rope_ends_at_the_wrist():
    game = game_after("addForce,BR,40", "addForce,LHvec,-300,-200")
    game.frame(0.3)
    picture = view.picture_of(game)
    rope, hand = named(picture, ""), named(picture, "leftHand")
    length = rope.look.shapes[0].points[-1][0]
    end = rope.x + length * math.cos(rope.angle), rope.y + length * math.sin(rope.angle)
    turn = math.radians(40)
    wrist = hand.x + 0.5 * math.sin(turn), hand.y - 0.5 * math.cos(turn)
    assert end == pytest.approx(wrist, abs=0.06)


@pytest.mark.parametrize("speech", ['Well, "hello" there', "word " * 59 + "end", "x" * 250])
def test_a_bubble_holds_all_its_words(speech):
    game = Game(JSON)
    game.submit(JSON.encode(Say(speaker="P", text=speech, seconds=5, x=0, y=3)))
    game.frame()
    rows = [shape for shape in view.picture_of(game)[-1].look.shapes if isinstance(shape, Text)]
    assert "".join(row.text for row in rows).replace(" ", "") == speech.replace(" ", "")
    assert all(0.7 < row.point[1] < 4 for row in rows)


def test_sensors_are_lit_where_the_wire_says_that_they_hit():
    game = game_after("dropItem,floatingWallBlock,-4.5,1", "addForce,BR,10")
    peripheral, detailed, body, left, right = view.picture_of(game, view.LAYERS)[-5:]

    def ask(code):
        game.submit(f"sensorRequest,{code}")
        return game.frame(0)[0].split(",")[1:]

    for figure, code in (peripheral, "MPN"), (detailed, "MDN"):
        assert figure.lit == tuple(n for n, name in enumerate(ask(code)) if name) != ()
    for figure, letter, count in (body, "B", 8), (left, "L", 5), (right, "R", 5):
        assert figure.lit == tuple(n for n in range(count) if ask(f"{letter}{n}")[0] == "1")
    assert (body.lit, right.lit) == ((4,), ())


def test_taking_pictures_changes_nothing():
    def run(between):
        game = game_after(*(f"dropItem,wallBlock,{n % 3 - 2},{n * 3}" for n in range(9)))
        for frame in range(120):
            between(game)
            game.submit(f"addForce,{('LHG', 'J', 'BMH')[frame % 3]},200")
            game.frame()
        return [(*thing.body.position, thing.body.angle) for thing in game.things()]

    assert run(lambda game: view.picture_of(game, view.LAYERS)) == run(lambda game: None)


def test_a_frame_holds_only_what_has_changed():
    game, encoder = game_after("dropItem,apple,3,10"), view.Encoder()
    count, changes, looks = encoder.encode(view.picture_of(game))
    assert count == len(changes) == 13
    place = next(place for place, look, *_ in changes if looks[look].get("name") == "apple")
    game.frame(0.02)
    fallen = round(1000 * (10 - 9.81 * 0.02**2))
    frame = encoder.encode(view.picture_of(game))
    assert frame == [13, [[place, changes[place][1], 3000, fallen, 0]]]


def test_an_encoder_forgets_old_looks_and_sends_those_in_use_again(monkeypatch):
    monkeypatch.setattr(browser, "MAX_LOOKS", 20)
    encoder, looks, shown = view.Encoder(), {}, {}
    for n in range(50):
        picture = view.picture_of(game_after(f"say,P,{n},5,0,3"))
        _, changes, new = encoder.encode(picture)
        looks |= new
        shown |= {place: looks[look].get("name", "") for place, look, *_ in changes}
        assert [*shown.values()] == [figure.look.name for figure in picture]
    assert len(looks) == 21


@pytest.mark.parametrize("place", ["NaN,0", "0,1e30", "0,999999", "0,Infinity"])
def test_what_is_far_away_breaks_neither_painter_nor_camera(place):
    picture = view.picture_of(game_after(f"dropItem,apple,{place}"))
    json.dumps(view.Encoder().encode(picture), allow_nan=False)
    assert view.Camera.around(picture) == view.Camera.around(view.picture_of(Game(TEXT)))
    assert view.paint(picture).size == (800, 600)


def test_the_camera_leaves_out_a_ghost_that_is_hidden_far_away(box):
    hidden, solid = (game_after(f"createItem,a,{box},150,0,1,1,0,0,{style}") for style in (2, 3))
    widths = [view.Camera.around(view.picture_of(game)).width for game in (hidden, solid)]
    assert widths == pytest.approx([26.72 + 22.82 + 4, 26.72 + 151 + 4], abs=0.02)


def test_a_snapshot_holds_the_whole_world_and_shows_in_a_notebook():
    with mocks.simulator(task=Scene().add("redWall", 70, 20)) as sim:
        image, close = sim.snapshot(), sim.snapshot(camera=(70, 20, 1, 1), size=[9, 9])
        assert sim.snapshot(senses=["peripheral"]) != sim.snapshot()
    assert image._repr_png_().startswith(b"\x89PNG")
    red = max(close.getcolors())[1]
    assert red[0] > 3 * red[1]
    assert red in {colour for _, colour in image.getcolors(10**6)}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"senses": ["smell"]}, "peripheral, detailed, touch, not 'smell'"),
        *(({"size": size}, "A size is") for size in (800, (0, 5), (10**5, 5), (1.5, 2))),
        *(({"camera": c}, "A camera is") for c in ((1, 2), (0, 0, 0, 5), (math.nan, 0, 5, 5))),
    ],
)
def test_an_impossible_snapshot_is_refused(options, cause):
    with mocks.simulator() as sim, pytest.raises(InputError, match=cause):
        sim.snapshot(**options)


def test_a_scene_shows_in_a_notebook():
    png = Scene().box("crate", 8, 0, width=4, height=4, colour="#123456")._repr_png_()
    counts = {colour: count for count, colour in Image.open(io.BytesIO(png)).getcolors(10**6)}
    assert counts[0x12, 0x34, 0x56] > 1000
