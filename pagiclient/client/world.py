"""A connected PAGI World."""

import contextlib
import functools
import logging
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pagiclient.client.blocks import EveryTrip
from pagiclient.client.channel import Channel, Outcomes
from pagiclient.client.guy import Guy
from pagiclient.client.items import Items
from pagiclient.client.reflexes import Reflexes, States
from pagiclient.connection.handshake import Peer
from pagiclient.connection.inbox import Listener
from pagiclient.connection.speed_up import SpeedUpStatus
from pagiclient.errors import Interference, PagiError, WorldTimeout
from pagiclient.protocol import commands as c
from pagiclient.protocol.codec import TEXT
from pagiclient.protocol.messages import Dropped, Message

if TYPE_CHECKING:
    from pagiclient.client.task_loader import TaskLoader
    from pagiclient.scenes import TaskSource

_Kind = TypeVar("_Kind", bound=Message)
_log = logging.getLogger(__name__)
_sense = functools.lru_cache(maxsize=1024)(c.Sense)


class World:
    """A world that you are connected to. `connect` gives you one.

    A round trip is one batch of commands and the world's replies to it. Calls that are made at
    the same time, as with `asyncio.gather`, share a round trip.

    Cancelling any call is safe. A command that has not been sent yet is withdrawn, and one that
    has been sent still runs. No other caller gets its replies.

    Each method names its own errors. Any call that sends a command can also raise those below.
    That includes the calls of `guy`, `items`, `states` and `reflexes`.

    Attributes:
        guy: PAGI guy's body, hands and eyes, as a `Guy`.
        items: The things in the world, as `Items`.
        states: The flags that reflexes can test, as `States`.
        reflexes: The rules that the world applies by itself, as `Reflexes`.
        dialect: How the world writes its messages: "text" or "json".
        source: What is at the other end: "live" for PAGI World, "sim" or "replay".
        origin: For a replay, the source that it was recorded from. Otherwise it equals `source`.
        is_local: Whether the world runs on this machine.

    Raises:
        InvalidCommand: An argument cannot be used. Nothing has been sent.
        ReplyLost: The reply never came. The command probably ran, and is not repeated.
        WorldTimeout: The world is silent. The connection stays open.
        ConnectionFailed: The connection has ended.
        RecordingError: The recording cannot be written.
    """

    def __init__(self, peer: Peer, cleanup: contextlib.ExitStack) -> None:
        self._cleanup = cleanup
        self._loader: TaskLoader | None = None
        self._batcher = peer.batcher
        self.is_local = peer.batcher.link.is_local()
        self._channel = Channel(peer.batcher, self.is_local and peer.source != "replay")
        self.dialect = peer.batcher.codec.dialect
        self.source = peer.source
        self.origin = peer.origin
        self.guy = Guy(self._channel)
        self.items = Items(self._channel)
        self.states = States(self._channel)
        self.reflexes = Reflexes(self._channel)
        self._is_closed = False
        cleanup.callback(setattr, self, "_is_closed", True)

    def __repr__(self) -> str:
        link, recorder = self._batcher.link, self._batcher.recorder
        facts = [f"source {self.source!r}", f"{self.dialect} dialect"]
        facts.append("closed" if self._is_closed or link.error else "connected")
        if recorder is not None:
            facts.append(f"recorded in {recorder.path.name!r}")
        return f"<World at {link.address}: {', '.join(facts)}>"

    async def sense(self, *codes: str) -> dict[str, Any]:
        """Read several sensors in one round trip.

        If a reading is lost, all are taken again. Cancelling changes nothing in the world.

        Args:
            *codes: The sensors to read. "BP" (position), "S" (velocity), "LP" and "RP" (the
                hands) give a `Vector`, and "A" gives an `Angle`. "B0" to "B7", "L0" to "L4" and
                "R0" to "R4" give a `Touch`. A vision cell, such as "V15.10" or "P8.2", gives a
                `Sight`. "MDN" and "MPN" give a whole visual field as a `VisionMap`.

        Returns:
            The reading for each code.

        Raises:
            InvalidCommand: There is no such sensor.
        """
        return dict(zip(codes, await self._channel.run([*map(_sense, codes)]), strict=True))

    async def run(self, *commands: c.Command) -> list[Message]:
        """Send several commands together, in order. Up to 1,024 go in one round trip.

        If a reading is lost, all are taken again, so that they come from the same moment.
        Cancelling withdraws all the commands of a round trip, or none of them.

        Args:
            *commands: Commands from `pagiclient.actions`.

        Returns:
            One reply for each command.

        Raises:
            InvalidCommand: One of the commands cannot be used, so none was sent.
            CommandFailed: The world refused a command. The others still ran.
            ReplyLost: The reply to a change was lost. It is also raised for a lost reading that
                came before a change, since that moment has passed.
        """
        return await self._channel.run(commands)

    async def attempt(
        self, *commands: c.Command, may_lose: Collection[c.Command] = ()
    ) -> list[Message | PagiError]:
        """Send commands as `run` does, but return their errors instead of raising them.

        Cancelling withdraws all the commands of a round trip, or none of them.

        Args:
            *commands: Commands from `pagiclient.actions`.
            may_lose: Those of the commands whose replies you can do without. A long round trip
                can then use the speed-up, which now and then loses a reply. The command runs all
                the same. Readings need not be listed, since they are asked for again.

        Returns:
            For each command, its reply, or a `CommandFailed` or `ReplyLost` in its place.

        Raises:
            InvalidCommand: One of the commands cannot be used, so none was sent.
        """
        return await self._channel.attempt(commands, may_lose)

    async def tick(self, trips: int = 1) -> None:
        """Let the world run for a while. Cancelling stops after the present round trip.

        Args:
            trips: How many round trips to wait. In lockstep, each is one frame of 1/70 s.

        Raises:
            WorldTimeout: The world is silent.
        """
        for _ in range(trips):
            await self._batcher.submit(())

    def every_trip(
        self,
        commands: Callable[[], Sequence[c.Command]],
        on_outcomes: Callable[[Outcomes], object],
        *,
        may_lose: bool = False,
    ) -> contextlib.AbstractContextManager[None]:
        """Add commands to the end of every round trip, for the length of a `with` block.

        Both functions run on the connection's event loop, so they must not block or call the
        world. An error in either is raised in the calls that share that round trip.

        Args:
            commands: A function that returns the commands to add. It is called as each round trip
                starts, whichever call caused the trip.
            on_outcomes: A function that is given what `attempt` would return for those commands,
                before any caller goes on. The commands are never sent again. If a reply is lost
                or the trip times out, `ReplyLost` stands in its place.
            may_lose: Whether you can do without one of these replies now and then. If not, no
                round trip that carries them uses the speed-up.
        """
        return EveryTrip(self._channel.every_trip(commands, on_outcomes, may_lose))

    def speed_up_status(self) -> SpeedUpStatus:
        """Say whether this connection uses the speed-up for long round trips. It sends nothing.

        Returns:
            The verdict so far, and how many round trips have used it and lost a line.
        """
        return self._batcher.schedule.speed_up.status

    def check_sole_control(self) -> None:
        """Make sure that no other controller has changed the world since you connected.

        It sends nothing, and judges by what was heard up to the end of your last round trip. So
        call it after you take readings and before you keep them. Clients that only read do not
        count.

        Raises:
            Interference: Another controller has changed the world.
        """
        if (change := self._batcher.state.ownership.foreign_change) is not None:
            raise Interference(
                f"Another controller is changing the world at {self._batcher.link.address}: it "
                f"answered {TEXT.render(change)[:100]!r} to a command that we did not send. "
                "Stop that controller and remove any reflex that it left, or give each controller "
                "a world of its own. Then connect again."
            )

    def events(self, timeout: float | None = None) -> AsyncIterator[Message]:
        """Listen for events, and for other messages that none of your calls asked for.

        Use it with `async for`. It starts at the first event that nobody has read, and ends when
        the connection closes. The latest 10,000 events are kept, and a listener that is further
        behind gets one `Dropped`. Cancelling a wait loses no event.

        In lockstep, listening lets no time pass in the world. Use `wait_for` or `tick` for that.

        Args:
            timeout: How many seconds to wait for each event. None waits without limit.

        Raises:
            WorldTimeout: No event came within `timeout`.
            ConnectionFailed: The connection broke. The events before that are given first.
        """
        return Listener(self._batcher.inbox, timeout)

    async def pending_events(self) -> list[Message]:
        """Take the events that have come and that nobody has read.

        It never waits, so there is nothing to cancel.

        Returns:
            The events, oldest first. The list may be empty.
        """
        return list(iter(Listener(self._batcher.inbox).poll, None))

    async def wait_for(self, kind: type[_Kind], *, max_trips: int = 700) -> _Kind:
        """Let the world run until an event of one kind comes. Other events are passed over.

        If it is cancelled, the events that it has passed over count as read. The awaited one is
        left for the next listener.

        Args:
            kind: The class of event, such as `Reward` or `Trigger`.
            max_trips: How many round trips to wait at most. 70 take about a second.

        Returns:
            The event.

        Raises:
            WorldTimeout: No such event came within `max_trips`.
        """
        listener = Listener(self._batcher.inbox)
        for trip in range(max_trips + 1):
            await self.tick(min(trip, 1))
            for message in iter(listener.poll, None):
                if isinstance(message, kind):
                    return message
                if isinstance(message, Dropped):
                    _log.warning("%d events were dropped before they were read.", message.count)
        raise WorldTimeout(f"No {kind.__name__} came within {max_trips} round trips.")

    async def print(self, text: str) -> None:
        """Write to the world's own console. If cancelled, it may still be written.

        Args:
            text: What to write.

        Raises:
            InvalidCommand: The text is not plain ASCII.
        """
        await self._channel.do(c.Print(text))

    async def say(self, text: str, seconds: float = 3.0, x: float = 0.0, y: float = 0.0) -> None:
        """Show a speech bubble that belongs to nobody. If cancelled, it may still appear.

        Args:
            text: The words, in plain ASCII. The text dialect allows no comma.
            seconds: How long it stays. The world rounds this to a whole number.
            x: The bubble's x, in world units.
            y: The bubble's y.

        Raises:
            InvalidCommand: The text cannot be sent, or `seconds` would be rounded to 0.
        """
        await self._channel.do(c.Say(text, "N", seconds, x, y))

    async def load_task(self, path: "TaskSource", *, remote: bool = False) -> None:
        """Replace everything in the world with a scene. States and reflexes stay.

        The world empties itself before it opens a file. So for a world on this machine, the file
        is checked here first. If loading fails all the same, PAGI guy is given the stock floor
        to stand on. A cancelled call may leave the scene partly loaded, and puts no floor back.

        Args:
            path: A `.tsk` file. A world on this machine also takes a `Scene`, a `.toml` file, or
                the name of a shipped scene, such as "jar".
            remote: Send the path unchecked, for a file that only the world can see.

        Raises:
            InvalidCommand: The `.tsk` file is missing, or the scene cannot reach the world.
            TaskFileError: The file is not a task.
            CommandFailed: The world could not load it.
        """
        if self._loader is None:
            from pagiclient.client.task_loader import TaskLoader  # slow to load

            self._loader = TaskLoader(self._channel, self.source, self.origin)
            self._cleanup.callback(self._loader.close)
        await self._loader.load(path, remote)

    async def mark(self, name: str, /, **data: object) -> None:
        """Put a note of your own in the recording. Without a recording, it does nothing.

        It sends nothing and never waits, so there is nothing to cancel.

        Args:
            name: What kind of note it is. Names that start with "pagi:" are taken.
            **data: The values to keep with it: numbers, text, lists and dictionaries.

        Raises:
            RecordingError: A value cannot be written as JSON, or the file cannot be written.
        """
        if self._batcher.recorder is not None:
            self._batcher.recorder.mark(name, data)
