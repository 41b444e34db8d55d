"""What things are made of: collision layers, shapes, and the kind of each stock item."""

from dataclasses import dataclass, replace
from enum import IntEnum

from pagiclient.scenes import stock

Point = tuple[float, float]
Polygon = tuple[Point, ...]
Colour = tuple[int, ...]

GREY = (150, 150, 150)
BRICK = (166, 94, 70)
WHITE = (245, 245, 245)
_PAINTS = {"blue": (60, 100, 220), "green": (60, 170, 80), "red": (215, 50, 50)}
_COLOURS = {  # any other stock item is grey if it is fixed, and of brick if it is loose
    "apple": (200, 40, 40),
    "bacon": (205, 120, 100),
    "poison": (130, 60, 170),
    "steak": (150, 60, 50),
    "medkit": WHITE,
    "soldier": (150, 110, 70),
    "lavaBlock": (240, 110, 20),
    "iceBlock": (180, 225, 245),
    "unnamedObject": (40, 40, 50),
    "breakablebox": (170, 130, 80),
} | {
    paint + thing: colour
    for paint, colour in _PAINTS.items()
    for thing in ("Pill", "Dynamite", "Wall")
}
_SENSED_NAMES = {"soldier": "soldier_injured", "fluid": "unnamedObject"}
_PEAKS = {"right ramp": -1, "triangle": 0, "left ramp": 1}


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


def _form(item: stock.StockItem) -> tuple[Polygon, ...] | float:
    match item.shape:
        case "box":
            return box(item.width, item.height, *item.offset)
        case "irregular":
            return octagon(item.width, item.height)
        case "circle":
            return item.width / 2
        case "frame":
            return _frame(item.width, item.height, 0.4)
    return _triangle(item.width, item.height, _PEAKS[item.shape])


def _kind(item: stock.StockItem) -> Kind:
    is_terrain = item.mass is None and item.name != "dispenser"  # which is there to be gripped
    return Kind(
        _SENSED_NAMES.get(item.name, item.name),
        item.category,
        _form(item),
        item.mass,
        _COLOURS.get(item.name, GREY if item.mass is None else BRICK),
        Layer.TERRAIN if is_terrain else Layer.NORMAL,
        friction=item.friction,
        temperature=item.temperature,
        endorphins=item.endorphins,
    )


# By the name that `dropItem` takes. `WorldState.drop` knows the few that are not one plain thing.
STOCK = {name: _kind(item) for name, item in stock.STOCK.items() if name != "largeMedkit"}
WALL_OF_DYNAMITE = {STOCK[f"{paint}Dynamite"]: STOCK[f"{paint}Wall"] for paint in _PAINTS}

MEDKIT_HALVES = tuple(replace(STOCK["medkit"], form=box(width, 2.8)) for width in (2.8, 2.45))
INJURED, DISPENSER = STOCK["soldier"], STOCK["dispenser"]
HEALTHY = replace(INJURED, name="soldier_healthy", category="soldier_healthy", colour=(90, 130, 70))
BUBBLE = Kind("", "speechBubble", box(6.4, 4, y=2), None, (*WHITE, 200), Layer.SIGN, texture=())
