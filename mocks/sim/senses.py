"""PAGI guy's sensors. Each samples one point, which moves and turns with its owner."""

import contextlib
import math
from collections.abc import Container
from itertools import product

import pymunk

from mocks.sim.guy import HAND_NAMES, Guy
from mocks.sim.kinds import SENSED, Kind, Point
from mocks.sim.physics import Physics
from mocks.sim.remarks import ScriptError
from pagiclient.protocol import messages as m
from pagiclient.protocol.commands import Find, Sense
from pagiclient.protocol.numbers import read_integer, single
from pagiclient.protocol.sensors import (
    DETAILED,
    MAPS,
    PERIPHERAL,
    SENSORS,
    VECTORS,
    VisualField,
    answering_code,
)

Glance = dict[str, Container[str]]  # the touch sensors near a thing, for each part of him
_Box = tuple[float, float, float, float]  # left, bottom, right and top

_BODY_POINTS = (
    *((0, 1.2), (0.9, 0.9), (1.2, 0), (0.9, -0.9)),
    *((0, -1.2), (-0.9, -0.9), (-1.2, 0), (-0.9, 0.9)),
)
_HAND_POINTS = ((0, 0.65), (0.6, 0), (0, -0.65), (-0.6, 0), (0, 0))
_POINTS_OF_PART: dict[str, dict[str, Point]] = {
    letter: {f"{letter}{n}": point for n, point in enumerate(points)}
    for letter, points in {"B": _BODY_POINTS, "L": _HAND_POINTS, "R": _HAND_POINTS}.items()
}
TOUCH_POINTS = {code: point for part in _POINTS_OF_PART.values() for code, point in part.items()}
_MARGIN = 1e-6  # for rounding
_REACH = {
    letter: max(math.hypot(*point) for point in part.values()) + _MARGIN
    for letter, part in _POINTS_OF_PART.items()
}
_FIELDS = {"V": DETAILED, "P": PERIPHERAL}
_SEARCHES = {"D": [DETAILED], "P": [PERIPHERAL], "PD": [DETAILED, PERIPHERAL]}
_BACKGROUND = Kind("Background", "defaultType", (), None)
_RADIANS_PER_DEGREE = single(math.pi / 180)  # as Unity rounds it, which shows in the last digit
_TEXTURE_SUFFIXES = ("tx1", "tx2", "tx3", "tx4")
_NO_FEATURES = (0.0, 0.0, 0.0, 0.0)  # no object has any


def _touch(code: str, kind: Kind) -> m.Touch:
    touching = kind.name != _BACKGROUND.name
    return m.Touch(code, touching, kind.temperature, kind.texture, kind.endorphins, kind.name)


def _vision_map(code: str, seen: dict[int, Kind]) -> m.VisionMap:
    names = [""] * (MAPS[code].columns * MAPS[code].rows)
    for cell, kind in seen.items():
        names[cell] = "" if kind.name == _BACKGROUND.name else kind.name
    return m.VisionMap(code, names)


# By far the commonest readings, so they are made only once.
_NOTHING_FELT = {code: _touch(code, _BACKGROUND) for code in TOUCH_POINTS}
_NOTHING_SEEN = {code: _vision_map(code, {}) for code in MAPS}
CONSTANT_READINGS = (*_NOTHING_FELT.values(), *_NOTHING_SEEN.values())


def nearest_body_sensor(guy: Guy, point: Point) -> int:
    local = guy.torso.body.world_to_local(point)
    return _BODY_POINTS.index(min(_BODY_POINTS, key=local.get_distance))


