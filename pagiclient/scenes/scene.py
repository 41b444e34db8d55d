"""The `Scene` class, with which a user says what is in the world at the start."""

import os
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path, PurePath
from typing import Self

from pagiclient.constants import PIXELS_PER_UNIT
from pagiclient.errors import InputError
from pagiclient.outputs import write_output
from pagiclient.pictures import Picture
from pagiclient.protocol.checks import check
from pagiclient.protocol.commands import DropItem, Find, Material, Style
from pagiclient.protocol.messages import Vector
from pagiclient.protocol.numbers import request_number
from pagiclient.scenes import stock, values
from pagiclient.scenes.setup import Box, Setup
from pagiclient.scenes.stock import STOCK, STOCK_FLOOR
from pagiclient.scenes.task_file import (
    TRIGGER_OPTIONS,
    Point,
    SavedObject,
    TaskFile,
    TriggerSettings,
    decode_task,
    encode_task,
)

MAX_THINGS = 300
MAX_SIDE = 300  # Unity's largest texture makes 327 units
MAX_AREA = 1600  # square units of one box, whose image then takes 16 MB
MAX_TOTAL_AREA = 16_000  # of all boxes together
_XS, _YS = (-190, 190), (-120, 1000)  # a little further out, the world deletes things
_MATERIALS = {material.name.lower(): material for material in Material}
_PIECE = STOCK[STOCK_FLOOR[0][0]]
_FLOOR_LEFT, _FLOOR_RIGHT = (
    STOCK_FLOOR[0][1] - _PIECE.width / 2,
    STOCK_FLOOR[-1][1] + _PIECE.width / 2,
)
_FLOOR_BOTTOM, _FLOOR_TOP = (STOCK_FLOOR[0][2] + side * _PIECE.height / 2 for side in (-1, 1))


