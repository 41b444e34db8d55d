"""Commands as values: for a reflex's actions, and for `World.run` to send several at once."""

from pagiclient.errors import InvalidCommand
from pagiclient.protocol.commands import (
    AddForce,
    Amount,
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
    "turn",
]

Force = float | Expression


def push(x: Force, y: Force) -> AddForce:
    return AddForce("BMvec", (_amount(x), _amount(y)))


def push_hand(side: Side, x: Force, y: Force) -> AddForce:
    return AddForce(f"{letter(side)}Hvec", (_amount(x), _amount(y)))


def turn(degrees: Force) -> AddForce:
    return AddForce("BR", (_amount(degrees),))


def jump() -> AddForce:
    return AddForce("J")


def grip(side: Side) -> AddForce:
    return AddForce(f"{letter(side)}HG")


def release(side: Side) -> AddForce:
    return AddForce(f"{letter(side)}HR")


def letter(side: Side) -> str:
    """The letter that starts the codes of a hand's sensors and effectors."""
    if side not in ("left", "right"):
        raise InvalidCommand(f'A hand is "left" or "right", not {side!r}.')
    return side[0].upper()


def _amount(value: Force) -> Amount:
    return str(value) if isinstance(value, Expression) else value
