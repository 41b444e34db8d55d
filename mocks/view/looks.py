"""Give each kind of thing its look. Only this file knows items by name."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from mocks.sim.kinds import GREY, Kind, Layer
from mocks.view import drawings
from mocks.view.pen import INK, WHITE, dark, light, line, oval, rounded, solid, stretched, stroke
from mocks.view.shapes import Bounds, Colour, Look, Path, Points, Shape, Text, bounds_of

_DRAWINGS: dict[str, Callable[[Colour], list[Path]]] = {
    "apple": drawings.apple,
    "bacon": drawings.bacon,
    "poison": drawings.poison,
    "steak": drawings.steak,
    "bluePill": drawings.pill,
    "redPill": drawings.pill,
    "blueDynamite": drawings.dynamite,
    "greenDynamite": drawings.dynamite,
    "redDynamite": drawings.dynamite,
    "medkit": drawings.medkit,
    "medkit_halved": drawings.medkit,
    "soldier_injured": drawings.injured_soldier,
    "soldier_healthy": drawings.soldier,
    "lavaBlock": drawings.lava,
    "iceBlock": drawings.ice,
    "unnamedObject": drawings.bowling_ball,
    "dispenser": drawings.dispenser,
}
_STONE = (138, 150, 168)
_TRIGGER_INK = (176, 124, 0)
_BRICK_HEIGHT = 0.85
_MOST_SPEECH = 300  # characters that a bubble has room for


@lru_cache(maxsize=2048)
def look_of(kind: Kind) -> Look:
    body = body_of(kind)
    return Look(tuple(_shapes(kind, body)), kind.name, body, ghost=kind.layer is Layer.GHOST)


def body_of(kind: Kind) -> tuple[Points, ...]:
    return kind.form if isinstance(kind.form, tuple) else (oval(0, 0, kind.form, steps=32),)


def _shapes(kind: Kind, body: tuple[Points, ...]) -> Sequence[Shape]:
    bounds = bounds_of(sum(body, ()))
    match kind.category:  # first, since users choose the names of these
        case "customItem":
            left, bottom, right, top = bounds
            return [
                solid(body[0], kind.colour, min(0.07, (right - left) / 25, (top - bottom) / 25))
            ]
        case "speechBubble":
            return _bubble(kind.speech, bounds)
        case "triggerBox":
            return _trigger_box(kind, body[0], bounds)
        case "fluid":
            return stretched(drawings.nozzle(kind.colour), bounds)
    if kind.name in _DRAWINGS:
        return stretched(_DRAWINGS[kind.name](kind.colour), bounds)
    if len(body) > 1:
        return [solid(piece, kind.colour) for piece in body]
    if kind.mass is None and kind.colour == GREY:  # coloured walls are fixed too, but brick
        return _bolted_slab(body[0])
    return _brickwork(body[0], kind.colour)


def _bolted_slab(outline: Points) -> list[Path]:
    """Bolts say that it is fixed in place."""
    x, y = (sum(values) / len(outline) for values in zip(*outline, strict=True))
    if len(outline) == 3:
        bolts = [(x + (a - x) * 0.72, y + (b - y) * 0.72) for a, b in outline]
    else:
        bolts = [(a - math.copysign(0.5, a - x), b - math.copysign(0.5, b - y)) for a, b in outline]
    heads = (Path(oval(a, b, 0.15, steps=10), light(_STONE, 0.55)) for a, b in bolts)
    return [Path(outline, _STONE, dark(_STONE, 0.3)), *heads]


def _brickwork(outline: Points, colour: Colour) -> list[Path]:
    left, bottom, right, top = bounds_of(outline)
    rows = max(1, round((top - bottom) / _BRICK_HEIGHT))
    halves = max(2, round((right - left) / _BRICK_HEIGHT))
    levels = [bottom + (top - bottom) * n / rows for n in range(rows + 1)]
    joints = []
    for row, (low, high) in enumerate(pairwise(levels)):
        start, end = _span(outline, high)
        if high < levels[-1]:
            joints.append(line(start, high, end, high))
        xs = (left + (right - left) * n / halves for n in range(1 + row % 2, halves, 2))
        joints += [line(x, low, x, high) for x in xs if start < x < end]
    mortar = (stroke(joint, light(colour, 0.4), 0.06) for joint in joints)
    return [Path(outline, colour), *mortar, stroke((*outline, outline[0]), dark(colour))]


def _span(outline: Points, y: float) -> tuple[float, float]:
    """Where a level line enters and leaves a convex polygon."""
    crossings = [
        ax + (bx - ax) * (y - ay) / (by - ay)
        for (ax, ay), (bx, by) in pairwise((*outline, outline[0]))
        if ay != by and min(ay, by) - 1e-9 <= y <= max(ay, by) + 1e-9
    ]
    return min(crossings), max(crossings)


def _bubble(speech: str, bounds: Bounds) -> list[Shape]:
    left, bottom, right, top = bounds
    x, floor = (left + right) / 2, bottom + 0.7
    tail = line(x - 0.3, floor, x, bottom, x + 0.6, floor)
    shapes: list[Shape] = [Path(rounded(left, floor, right, top, 0.7) + tail, WHITE, INK)]
    width, height = right - left - 0.7, top - floor - 0.4
    if len(speech) > _MOST_SPEECH:
        speech = speech[: _MOST_SPEECH - 3] + "..."
    size = 1.0
    while len(rows := textwrap.wrap(speech, int(width / size / 0.5))) * size * 1.15 > height:
        size *= 0.92
    for n, row in enumerate(rows):
        y = (floor + top) / 2 + ((len(rows) - 1) / 2 - n) * size * 1.15
        shapes.append(Text(row, (x, y), size, width, INK))
    return shapes


def _trigger_box(kind: Kind, outline: Points, bounds: Bounds) -> list[Shape]:
    left, bottom, right, top = bounds
    room = min(right - left, top - bottom) * 0.9  # the name stays upright when the box is turned
    name = Text(kind.name[:40], (0, 0), min(0.7, room), room, _TRIGGER_INK)
    dashes = (stroke(dash, _TRIGGER_INK) for dash in _dashes(outline))
    return [Path(outline, kind.colour), *dashes, name]


def _dashes(outline: Points) -> Iterator[Points]:
    for (ax, ay), (bx, by) in pairwise((*outline, outline[0])):
        parts = 2 * min(30, round(math.dist((ax, ay), (bx, by)) / 0.8)) + 1
        points = [
            (ax + (bx - ax) * n / parts, ay + (by - ay) * n / parts) for n in range(parts + 1)
        ]
        yield from zip(points[::2], points[1::2], strict=True)
