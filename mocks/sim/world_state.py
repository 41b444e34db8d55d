"""Everything in the world: how it arrives, what it does on meeting, and when it goes."""

import math
from collections.abc import Callable
from dataclasses import replace

import pymunk

from mocks.sim import kinds
from mocks.sim.guy import BODY_NAME, PART_NAMES, Guy
from mocks.sim.kinds import Kind, Layer
from mocks.sim.physics import Hit, Physics, clamp
from mocks.sim.remarks import Remark, ScriptError
from mocks.sim.senses import nearest_body_sensor
from mocks.sim.text import check_name
from mocks.sim.things import Thing
from mocks.sim.triggers import TriggerBox
from pagiclient.constants import FRAME, STEP
from pagiclient.errors import TaskFileError
from pagiclient.protocol.messages import Message, Reward
from pagiclient.scenes import TaskFile, TriggerSettings, stock

MAX_THINGS = 500
_FAR = 1e6  # beyond this, nothing collides: the engine's arithmetic would break down
_MAX_GRAVITY = 1e3
_FUSE_SECONDS = 100 * FRAME
_HARD_KNOCK = 15.0
_DROPPED_TRIGGER = TriggerSettings(stock.TRIGGER_BOX, frozenset(("BE", "BX")))


def _is_in_bounds(thing: Thing) -> bool:
    x, y = thing.body.position
    return -195 <= x <= 194 and y >= -122


