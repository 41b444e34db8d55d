"""What things are made of: collision layers, shapes, and the catalogue of stock items."""

from dataclasses import dataclass, replace
from enum import IntEnum

Point = tuple[float, float]
Polygon = tuple[Point, ...]
Colour = tuple[int, ...]

GREY = (150, 150, 150)
BRICK = (166, 94, 70)
WHITE = (245, 245, 245)
_PAINTS = {"blue": (60, 100, 220), "green": (60, 170, 80), "red": (215, 50, 50)}


class Layer(IntEnum):
    """One bit each, so that they add up to masks."""

    TERRAIN = 1
    NORMAL = 2  # the only layer that can be gripped
    BODY = 4
    HANDS = 8
    SIGN = 16
    GHOST = 32


SENSED = Layer.TERRAIN | Layer.NORMAL | Layer.SIGN
COLLIDES_WITH = {
    Layer.TERRAIN: Layer.TERRAIN | Layer.NORMAL | Layer.BODY | Layer.HANDS,
    Layer.NORMAL: Layer.TERRAIN | Layer.NORMAL | Layer.BODY,
    Layer.BODY: Layer.TERRAIN | Layer.NORMAL,
    Layer.HANDS: Layer.TERRAIN,
    Layer.SIGN: 0,
    Layer.GHOST: 0,
}


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    category: str
    form: tuple[Polygon, ...] | float  # convex pieces, or a circle's radius
    mass: float | None  # None for what is fixed in place
    colour: Colour = GREY
    layer: Layer = Layer.NORMAL
    turns: bool = True
    friction: float = 0.4
    bounce: float = 0.0
    temperature: float = 0.0
    endorphins: float = 0.0
    texture: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    speech: str = ""  # what a bubble shows


def box(width: float, height: float, x: float = 0.0, y: float = 0.0) -> tuple[Polygon]:
    """A rectangle centred on (x, y)."""
    left, right, bottom, top = x - width / 2, x + width / 2, y - height / 2, y + height / 2
    return (((left, bottom), (right, bottom), (right, top), (left, top)),)


def octagon(width: float, height: float) -> tuple[Polygon]:
    """Stands in for an irregular outline of which only the bounding box is known."""
    corners = ((2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2))
    return (tuple((i * width / 4, j * height / 4) for i, j in corners),)


def _triangle(width: float, height: float, peak: int) -> tuple[Polygon]:
    """A flat base, with the peak on the left (-1), in the middle (0) or on the right (1)."""
    x, y = width / 2, height / 2
    return (((-x, -y), (x, -y), (peak * x, y)),)


def _frame(width: float, height: float, wall: float) -> tuple[Polygon, ...]:
    x, y, inside = (width - wall) / 2, (height - wall) / 2, height - 2 * wall
    sides = box(wall, inside, x=-x) + box(wall, inside, x=x)
    return box(width, wall, y=-y) + box(width, wall, y=y) + sides


def _food(name: str, form: tuple[Polygon], endorphins: float, colour: Colour) -> Kind:
    return Kind(name, "food", form, 1, colour, endorphins=endorphins)


def _floating(loose: Kind) -> Kind:
    name = f"floating{loose.name[0].upper()}{loose.name[1:]}"
    return Kind(name, "stationary", loose.form, None, GREY, Layer.TERRAIN)


def _dynamite(paint: str) -> Kind:
    return Kind(f"{paint}Dynamite", "object", octagon(4.21, 2.38), 1, _PAINTS[paint])


def _wall(paint: str) -> Kind:
    return Kind(f"{paint}Wall", "stationary", box(6, 6), None, _PAINTS[paint], Layer.TERRAIN)


_RIGHT_RAMP = Kind("rightRamp", "defaultType", _triangle(6.88, 6.88, -1), 50, BRICK)
_LEFT_RAMP = Kind("leftRamp", "movable", _triangle(6.88, 6.88, 1), 50, BRICK)
_BLOCK = Kind("wallBlock", "movable", box(2.55, 2.55), 50, BRICK)
_HORIZONTAL = Kind("horizontalWall", "movable", box(10.05, 3.38), 50, BRICK)
_VERTICAL = Kind("verticalWall", "movable", box(3.23, 9.61), 50, BRICK)

