"""What the world says. A reply's `key` is that of the command it answers; an event has none."""

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Literal

from pagiclient.protocol.sensors import MAPS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Key = tuple[str, str]
"""A command's verb and its subject: the sensor, effector or name that it is about."""
Source = Literal["live", "sim", "replay"]


@dataclass(slots=True)
class Message:
    @property
    def key(self) -> Key | None:
        return None


@dataclass(slots=True)
class Reading(Message):
    code: str

    @property
    def key(self) -> Key | None:
        return "sensorRequest", self.code


@dataclass(slots=True)
class Vector(Reading):
    """A position in world units, or a velocity in units a second. y points up."""

    x: float
    y: float


@dataclass(slots=True)
class Angle(Reading):
    """The body's angle, anticlockwise from upright."""

    degrees: float


@dataclass(slots=True)
class Touch(Reading):
    """What lies under one point of the skin. Only the text dialect reports its `name`."""

    touching: bool
    temperature: float
    texture: tuple[float, ...]
    endorphins: float
    name: str | None = None


@dataclass(slots=True)
class Sight(Reading):
    """What one vision cell sees; `Background` where there is nothing."""

    features: tuple[float, ...]
    category: str
    name: str


@dataclass(slots=True)
class VisionMap(Reading):
    """The name seen by each cell of a visual field, bottom row first; "" where there is nothing."""

    names: list[str]

    @property
    def array(self) -> "NDArray[np.str_]":
        """The names as `array[row, column]`, with row 0 at the bottom and column 0 on the left."""
        import numpy as np  # most sessions never need it, and it is slow to load

        return np.array(self.names).reshape(-1, MAPS[self.code].columns)


@dataclass(slots=True)
class ItemInfo(Message):
    """A created item's lower left corner and its velocity."""

    name: str
    x: float
    y: float
    vx: float
    vy: float

    @property
    def key(self) -> Key | None:
        return "getInfoAboutItem", self.name


@dataclass(slots=True)
class Found(Message):
    """The codes of the vision cells that see `name`."""

    name: str
    cells: tuple[str, ...]

    @property
    def key(self) -> Key | None:
        return "findObj", self.name.strip()


@dataclass(slots=True)
class Effect(Message):
    """An effector ran. Only a jump with nothing underfoot is not `ok`."""

    effector: str
    ok: bool

    @property
    def key(self) -> Key | None:
        return "addForce", self.effector


@dataclass(slots=True)
class Done(Message):
    verb: str
    subject: str = ""

    @property
    def key(self) -> Key | None:
        return self.verb, self.subject.strip()


@dataclass(slots=True)
class Listing(Message):
    """The active states or reflexes."""

    verb: str
    names: tuple[str, ...]

    @property
    def key(self) -> Key | None:
        return self.verb, ""


@dataclass(slots=True)
class Provenance(Message):
    """How our own servers answer a query about the item `name`, which PAGI World does not find."""

    name: str
    source: Source
    origin: Source

    @property
    def key(self) -> Key | None:
        return "getInfoAboutItem", self.name


class Reason(Enum):
    """Why a command failed, in words for the user."""

    NO_ITEM = "no created item has this name"
    ITEM_DELETED = "the item has left the world"
    ALREADY_DELETED = "the item had already left the world"
    NO_SPEAKER = "no created item has the speaker's name"
    NO_IMAGE = (
        "the image is not on the world's own disk; a stray block named customItem now lies at "
        "(0, 0), and only loading a task removes it"
    )
    NO_KIND = "the world has no such kind of item"
    NO_REFLEX = "no reflex has this name"
    LOAD_FAILED = "the world emptied itself and then could not read the task file"
    NO_SENSOR = "there is no such sensor"
    NO_MAP = "there is no such vision map"
    OUT_OF_RANGE = "the cell lies outside the visual field"
    BAD_FORMAT = "the request has the wrong number of fields, or one that cannot be read"
    BAD_VALUE = "a value in the request is not allowed"
    UNKNOWN_COMMAND = "the world does not know this command"
    CRASHED = "the world's script failed on it; the world's own log says why"
    REPLAY_MISS = "the recording does not hold this request"


@dataclass(slots=True)
class Failure(Message):
    """An error line. Many leave out the `verb` or the `subject` that they are about."""

    reason: Reason
    verb: str | None = None
    subject: str | None = None
    detail: str = ""

    @property
    def key(self) -> Key | None:
        if self.verb is None or self.subject is None:
            return None
        return self.verb, self.subject.strip()


@dataclass(slots=True)
class Unreadable(Message):
    """A line that PAGI World is not known to send."""

    line: str


@dataclass(slots=True)
class Event(Message):
    """Something that the world reports unasked."""


@dataclass(slots=True)
class Reward(Event):
    """Food or poison hit the body, nearest to the touch sensor numbered `sensor`."""

    amount: float
    sensor: int


@dataclass(slots=True)
class Trigger(Event):
    """Something happened in a trigger box.

    `code` is B, L, R or O (body, left hand, right hand, other), then E, X, G or R (enter, exit,
    grip, release). The JSON build says OE where it means LX, which cannot be undone.
    """

    box: str
    code: str


@dataclass(slots=True)
class OperatorText(Event):
    """What the operator typed into the world's command box."""

    text: str


@dataclass(slots=True)
class ReflexFired(Event):
    name: str


@dataclass(slots=True)
class Dropped(Event):
    """A listener fell behind, and `count` messages before this point are gone."""

    count: int
