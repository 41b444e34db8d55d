"""PAGI guy: a round body with two hands on ropes."""

from typing import TYPE_CHECKING, Literal

from pagiclient import actions
from pagiclient.actions import Force
from pagiclient.client import steering
from pagiclient.client.channel import Channel
from pagiclient.errors import InvalidCommand
from pagiclient.protocol.commands import Find, Say, Sense, Side
from pagiclient.protocol.messages import Angle, Effect, Found, Vector, VisionMap

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MAP_CODES = {"detailed": "MDN", "peripheral": "MPN"}


class Guy:
    """Angles are in degrees, anticlockwise. A force acts for one step of 0.02 s.

    Forces and hand positions are in his own frame, which turns with him. A helper that steers
    him raises `GoalNotReached` after `max_trips` round trips, of which 70 take about a second.
    Cancelling one stops its pushes, but does not brake him. `World` lists the errors that all
    calls share, and says what cancelling the others does.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def position(self) -> Vector:
        """Where his centre is."""
        return await self._channel.ask(Sense("BP"), Vector)

    async def velocity(self) -> Vector:
        """How fast his body moves."""
        return await self._channel.ask(Sense("S"), Vector)

    async def angle(self) -> float:
        """How far he is turned from upright."""
        return (await self._channel.ask(Sense("A"), Angle)).degrees

    async def hand_position(self, side: Side) -> Vector:
        """Where a hand is, seen from his centre."""
        return await self._channel.ask(Sense(f"{actions.letter(side)}P"), Vector)

    async def look(
        self, field: Literal["detailed", "peripheral"] = "detailed"
    ) -> "NDArray[np.str_]":
        """The names that he sees, as `[row, column]` from the bottom left; "" for nothing.

        The detailed field has 21 rows of 31, and the peripheral one 11 rows of 16. Any other
        `field` raises `InvalidCommand`.
        """
        if field not in _MAP_CODES:
            raise InvalidCommand(f'A visual field is "detailed" or "peripheral", not {field!r}.')
        return (await self._channel.ask(Sense(_MAP_CODES[field]), VisionMap)).array

    async def find(self, name: str, fields: Literal["D", "P", "PD"] = "PD") -> tuple[str, ...]:
        """The codes of the detailed (D) and peripheral (P) cells that see `name`."""
        return (await self._channel.ask(Find(name, fields), Found)).cells

    async def push(self, x: Force, y: Force) -> None:
        """Push his body. A force of 2,500 adds one unit a second."""
        await self._channel.do(actions.push(x, y))

    async def push_hand(self, side: Side, x: Force, y: Force) -> None:
        """Push a hand, and so his body the other way. A force of 50 adds one unit a second."""
        await self._channel.do(actions.push_hand(side, x, y))

    async def turn(self, degrees: Force) -> None:
        """Turn him by this much, at once."""
        await self._channel.do(actions.turn(degrees))

    async def jump(self) -> bool:
        """Jump, if something is underfoot; return whether he did."""
        return (await self._channel.ask(actions.jump(), Effect)).ok

    async def grip(self, side: Side) -> None:
        """Hold the loose object under a hand's centre. The world does not say if there was one."""
        await self._channel.do(actions.grip(side))

    async def release(self, side: Side) -> None:
        """Let go."""
        await self._channel.do(actions.release(side))

    async def say(self, text: str, seconds: float = 3.0, x: float = 0.0, y: float = 0.0) -> None:
        """Show a speech bubble. The world rounds `seconds` to a whole number.

        Raises `InvalidCommand` if that would be 0, or if the text is not plain ASCII or, in the
        text dialect, holds a comma.
        """
        await self._channel.do(Say(text, "P", seconds, x, y))

    async def walk_to(self, x: float, *, tolerance: float = 0.1, max_trips: int = 1500) -> Vector:
        """Move sideways to `x` and stop there. Returns where he stands.

        Raises `GoalNotReached` if something is in his way. If cancelled, he slides on.
        """
        return await steering.walk_to(self._channel, x, tolerance, max_trips)

    async def move_hand(
        self, side: Side, x: float, y: float, *, tolerance: float = 0.1, max_trips: int = 500
    ) -> Vector:
        """Bring a hand to a point, seen from his centre. Returns where the hand is.

        It can lift a gripped item of mass 3 or less, which drops once the call returns or is
        cancelled. Raises `GoalNotReached` if the point is out of reach or the hand is held back.
        """
        return await steering.move_hand(self._channel, side, x, y, tolerance, max_trips)

    async def turn_to(self, degrees: float) -> float:
        """Turn him to an angle. Returns the angle that he senses, or raises `GoalNotReached`."""
        return await steering.turn_to(self._channel, degrees)

    async def settle(self, *, max_trips: int = 700) -> Vector:
        """Brake, and wait until he is at rest. Returns where he stands.

        Raises `GoalNotReached` if he keeps moving. If cancelled, he stops braking.
        """
        return await steering.settle(self._channel, max_trips)