MEDKIT = Kind("medkit", "medkit", box(2.5, 2.5, y=-0.3), 1, WHITE)
MEDKIT_HALVES = replace(MEDKIT, form=box(2.8, 2.8)), replace(MEDKIT, form=box(2.45, 2.8))
INJURED = Kind("soldier_injured", "soldier_injured", octagon(3.42, 6), 1, (150, 110, 70))
HEALTHY = replace(INJURED, name="soldier_healthy", category="soldier_healthy", colour=(90, 130, 70))
DISPENSER = Kind("dispenser", "defaultType", box(1.71, 1.71), None)
BUBBLE = Kind("", "speechBubble", box(6.4, 4, y=2), None, (*WHITE, 200), Layer.SIGN, texture=())

# By the name that `dropItem` takes. `WorldState.drop` knows the few that are not one plain thing.
STOCK = {
    kind.name: kind
    for kind in (
        _food("apple", octagon(2.32, 2.63), 10, (200, 40, 40)),
        _food("bacon", octagon(3.55, 2.64), 100, (205, 120, 100)),
        _food("poison", _triangle(2.51, 2.31, 0), -10, (130, 60, 170)),
        _food("steak", octagon(4.90, 5.35), 5, (150, 60, 50)),
        _food("bluePill", octagon(2.08, 1.56), 5, _PAINTS["blue"]),
        _food("redPill", octagon(2.08, 1.56), -5, _PAINTS["red"]),
        *(_RIGHT_RAMP, _LEFT_RAMP, _BLOCK, _HORIZONTAL, _VERTICAL),
        *map(_floating, (_RIGHT_RAMP, _LEFT_RAMP, _BLOCK, _HORIZONTAL, _VERTICAL)),
        *map(_dynamite, _PAINTS),
        *map(_wall, _PAINTS),
        MEDKIT,
        DISPENSER,
        Kind("lavaBlock", "movable", box(3, 3), 5, (240, 110, 20), friction=10, temperature=1000),
        Kind(
            "iceBlock", "movable", box(3, 3), 5, (180, 225, 245), friction=0.01, temperature=-1000
        ),
        Kind("unnamedObject", "defaultType", 1.49, 100, (40, 40, 50)),  # the bowling ball
        replace(_BLOCK, name="customItem", category="customItem"),
        Kind("breakablebox", "defaultType", _frame(6.1, 5.5, 0.4), 4, (170, 130, 80)),
    )
} | {
    "soldier": INJURED,
    "fluid": Kind("unnamedObject", "fluid", box(1, 1.25), None, layer=Layer.TERRAIN),  # a nozzle
}
WALL_OF_DYNAMITE = {STOCK[f"{paint}Dynamite"]: STOCK[f"{paint}Wall"] for paint in _PAINTS}

# A task file names a kind by its number.
PREFABS = {
    1: "apple",
    2: "bacon",
    3: "poison",
    4: "rightRamp",
    5: "leftRamp",
    6: "wallBlock",
    7: "horizontalWall",
    8: "verticalWall",
    9: "floatingRightRamp",
    10: "floatingLeftRamp",
    11: "floatingHorizontalWall",
    12: "floatingVerticalWall",
    13: "floatingWallBlock",
    14: "blueDynamite",
    15: "greenDynamite",
    16: "redDynamite",
    17: "blueWall",
    18: "greenWall",
    19: "redWall",
    20: "steak",
    21: "bluePill",
    22: "redPill",
    23: "medkit",
    24: "largeMedkit",
    25: "soldier",
    26: "defaultTriggerBoxName",
    27: "lavaBlock",
    28: "iceBlock",
    29: "unnamedObject",
    30: "speechBubbleDefault",
    1000: "fluid",
}
