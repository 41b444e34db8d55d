"""The tank of the floating task, which just fills PAGI guy's detailed field of view."""

from typing import NamedTuple, Self

from collectors import Picture
from pagiclient import Style, Vector
from pagiclient.constants import PIXELS_PER_UNIT

LANES = 3
LARGEST_SIDE = 65  # pixels: a lane is 71 wide


class Part(NamedTuple):
    name: str
    picture: Picture
    x: float  # the lower left corner, seen from PAGI guy's centre
    y: float
    style: Style


_GLASS = (90, 90, 90)
# A ghost, since anything that can be seen might hide an object from him.
WATER = Part("pagi-water", Picture(213, 120, (86, 180, 233), 90), -2.16, 1.72, Style.FIXED_GHOST)
PARTS = (
    Part("pagi-tank-floor", Picture(233, 10, _GLASS), -2.36, 1.52, Style.FIXED),
    Part("pagi-tank-left", Picture(10, 150, _GLASS), -2.36, 1.72, Style.FIXED),
    Part("pagi-tank-right", Picture(10, 150, _GLASS), 2.1, 1.72, Style.FIXED),
    WATER,
)
_WIDTH, DEPTH = WATER.picture.width / PIXELS_PER_UNIT, WATER.picture.height / PIXELS_PER_UNIT


class Tank(NamedTuple):
    """The tank above PAGI guy when he stands at (x, y)."""

    x: float
    y: float

    @classmethod
    def above(cls, guy: Vector) -> Self:
        """Rounded, since he creeps by millionths while at rest, and a run must repeat exactly."""
        return cls(round(guy.x, 3), round(guy.y, 3))

    def start(self, lane: int, side: float) -> tuple[float, float]:
        """The lower left corner of a square that hangs half way down a lane."""
        x = self.x + WATER.x + _WIDTH * (lane + 0.5) / LANES
        return round(x - side / 2, 4), round(self.y + WATER.y + DEPTH / 2 - side / 2, 4)
