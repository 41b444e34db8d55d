"""What a picture is made of. Lengths are in world units, and y points up."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

Point = tuple[float, float]
Points = tuple[Point, ...]
Colour = tuple[int, ...]  # RGB or RGBA, from 0 to 255
Bounds = tuple[float, float, float, float]  # left, bottom, right, top

SKY = (232, 242, 250)
"""The red, green and blue of the background."""


class Path(NamedTuple):
    """A polygon if it has a fill, and an open line if it has none."""

    points: Points
    fill: Colour | None
    stroke: Colour | None = None
    width: float = 0.07


class Text(NamedTuple):
    """One upright line, centred on its point, and made smaller if it is wider than `room`."""

    text: str
    point: Point
    size: float
    room: float
    colour: Colour


class Dots(NamedTuple):
    """Sample points. The figure says which are lit."""

    points: Points
    radius: float
    colour: Colour
    lit_radius: float
    lit_colour: Colour


Shape = Path | Text | Dots


@dataclass(frozen=True, eq=False)
class Look:
    """What a thing looks like, wherever it is. Two looks are equal only if they are one object.

    Attributes:
        shapes: What to paint, from back to front, in world units from the thing's own origin.
        name: The name that a page shows when you point at the thing.
        body: The outlines within which pointing shows that name.
        layer: The sense that it shows, from `LAYERS`. It is "" for an ordinary thing.
        ghost: Whether it is a thing that nothing touches or senses.
        followed: Whether a camera that follows PAGI guy should centre on it.
    """

    shapes: tuple[Shape, ...]
    name: str = ""
    body: tuple[Points, ...] = ()
    layer: str = ""
    ghost: bool = False
    followed: bool = False

    def __repr__(self) -> str:
        return f"<Look of {self.name or self.layer or 'a drawing'!r}>"

    @cached_property
    def bounds(self) -> Bounds:
        """A box around all that it paints, apart from the width of lines."""
        points = [point for piece in self.body for point in piece]
        for shape in self.shapes:
            points += [shape.point] if isinstance(shape, Text) else shape.points
        return bounds_of(tuple(points))


class Figure(NamedTuple):
    """One thing in a picture: a look, and where it is.

    Attributes:
        look: What it looks like.
        x: The x of its origin, in world units.
        y: The y of its origin.
        angle: How far it is turned anticlockwise, in radians.
        lit: For a sense, the numbers of the dots that sense something.
    """

    look: Look
    x: float
    y: float
    angle: float = 0.0
    lit: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return f"<Figure of {self.look} at ({self.x:.2f}, {self.y:.2f})>"

    def bounds(self) -> Bounds:
        """The left, bottom, right and top of a box around it, in world units."""
        left, bottom, right, top = self.look.bounds
        corners = ((left, bottom), (right, bottom), (right, top), (left, top))
        return bounds_of(moved(corners, self.x, self.y, self.angle))


Picture = list[Figure]
"""The figures of one moment, from back to front. It stays valid when the game moves on."""


def bounds_of(points: Points) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def moved(points: Points, x: float = 0.0, y: float = 0.0, angle: float = 0.0) -> Points:
    """Turn about the origin, then shift."""
    cos, sin = math.cos(angle), math.sin(angle)
    return tuple((x + a * cos - b * sin, y + a * sin + b * cos) for a, b in points)
