"""Curves and colours to draw with."""

import math
from collections.abc import Iterable
from itertools import pairwise

from mocks.view.shapes import Bounds, Colour, Path, Points

INK = (44, 48, 62)
WHITE = (255, 255, 255)


def line(*numbers: float) -> Points:
    """Points from x, y, x, y and so on."""
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def rectangle(left: float, bottom: float, right: float, top: float) -> Points:
    return line(left, bottom, right, bottom, right, top, left, top)


def arc(x: float, y: float, rx: float, ry: float, start: float, end: float, steps: int) -> Points:
    """Part of an ellipse, between two angles in degrees."""
    angles = (math.radians(start + (end - start) * n / steps) for n in range(steps + 1))
    return tuple((x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles)


def oval(x: float, y: float, rx: float, ry: float | None = None, steps: int = 20) -> Points:
    return arc(x, y, rx, ry or rx, 0, 360, steps)[:-1]


def rounded(left: float, bottom: float, right: float, top: float, radius: float) -> Points:
    """A rectangle with round corners, starting at the right end of its lower side."""
    left, bottom, right, top = left + radius, bottom + radius, right - radius, top - radius
    corners = enumerate(((right, bottom), (right, top), (left, top), (left, bottom)))
    return sum((arc(x, y, radius, radius, 90 * n - 90, 90 * n, 6) for n, (x, y) in corners), ())


def blob(*numbers: float) -> Points:
    """A smooth closed curve inside a polygon, made by cutting off its corners again and again."""
    points = line(*numbers)
    for _ in range(3):
        points = tuple(
            (ax + (bx - ax) * part, ay + (by - ay) * part)
            for (ax, ay), (bx, by) in pairwise((*points, points[0]))
            for part in (0.25, 0.75)
        )
    return points


def mixed(colour: Colour, other: Colour, part: float) -> Colour:
    """Move a colour towards another. Its opacity stays."""
    mixture = (round(a + (b - a) * part) for a, b in zip(colour[:3], other[:3], strict=True))
    return (*mixture, *colour[3:])


def dark(colour: Colour, part: float = 0.45) -> Colour:
    return mixed(colour, (20, 20, 35), part)


def light(colour: Colour, part: float = 0.45) -> Colour:
    return mixed(colour, WHITE, part)


def solid(points: Points, colour: Colour, width: float = 0.07) -> Path:
    """A polygon with a darker edge."""
    return Path(points, colour, dark(colour), width)


def stroke(points: Points, colour: Colour, width: float = 0.07) -> Path:
    return Path(points, None, colour, width)


def stretched(paths: Iterable[Path], bounds: Bounds) -> list[Path]:
    """Carry a drawing from the square between -1 and 1 to a box. Its lines keep their widths."""
    left, bottom, right, top = bounds
    x, y, rx, ry = (left + right) / 2, (bottom + top) / 2, (right - left) / 2, (top - bottom) / 2
    return [
        path._replace(points=tuple((x + a * rx, y + b * ry) for a, b in path.points))
        for path in paths
    ]