class Scene:
    """What is in the world at the start. You can give one wherever a task file is taken.

    Lengths are in world units, and a thing's x and y are those of its centre. The top of the stock
    floor is at y = -4.01. A loose thing that would start inside that floor starts on top of it.
    A scene holds up to 300 things, and a notebook shows it as a picture.

    Args:
        guy: Where PAGI guy starts: x and y, or a position that he reported.
        floor: Whether the stock floor is there. It runs from x = -26.72 to 22.82.
        gravity: The x and y of gravity, each from -1,000 to 1,000 units/s².
        description: A note that is saved in the task file, of up to 2,000 characters.

    Raises:
        InputError: A value cannot be used, or is past a limit.

    Examples:
        `add`, `box` and `trigger` change the scene and return it, so you can chain them.

        >>> Scene(guy=(-10, -2.86)).add("apple", 14, 0).box("crate", 8, -4, width=1, height=3)
        <Scene of 7 things, with PAGI guy at (-10, -2.86)>
    """

    def __init__(
        self,
        guy: Point | Vector = stock.BODY_START,
        *,
        floor: bool = True,
        gravity: Point = stock.GRAVITY,
        description: str = "",
    ) -> None:
        self._has_floor = values.switch("floor", floor)
        self._description = values.text("description", description, 2000)
        pull_x, pull_y = (
            values.number("gravity", g, -1000, 1000) for g in values.pair("gravity", gravity)
        )
        self._gravity = pull_x, pull_y
        size = 2 * stock.BODY_RADIUS
        self._guy = self._centre(*values.pair("guy", guy), size, size, is_loose=True)
        self._objects: list[SavedObject] = []
        self._drops: list[DropItem] = []
        self._boxes: list[Box] = []
        for piece in STOCK_FLOOR if floor else ():
            self.add(*piece)

    @staticmethod
    def read(source: str | os.PathLike[str]) -> "Scene":
        """Read a scene that is written in TOML.

        Args:
            source: A `.toml` file, or the name of a shipped scene, such as "jar".

        Returns:
            The scene. You can add more to it.

        Raises:
            TaskFileError: There is no such scene, or the file has a mistake.
        """
        from pagiclient.scenes.sources import read_scene  # not at the top: it imports this file

        return read_scene(source)

    def add(self, kind: str, x: float, y: float) -> Self:
        """Add a stock item.

        Args:
            kind: Its kind, such as "apple". `pagiclient.scenes.STOCK` lists the kinds.
            x: The x of its centre, from -190 to 190.
            y: The y of its centre, from -120 to 1,000.

        Returns:
            This same scene.

        Raises:
            InputError: There is no such kind, the place is out of range, or the scene is full.
        """
        item = STOCK[values.one_of("stock item", kind, STOCK)]
        x, y = self._centre(x, y, item.width, item.height, is_loose=item.mass is not None)
        x, y = round(x - item.offset[0], 6), round(y - item.offset[1], 6)
        self._check_room()
        if item.prefab is None:
            self._drops.append(DropItem(kind, x, y))
        else:
            self._objects.append(SavedObject(item.prefab, kind, x, y))
        return self

    def box(
        self,
        name: str,
        x: float,
        y: float,
        *,
        width: float = 1.0,
        height: float = 1.0,
        mass: float = 1.0,
        colour: values.Colour = "tan",
        fixed: bool = False,
        material: str | Material = "plain",
    ) -> Self:
        """Add a plain box. It becomes a created item, and needs no image from you.

        Args:
            name: What PAGI guy senses it as, and what `world.items` knows it by.
            x: The x of its centre, from -190 to 190.
            y: The y of its centre, from -120 to 1,000.
            width: Its width, from 0.02 to 300. It is rounded to 0.02, one pixel of its image.
            height: Its height, in the same way.
            mass: Its mass, from 0.0001 to 1,000,000. PAGI guy's is 50, and a hand can lift up
                to 25.
            colour: A CSS name, "#rrggbb", or red, green and blue from 0 to 255. A fourth part
                gives the opacity.
            fixed: Whether it stays where it is, even in mid-air.
            material: A `Material`, or its name, such as "slippery" or "bouncy".

        Returns:
            This same scene.

        Raises:
            InputError: The name is taken, a value is out of range, or the scene is full.
        """
        if any(box.name == name for box in self._boxes):
            raise InputError(f"There is already a box named {name!r}. Give each its own name.")
        red, green, blue, opacity = values.colour(colour)
        picture = Picture(
            _pixels("width", width), _pixels("height", height), (red, green, blue), opacity
        )
        self._check_area(picture)
        width, height = picture.width / PIXELS_PER_UNIT, picture.height / PIXELS_PER_UNIT
        x, y = self._centre(x, y, width, height, is_loose=not values.switch("fixed", fixed))
        if not isinstance(material, Material):
            material = _MATERIALS[values.one_of("material", material, _MATERIALS)]
        box = Box(
            values.text("name", name),
            picture,
            round(values.number("Its left edge", x - width / 2, *_XS), 6),
            round(values.number("Its lower edge", y - height / 2, *_YS), 6),
            float(request_number(values.number("mass", mass, 1e-4, 1e6))),
            material,
            Style.FIXED if fixed else Style.FREE,
        )
        check(box.creation(PurePath()), "text")
        self._check_room()
        self._boxes.append(box)
        return self

    def trigger(
        self,
        name: str,
        x: float,
        y: float,
        *,
        width: float = stock.TRIGGER_SIDE,
        height: float = stock.TRIGGER_SIDE,
        events: str | Iterable[str] = ("BE", "BX"),
    ) -> Self:
        """Add a trigger box, which is an area that blocks nothing and sends `Trigger` events.

        Args:
            name: What its events call it.
            x: The x of its centre, from -190 to 190.
            y: The y of its centre, from -120 to 1,000.
            width: Its width, from 0.02 to 300.
            height: Its height, from 0.02 to 300.
            events: The codes that it sends. The first letter is B for his body, L or R for a
                hand, or O for another object. The second is E for entering or X for exiting. A
                hand also takes G for gripping and R for releasing.

        Returns:
            This same scene.

        Raises:
            InputError: There is no such code, a value is out of range, or the scene is full.
        """
        check(Find(values.text("name", name)), "text")  # its events must be able to carry the name
        listed = [events] if isinstance(events, str) or not isinstance(events, Iterable) else events
        codes = frozenset(values.one_of("trigger event", code, TRIGGER_OPTIONS) for code in listed)
        width, height = _side("width", width), _side("height", height)
        scale = width / stock.TRIGGER_SIDE, height / stock.TRIGGER_SIDE
        x, y = self._centre(x, y, width, height, is_loose=False)
        special = TriggerSettings(name, codes, scale).special_values()
        self._check_room()
        self._objects.append(SavedObject(stock.TRIGGER_PREFAB, name, x, y, 0.0, special))
        return self

    def write_task(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Save the scene as a task file, which PAGI World's own menu can open.

        Args:
            path: Where to save it. The name must end in `.tsk`.
            force: Replace a file of yours that is already there.

        Raises:
            InputError: The scene holds something that a task file cannot, such as a box. It is
                also raised if a file of yours is at `path` and `force` is not given.
            OSError: The file cannot be written.
        """
        if Path(path).suffix.lower() != ".tsk":
            raise InputError(f"A task file's name ends in .tsk, and {os.fspath(path)!r} does not.")
        if unsaved := [
            *(f"the box {b.name!r}" for b in self._boxes),
            *(d.name for d in self._drops),
        ]:
            raise InputError(
                f"A task file cannot hold {unsaved[0]}: PAGI World makes it only by command. Leave "
                "it out, or load the whole scene with world.load_task(scene)."
            )
        write_output(Path(path), encode_task(self.setup().file), force=force)

    def setup(self) -> Setup:
        """A fixed copy of the scene, in the form that `World.load_task` sends to a world."""
        (x, y), (rest_x, rest_y) = self._guy, stock.BODY_START
        left, right = ((hx + x - rest_x, hy + y - rest_y) for hx, hy in stock.HAND_STARTS)
        objects = tuple(self._objects)
        file = TaskFile(self._description, self._guy, left, right, 0, self._gravity, 1, objects)
        # Encoding and decoding rounds the numbers just as they are when a world reads the file.
        return Setup(decode_task(encode_task(file)), tuple(self._drops), tuple(self._boxes))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self.setup() == other.setup()

    def __repr__(self) -> str:
        x, y = self._guy
        return f"<Scene of {self._count()} things, with PAGI guy at ({x:g}, {y:g})>"

    def _repr_png_(self) -> bytes | None:
        """Draw it for a notebook. This package may not import the painter, so it looks it up."""
        painters = metadata.entry_points(group="pagi.pictures", name="scene")
        return next((painter.load()(self) for painter in painters), None)

    def _centre(self, x: object, y: object, width: float, height: float, is_loose: bool) -> Point:
        """Check a place. A loose thing that would start inside the floor is moved on top of it."""
        x, y = values.number("x", x, *_XS), values.number("y", y, *_YS)
        is_over_floor = self._has_floor and _FLOOR_LEFT - width / 2 < x < _FLOOR_RIGHT + width / 2
        if is_loose and is_over_floor and _FLOOR_BOTTOM - height / 2 < y < _FLOOR_TOP + height / 2:
            return x, _FLOOR_TOP + height / 2
        return x, y

    def _count(self) -> int:
        return len(self._objects) + len(self._drops) + len(self._boxes)

    def _check_room(self) -> None:
        if self._count() >= MAX_THINGS:
            raise InputError(f"A scene holds at most {MAX_THINGS} things, the floor's 5 included.")

    def _check_area(self, picture: Picture) -> None:
        pictures = [picture, *(box.picture for box in self._boxes)]
        areas = [each.width * each.height / PIXELS_PER_UNIT**2 for each in pictures]
        if areas[0] > MAX_AREA or sum(areas) > MAX_TOTAL_AREA:
            raise InputError(
                f"A box covers at most {MAX_AREA:,} square units, and all boxes together "
                f"{MAX_TOTAL_AREA:,}, since the world holds an image of each."
            )


def _side(what: str, length: float) -> float:
    return values.number(what, length, 1 / PIXELS_PER_UNIT, MAX_SIDE)


def _pixels(what: str, length: float) -> int:
    return round(_side(what, length) * PIXELS_PER_UNIT)
