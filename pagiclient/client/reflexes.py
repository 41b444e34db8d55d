"""States and reflexes: the little program that the world runs for us, once a frame."""

import math
from collections.abc import Iterable

from pagiclient.client.channel import Channel
from pagiclient.errors import InvalidCommand
from pagiclient.protocol import commands as c
from pagiclient.protocol.expressions import Condition
from pagiclient.protocol.messages import Listing


class States:
    """Named flags for reflexes to test. All clients share them, and they outlive a connection.

    `World` lists the errors that all calls share, and says what cancelling does.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def set(self, name: str, seconds: float | None = None) -> None:
        """Set a state, for good or for `seconds`. Raises `InvalidCommand` unless that is over 0."""
        if seconds is not None and not 0 < seconds < math.inf:
            raise InvalidCommand(f"A state cannot last for {seconds} s.")
        milliseconds = -1 if seconds is None else max(1, round(seconds * 1000))
        await self._channel.do(c.SetState(name, milliseconds))

    async def clear(self, name: str) -> None:
        """Unset a state, whether or not it is set."""
        await self._channel.do(c.SetState(name, 0))

    async def active(self) -> tuple[str, ...]:
        """The names of the states that are set."""
        return (await self._channel.ask(c.ListStates(), Listing)).names


class Reflexes:
    """Rules that the world applies by itself. Ours are removed when the connection closes.

    `World` lists the errors that all calls share, and says what cancelling does.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def add(
        self, name: str, when: Condition, do: Iterable[c.Command] = (), *, once: bool = False
    ) -> None:
        """Run the commands in `do` in every frame in which `when` holds, or only in the first.

        It replaces any reflex of the same name. `ReflexFired` and the commands' replies go to
        `World.events`.

        Raises `InvalidCommand` for a condition that could stall the world, or an action that this
        dialect cannot run. If it is cancelled after it was sent, the reflex is set, and is ours.
        """
        if not isinstance(when, Condition):
            raise InvalidCommand(f"Build the condition with aspect(), state() or ALWAYS: {when!r}.")
        steps = (*do, c.RemoveReflex(name)) if once else tuple(do)
        await self._channel.do(c.SetReflex(name, when.terms, steps))

    async def remove(self, name: str) -> None:
        """Remove a reflex. Raises `CommandFailed` if there is none of that name."""
        await self._channel.do(c.RemoveReflex(name))

    async def active(self) -> tuple[str, ...]:
        """The names of all reflexes, other clients' too."""
        return (await self._channel.ask(c.ListReflexes(), Listing)).names
