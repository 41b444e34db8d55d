"""One rigid body in the world."""

import math
from typing import NamedTuple

import pymunk

from mocks.sim.kinds import COLLIDES_WITH, Colour, Kind, Point

# A query only finds shapes that would collide with it, so every shape accepts this category.
QUERY_CATEGORY = 1 << 15
_CIRCLE = [pymunk.Vec2d(1, 0).rotated(math.tau * n / 32) for n in range(32)]


class Outline(NamedTuple):
    """A polygon to draw, in world units. The colour is RGB or RGBA, from 0 to 255."""

    name: str
    category: str
    points: list[Point]
    colour: Colour


class Thing:
    def __init__(self, kind: Kind, x: float, y: float, degrees: float = 0.0) -> None:
        self.kind = kind
        self.body = pymunk.Body(
            body_type=pymunk.Body.STATIC if kind.mass is None else pymunk.Body.DYNAMIC
        )
        self.body.angle = math.radians(degrees)
        self.body.position = x, y
        self.shapes: list[pymunk.Shape] = (
            [pymunk.Poly(self.body, piece) for piece in kind.form]
            if isinstance(kind.form, tuple)
            else [pymunk.Circle(self.body, kind.form)]
        )
        for shape in self.shapes:
            shape.filter = pymunk.ShapeFilter(
                0, kind.layer, COLLIDES_WITH[kind.layer] | QUERY_CATEGORY
            )
            # Chipmunk multiplies two frictions, where Box2D takes their geometric mean.
            shape.friction = math.sqrt(kind.friction)
            if kind.mass is not None:
                shape.mass = kind.mass / len(self.shapes)
        self.fx = self.fy = self.torque = 0.0

    @property
    def velocity(self) -> Point:
        # Chipmunk leaves a sleeper its last faint velocity.
        return (0.0, 0.0) if self.body.is_sleeping else self.body.velocity

    def push(self, fx: float, fy: float, torque: float = 0.0) -> None:
        """Add to what acts on the centre of mass during the next step."""
        if self.kind.mass is not None and (fx or fy or torque):
            if self.body.is_sleeping:
                self.stop()
            self.fx += fx
            self.fy += fy
            self.torque += torque

    def stop(self) -> None:
        """Take away all motion. Like any change to a body, this wakes it."""
        self.body.velocity = 0, 0
        self.body.angular_velocity = 0

    def outlines(self) -> list[Outline]:
        kind, to_world = self.kind, self.body.local_to_world
        pieces = kind.form if isinstance(kind.form, tuple) else [[p * kind.form for p in _CIRCLE]]
        return [
            Outline(kind.name, kind.category, [to_world(p)[:] for p in piece], kind.colour)
            for piece in pieces
        ]
