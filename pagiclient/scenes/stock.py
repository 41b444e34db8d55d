"""The catalogue of PAGI World's stock items."""

from typing import Literal, NamedTuple

from pagiclient import constants

Shape = Literal["box", "irregular", "triangle", "left ramp", "right ramp", "circle", "frame"]


class StockItem(NamedTuple):
    """A kind of item that PAGI World knows by name.

    Attributes:
        name: The name that `world.items.drop` and `Scene.add` take.
        prefab: Its number in a task file, or None if it cannot be saved in one.
        category: The type that PAGI guy senses, such as "food".
        shape: Its outline, such as "box" or "circle".
        width: The width of the smallest box around it, in world units.
        height: The height of that box.
        mass: Its mass, or None if it is fixed in place.
        endorphins: The reward for eating it. Poison's is negative.
        temperature: What a touch sensor reads on it.
        friction: Its coefficient of friction.
        offset: How far its centre is from the place that the world is told, as x and y.
    """

    name: str
    prefab: int | None
    category: str
    shape: Shape
    width: float
    height: float
    mass: float | None
    endorphins: float = 0.0
    temperature: float = 0.0
    friction: float = 0.4
    offset: tuple[float, float] = (0.0, 0.0)


STOCK = {
    item.name: item
    for item in (
        StockItem("apple", 1, "food", "irregular", 2.32, 2.63, 1, endorphins=10),
        StockItem("bacon", 2, "food", "irregular", 3.55, 2.64, 1, endorphins=100),
        StockItem("poison", 3, "food", "triangle", 2.51, 2.31, 1, endorphins=-10),
        StockItem("steak", 20, "food", "irregular", 4.90, 5.35, 1, endorphins=5),
        StockItem("bluePill", 21, "food", "irregular", 2.08, 1.56, 1, endorphins=5),
        StockItem("redPill", 22, "food", "irregular", 2.08, 1.56, 1, endorphins=-5),
        StockItem("rightRamp", 4, "defaultType", "right ramp", 6.88, 6.88, 50),
        StockItem("leftRamp", 5, "movable", "left ramp", 6.88, 6.88, 50),
        StockItem("wallBlock", 6, "movable", "box", 2.55, 2.55, 50),
        StockItem("horizontalWall", 7, "movable", "box", 10.05, 3.38, 50),
        StockItem("verticalWall", 8, "movable", "box", 3.23, 9.61, 50),
        StockItem("floatingRightRamp", 9, "stationary", "right ramp", 6.88, 6.88, None),
        StockItem("floatingLeftRamp", 10, "stationary", "left ramp", 6.88, 6.88, None),
        StockItem("floatingWallBlock", 13, "stationary", "box", 2.55, 2.55, None),
        StockItem("floatingHorizontalWall", 11, "stationary", "box", 10.05, 3.38, None),
        StockItem("floatingVerticalWall", 12, "stationary", "box", 3.23, 9.61, None),
        StockItem("blueDynamite", 14, "object", "irregular", 4.21, 2.38, 1),
        StockItem("greenDynamite", 15, "object", "irregular", 4.21, 2.38, 1),
        StockItem("redDynamite", 16, "object", "irregular", 4.21, 2.38, 1),
        StockItem("blueWall", 17, "stationary", "box", 6, 6, None),
        StockItem("greenWall", 18, "stationary", "box", 6, 6, None),
        StockItem("redWall", 19, "stationary", "box", 6, 6, None),
        StockItem("medkit", 23, "medkit", "box", 2.5, 2.5, 1, offset=(0, -0.3)),
        StockItem("largeMedkit", 24, "medkit", "box", 4.925, 2.8, 2, offset=(-7.4375, 5)),
        StockItem("soldier", 25, "soldier_injured", "irregular", 3.42, 6, 1),
        StockItem("lavaBlock", 27, "movable", "box", 3, 3, 5, temperature=1000, friction=10),
        StockItem("iceBlock", 28, "movable", "box", 3, 3, 5, temperature=-1000, friction=0.01),
        StockItem("unnamedObject", 29, "defaultType", "circle", 2.98, 2.98, 100),  # a bowling ball
        StockItem("customItem", None, "customItem", "box", 2.55, 2.55, 50),
        StockItem("dispenser", None, "defaultType", "box", 1.71, 1.71, None),
        StockItem("breakablebox", None, "defaultType", "frame", 6.1, 5.5, 4),
        StockItem("fluid", 1000, "fluid", "box", 1, 1.25, None),  # the nozzle that pours water
    )
}
"""Every kind of stock item, as a `StockItem` under its name."""

TRIGGER_BOX, TRIGGER_PREFAB, TRIGGER_SIDE = "defaultTriggerBoxName", 26, 4.0

# The name of each number that a task file may hold.
PREFABS = {item.prefab: name for name, item in STOCK.items() if item.prefab is not None} | {
    TRIGGER_PREFAB: TRIGGER_BOX,
    30: "speechBubbleDefault",
}

# The scene that PAGI World starts in. Each piece is a stock item and its centre.
STOCK_FLOOR = tuple(("floatingHorizontalWall", x, -5.7) for x in (-21.7, -11.9, -2, 8, 17.8))
STOCK_BLOCKS = ("floatingWallBlock", -24.8, 1), ("floatingWallBlock", 19.8, 3.9)
GRAVITY = (0.0, -constants.GRAVITY)

# PAGI guy at rest in that scene.
BODY_RADIUS = 1.14
BODY_START = (-2.7, -2.868163)
HAND_STARTS = (-4.854017, 0.6912), (-0.223903, 0.654916)
