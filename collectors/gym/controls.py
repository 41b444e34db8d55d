"""What the numbers of an action mean, and the commands that they become."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from collectors.gym.pacing import Forces
from pagiclient import Command, Effect, InputError, Message, PagiError, actions
from pagiclient.constants import FRAME
from pagiclient.protocol.commands import Side

BODY_FORCE = 1000.0  # about twice his weight, and three times the floor's friction
HAND_FORCE = 50.0
TURN_SPEED = 180.0  # degrees a second

EXTRAS = {"grip": ("left_grip", "right_grip"), "jump": ("jump",), "turn": ("turn",)}
_PUSHES = ("body_x", "body_y", "left_x", "left_y", "right_x", "right_y")
_SIDES: tuple[Side, ...] = "left", "right"
# What an action of 1 sends in one frame. The turn is listed with the forces because, like them, it
# must be larger when a step lasts longer.
_SCALES: Forces = np.array([BODY_FORCE] * 2 + [HAND_FORCE] * 4 + [TURN_SPEED * FRAME])
AT_REST = np.zeros(_SCALES.shape)

Action = dict[str, float]


class Controls:
    """Reads actions, and remembers the state of his hands and his jump between steps.

    An action is six forces, and then the chosen `EXTRAS` in the order of that table.
    """

    def __init__(self, extras: Collection[str]) -> None:
        self.names = [*_PUSHES, *(n for e, names in EXTRAS.items() if e in extras for n in names)]
        self.restart()

    def restart(self) -> None:
        """Begin an episode, with open hands."""
        self._closed = dict.fromkeys(_SIDES, False)
        self._has_just_jumped = False

    def read(self, given: ArrayLike) -> Action:
        """Name each number of an action, and clip it. Raises `InputError` if it is malformed."""
        try:
            shares: NDArray[np.float64] = np.asarray(given, float)
        except (TypeError, ValueError):
            shares = np.empty(0)
        numbers = shares.tolist()
        if shares.shape != (len(self.names),) or not all(map(math.isfinite, numbers)):
            raise InputError(
                f"An action must be {len(self.names)} finite numbers, each from -1 to 1, not "
                f"{given!r}."
            )
        clipped = [1.0 if number > 1 else -1.0 if number < -1 else number for number in numbers]
        return dict(zip(self.names, clipped, strict=True))

    def switches(self, action: Action) -> list[Command]:
        """The grips, releases and jump to send in this frame. Pass their outcomes to `note`."""
        commands: list[Command] = []
        for side in _SIDES:
            if (closed := action.get(f"{side}_grip", 0) > 0) != self._closed[side]:
                self._closed[side] = closed
                commands.append(actions.grip(side) if closed else actions.release(side))
        # Two frames can share one step of the physics, and a jump in each would double the force.
        if action.get("jump", 0) > 0 and not self._has_just_jumped:
            commands.append(actions.jump())
        return commands

    def note(self, switches: Sequence[Command], outcomes: Sequence[Message | PagiError]) -> None:
        """Remember whether he jumped. If the reply was lost, assume that he did."""
        self._has_just_jumped = bool(switches) and any(
            command == actions.jump() and not (isinstance(outcome, Effect) and not outcome.ok)
            for command, outcome in zip(switches, outcomes, strict=False)
        )


def forces_of(action: Action) -> Forces:
    """The six forces and the degrees of turn that an action asks for in one frame."""
    return _SCALES * [action.get(name, 0.0) for name in (*_PUSHES, "turn")]


def pushes(forces: Forces) -> list[Command]:
    """The commands that apply these forces."""
    x, y, left_x, left_y, right_x, right_y, degrees = forces.round(3).tolist()
    return [
        actions.push(x, y),
        actions.push_hand("left", left_x, left_y),
        actions.push_hand("right", right_x, right_y),
        *([actions.turn(degrees)] if degrees else []),
    ]
