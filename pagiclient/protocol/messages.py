"""What the world says. A reply's `key` is that of the command it answers; an event has none."""

import reprlib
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
    """Anything that the world sends: a reply to a command, or an event."""

    @property
    def key(self) -> Key | None:
        """The verb and the subject of the command that this answers. An event has None."""
        return None


@dataclass(slots=True)
class Reading(Message):
    """What one sensor reports. `World.sense` says which kind of reading each sensor gives.

    Attributes:
        code: The sensor's code, such as "BP".
    """

    code: str

    @property
    def key(self) -> Key | None:
        return "sensorRequest", self.code


@dataclass(slots=True)
class Vector(Reading):
    """A position in world units, or a velocity in units a second.

    Attributes:
        x: The part to the right.
        y: The part upward.
    """

    x: float
    y: float


@dataclass(slots=True)
class Angle(Reading):
    """How far PAGI guy's body is turned.

    Attributes:
        degrees: The angle, anticlockwise from upright.
    """

    degrees: float


@dataclass(slots=True)
class Touch(Reading):
    """What lies under one point of PAGI guy's skin.

    Attributes:
        touching: Whether anything is there.
        temperature: The thing's temperature. Lava has 1,000, ice -1,000, and other things 0.
        texture: Up to four numbers for the thing's texture. They are 0 for all stock items.
        endorphins: How rewarding the thing is. Food is above 0, and poison is below.
        name: The thing's name. It is None in the JSON dialect, which does not report it.
    """

    touching: bool
    temperature: float
    texture: tuple[float, ...]
    endorphins: float
    name: str | None = None


@dataclass(slots=True)
class Sight(Reading):
    """What one vision cell sees.

    Attributes:
        features: Four numbers for the thing's looks. They are 0 for all stock items.
        category: What type of thing it is, such as "food".
        name: The thing's name, or "Background" where there is nothing.
    """

    features: tuple[float, ...]
    category: str
    name: str


@dataclass(slots=True)
class VisionMap(Reading):
    """All that one visual field sees. A notebook shows it as a picture.

    Attributes:
        names: The name that each cell sees, or "" for nothing. The bottom row comes first.
    """

    names: list[str]

    @property
    def array(self) -> "NDArray[np.str_]":
        """The names as `array[row, column]`, with row 0 at the bottom and column 0 on the left."""
        import numpy as np  # most sessions never need it, and it is slow to load

        return np.array(self.names).reshape(-1, MAPS[self.code].columns)

    def __repr__(self) -> str:
        from pagiclient.vision import summary

        return f"<VisionMap {self.code}: {summary(self.array)}>"

    def _repr_png_(self) -> bytes:
        from pagiclient.vision import picture

        return picture(self.array)


@dataclass(slots=True)
class ItemInfo(Message):
    """Where a created item is, and how fast it moves.

    Attributes:
        name: The item's name.
        x: The x of its lower left corner, in world units.
        y: The y of that corner.
        vx: Its velocity to the right, in units a second.
        vy: Its velocity upward.
    """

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
    """Where PAGI guy sees a thing that was searched for.

    Attributes:
        name: The name that was searched for.
        cells: The codes of the vision cells that see it, such as "V15.10". There may be none.
    """

    name: str
    cells: tuple[str, ...]

    @property
    def key(self) -> Key | None:
        return "findObj", self.name.strip()

    def __repr__(self) -> str:
        return f"Found(name={self.name!r}, cells={reprlib.repr(self.cells)})"


@dataclass(slots=True)
class Effect(Message):
    """The reply to a push, a turn, a jump, a grip or a release.

    Attributes:
        effector: The code of what acted, such as "J" for a jump.
        ok: Whether it worked. It is false only for a jump with nothing underfoot.
    """

    effector: str
    ok: bool

    @property
    def key(self) -> Key | None:
        return "addForce", self.effector


@dataclass(slots=True)
class Done(Message):
    """The reply to a command that has nothing else to report.

    Attributes:
        verb: The command's name on the wire, such as "createItem".
        subject: The name that the command was about, if it had one.
    """

    verb: str
    subject: str = ""

    @property
    def key(self) -> Key | None:
        return self.verb, self.subject.strip()


@dataclass(slots=True)
class Listing(Message):
    """The names of the states that are set, or of the reflexes that exist.

    Attributes:
        verb: What was asked: "getActiveStates" or "getActiveReflexes".
        names: The names.
    """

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
    """Why a command failed. Each member's value says it in words.

    Attributes:
        NO_ITEM: No created item has this name.
        ITEM_DELETED: The item has left the world.
        ALREADY_DELETED: The item that was to be destroyed had already left the world.
        NO_SPEAKER: No created item has the speaker's name.
        NO_IMAGE: The image is not on the world's own disk.
        NO_KIND: The world has no such stock item.
        NO_REFLEX: No reflex has this name.
        LOAD_FAILED: The world emptied itself, and then could not read the task file.
        NO_SENSOR: There is no such sensor.
        NO_MAP: There is no such vision map.
        OUT_OF_RANGE: The cell lies outside the visual field.
        BAD_FORMAT: The request has the wrong number of fields, or one that cannot be read.
        BAD_VALUE: A value in the request is not allowed.
        UNKNOWN_COMMAND: The world does not know this command.
        CRASHED: The world's own script failed on the command.
        REPLAY_MISS: A replay's recording does not hold this request.
    """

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
    """An error that the world reported.

    The failure of your own command is raised as `CommandFailed`. You meet this class among the
    events, when the command came from a reflex or from another client.

    Attributes:
        reason: What went wrong.
        verb: The name of the command that failed, or None if the world left it out.
        subject: The name that the command was about, or None if the world left it out.
        detail: Anything more that the world said.
    """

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
    """PAGI guy ate something: food or poison hit his body.

    Attributes:
        amount: The item's endorphins. An apple gives 10, and poison gives -10.
        sensor: The number of the body's touch sensor that was nearest, from 0 to 7.
    """

    amount: float
    sensor: int


@dataclass(slots=True)
class Trigger(Event):
    """Something happened in a trigger box.

    Attributes:
        box: The name of the trigger box.
        code: Two letters. The first says who: B for the body, L or R for a hand, and O for another
            object. The second says what: E for enter, X for exit, G for grip and R for release.
            The JSON build wrongly sends OE when the left hand exits.
    """

    box: str
    code: str


@dataclass(slots=True)
class OperatorText(Event):
    """The person at the world typed something into its command box.

    Attributes:
        text: What was typed.
    """

    text: str


@dataclass(slots=True)
class ReflexFired(Event):
    """A reflex's condition held, so the world ran its actions.

    Attributes:
        name: The reflex's name.
    """

    name: str


@dataclass(slots=True)
class Dropped(Event):
    """Some events were thrown away, because nobody read them in time.

    Attributes:
        count: How many messages before this one are gone.
    """

    count: int
