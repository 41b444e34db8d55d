"""Scenes in Python and in TOML: what they hold, and what they refuse."""

import json
import re

import numpy as np
import pytest

from pagiclient import InputError, Material, Scene, Style, TaskFileError
from pagiclient.scenes import STOCK, Setup, open_task

SCENE = (
    Scene(guy=(-10, -2.86))
    .add("apple", 14, 0)
    .box("crate", 8, -4, width=1, height=3, mass=2, colour="brown")
)
TYPED = """\
guy = { x = -10, y = -2.86 }      # the stock floor is there unless floor = false
item = [{ kind = "apple", x = 14, y = 0 }]
box = [{ name = "crate", x = 8, y = -4, width = 1, height = 3, mass = 2, colour = "brown" }]
"""
WITH_HEADINGS = """\
[Guy]
X = -10
Y = -2.86

[item]
kind = "apple"
x = 14.0
y = 0

[[box]]
Name = "crate"
x = 8
y = -4
WIDTH = 1
height = 3
mass = 2
Color = "#A52A2A"
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "my.toml").write_bytes(text.encode(encoding))
        return Scene.read(tmp_path / "my.toml")

    return read


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        WITH_HEADINGS,
        "\ufeff" + TYPED.replace("\n", "\r\n"),
        TYPED.replace("{ x = -10, y = -2.86 }", "[-10, -2.86]").replace("box =", "boxes ="),
    ],
    ids=["inline", "headings", "notepad", "plural"],
)
def test_each_way_of_typing_gives_the_same_scene(read, text):
    assert read(text) == SCENE != Scene()


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ("y = -2.86", "y = -2,86", r"line 1.*decimal point"),
        ("mass = 2", 'mass = "2,5"', r"box 1 \('crate'\): mass must be a number.*decimal point"),
        ("{ x = -10, y = -2.86 }", "[-10, -2,86]", "guy must be two numbers"),
        ('"apple"', "apple", r"line 2.*in quotes"),
        ('"apple"', "“apple”", r"line 2.*plain quotes"),
        ("mass = 2", "fixed = True", r"line 3.*small letters"),
        ("mass = 2", 'fixed = "no"', "fixed must be true or false"),
        ('"apple"', '"Aple"', r"item 1 \('Aple'\).*Did you mean 'apple'"),
        ("width", "widht", r"box 1.*no key 'widht'. Did you mean 'width'"),
        ("item =", "itme =", "Did you mean 'item'"),
        ('"brown"', '"borwn"', "Did you mean 'brown'"),
        ("mass = 2", 'color = "red"', "colour is given twice"),
        ("mass = 2", "floor = false", "floor belongs at the top"),
        (", y = 0", "", r"item 1.*lacks y"),
        (", y = -2.86", "", "in guy: It lacks y"),
        ('{ kind = "apple", x = 14, y = 0 }', '"apple"', r"item 1: Write it as \{ kind = "),
        ("x = 14", "x = nan", "x must be from -190 to 190"),
        ("x = 14", "x = " + "[" * 5000, "nested too deeply"),
        (TYPED, "# nothing yet", "it is empty"),
        (TYPED, "#" * 2**18 + "\n", "larger than 256 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_is_named_with_its_line_or_entry(read, right, wrong, problem):
    with pytest.raises(TaskFileError, match=rf"my\.toml.*{problem}"):
        read(TYPED.replace(right, wrong))


def test_another_encoding_is_named(read):
    with pytest.raises(TaskFileError, match="Save it as UTF-8"):
        read(TYPED, "utf-16")


@pytest.mark.parametrize(
    ("build", "problem"),
    [
        (lambda scene: scene.add("wall block", 0, 0), "Did you mean 'wallBlock'?"),
        (lambda scene: scene.add("zebra", 0, 0), "The choices are apple, bacon"),
        (lambda scene: scene.add("apple", 0, -130), "y must be from -120 to 1,000"),
        (lambda scene: scene.box("a", 0, 0).box("a", 5, 0), "already a box named 'a'"),
        (lambda scene: scene.box("mainBody", 0, 0), "object of its own named"),
        (lambda scene: scene.box("a,b", 0, 0), "would split the command"),
        (lambda scene: scene.trigger("Tür", 0, 0), "only plain ASCII"),
        (lambda scene: scene.trigger("a", 0, 0, events="be"), "Did you mean 'BE'?"),
        (lambda scene: scene.box("a", 0, 0, width=0), "width must be from 0.02 to 300"),
        (lambda scene: scene.box("a", 0, 0, mass=0), "mass must be from 0.0001 to 1,000,000"),
        (lambda scene: scene.box("a", -180, 0, width=40), "Its left edge must be"),
        (lambda scene: scene.box("a", 0, 0, colour=(1, 0.5, 0)), "from 0 to 255"),
        (lambda scene: scene.box("a", 0, 0, material="bouncey"), "Did you mean 'bouncy'?"),
        (lambda scene: scene.box("a", 0, 0, width=41, height=40), "at most 1,600 square"),
        (lambda s: [s.box(f"{n}", 0, 0, width=40, height=40) for n in range(11)], "16,000"),
        (lambda scene: [scene.add("apple", 0, 0) for _ in range(296)], "at most 300 things"),
        (lambda scene: Scene(guy=5), "guy must be two numbers"),
        (lambda scene: open_task(5), "A task is a Scene"),
    ],
)
def test_what_cannot_be_built_is_refused(build, problem):
    with pytest.raises(InputError, match=re.escape(problem)):
        build(Scene())


def test_a_box_is_given_by_its_centre_and_created_by_its_corner():
    options = {"colour": (1, 2, 3, 4), "fixed": np.True_, "material": Material.BOUNCY}
    (box,) = (
        Scene().box("a", np.float32(1), np.int64(-4), width=3, height=0.5, **options).setup().boxes
    )
    assert box == ("a", (150, 25, (1, 2, 3), 4), -0.5, -4.25, 1, 4, Style.FIXED)


def test_a_loose_thing_starts_on_the_floor_and_not_in_it():
    def lower_edge(x, y, **options):
        return Scene(**options).box("a", x, y, height=3).setup().boxes[0].y

    assert lower_edge(8, -4) == -4.01
    assert lower_edge(8, -4, floor=False) == lower_edge(24, -4) == -5.5
    assert [lower_edge(8, 0), lower_edge(8, -10)] == [-1.5, -11.5]


def test_a_shipped_scene_goes_by_its_name_unless_a_file_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "lid" in [box.name for box in open_task("jar").boxes]
    with pytest.raises(TaskFileError, match="Did you mean 'hurdles'"):
        open_task("hurdle")
    Scene(description="mine").write_task("jar.tsk")
    (tmp_path / "jar.tsk").rename("jar")
    assert open_task("jar").file.description == "mine"


def test_a_setup_survives_json_and_damage_is_named():
    scene = Scene().box("a", 0, 0, colour="#01020380").trigger("t", 1, 2)
    for kind in STOCK:
        scene.add(kind, 0.1, 5)
    data = json.loads(json.dumps(scene.setup().to_data()))
    assert Setup.from_data(data) == scene.setup()
    data["boxes"][0]["style"] = 9
    for damaged in data, {}, data | {"boxes": [], "task_file": "AAAA"}:
        with pytest.raises(TaskFileError, match="recorded scene is damaged"):
            Setup.from_data(damaged)
