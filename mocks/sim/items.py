"""The commands that put things into the world, and that reach created items by name."""

import base64
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mocks.sim import kinds
from mocks.sim.effectors import are_usable
from mocks.sim.kinds import Kind, Layer
from mocks.sim.physics import clamp
from mocks.sim.remarks import Remark, ScriptError
from mocks.sim.things import Thing
from mocks.sim.world_state import WorldState
from pagiclient.constants import PIXELS_PER_UNIT
from pagiclient.errors import TaskFileError
from pagiclient.protocol import commands as c
from pagiclient.protocol.commands import Style
from pagiclient.protocol.housekeeping import SOURCE_QUERY
from pagiclient.protocol.messages import Done, Failure, ItemInfo, Message, Provenance, Reason
from pagiclient.protocol.numbers import single
from pagiclient.recording.files import Content, FileKind
from pagiclient.scenes import Setup, decode_task

FileReader = Callable[[FileKind, str], Content]

# How many names to remember of items that have left the world and have not been asked about since.
MAX_NAMES = 5000
MASSES = (1e-4, 1e6)  # the least and the most that Unity accepts
_FRICTIONS = (0.1, 1.0, 10.0)
_BOUNCES = (0.0, 0.75)
_STYLES: dict[int, tuple[Layer, bool, bool]] = {  # the layer, whether it moves, whether it turns
    Style.FIXED_GHOST: (Layer.GHOST, False, False),
    Style.FIXED: (Layer.NORMAL, False, False),
    Style.UPRIGHT_GHOST: (Layer.GHOST, True, False),
    Style.UPRIGHT: (Layer.NORMAL, True, False),
    Style.FREE_GHOST: (Layer.GHOST, True, True),
    Style.FREE: (Layer.NORMAL, True, True),
    Style.SIGN: (Layer.SIGN, False, False),
}
_PLACEHOLDER = [8, 8, 255, 0, 0]  # Unity's red question mark
_BUBBLE_SPELLING = str.maketrans('",', "';")


