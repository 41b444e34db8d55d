"""PAGI guy: a round body, and two weightless hands on ropes."""

import math
from dataclasses import replace

import pymunk

from mocks.sim.kinds import Kind, Layer, Point, octagon
from mocks.sim.physics import Physics
from mocks.sim.things import Thing
from pagiclient.constants import STEP
from pagiclient.protocol.numbers import single
from pagiclient.scenes.stock import BODY_RADIUS, BODY_START, HAND_STARTS

# PAGI World knows his parts by name alone, so an item that takes one of these is mistaken for it.
BODY_NAME = "mainBody"
HAND_NAMES = ("leftHand", "rightHand")
PART_NAMES = (BODY_NAME, *HAND_NAMES)

_COLOUR = (250, 200, 60)
_BODY = Kind(
    BODY_NAME, "body", BODY_RADIUS, 50, _COLOUR, Layer.BODY, turns=False, friction=1, bounce=0.2
)
_HAND = Kind("", "hand", octagon(0.9, 1.2), 1, _COLOUR, Layer.HANDS, turns=False)
ROPE_LENGTH = 3.7
WRIST = (0, -0.5)
SHOULDERS = {"L": (-1.9, 0.2), "R": (1.9, 0.2)}
_HAND_DRAG = 1.0
_FOOT_POINTS = ((0.9, -0.9), (0.5, -1.2), (0, -1.2), (-0.5, -1.2), (-0.9, -0.9))
_SUPPORTS_A_JUMP = Layer.TERRAIN | Layer.NORMAL | Layer.SIGN | Layer.GHOST


class Guy:
    """His parts go by the letters that start their codes: B, L and R."""

    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._grips: dict[str, pymunk.Constraint] = {}
        self.closed_hands: set[str] = set()  # whether or not they hold anything
        self.degrees = 0.0
        self.torso = Thing(_BODY, *BODY_START)
        self.parts = {
            "B": self.torso,
            "L": Thing(replace(_HAND, name=HAND_NAMES[0]), *HAND_STARTS[0]),
            "R": Thing(replace(_HAND, name=HAND_NAMES[1]), *HAND_STARTS[1]),
        }
        for part in self.parts.values():
            physics.add(part)
        for side, shoulder in SHOULDERS.items():
            hand = self.parts[side].body
            hand.velocity_func = _drift
            physics.space.add(
                pymunk.SlideJoint(hand, self.torso.body, WRIST, shoulder, 0, ROPE_LENGTH)
            )
        self.torso.body.sleep()
        for side in SHOULDERS:
            self.parts[side].body.sleep_with_group(self.torso.body)

    def place(self, letter: str, position: Point) -> None:
        part = self.parts[letter]
        part.stop()
        part.body.position = position
        self._physics.space.reindex_shapes_for_body(part.body)

    def turn_to(self, degrees: float) -> None:
        self.degrees = single(degrees)
        for part in self.parts.values():
            part.body.angle = math.radians(self.degrees)

    def push(self, letter: str, x: float, y: float, against: Thing | None) -> None:
        """Push one part, in the body's frame, and push `against` the opposite way."""
        angle = self.torso.body.angle
        cos, sin = math.cos(angle), math.sin(angle)
        fx, fy = x * cos - y * sin, x * sin + y * cos
        self.parts[letter].push(fx, fy)
        if against:
            against.push(-fx, -fy)

    def ground(self) -> Thing | None:
        """What he would jump from."""
        points = map(self.torso.body.local_to_world, _FOOT_POINTS)
        return next(filter(None, (self._physics.at(p, _SUPPORTS_A_JUMP) for p in points)), None)

    def grip(self, side: str) -> Thing | None:
        """Pin a hand's centre to what lies under it, and return that."""
        self.release(side)
        self.closed_hands.add(side)
        hand = self.parts[side]
        if held := self._physics.at(hand.body.position, Layer.NORMAL):
            self._grips[side] = self._physics.pin(hand, held, hand.body.position)
        return held

    def release(self, side: str) -> None:
        self.closed_hands.discard(side)
        if joint := self._grips.pop(side, None):
            self._physics.unpin(joint)


def _drift(hand: pymunk.Body, gravity: Point, damping: float, seconds: float) -> None:
    kept = (1 + _HAND_DRAG * STEP) ** (-seconds / STEP)
    pymunk.Body.update_velocity(hand, (0, 0), kept, seconds)