class WorldState:
    def __init__(self, emit: Callable[[Message], None], remark: Remark) -> None:
        self._emit = emit
        self._remark = remark
        self.now = 0.0
        self._unstepped = 0.0
        self._ends: dict[Thing, float] = {}
        self._boxes: list[TriggerBox] = []
        self._hinges: dict[Thing, tuple[Thing, pymunk.Constraint]] = {}
        self._hits: list[Hit] = []
        self.physics = Physics(self._on_hit)
        self.guy = Guy(self.physics)
        self._letters = {part: letter for letter, part in self.guy.parts.items()}
        for name, x, y in (*stock.STOCK_FLOOR, *stock.STOCK_BLOCKS):
            self.drop(name, x, y)

    def add(self, kind: Kind, x: float, y: float, degrees: float = 0.0) -> Thing:
        check_name(kind.name)
        self._make_room()
        if not math.isfinite(x + y):
            self._remark("an item was put at a position that is not finite, and left the world")
            x, y = 0.0, -_FAR
        if max(abs(x), abs(y)) >= _FAR:
            kind = replace(kind, layer=Layer.GHOST)
        thing = self.physics.add(Thing(kind, x, y, degrees))
        if not _is_in_bounds(thing) and kind.name not in PART_NAMES:
            self.destroy(thing)
        return thing

    def _make_room(self) -> None:
        if self._is_full():
            self._sweep()
        if self._is_full():
            raise ScriptError(f"the simulator holds at most {MAX_THINGS} objects")

    def _is_full(self) -> bool:
        return len(self.physics.things) - len(self._letters) + len(self._boxes) >= MAX_THINGS

    def drop(self, name: str, x: float, y: float, degrees: float = 0.0) -> bool:
        """Add a stock item, if there is one of that name."""
        match name:
            case "largeMedkit":
                self._add_large_medkit(x, y)
            case _DROPPED_TRIGGER.name:
                self._add_box(_DROPPED_TRIGGER, x, y, degrees)
            case "speechBubbleDefault" | "":
                self._remark(f"{name!r} is one of PAGI World's inner parts; nothing appears")
            case _ if name in kinds.STOCK:
                self.add(kinds.STOCK[name], x, y, degrees)
            case _:
                return False
        if name == "fluid":
            self._remark("particle water is not simulated: the nozzle appears but pours nothing")
        return True

    def _add_large_medkit(self, x: float, y: float) -> None:
        left = self.add(kinds.MEDKIT_HALVES[0], x - 8.5, y + 5)
        right = self.add(kinds.MEDKIT_HALVES[1], x - 6.2, y + 5)
        if left in self.physics.things and left.kind.layer is Layer.NORMAL:
            hinge = self.physics.pin(left, right, (x - 7.35, y + 5))
            self._hinges |= {left: (right, hinge), right: (left, hinge)}

    def _add_box(self, settings: TriggerSettings, x: float, y: float, degrees: float) -> None:
        self._make_room()
        if math.hypot(x, y) < _FAR and _is_in_bounds(box := TriggerBox(settings, x, y, degrees)):
            self._boxes.append(box)

    def destroy(self, thing: Thing, after: float = 0.0) -> None:
        """As in Unity, the thing can still be seen until the frame's commands have run."""
        if thing in self.physics.things:
            self._ends[thing] = min(self.now + after, self._ends.get(thing, math.inf))

    def clear(self) -> None:
        self._boxes.clear()
        for thing in self.physics.things:
            if thing.kind.name not in PART_NAMES:
                self.destroy(thing)
        self.guy.torso.body.activate()

    def load(self, task: TaskFile) -> None:
        """Add a task's objects, and put PAGI guy where it says."""
        if sum(thing.kind.name == BODY_NAME for thing in self.physics.things) > 1:
            raise TaskFileError(f"no task loads while an item is named {BODY_NAME}")
        if task.gravity is None:
            self._remark(
                "the task file is too old to hold gravity, so normal gravity is used; "
                "PAGI World probably freezes on it"
            )
        if task.speed not in (None, 1):
            self._remark("the task's game speed is not simulated: time passes at the normal rate")
        self.physics.set_gravity(_within(task.gravity or stock.GRAVITY, _MAX_GRAVITY))
        for letter, position in {"B": task.body, "L": task.left_hand, "R": task.right_hand}.items():
            self.guy.place(letter, _within(position, _FAR))
        self.guy.turn_to(task.degrees)
        for saved in task.objects:
            if saved.image is not None:
                self._remark(
                    "a task's custom items come back as bowling balls, as they probably do "
                    "on PAGI World; create them by command instead"
                )
            if saved.trigger:
                self._add_box(saved.trigger, saved.x, saved.y, saved.degrees)
            elif saved.prefab in stock.PREFABS:
                self.drop(stock.PREFABS[saved.prefab], saved.x, saved.y, saved.degrees)
            else:
                self._remark(f"the task's object of unknown kind {saved.prefab} is skipped")

    def use_hand(self, side: str, grips: bool) -> None:
        for box in self._boxes:
            for event in box.handling(self.guy.parts[side], side + ("G" if grips else "R")):
                self._emit(event)
        if not grips:
            self.guy.release(side)
        elif (held := self.guy.grip(side)) and held.kind is kinds.DISPENSER:
            x, y = held.body.position
            self.drop("apple", x - 2, y - 1)

    def advance(self, seconds: float) -> None:
        self._sweep()
        self.now += seconds
        self._unstepped += seconds
        # Allow for rounding: seven frames of 1/70 s add up to slightly less than 0.1.
        while self._unstepped > STEP - 1e-9:
            self._unstepped -= STEP
            self._step()

    def _step(self) -> None:
        for thing in self.physics.step():
            if _is_in_bounds(thing):
                continue
            if thing.kind.name in PART_NAMES:
                thing.stop()
            else:
                self.destroy(thing)
        for hit in self._hits:
            self._meet(hit.a, hit.b, hit)
            self._meet(hit.b, hit.a, hit)
        self._hits.clear()
        self._sweep()
        for box in self._boxes:
            for event in box.crossings(self.physics, self._letters):
                self._emit(event)

    def _sweep(self) -> None:
        if self._ends:
            for thing in [thing for thing, end in self._ends.items() if end <= self.now]:
                self.physics.remove(thing)
                del self._ends[thing]
                self._hinges.pop(thing, None)

    def _on_hit(self, hit: Hit) -> bool:
        self._hits.append(hit)
        return not (self._is_eaten(hit.a, hit.b) or self._is_eaten(hit.b, hit.a))

    def _is_eaten(self, thing: Thing, other: Thing) -> bool:
        return other is self.guy.torso and thing.kind.endorphins != 0

    def _meet(self, thing: Thing, other: Thing, hit: Hit) -> None:
        if thing in self._ends:  # already used up
            return
        if self._is_eaten(thing, other):
            self._emit(Reward(thing.kind.endorphins, nearest_body_sensor(self.guy, hit.point)))
            self.destroy(thing)
        elif kinds.WALL_OF_DYNAMITE.get(thing.kind) is other.kind:
            self.destroy(thing)
            self.destroy(other, after=_FUSE_SECONDS)
        elif thing.kind.category == "medkit" and other.kind is kinds.INJURED:
            self.destroy(thing)
            other.kind = kinds.HEALTHY
        elif thing in self._hinges and hit.speed > _HARD_KNOCK:
            twin, hinge = self._hinges[thing]
            self.physics.unpin(hinge)
            for half in (thing, twin):
                half.kind = replace(half.kind, name="medkit_halved")

    def things(self) -> list[Thing]:
        depths = {Layer.GHOST: -1, Layer.BODY: 1, Layer.HANDS: 2}
        things = sorted(self.physics.things, key=lambda thing: depths.get(thing.kind.layer, 0))
        return [*self._boxes, *things]


def _within(point: kinds.Point, limit: float) -> kinds.Point:
    return clamp(point[0], -limit, limit), clamp(point[1], -limit, limit)
