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
    """A command that pushes his body for one physics step of 0.02 s.

    Args:
        x: The force to his own right. A force of 2,500 adds one unit a second.
        y: The force towards his own top.
    """
    return AddForce("BMvec", (_amount(x), _amount(y)))


def speed_up(change: float, degrees: float) -> Command:
    """A command that pushes him towards a new sideways speed, however he is turned.

    It gives half of the change, so send one in every round trip until he is fast enough.

    Args:
        change: The speed that he should gain to the world's right, in units a second.
        degrees: His present angle, anticlockwise from upright.
    """
    # Half of what is needed, since two round trips can fall within one physics step.
    force, radians = 0.5 * change * _FORCE_PER_SPEED, math.radians(degrees)
    return push(round(force * math.cos(radians), 2), round(-force * math.sin(radians), 2))


def push_hand(side: Side, x: Force, y: Force) -> AddForce:
    """A command that pushes a hand for one physics step, and so his body the other way.

    Args:
        side: "left" or "right".
        x: The force to his own right. A force of 50 adds one unit a second.
        y: The force towards his own top.

    Raises:
        InvalidCommand: There is no such side.
    """
    return AddForce(f"{letter(side)}Hvec", (_amount(x), _amount(y)))


def turn(degrees: Force) -> AddForce:
    """A command that turns him at once.

    Args:
        degrees: How far to turn, anticlockwise.
    """
    return AddForce("BR", (_amount(degrees),))


def jump() -> AddForce:
    """A command that makes him jump. Its reply is `ok` only if something was underfoot."""
    return AddForce("J")


def grip(side: Side) -> AddForce:
    """A command that takes hold of the loose object under a hand's centre.

    Args:
        side: "left" or "right".

    Raises:
        InvalidCommand: There is no such side.
    """
    return AddForce(f"{letter(side)}HG")


def release(side: Side) -> AddForce:
    """A command that lets go of what a hand holds.

    Args:
        side: "left" or "right".

    Raises:
        InvalidCommand: There is no such side.
    """
    return AddForce(f"{letter(side)}HR")


def letter(side: Side) -> str:
    """The letter that starts the codes of a hand's sensors and effectors."""
    if side not in ("left", "right"):
        raise InvalidCommand(f'A hand is "left" or "right", not {side!r}.')
    return side[0].upper()


def _amount(value: Force) -> Amount:
    return str(value) if isinstance(value, Expression) else value
