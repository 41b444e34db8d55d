"""The objects of the floating task: what they are, where they are, and how he sees them."""

import statistics
from dataclasses import dataclass
from typing import NamedTuple

from collectors import Picture, Row, Session, Spoilt
from collectors.tasks.floating import water
from collectors.tasks.floating.tank import LANES, Tanks
from pagiclient import Style, Vector, VisionMap, expect, sensors
from pagiclient.actions import CreateItem, PushItem, QueryItem, Sense
from pagiclient.constants import PIXELS_PER_UNIT, STEP


def object_name(lane: int) -> str:
    return f"pagi-object-{lane + 1}"


class Specimen(NamedTuple):
    """A square object. Its picture gives it a size and a colour."""

    mass: float
    picture: Picture

    @property
    def side(self) -> float:
        return self.picture.width / PIXELS_PER_UNIT

    def features(self) -> Row:
        return {
            "mass": self.mass,
            "area": self.picture.width * self.picture.height / PIXELS_PER_UNIT**2,
            **dict(zip(("red", "green", "blue"), self.picture.colour, strict=True)),
        }


@dataclass
class Placed:
    """An object in its lane, and where the world last reported it."""

    trial: int
    lane: int
    specimen: Specimen
    support: water.Support
    image: str
    x: float
    y: float
    spoilt: Spoilt | None = None

    def __post_init__(self) -> None:
        self.name = object_name(self.lane)
        self.query = QueryItem(self.name)
        self.start_y = self.y
        self.is_in_view = self.lane < LANES

    def create(self, style: Style) -> CreateItem:
        return CreateItem(self.name, self.image, self.x, self.y, self.specimen.mass, style=style)

    def push(self, impulse: float) -> PushItem:
        return PushItem(self.name, 0, impulse / STEP)


async def look(session: Session, objects: list[Placed], when: str) -> dict[str, Row]:
    """The `seen_` columns of each object, by its name. `when` is "start" or "end".

    Those in his view are held still first, because reading a whole vision map may stall the world.
    """
    await session.do(*(placed.create(Style.SIGN) for placed in objects if placed.is_in_view))
    place, view = await session.world.run(Sense("BP"), Sense("MDN"))
    guy, names = Tanks.above(expect(place, Vector)), expect(view, VisionMap).names
    field, sights = sensors.DETAILED, {}
    for placed in objects:
        cells = [divmod(i, field.columns) for i, name in enumerate(names) if name == placed.name]
        x = y = None
        if cells:
            row, column = map(statistics.fmean, zip(*cells, strict=True))
            x = round(guy.x + field.left + column * field.dx, 4)
            y = round(guy.y + field.bottom + row * field.dy, 4)
        elif when == "start" and placed.is_in_view:
            placed.spoilt = Spoilt("PAGI guy could not see the object in the tank")
        area = round(len(cells) * field.dx * field.dy, 4) if placed.is_in_view else None
        sights[placed.name] = {f"seen_{when}_area": area, f"seen_{when}_x": x, f"seen_{when}_y": y}
    return sights
