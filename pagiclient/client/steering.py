"""Closed loops that take PAGI guy somewhere, using nothing but what his sensors say.

Each round trip sends one correction and reads the result. The world's time is not known, so the
gains are those that stay stable from 15 round trips a second up, and patience is counted in
round trips, which also makes a run repeat exactly under replay. A lost acknowledgement does not
matter here: the next reading tells what happened.
"""

import math
from collections import deque

from pagiclient import actions
from pagiclient.actions import speed_up
from pagiclient.client.channel import Channel, expect
from pagiclient.errors import GoalNotReached
from pagiclient.protocol.commands import Command, Sense, Side
from pagiclient.protocol.expressions import aspect, finite
from pagiclient.protocol.messages import Angle, Vector

_WALKING_SPEED = 4.0
_BRAKING = 2.0  # units/s², well within what the floor's friction gives
_STILL = 0.05  # units/s
_STILL_TRIPS = 8  # so that the pause at the top of a bounce is not taken for rest
_HAND_STIFFNESS, _HAND_DAMPING = 20.0, 400.0
_LOAD_GAIN = 0.025  # the share of each correction that is kept up, to carry what the hand holds
_DOUBLING_LOAD = 40.0  # the load at which corrections are twice as strong
_MOST_PULL = 5.0  # units
# A hand that pushed harder against a wall would push his body away from it.
_MOST_LOAD, _MOST_FORCE = 240.0, 250.0
_REACH = 3.7  # how far a hand's centre can get from its point in `_REACH_FROM`
_REACH_FROM = {"left": -1.9 + 0.7j, "right": 1.9 + 0.7j}
BODY = (Sense("BP"), Sense("S"), Sense("A"))


async def _body_after(channel: Channel, *commands: Command) -> tuple[Vector, Vector, float]:
    *_, place, speed, angle = await channel.attempt((*commands, *BODY))
    return expect(place, Vector), expect(speed, Vector), expect(angle, Angle).degrees


async def walk_to(channel: Channel, x: float, tolerance: float, max_trips: int) -> Vector:
    finite(x)
    place, speed, angle = await _body_after(channel)
    for _ in range(max_trips):
        distance = abs(x - place.x)
        if distance <= tolerance and abs(speed.x) < _STILL:
            return place
        pace = min(_WALKING_SPEED, math.sqrt(2 * _BRAKING * distance))
        wanted = 0.0 if distance <= tolerance else math.copysign(pace, x - place.x)
        place, speed, angle = await _body_after(channel, speed_up(wanted - speed.x, angle))
    raise GoalNotReached(f"PAGI guy got to x = {place.x:.2f}, not {x:g}. Is something in his way?")


async def settle(channel: Channel, max_trips: int) -> Vector:
    place, speed, angle = await _body_after(channel)
    calm = 0
    for _ in range(max_trips):
        calm = calm + 1 if math.hypot(speed.x, speed.y) < _STILL else 0
        if calm == _STILL_TRIPS:
            return place
        brake = [] if abs(speed.x) < _STILL else [speed_up(-speed.x, angle)]
        place, speed, angle = await _body_after(channel, *brake)
    raise GoalNotReached(
        f"PAGI guy does not come to rest: he is at ({place.x:.2f}, {place.y:.2f}) and moving. "
        "Load a task that has a floor under him, and remove any reflex that pushes him."
    )


async def turn_to(channel: Channel, degrees: float) -> float:
    # The world subtracts his present angle itself, so nothing can come between look and turn.
    _, _, angle = await _body_after(channel, actions.turn(degrees - aspect("A")))
    if abs(math.remainder(angle - degrees, 360)) > 0.1:
        raise GoalNotReached(f"PAGI guy turned to {angle:.1f}°, not {degrees:g}°.")
    return angle


async def move_hand(
    channel: Channel, side: Side, x: float, y: float, tolerance: float, max_trips: int
) -> Vector:
    goal, look = complex(finite(x), finite(y)), Sense(f"{actions.letter(side)}P")
    hand = await channel.ask(look, Vector)
    path = deque([complex(hand.x, hand.y)] * 2, maxlen=_STILL_TRIPS)
    load = 0j
    for _ in range(max_trips):
        if len(path) == _STILL_TRIPS and all(abs(goal - point) <= tolerance for point in path):
            return hand
        error = _at_most(_MOST_PULL, goal - path[-1])
        correction = _HAND_STIFFNESS * error - _HAND_DAMPING * (path[-1] - path[-2])
        # A heavy item responds slowly, and would swing to and fro under the usual corrections.
        boost = 1 + abs(load) / _DOUBLING_LOAD
        load = _at_most(_MOST_LOAD, load + _LOAD_GAIN * math.sqrt(boost) * correction)
        force = _at_most(_MOST_FORCE, boost * correction + load)
        push = actions.push_hand(side, round(force.real, 3), round(force.imag, 3))
        hand = expect((await channel.attempt((push, look)))[1], Vector)
        path.append(complex(hand.x, hand.y))
    if abs(goal - _REACH_FROM[side]) > _REACH:
        why = "That point is out of reach: walk closer."
    else:
        why = "A fixed wall may be in its way, or it may be gripping something too heavy to steer."
    raise GoalNotReached(
        f"His {side} hand got to ({hand.x:.2f}, {hand.y:.2f}), not ({x:g}, {y:g}). {why}"
    )


def _at_most(length: float, vector: complex) -> complex:
    return vector if abs(vector) <= length else vector * length / abs(vector)
