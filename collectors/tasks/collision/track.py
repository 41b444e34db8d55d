"""The track and its two blocks, which lie across PAGI guy's detailed field of view."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from collectors import Picture, Session
from pagiclient import Material, Style, Vector
from pagiclient.actions import CreateItem
from pagiclient.constants import PIXELS_PER_UNIT

FRICTION = 0.1  # of both materials used here; no material in the world has less
BOUNCE = 0.75


class Part(NamedTuple):
    name: str
    picture: Picture
    x: float  # the lower left corner, seen from PAGI guy's centre
    y: float = 2.5


_GREY = (90, 90, 90)
FIRST = Part("pagi-first-block", Picture(20, 20, (213, 94, 0)), -2.14)
SECOND = Part("pagi-second-block", Picture(20, 20, (0, 114, 178)), 0.0)
FIXTURES = (
    Part("pagi-track", Picture(238, 10, _GREY), -2.4, 2.3),
    Part("pagi-track-left", Picture(10, 25, _GREY), -2.4),
    Part("pagi-track-right", Picture(10, 25, _GREY), 2.16),
)
PARTS = (FIRST, SECOND, *FIXTURES)
SIDE = FIRST.picture.width / PIXELS_PER_UNIT
RUN_UP = SECOND.x - FIRST.x - SIDE


class Track(NamedTuple):
    """The track above PAGI guy when he stands at (x, y)."""

    session: Session
    x: float
    y: float

    @classmethod
    def above(cls, session: Session, guy: Vector) -> Self:
        """His place is rounded, since he creeps while at rest and a run must repeat exactly."""
        return cls(session, round(guy.x, 3), round(guy.y, 3))

    def create(self, part: Part, style: Style, mass: float = 1, bouncy: bool = False) -> CreateItem:
        x, y = round(self.x + part.x, 3), round(self.y + part.y, 3)
        material = Material.SLIPPERY_BOUNCY if bouncy else Material.SLIPPERY
        return CreateItem(part.name, self.session.image(part.picture), x, y, mass, material, style)

    def fixtures(self) -> Iterator[CreateItem]:
        return (self.create(part, Style.FIXED) for part in FIXTURES)
