"""What a controller can ask of the world.

These records hold whatever was on the wire, valid or not; `checks` decides what our client
may send. Each has a `key`, which its reply shares, or None where the world stays silent.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Literal

from pagiclient.protocol.messages import Failure, Key
from pagiclient.protocol.sensors import EFFECTORS, answering_code

Side = Literal["left", "right"]
Amount = float | str
"""A number, or an expression in square brackets that the world works out."""


class Style(IntEnum):
    """How a created item takes part in the world. Ghosts are neither hit nor sensed."""

    FIXED_GHOST = 0
    FIXED = 1
    UPRIGHT_GHOST = 2
    UPRIGHT = 3
    FREE_GHOST = 4
    FREE = 5
    SIGN = 6  # fixed; seen and felt, but never hit


class Material(IntEnum):
    """A friction of 0.1, 1 or 10, with a bounce of 0 or 0.75."""

    SLIPPERY = 0
    PLAIN = 1
    ROUGH = 2
    SLIPPERY_BOUNCY = 3
    BOUNCY = 4
    ROUGH_BOUNCY = 5


@dataclass(frozen=True, slots=True)
class Command:
    verb: ClassVar[str]
    is_read: ClassVar[bool] = False  # safe to send again

    @property
    def key(self) -> Key | None:
        return self.verb, ""


@dataclass(frozen=True, slots=True)
class _Named(Command):
    name: str

    @property
    def key(self) -> Key | None:
        return self.verb, self.name.strip()


@dataclass(frozen=True, slots=True)
class Sense(Command):
    verb = "sensorRequest"
    is_read = True
    code: str

    @property
    def key(self) -> Key | None:
        return "sensorRequest", answering_code(self.code)


@dataclass(frozen=True, slots=True)
class AddForce(Command):
    verb = "addForce"
    effector: str
    amounts: tuple[Amount, ...] = (0.0,)

    @property
    def key(self) -> Key | None:
        return (self.verb, self.effector) if self.effector in EFFECTORS else None


@dataclass(frozen=True, slots=True)
class Find(_Named):
    verb = "findObj"
    is_read = True
    fields: str = "PD"  # P for peripheral, D for detailed


@dataclass(frozen=True, slots=True)
class Print(Command):
    verb = "print"
    text: str


@dataclass(frozen=True, slots=True)
class Say(Command):
    verb = "say"
    text: str
    speaker: str = "P"  # P for PAGI guy, N for nobody, or a created item
    seconds: float = 3.0
    x: float = 0.0
    y: float = 0.0

    @property
    def key(self) -> Key | None:
        return None if self.speaker in ("P", "N") else (self.verb, self.speaker.strip())


@dataclass(frozen=True, slots=True)
class SetState(_Named):
    verb = "setState"
    milliseconds: int = -1  # negative lasts for ever; 0 clears


@dataclass(frozen=True, slots=True)
class ListStates(Command):
    verb = "getActiveStates"
    is_read = True


@dataclass(frozen=True, slots=True)
class SetReflex(_Named):
    verb = "setReflex"
    conditions: tuple[str, ...]
    actions: tuple[Command, ...] = ()


@dataclass(frozen=True, slots=True)
class RemoveReflex(_Named):
    verb = "removeReflex"


@dataclass(frozen=True, slots=True)
class ListReflexes(Command):
    verb = "getActiveReflexes"
    is_read = True


@dataclass(frozen=True, slots=True)
class DropItem(_Named):
    verb = "dropItem"
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class CreateItem(_Named):
    verb = "createItem"
    image: str
    x: float
    y: float
    mass: float = 1.0
    material: int = Material.PLAIN
    style: int = Style.FREE
    rotation: float = 0.0
    endorphins: float = 0.0


@dataclass(frozen=True, slots=True)
class PushItem(_Named):
    verb = "addForceToItem"
    x: float
    y: float
    torque: float = 0.0


@dataclass(frozen=True, slots=True)
class QueryItem(_Named):
    verb = "getInfoAboutItem"
    is_read = True


@dataclass(frozen=True, slots=True)
class DestroyItem(_Named):
    verb = "destroyItem"


@dataclass(frozen=True, slots=True)
class LoadTask(_Named):
    verb = "loadTask"


@dataclass(frozen=True, slots=True)
class Ignored(Command):
    """A request that the world accepts and never answers, such as an empty line."""

    verb = ""
    ends_frame: bool = False  # the JSON build's connection notices hold up the queue

    @property
    def key(self) -> Key | None:
        return None


@dataclass(frozen=True, slots=True)
class Malformed(Command):
    """A request that is no command, and the error that the world answers it with."""

    verb = ""
    request: str
    failure: Failure