class Items:
    def __init__(self, world: WorldState, remark: Remark, read_file: FileReader) -> None:
        self._read_file = read_file
        self._world = world
        self._remark = remark
        self._present = world.physics.things
        self._named: dict[str, Thing] = {}
        self._removals_seen = 0

    def create(self, command: c.CreateItem) -> Message:
        """The name is stored as sent but looked up trimmed, as on PAGI World."""
        name, path = command.name, command.image
        image = self._read_file("image", path)
        if not isinstance(image, list):
            self._remark(f"cannot open {path!r}: {Reason.NO_IMAGE.value}")
            self._world.drop("customItem", 0, 0)
            return Failure(Reason.NO_IMAGE, command.verb, name)
        if not image:
            self._remark(
                f"{path!r} is not a PNG or JPEG that Unity reads; the item is 8 by 8 pixels"
            )
        self._add(command, image or _PLACEHOLDER)
        return Done(command.verb, name)

    def _add(self, command: c.CreateItem, image: list[int]) -> None:
        name = command.name
        if replaced := self._named.pop(name, None):
            self._world.destroy(replaced)
        kind = self._custom_kind(command, image)
        x, y = single(command.x), single(command.y)
        self._named[name] = self._world.add(kind, x, y, 180 if command.rotation else 0)
        if len(self._named) > MAX_NAMES:
            del self._named[next(n for n, item in self._named.items() if item not in self._present)]

    def _forget_deleted(self) -> None:
        """Any push or speech does this, after which a deleted item is merely unknown."""
        if self._removals_seen != self._world.physics.removals:
            self._removals_seen = self._world.physics.removals
            self._named = {n: item for n, item in self._named.items() if item in self._present}

    def _custom_kind(self, command: c.CreateItem, image: list[int]) -> Kind:
        layer, moves, turns = _STYLES[command.style]
        mass = clamp(command.mass, *MASSES)
        if moves and mass != command.mass:
            self._remark("a mass lies between {:g} and {:g}; others are clamped".format(*MASSES))
        width, height = image[0] / PIXELS_PER_UNIT, image[1] / PIXELS_PER_UNIT
        bounciness, roughness = divmod(command.material, len(_FRICTIONS))
        return Kind(
            command.name,
            "customItem",
            kinds.box(width, height, width / 2, height / 2),
            mass if moves else None,
            tuple(image[2:]),
            layer,
            turns,
            _FRICTIONS[roughness],
            _BOUNCES[bounciness],
        )

    def named(self, name: str) -> Thing | None:
        """The created item of this name, if it is in the world."""
        item = self._named.get(name)
        return item if item in self._present else None

    def push(self, command: c.PushItem) -> Message:
        self._forget_deleted()
        name = command.name.strip()
        item = self._named.get(name)
        if item is None:
            return Failure(Reason.NO_ITEM, command.verb, name)
        if are_usable(self._remark, command.x, command.y, command.torque):
            item.push(command.x, command.y, command.torque)
        return Done(command.verb, name)

    def query(self, command: c.QueryItem) -> Message:
        name = command.name.strip()
        if name == SOURCE_QUERY.name:
            return Provenance(name, "sim", "sim")
        item = self._named.get(name)
        if item is None:
            return Failure(Reason.NO_ITEM, command.verb, name)
        if item not in self._present:
            del self._named[name]
            return Failure(Reason.ITEM_DELETED, command.verb, name)
        (x, y), (vx, vy) = item.body.position, item.velocity
        return ItemInfo(name, x, y, vx, vy)

    def destroy(self, command: c.DestroyItem) -> Message:
        name = command.name.strip()
        item = self._named.pop(name, None)
        if item is None:
            return Failure(Reason.NO_ITEM, command.verb, name)
        if item not in self._present:
            return Failure(Reason.ALREADY_DELETED, command.verb, name)
        self._world.destroy(item)
        return Done(command.verb, name)

    def drop(self, command: c.DropItem) -> Message:
        name = command.name.strip()
        if self._world.drop(name, single(command.x), single(command.y)):
            return Done(command.verb, name)
        return Failure(Reason.NO_KIND, command.verb, name)

    def say(self, command: c.Say) -> Message | None:
        self._forget_deleted()
        name, x, y = command.speaker, single(command.x), single(command.y)
        if name != "N":
            speaker = self._world.guy.torso if name == "P" else self._named.get(name)
            if speaker is None:
                return Failure(Reason.NO_SPEAKER, command.verb, name)
            origin = speaker.body.position
            x, y = origin.x + x, origin.y + y
        if not abs(command.seconds) < 2**31:
            raise ScriptError("the speech bubble's duration does not fit a 32-bit integer")
        seen_as = f'"{command.text.translate(_BUBBLE_SPELLING)}"'
        bubble = replace(kinds.BUBBLE, name=seen_as, speech=command.text)
        self._world.destroy(self._world.add(bubble, x, y), after=round(command.seconds))
        return Done(command.verb, name) if command.key else None

    def set_up(self, setup: Setup) -> None:
        """Do what the commands of `Setup.write` would, with no file."""
        self._world.clear()
        self._world.load(setup.file)
        for drop in setup.drops:
            self.drop(drop)
        for box in setup.boxes:
            width, height, colour, opacity = box.picture
            self._add(box.creation(Path()), [width, height, *colour, opacity])

    def load_task(self, command: c.LoadTask) -> Message:
        path = command.name.strip()
        self._world.clear()
        file = self._read_file("task", path)
        assert isinstance(file, dict)
        try:
            if "error" in file:
                raise TaskFileError(file["error"])
            self._world.load(decode_task(base64.b64decode(file["bytes"])))
        except TaskFileError as error:
            self._remark(f"{error}; loadTask empties the world first, so PAGI guy has no floor")
            return Failure(Reason.LOAD_FAILED, command.verb, path, str(error))
        return Done(command.verb, path)