class Senses:
    def __init__(self, guy: Guy, physics: Physics, is_json: bool) -> None:
        self._guy = guy
        self._physics = physics
        self._is_json = is_json

    def read(self, command: Sense, glance: Glance) -> m.Message:
        """Readings may share a `glance`, which starts empty, as long as nothing has moved."""
        code = command.code if command.code in SENSORS else answering_code(command.code)
        if code in TOUCH_POINTS:
            if (letter := code[0]) not in glance:
                glance[letter] = self._near_things(letter)
            kind = self._felt(code) if code in glance[letter] else _BACKGROUND
            if kind is _BACKGROUND and code == command.code:
                return _NOTHING_FELT[code]
            echo = command.code.strip() if self._is_json and code[0] == "B" else code
            return _touch(echo, kind)
        if code in VECTORS:
            return m.Vector(code, *self._vector(code))
        if code == "A":
            return m.Angle(code, math.degrees(self._guy.degrees * _RADIANS_PER_DEGREE))
        if field := MAPS.get(code):
            seen = self._view(field)
            return _vision_map(code, seen) if seen else _NOTHING_SEEN[code]
        if code[:1] in _FIELDS:
            kind = self._under("B", _cell_named(code))
            return m.Sight(code, _NO_FEATURES, kind.category, kind.name)
        if code[:1] in ("", "B", "L", "R"):
            raise ScriptError(f"there is no sensor {code!r}")
        return m.Failure(
            m.Reason.NO_MAP if code[0] == "M" else m.Reason.NO_SENSOR, Sense.verb, code
        )

    def find(self, command: Find) -> m.Found:
        name = command.name.strip()
        cells: list[str] = []
        for field in _SEARCHES.get(command.fields, ()):
            seen = self._view(field)
            cells += (
                f"{field.letter}{i}.{j}"
                for i, j in product(range(field.columns), range(field.rows))
                if seen.get(j * field.columns + i, _BACKGROUND).name.strip() == name
            )
        return m.Found(name, tuple(cells))

    def aspect(self, name: str) -> float:
        """The value of a name in an expression or a condition."""
        if name == "A":
            return self._guy.degrees
        if name[:-1] in VECTORS and name[-1] in "xy":
            return self._vector(name[:-1])["xy".index(name[-1])]
        code, *suffixes = name.split("_")
        if suffixes and code[:1] in _FIELDS:
            with contextlib.suppress(ScriptError):
                _cell_named(code)
                return 0.0
        elif suffixes and (sensor := _touch_sensor_named(code)):
            kind = self._felt(sensor)
            if suffixes[0] in _TEXTURE_SUFFIXES and not kind.texture:
                raise ScriptError(f"{name} has no value while a speech bubble covers {sensor}")
            return {"tmp": kind.temperature, "e": kind.endorphins}.get(suffixes[0], 0.0)
        raise ScriptError(f"{name!r} is not a sensor aspect")

    def is_touching(self, code: str) -> bool:
        return self._felt(code) is not _BACKGROUND

    def cells_that_see(self, field: VisualField) -> list[int]:
        """Numbered along each row, from the bottom one."""
        return sorted(self._view(field))

    def _vector(self, code: str) -> Point:
        torso = self._guy.torso
        if code == "S":
            return torso.velocity
        if code == "BP":
            return torso.body.position
        return torso.body.world_to_local(self._guy.parts[code[0]].body.position)

    def _near_things(self, letter: str) -> Container[str]:
        """Those touch sensors of a part that lie in some thing's bounding box. Few ever do."""
        body, reach = self._guy.parts[letter].body, _REACH[letter]
        x, y = body.position
        things = self._physics.near(pymunk.BB(x - reach, y - reach, x + reach, y + reach), SENSED)
        if not things:
            return ()
        cos, sin = body.rotation_vector
        boxes = [shape.bb for thing in things for shape in thing.shapes]
        return {
            code
            for left, bottom, right, top in boxes
            for code, (u, v) in _POINTS_OF_PART[letter].items()
            if bottom - _MARGIN <= y + u * sin + v * cos <= top + _MARGIN
            and left - _MARGIN <= x + u * cos - v * sin <= right + _MARGIN
        }

    def _felt(self, code: str) -> Kind:
        return self._under(code[0], TOUCH_POINTS[code])

    def _under(self, letter: str, offset: Point) -> Kind:
        point = self._guy.parts[letter].body.local_to_world(offset)
        thing = self._physics.at(point, SENSED, skip=HAND_NAMES)
        return thing.kind if thing else _BACKGROUND

    def _view(self, field: VisualField) -> dict[int, Kind]:
        """What is seen by the cells that see something. Only cells near a thing are tested."""
        body = self._guy.torso.body
        (x, y), (cos, sin) = body.position, body.rotation_vector
        seen: dict[int, Kind] = {}
        left, bottom, right, top = _turned(_EXTENTS[field.letter], cos, sin)
        for thing in self._physics.near(
            pymunk.BB(x + left, y + bottom, x + right, y + top), SENSED
        ):
            for shape in () if thing.kind.name in HAND_NAMES else thing.shapes:
                left, bottom, right, top = box = shape.bb
                area = left - x, bottom - y, right - x, top - y
                left, bottom, right, top = _turned(area, cos, -sin)
                columns = _indices(left - field.left, right - field.left, field.dx, field.columns)
                rows = _indices(bottom - field.bottom, top - field.bottom, field.dy, field.rows)
                if not (columns and rows):
                    continue
                left, bottom, right, top = _surely_inside(shape, box)
                for i, j in product(columns, rows):
                    if (cell := j * field.columns + i) in seen:
                        continue
                    u, v = point = cell_point(field, i, j)
                    if (
                        left < x + u * cos - v * sin < right
                        and bottom < y + u * sin + v * cos < top
                    ) or shape.point_query(body.local_to_world(point)).distance < 0:
                        seen[cell] = thing.kind
        return seen


