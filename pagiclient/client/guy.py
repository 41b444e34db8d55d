"""PAGI guy: a round body with two hands on ropes."""

from typing import TYPE_CHECKING, Literal

from pagiclient import actions
from pagiclient.actions import Force
from pagiclient.client import steering
from pagiclient.client.channel import Part
from pagiclient.errors import InvalidCommand
from pagiclient.protocol.commands import Find, Say, Sense, Side
from pagiclient.protocol.messages import Angle, Effect, Found, Vector, VisionMap

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MAP_CODES = {"detailed": "MDN", "peripheral": "MPN"}


class Guy(Part):
    """PAGI guy, whom you reach as `world.guy`. He is a round body with two hands on ropes.

    Lengths are in world units, and his body is about 2.3 units wide. Angles are in degrees,
    anticlockwise. Forces and hand positions are in his own frame, which turns with him.

    `walk_to`, `move_hand`, `turn_to` and `settle` steer him over many round trips, and each says
    what cancelling does. The other calls send one command. If one of those is cancelled before it
    is sent, it is withdrawn, and otherwise it still runs. `World` lists the errors that all share.
    """

    async def position(self) -> Vector:
        """Where his centre is, in world units."""
        return await self._channel.ask(Sense("BP"), Vector)

    async def velocity(self) -> Vector:
        """How fast his body moves, in units a second."""
        return await self._channel.ask(Sense("S"), Vector)

    async def angle(self) -> float:
        """How far he is turned from upright, in degrees anticlockwise."""
        return (await self._channel.ask(Sense("A"), Angle)).degrees

    async def hand_position(self, side: Side) -> Vector:
        """Where a hand is.

        Args:
            side: "left" or "right".

        Returns:
            The hand's position in world units, measured from his centre in his own frame.
        """
        return await self._channel.ask(Sense(f"{actions.letter(side)}P"), Vector)

    async def look(
        self, field: Literal["detailed", "peripheral"] = "detailed"
    ) -> "NDArray[np.str_]":
        """What he sees in one of his two visual fields.

        Args:
            field: "detailed" is a small field just above him, with 21 rows of 31 cells.
                "peripheral" is a wide one, with 11 rows of 16 cells.

        Returns:
            The name that each cell sees, or "" for nothing. Index it as `[row, column]`, with
            row 0 at the bottom and column 0 on the left. A notebook shows it as a picture.

        Raises:
            InvalidCommand: There is no such field.
        """
        if field not in _MAP_CODES:
            raise InvalidCommand(f'A visual field is "detailed" or "peripheral", not {field!r}.')
        from pagiclient.vision import SeenNames  # NumPy is slow to load

        return (await self._channel.ask(Sense(_MAP_CODES[field]), VisionMap)).array.view(SeenNames)

    async def find(self, name: str, fields: Literal["D", "P", "PD"] = "PD") -> tuple[str, ...]:
        """Search his visual fields for a thing.

        Args:
            name: The thing's name, such as "apple".
            fields: "D" for the detailed field, "P" for the peripheral one, or "PD" for both.

        Returns:
            The codes of the cells that see it, such as "P8.2". There may be none.
        """
        return (await self._channel.ask(Find(name, fields), Found)).cells

    async def push(self, x: Force, y: Force) -> None:
        """Push his body for one physics step of 0.02 s.

        Args:
            x: The force to his own right, as a number or an `Expression`. A force of 2,500 adds
                one unit a second.
            y: The force towards his own top.
        """
        await self._channel.do(actions.push(x, y))

    async def push_hand(self, side: Side, x: Force, y: Force) -> None:
        """Push a hand for one physics step of 0.02 s. That pushes his body the other way.

        Args:
            side: "left" or "right".
            x: The force to his own right, as a number or an `Expression`. A force of 50 adds one
                unit a second.
            y: The force towards his own top.
        """
        await self._channel.do(actions.push_hand(side, x, y))

    async def turn(self, degrees: Force) -> None:
        """Turn him at once.

        Args:
            degrees: How far to turn from his present angle, anticlockwise.
        """
        await self._channel.do(actions.turn(degrees))

    async def jump(self) -> bool:
        """Jump, if something is underfoot.

        Returns:
            Whether he jumped.
        """
        return (await self._channel.ask(actions.jump(), Effect)).ok

    async def grip(self, side: Side) -> None:
        """Take hold of the loose object under a hand's centre.

        The world does not say whether there was one.

        Args:
            side: "left" or "right".
        """
        await self._channel.do(actions.grip(side))

    async def release(self, side: Side) -> None:
        """Let go of what a hand holds.

        Args:
            side: "left" or "right".
        """
        await self._channel.do(actions.release(side))

    async def say(self, text: str, seconds: float = 3.0, x: float = 0.0, y: float = 1.5) -> None:
        """Show a speech bubble above his head.

        Args:
            text: The words, in plain ASCII. The text dialect allows no comma.
            seconds: How long it stays. The world rounds this to a whole number.
            x: How far to the right of his centre the bubble's tip is, in world units.
            y: How far above his centre the tip is.

        Raises:
            InvalidCommand: The text cannot be sent, or `seconds` would be rounded to 0.
        """
        await self._channel.do(Say(text, "P", seconds, x, y))

    async def walk_to(self, x: float, *, tolerance: float = 0.1, max_trips: int = 1500) -> Vector:
        """Move sideways to a place, and stop there. If cancelled, he slides on without braking.

        Args:
            x: Where his centre should be, in world units.
            tolerance: How near is near enough, in world units.
            max_trips: How many round trips to try for. 70 take about a second.

        Returns:
            Where he stands.

        Raises:
            GoalNotReached: He was not there after `max_trips`. Something may be in his way.
        """
        return await steering.walk_to(self._channel, x, tolerance, max_trips)

    async def move_hand(
        self, side: Side, x: float, y: float, *, tolerance: float = 0.1, max_trips: int = 500
    ) -> Vector:
        """Bring a hand to a point.

        It can lift a gripped item of mass 25 at 70 round trips a second, and of mass 7 at 15. The
        hand is held up only while the call runs, so the item drops once the call returns or is
        cancelled.

        Args:
            side: "left" or "right".
            x: How far to his own right the point is, in world units from his centre.
            y: How far towards his own top the point is.
            tolerance: How near is near enough, in world units.
            max_trips: How many round trips to try for. 70 take about a second.

        Returns:
            Where the hand is, measured from his centre.

        Raises:
            GoalNotReached: The point is out of reach, or the hand is held back.
        """
        return await steering.move_hand(self._channel, side, x, y, tolerance, max_trips)

    async def turn_to(self, degrees: float) -> float:
        """Turn him to an angle. If cancelled, he stays as far as he has been turned.

        Args:
            degrees: The angle, anticlockwise from upright.

        Returns:
            The angle that he senses afterwards, in degrees.

        Raises:
            GoalNotReached: He did not reach that angle.
        """
        return await steering.turn_to(self._channel, degrees)

    async def settle(self, *, max_trips: int = 700) -> Vector:
        """Brake, and wait until he is at rest. If cancelled, he stops braking.

        Args:
            max_trips: How many round trips to try for. 70 take about a second.

        Returns:
            Where he stands.

        Raises:
            GoalNotReached: He was still moving after `max_trips`.
        """
        return await steering.settle(self._channel, max_trips)
