"""What a controller can ask of the world.

These records hold whatever was on the wire, valid or not; `checks` decides what our client
may send. Each has a `key`, which its reply shares, or None where the world stays silent.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Literal

from pagiclient.protocol.messages import Failure, Key
from pagiclient.protocol.sensors import EFFECTORS, SENSORS, answering_code

Side = Literal["left", "right"]
Amount = float | str
"""A number, or an expression in square brackets that the world works out."""


class Style(IntEnum):
    """How a created item takes part in the world. A ghost is neither hit nor sensed.

    Attributes:
        FIXED_GHOST: A ghost that stays where it is.
        FIXED: It stays where it is, even in mid-air.
        UPRIGHT_GHOST: A ghost that moves but does not turn.
        UPRIGHT: It moves but does not turn.
        FREE_GHOST: A ghost that moves and turns.
        FREE: It moves and turns, as an ordinary object does.
        SIGN: It stays where it is. PAGI guy sees and feels it, but things pass through it.
    """

    FIXED_GHOST = 0
    FIXED = 1
    UPRIGHT_GHOST = 2
    UPRIGHT = 3
    FREE_GHOST = 4
    FREE = 5
    SIGN = 6  # fixed; seen and felt, but never hit


class Material(IntEnum):
    """The surface of a created item: how much it rubs, and how much it bounces.

    Attributes:
        SLIPPERY: A friction of 0.1, and no bounce.
        PLAIN: A friction of 1, and no bounce.
        ROUGH: A friction of 10, and no bounce.
        SLIPPERY_BOUNCY: A friction of 0.1, and a bounce of 0.75.
        BOUNCY: A friction of 1, and a bounce of 0.75.
        ROUGH_BOUNCY: A friction of 10, and a bounce of 0.75.
    """

    SLIPPERY = 0
    PLAIN = 1
    ROUGH = 2
    SLIPPERY_BOUNCY = 3
    BOUNCY = 4
    ROUGH_BOUNCY = 5


@dataclass(frozen=True, slots=True)
class Command:
    """A request to the world, as a value. The kinds are in `pagiclient.actions`.

    Making one sends nothing and checks nothing. Give it to `World.run`, or to a reflex.

    Attributes:
        verb: The command's name on the wire.
        is_read: Whether it only reads, so that it is safe to send again.
    """

    verb: ClassVar[str]
    is_read: ClassVar[bool] = False

    @property
    def key(self) -> Key | None:
        """The verb and the subject that its reply will have, or None if the world stays silent."""
        return self.verb, ""


@dataclass(frozen=True, slots=True)
class _Named(Command):
    name: str

    @property
    def key(self) -> Key | None:
        return self.verb, self.name.strip()


@dataclass(frozen=True, slots=True)
class Sense(Command):
    """Read one sensor. The reply is a `Reading`.

    Attributes:
        code: The sensor's code, such as "BP". `World.sense` lists the codes.
    """

    verb = "sensorRequest"
    is_read = True
    code: str

    @property
    def key(self) -> Key | None:
        code = self.code
        return "sensorRequest", code if code in SENSORS else answering_code(code)


@dataclass(frozen=True, slots=True)
class AddForce(Command):
    """Use one effector. The reply is an `Effect`. Functions such as `push` make these for you.

    Attributes:
        effector: One of `pagiclient.sensors.EFFECTORS`, such as "BMvec".
        amounts: The x and y of a force for an effector that ends in "vec", and otherwise one
            amount. Each is a number, or an expression in square brackets.
    """

    verb = "addForce"
    effector: str
    amounts: tuple[Amount, ...] = (0.0,)

    @property
    def key(self) -> Key | None:
        return (self.verb, self.effector) if self.effector in EFFECTORS else None


@dataclass(frozen=True, slots=True)
class Find(_Named):
    """Search PAGI guy's visual fields for a thing. The reply is a `Found`.

    Attributes:
        name: The thing's name, such as "apple".
        fields: Where to search: "D" for the detailed field, "P" for the peripheral one, or "PD".
    """

    verb = "findObj"
    is_read = True
    fields: str = "PD"


@dataclass(frozen=True, slots=True)
class Print(Command):
    """Write to the world's own console.

    Attributes:
        text: What to write, in plain ASCII.
    """

    verb = "print"
    text: str


@dataclass(frozen=True, slots=True)
class Say(Command):
    """Show a speech bubble.

    Attributes:
        text: The words, in plain ASCII. The text dialect allows no comma.
        speaker: "P" for PAGI guy, "N" for nobody, or the name of a created item.
        seconds: How long it stays. The world rounds this to a whole number.
        x: How far to the right the bubble is moved, in world units. For "N", it is its x.
        y: How far up the bubble is moved. For "N", it is its y.
    """

    verb = "say"
    text: str
    speaker: str = "P"
    seconds: float = 3.0
    x: float = 0.0
    y: float = 0.0

    @property
    def key(self) -> Key | None:
        return None if self.speaker in ("P", "N") else (self.verb, self.speaker.strip())


@dataclass(frozen=True, slots=True)
class SetState(_Named):
    """Set or clear a state, which is a named flag that reflexes can test.

    Attributes:
        name: The state's name.
        milliseconds: How long it lasts. A negative number means for ever, and 0 clears it.
    """

    verb = "setState"
    milliseconds: int = -1


@dataclass(frozen=True, slots=True)
class ListStates(Command):
    """Ask which states are set. The reply is a `Listing`."""

    verb = "getActiveStates"
    is_read = True


@dataclass(frozen=True, slots=True)
class SetReflex(_Named):
    """Give the world a reflex. `world.reflexes.add` is the easier way to do that.

    Attributes:
        name: The reflex's name. It replaces any reflex of the same name.
        conditions: What must all hold for it to fire. These are the `terms` of a `Condition`.
        actions: The commands that it runs.
    """

    verb = "setReflex"
    conditions: tuple[str, ...]
    actions: tuple[Command, ...] = ()


@dataclass(frozen=True, slots=True)
class RemoveReflex(_Named):
    """Remove a reflex.

    Attributes:
        name: The reflex's name.
    """

    verb = "removeReflex"


@dataclass(frozen=True, slots=True)
class ListReflexes(Command):
    """Ask which reflexes exist. The reply is a `Listing`."""

    verb = "getActiveReflexes"
    is_read = True


@dataclass(frozen=True, slots=True)
class DropItem(_Named):
    """Add a stock item to the world.

    Attributes:
        name: Its kind, such as "apple". `pagiclient.scenes.STOCK` lists the kinds.
        x: The x of its centre, in world units.
        y: The y of its centre.
    """

    verb = "dropItem"
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class CreateItem(_Named):
    """Make a box from an image. `world.items.create` does so too, and checks the file first.

    Attributes:
        name: The item's name. It replaces any item of the same name.
        image: The path of an image on the world's own disk. 50 pixels make one unit.
        x: The x of its lower left corner, in world units.
        y: The y of that corner.
        mass: Its mass, above 0. PAGI guy's is 50.
        material: Its surface, as a `Material`.
        style: How it takes part in the world, as a `Style`.
        rotation: It must be 0, because the world makes any other value a half turn.
        endorphins: It must be 0, because the world discards the value.
    """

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
    """Push a created item's centre for one physics step of 0.02 s.

    Attributes:
        name: The item's name.
        x: The force to the right. A force of 50 times its mass adds one unit a second.
        y: The force upward.
        torque: The turning force, anticlockwise.
    """

    verb = "addForceToItem"
    x: float
    y: float
    torque: float = 0.0


@dataclass(frozen=True, slots=True)
class QueryItem(_Named):
    """Ask where a created item is. The reply is an `ItemInfo`.

    Attributes:
        name: The item's name.
    """

    verb = "getInfoAboutItem"
    is_read = True


@dataclass(frozen=True, slots=True)
class DestroyItem(_Named):
    """Remove a created item.

    Attributes:
        name: The item's name.
    """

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
