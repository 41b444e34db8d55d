"""States and reflexes: the little program that the world runs for us, once a frame."""

import math
from collections.abc import Iterable

from pagiclient.client.channel import Part
from pagiclient.errors import InvalidCommand
from pagiclient.protocol import commands as c
from pagiclient.protocol.expressions import Condition
from pagiclient.protocol.messages import Listing


class States(Part):
    """Named flags that reflexes can test, which you reach as `world.states`.

    All clients share them, and they stay set after you disconnect.

    Each call sends one command. If it is cancelled before it is sent, it is withdrawn, and
    otherwise it still runs. `World` lists the errors that all calls share.
    """

    async def set(self, name: str, seconds: float | None = None) -> None:
        """Set a state.

        Args:
            name: The state's name. It cannot start with "-", or hold ",", ";" or "|".
            seconds: How long it lasts, above 0 and up to 24 days. None means until it is cleared.

        Raises:
            InvalidCommand: The name or the time cannot be used.
        """
        if seconds is not None and not 0 < seconds < math.inf:
            raise InvalidCommand(f"A state cannot last for {seconds} s.")
        milliseconds = -1 if seconds is None else max(1, round(seconds * 1000))
        await self._channel.do(c.SetState(name, milliseconds))

    async def clear(self, name: str) -> None:
        """Clear a state. It is no error if the state was not set.

        Args:
            name: The state's name.
        """
        await self._channel.do(c.SetState(name, 0))

    async def active(self) -> tuple[str, ...]:
        """The names of the states that are set."""
        return (await self._channel.ask(c.ListStates(), Listing)).names


class Reflexes(Part):
    """Rules that the world applies by itself, which you reach as `world.reflexes`.

    Your reflexes are removed when your connection closes.

    Each call sends one command. If it is cancelled before it is sent, it is withdrawn, and
    otherwise it still runs. `World` lists the errors that all calls share.
    """

    async def add(
        self, name: str, when: Condition, do: Iterable[c.Command] = (), *, once: bool = False
    ) -> None:
        """Have the world run some commands in every frame in which a condition holds.

        Each firing sends a `ReflexFired` and the commands' replies to `World.events`. If this
        call is cancelled after it was sent, the reflex is set, and is removed with your others.

        Args:
            name: What to call it. It replaces any reflex of the same name.
            when: The condition. Build it with `aspect` or `state`, or use `ALWAYS`.
            do: Up to 1,000 commands from `pagiclient.actions`.
            once: Remove the reflex after it has fired for the first time.

        Raises:
            InvalidCommand: The condition could stall the world, or a reflex cannot run one of
                the commands in this world's dialect.
        """
        if not isinstance(when, Condition):
            raise InvalidCommand(f"Build the condition with aspect(), state() or ALWAYS: {when!r}.")
        steps = (*do, c.RemoveReflex(name)) if once else tuple(do)
        await self._channel.do(c.SetReflex(name, when.terms, steps))

    async def remove(self, name: str) -> None:
        """Remove a reflex.

        Args:
            name: The reflex's name.

        Raises:
            CommandFailed: No reflex has this name.
        """
        await self._channel.do(c.RemoveReflex(name))

    async def active(self) -> tuple[str, ...]:
        """The names of all reflexes, including those of other clients."""
        return (await self._channel.ask(c.ListReflexes(), Listing)).names
