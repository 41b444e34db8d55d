"""One rigid body in the world."""

import math

import pymunk

from mocks.sim.kinds import COLLIDES_WITH, Kind, Point

# A query only finds shapes that would collide with it, so every shape accepts this category.
QUERY_CATEGORY = 1 << 15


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

    def __repr__(self) -> str:
        x, y = self.body.position
        return f"<Thing {self.name!r} at ({x:.2f}, {y:.2f})>"

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def velocity(self) -> Point:
        # In Chipmunk, a body that has come to rest keeps its last, tiny velocity.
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
