"""The tanks. The first just fills PAGI guy's detailed field of view, and the others stand by it."""

from typing import NamedTuple, Self

from collectors import Picture, Session
from pagiclient import PagiError, Style, Vector, VisionMap, expect, sensors
from pagiclient.actions import CreateItem, Sense
from pagiclient.constants import PIXELS_PER_UNIT

LANES = 3  # in each tank
LARGEST_SIDE = 65  # pixels: a lane is 71 wide

# Where each tank stands, seen from the first. All of them lie in his peripheral field of view.
# The upper row leaves room for light objects, which jump out of the water below.
_OFFSETS = [(x, y) for y in (0, 8) for x in (0, 5, -5, 10)]
MOST_TANKS: int = len(_OFFSETS)


class Part(NamedTuple):
    name: str
    picture: Picture
    x: float  # the lower left corner, seen from PAGI guy's centre
    y: float
    style: Style


_GLASS = (90, 90, 90)
# He cannot see a ghost, so the water never hides an object from him.
WATER = Part("pagi-water", Picture(213, 120, (86, 180, 233), 90), -2.16, 1.72, Style.FIXED_GHOST)
PARTS = (
    Part("pagi-tank-floor", Picture(233, 10, _GLASS), -2.36, 1.52, Style.FIXED),
    Part("pagi-tank-left", Picture(10, 150, _GLASS), -2.36, 1.72, Style.FIXED),
    Part("pagi-tank-right", Picture(10, 150, _GLASS), 2.1, 1.72, Style.FIXED),
    WATER,
)
_WIDTH, DEPTH = WATER.picture.width / PIXELS_PER_UNIT, WATER.picture.height / PIXELS_PER_UNIT
_ROOM_ASIDE, _ROOM_BELOW, _ROOM_ABOVE = 3.5, 1.0, 7.0  # what a tank needs, from its own (x, y)


def part_names(tanks: int) -> list[str]:
    """The names of the items that so many tanks are made of, tank by tank."""
    endings = ["", *(f"-{number}" for number in range(2, tanks + 1))]
    return [part.name + ending for ending in endings for part in PARTS]


class Tanks(NamedTuple):
    """Some tanks, of which the first is above PAGI guy when he stands at (x, y).

    Lanes count from 0 through all the tanks, so lanes 3 to 5 are those of the second.
    """

    x: float
    y: float
    number: int = 1

    @classmethod
    def above(cls, guy: Vector, number: int = 1) -> Self:
        """His place is rounded, since he creeps a little at rest and a run must repeat exactly."""
        return cls(round(guy.x, 3), round(guy.y, 3), number)

    def start(self, lane: int, side: float) -> tuple[float, float]:
        """The lower left corner of a square that hangs half way down a lane."""
        right, up = _OFFSETS[lane // LANES]
        x = self.x + right + WATER.x + _WIDTH * (lane % LANES + 0.5) / LANES
        return round(x - side / 2, 4), round(self.y + up + WATER.y + DEPTH / 2 - side / 2, 4)

    async def build(self, session: Session) -> None:
        """Create the tanks. Raises `PagiError` if something stands where one of them must go."""
        if self.number > 1:
            await self._check_room(session)
        parts = [
            (session.image(part.picture), self.x + right + part.x, self.y + up + part.y, part.style)
            for right, up in _OFFSETS[: self.number]
            for part in PARTS
        ]
        await session.do(
            *(
                CreateItem(name, image, x, y, style=style)
                for name, (image, x, y, style) in zip(part_names(self.number), parts, strict=True)
            )
        )
        await session.world.mark("pagi:tank", x=self.x, y=self.y)

    async def _check_room(self, session: Session) -> None:
        (view,) = await session.world.run(Sense("MPN"))
        field = sensors.PERIPHERAL
        for fitting, (right, up) in enumerate(_OFFSETS[1 : self.number], start=1):
            for cell, name in enumerate(expect(view, VisionMap).names):
                row, column = divmod(cell, field.columns)
                x, y = field.left + column * field.dx - right, field.bottom + row * field.dy - up
                if name and abs(x) <= _ROOM_ASIDE and _ROOM_BELOW <= y <= _ROOM_ABOVE:
                    raise PagiError(
                        f"PAGI guy sees {name} where tank {fitting + 1} must stand, so there is "
                        f"room for only {fitting}. Move it away, or start a run with fewer tanks."
                    )
