"""Commands as values: for a reflex's actions, and for `World.run` to send several at once."""

import math

from pagiclient.constants import STEP
from pagiclient.errors import InvalidCommand
from pagiclient.protocol.commands import (
    AddForce,
    Amount,
    Command,
    CreateItem,
    DestroyItem,
    DropItem,
    Find,
    ListReflexes,
    ListStates,
    Print,
    PushItem,
    QueryItem,
    RemoveReflex,
    Say,
    Sense,
    SetReflex,
    SetState,
    Side,
)
from pagiclient.protocol.expressions import Expression

__all__ = [
    "AddForce",
    "CreateItem",
    "DestroyItem",
    "DropItem",
    "Find",
    "ListReflexes",
    "ListStates",
    "Print",
    "PushItem",
    "QueryItem",
    "RemoveReflex",
    "Say",
    "Sense",
    "SetReflex",
    "SetState",
    "grip",
    "jump",
    "push",
    "push_hand",
    "release",
    "speed_up",
    "turn",
]

Force = float | Expression
_FORCE_PER_SPEED = 50 / STEP  # the body's mass is 50


def push(x: Force, y: Force) -> AddForce:
    """Push his body for one physics step, in his own frame."""
    return AddForce("BMvec", (_amount(x), _amount(y)))


def speed_up(change: float, degrees: float) -> Command:
    """A push towards changing his sideways speed by `change`, while he is turned by `degrees`."""
    # Half of what is needed, since two round trips can fall within one physics step.
    force, radians = 0.5 * change * _FORCE_PER_SPEED, math.radians(degrees)
    return push(round(force * math.cos(radians), 2), round(-force * math.sin(radians), 2))


def push_hand(side: Side, x: Force, y: Force) -> AddForce:
    """Push the "left" or "right" hand, and so his body the other way."""
    return AddForce(f"{letter(side)}Hvec", (_amount(x), _amount(y)))


def turn(degrees: Force) -> AddForce:
    """Turn him anticlockwise by this much, at once."""
    return AddForce("BR", (_amount(degrees),))


def jump() -> AddForce:
    """Jump. The reply is `ok` only if something was underfoot."""
    return AddForce("J")


def grip(side: Side) -> AddForce:
    """Hold the loose object under a hand's centre."""
    return AddForce(f"{letter(side)}HG")


def release(side: Side) -> AddForce:
    """Let go."""
    return AddForce(f"{letter(side)}HR")


def letter(side: Side) -> str:
    """The letter that starts the codes of a hand's sensors and effectors."""
    if side not in ("left", "right"):
        raise InvalidCommand(f'A hand is "left" or "right", not {side!r}.')
    return side[0].upper()


def _amount(value: Force) -> Amount:
    return str(value) if isinstance(value, Expression) else value
