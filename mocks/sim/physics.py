"""Make Chipmunk, pymunk's engine, behave like Unity's Box2D.

Chipmunk moves a body and then accelerates it; Box2D does the reverse, once in 0.02 s. Contacts
are steadiest with even substeps under constant forces, so those are left alone, and a body that
touched nothing is then moved the short way to where Box2D would have put it.
"""

import functools
import math
from collections.abc import Callable, Container
from itertools import count
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from mocks.sim.kinds import Point
from mocks.sim.things import QUERY_CATEGORY, Thing
from pagiclient.constants import STEP
from pagiclient.scenes.stock import GRAVITY

SUBSTEPS = 4
MAX_SPEED = 100 / STEP
MAX_SPIN = math.tau / STEP
# Unity moves a falling body further in one step than our substeps do. This is the difference, for
# each unit of acceleration.
_LAG = STEP**2 * (SUBSTEPS + 1) / (2 * SUBSTEPS)
_ANGULAR_DRAG = 0.05
_BOUNCE_SPEED = 1.0
_SLEEP_SPEED = 0.01


class Hit(NamedTuple):
    """The first moment of a contact, and how fast the two things were closing."""

    a: Thing
    b: Thing
    point: Vec2d
    speed: float


class Physics:
    def __init__(self, on_hit: Callable[[Hit], bool]) -> None:
        """`on_hit` says whether the two things collide. It must not add or remove any."""
        self.things: dict[Thing, int] = {}  # numbered from the oldest
        self.removals = 0
        self._numbers = count()
        self._movers: dict[Thing, None] = {}
        self._owners: dict[pymunk.Shape, Thing] = {}
        self._on_hit = on_hit
        self.space = pymunk.Space()
        self.space.iterations = 20  # with fewer, a box that lands flat starts to spin
        self.space.collision_slop = 0.002
        self.space.collision_bias = 0.8 ** (SUBSTEPS / STEP)  # a fifth of an overlap per substep
        self.space.idle_speed_threshold = _SLEEP_SPEED
        self.space.sleep_time_threshold = 0.5
        self.space.on_collision(begin=self._begin_contact)
        self.set_gravity(GRAVITY)

    def set_gravity(self, gravity: Point) -> None:
        self.space.gravity = self._gravity = gravity

    def add(self, thing: Thing) -> Thing:
        self.space.add(thing.body, *thing.shapes)
        self.things[thing] = next(self._numbers)
        self._owners.update(dict.fromkeys(thing.shapes, thing))
        if thing.kind.mass is None:
            self._wake_around(thing)
        else:
            self._movers[thing] = None
            if not thing.kind.turns:
                thing.body.moment = math.inf
        return thing

    def _wake_around(self, thing: Thing) -> None:
        for shape in thing.shapes:
            for other in self.space.bb_query(shape.bb, shape.filter):
                self._owners[other].body.activate()

    def remove(self, thing: Thing) -> None:
        joints = [j for j in self.space.constraints if thing.body in (j.a, j.b)]
        self.space.remove(*joints, *thing.shapes, thing.body)
        del self.things[thing]
        self.removals += 1
        self._movers.pop(thing, None)
        for shape in thing.shapes:
            del self._owners[shape]

    def pin(self, a: Thing, b: Thing, point: Point) -> pymunk.Constraint:
        joint = pymunk.PivotJoint(a.body, b.body, point)
        joint.collide_bodies = False
        self.space.add(joint)
        return joint

    def unpin(self, joint: pymunk.Constraint) -> None:
        if joint in self.space.constraints:  # it goes with either of its things
            self.space.remove(joint)

    def at(self, point: Point, layers: int, skip: Container[str] = ()) -> Thing | None:
        """The oldest thing on these layers that covers the point, leaving out the names `skip`."""
        hits = self.space.point_query(point, 0, _query_filter(layers))
        for thing in self._oldest_first([hit.shape for hit in hits]) if hits else ():
            if thing.kind.name not in skip:
                return thing
        return None

    def near(self, area: pymunk.BB, layers: int) -> list[Thing]:
        """The things on these layers whose bounding boxes reach into the area, oldest first."""
        shapes = self.space.bb_query(area, _query_filter(layers))
        return self._oldest_first(shapes) if shapes else []

    def movers_overlapping(self, shape: pymunk.Shape) -> list[Thing]:
        things = self._oldest_first([hit.shape for hit in self.space.shape_query(shape)])
        return [thing for thing in things if thing in self._movers]

    def _oldest_first(self, shapes: list[pymunk.Shape]) -> list[Thing]:
        if len(shapes) == 1:
            return [self._owners[shapes[0]]]
        return sorted({self._owners[shape] for shape in shapes}, key=self.things.__getitem__)

    def step(self) -> list[Thing]:
        """Let 0.02 s pass, and return the things that were awake."""
        awake = [thing for thing in self._movers if not thing.body.is_sleeping]
        if not awake:
            self.space.step(STEP / SUBSTEPS)  # pymunk only lets go of removed shapes in a step
            return awake
        forces: list[tuple[pymunk.Body, Point]] = []
        flights = [self._launch(thing, forces) for thing in awake]
        for _ in range(SUBSTEPS):
            for body, force in forces:
                body.force = force  # each substep clears it
            self.space.step(STEP / SUBSTEPS)
        for body, ax, ay, free_velocity in flights:
            if (ax or ay) and math.dist(body.velocity, free_velocity) < 1e-9:
                x, y = body.position
                body.position = x + ax * _LAG, y + ay * _LAG
                self.space.reindex_shapes_for_body(body)
        return awake

    def _launch(
        self, thing: Thing, forces: list[tuple[pymunk.Body, Point]]
    ) -> tuple[pymunk.Body, float, float, Point]:
        """Take up a thing's pushes. Return its acceleration, and its velocity if it flies free."""
        body, (ax, ay) = thing.body, self._gravity
        if thing.kind.turns:
            _spin(body, thing.torque)
        fx, fy, mass = thing.fx, thing.fy, body.mass
        thing.fx = thing.fy = thing.torque = 0.0
        ax, ay = ax + fx / mass, ay + fy / mass
        vx, vy = body.velocity
        vx, vy = vx + ax * STEP, vy + ay * STEP
        if (excess := math.hypot(vx, vy) / MAX_SPEED) > 1:
            body.velocity = vx / excess, vy / excess
            return body, 0.0, 0.0, (vx, vy)
        if fx or fy:
            forces.append((body, (fx, fy)))
        return body, ax, ay, (vx, vy)

    def _begin_contact(self, contact: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        a, b = (self._owners[shape] for shape in contact.shapes)
        # Chipmunk cannot push apart two polygons that have the same centre.
        if not any(contact.normal):
            newest = max(self._movers.keys() & {a, b}, key=self.things.__getitem__)
            newest.body.position += (1e-6, 0)
        point = contact.contact_point_set.points[0].point_a
        closing = a.body.velocity_at_world_point(point) - b.body.velocity_at_world_point(point)
        speed = closing.dot(contact.normal)
        if speed > _BOUNCE_SPEED:
            contact.restitution = max(a.kind.bounce, b.kind.bounce)  # for this substep only
        contact.process_collision = self._on_hit(Hit(a, b, point, speed))


@functools.cache
def _query_filter(layers: int) -> pymunk.ShapeFilter:
    return pymunk.ShapeFilter(0, QUERY_CATEGORY, layers)


def _spin(body: pymunk.Body, torque: float) -> None:
    spin = body.angular_velocity
    if torque or abs(spin) > _SLEEP_SPEED:  # setting it would keep a resting body awake
        spin = (spin + torque * STEP / body.moment) / (1 + _ANGULAR_DRAG * STEP)
        body.angular_velocity = clamp(spin, -MAX_SPIN, MAX_SPIN)


def clamp(value: float, least: float, most: float) -> float:
    """NaN counts as the least."""
    return min(value, most) if value >= least else least
