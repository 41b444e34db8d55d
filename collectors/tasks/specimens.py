"""The objects of the floating task: what they are, where they are, and how he sees them."""

import statistics
from dataclasses import dataclass
from typing import NamedTuple

from collectors.pictures import Picture
from collectors.session import Session
from collectors.task import Row, Spoilt
from collectors.tasks import water
from collectors.tasks.tank import LANES, Tank
from pagiclient import Style, Vector, VisionMap, expect
from pagiclient.actions import CreateItem, PushItem, QueryItem, Sense
from pagiclient.facts import PIXELS_PER_UNIT, STEP
from pagiclient.protocol.sensors import DETAILED

NAMES = [f"pagi-object-{lane + 1}" for lane in range(LANES)]


class Specimen(NamedTuple):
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
class Swimmer:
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
        self.name = NAMES[self.lane]
        self.query = QueryItem(self.name)
        self.start_y = self.y

    def create(self, style: Style) -> CreateItem:
        return CreateItem(self.name, self.image, self.x, self.y, self.specimen.mass, style=style)

    def push(self, impulse: float) -> PushItem:
        return PushItem(self.name, 0, impulse / STEP)


async def look(session: Session, swimmers: list[Swimmer], when: str) -> dict[str, Row]:
    """Hold the objects still, since a full map may stall a frame, and see them a frame later."""
    await session.do(*(swimmer.create(Style.SIGN) for swimmer in swimmers))
    place, view = await session.world.run(Sense("BP"), Sense("MDN"))
    guy, names = Tank.above(expect(place, Vector)), expect(view, VisionMap).names
    sights = {}
    for swimmer in swimmers:
        cells = [
            divmod(i, DETAILED.columns) for i, name in enumerate(names) if name == swimmer.name
        ]
        x = y = None
        if cells:
            row, column = map(statistics.fmean, zip(*cells, strict=True))
            x = round(guy.x + DETAILED.left + column * DETAILED.dx, 4)
            y = round(guy.y + DETAILED.bottom + row * DETAILED.dy, 4)
        elif when == "start":
            swimmer.spoilt = Spoilt("PAGI guy could not see the object in the tank")
        area = round(len(cells) * DETAILED.dx * DETAILED.dy, 4)
        sights[swimmer.name] = {f"seen_{when}_area": area, f"seen_{when}_x": x, f"seen_{when}_y": y}
    return sights