def _touch_sensor_named(code: str) -> str | None:
    """An aspect's index is read as an integer, so `L00` and `L+0` both name `L0`."""
    try:
        sensor = f"{code[:1]}{read_integer(code[1:])}"
    except ValueError:
        return None
    return sensor if sensor in TOUCH_POINTS else None


def cell_point(field: VisualField, column: int, row: int) -> Point:
    return field.left + column * field.dx, field.bottom + row * field.dy


_EXTENTS = {
    letter: (*cell_point(field, 0, 0), *cell_point(field, field.columns, field.rows))
    for letter, field in _FIELDS.items()
}


def _cell_named(code: str) -> Point:
    field = _FIELDS[code[0]]
    try:
        column, row = map(read_integer, code[1:].split(".")[:2])
    except ValueError:
        raise ScriptError(f"{code!r} is not a vision cell, such as V3.10") from None
    cause = f"{code} lies outside the field of {field.columns} by {field.rows} cells"
    if column >= field.columns or row >= field.rows:
        raise ScriptError(cause, m.Failure(m.Reason.OUT_OF_RANGE, Sense.verb, code, field.letter))
    if column < 0 or row < 0:
        raise ScriptError(cause)
    return cell_point(field, column, row)


def _surely_inside(shape: pymunk.Shape, box: pymunk.BB) -> _Box:
    """Where the engine need not be asked: nowhere, unless the shape fills its bounding box."""
    if not math.isclose(shape.area, box.area(), rel_tol=1e-12):
        return 0, 0, 0, 0
    return box.left + 0.001, box.bottom + 0.001, box.right - 0.001, box.top - 0.001


def _turned(area: _Box, cos: float, sin: float) -> _Box:
    """The upright box that holds `area` once that is turned about the origin."""
    left, bottom, right, top = area
    x, y, dx, dy = (left + right) / 2, (bottom + top) / 2, (right - left) / 2, (top - bottom) / 2
    x, y = x * cos - y * sin, x * sin + y * cos
    dx, dy = abs(dx * cos) + abs(dy * sin), abs(dx * sin) + abs(dy * cos)
    return x - dx, y - dy, x + dx, y + dy


def _indices(start: float, end: float, spacing: float, count: int) -> range:
    """The multiples of `spacing` from start to end, with a margin for rounding."""
    first, last = math.ceil(start / spacing - 1e-6), math.floor(end / spacing + 1e-6)
    return range(max(first, 0), min(last + 1, count))
