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
    """What a thing looks like, in its own frame. It is made once, and compared by identity."""

    shapes: tuple[Shape, ...]
    name: str = ""
    body: tuple[Points, ...] = ()  # where pointing at it gives its name
    layer: str = ""  # the sense that it shows, if any
    ghost: bool = False  # nothing touches or senses it
    followed: bool = False  # by a camera that follows

    @cached_property
    def bounds(self) -> Bounds:
        """A box around all that it paints, apart from the width of lines."""
        points = [point for piece in self.body for point in piece]
        for shape in self.shapes:
            points += [shape.point] if isinstance(shape, Text) else shape.points
        return bounds_of(tuple(points))


class Figure(NamedTuple):
    """A look in its place. The angle is in radians, anticlockwise."""

    look: Look
    x: float
    y: float
    angle: float = 0.0
    lit: tuple[int, ...] = ()

    def bounds(self) -> Bounds:
        left, bottom, right, top = self.look.bounds
        corners = ((left, bottom), (right, bottom), (right, top), (left, top))
        return bounds_of(moved(corners, self.x, self.y, self.angle))


Picture = list[Figure]
"""From back to front. It holds nothing of the game, so it can be kept, and painted anywhere."""


def bounds_of(points: Points) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def moved(points: Points, x: float = 0.0, y: float = 0.0, angle: float = 0.0) -> Points:
    """Turn about the origin, then shift."""
    cos, sin = math.cos(angle), math.sin(angle)
    return tuple((x + a * cos - b * sin, y + a * sin + b * cos) for a, b in points)
