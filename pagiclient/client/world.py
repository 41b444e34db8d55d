"""A connected PAGI World."""

import contextlib
import functools
import logging
import os
from collections.abc import AsyncIterator, Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.client.channel import Channel, Outcomes
from pagiclient.client.guy import Guy
from pagiclient.client.items import Items
from pagiclient.client.reflexes import Reflexes, States
from pagiclient.connection.handshake import Peer, do_handshake, start_recording
from pagiclient.connection.inbox import Listener
from pagiclient.connection.link import SocketLink
from pagiclient.errors import Interference, InvalidCommand, PagiError, WorldTimeout
from pagiclient.protocol import commands as c
from pagiclient.protocol.codec import TEXT
from pagiclient.protocol.messages import Dropped, Message
from pagiclient.recording import Recorder

if TYPE_CHECKING:
    from pagiclient.client.task_loader import TaskLoader
    from pagiclient.scenes import TaskSource

_Kind = TypeVar("_Kind", bound=Message)
_log = logging.getLogger(__name__)
_sense = functools.lru_cache(maxsize=1024)(c.Sense)


class World:
    """Calls may be made from many tasks at once, and then share round trips.

    `dialect` is "text" or "json". `source` is "live", "sim" or "replay", and `origin` is the source
    that a replay was first recorded from. `is_local` says whether it runs on this machine.

    Each method names the errors of its own. Besides those, any call that sends a command, here or
    on `guy`, `items`, `states` or `reflexes`, can raise:

    - `InvalidCommand` for a bad argument. Nothing has been sent.
    - `ReplyLost` if the reply never came. The command probably ran, and is not repeated.
    - `WorldTimeout` if the world is silent. The connection stays open.
    - `ConnectionFailed` or `RecordingError` if the session cannot go on.

    Cancelling any call is safe: no other caller gets its replies. A command that has not been
    sent yet is withdrawn, and one that has been sent still runs.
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

    async def sense(self, *codes: str) -> dict[str, Any]:
        """Read sensors in one round trip. Each code maps to its kind of `Reading`.

        BP, S, LP and RP give a `Vector`; A an `Angle`; B0-B7, L0-L4 and R0-R4 a `Touch`; cells
        such as V15.10 and P8.2 a `Sight`; MDN and MPN a `VisionMap`. Any other code raises
        `InvalidCommand`. If a reading is lost, all are taken again. Cancelling changes nothing.
        """
        return dict(zip(codes, await self._channel.run([*map(_sense, codes)]), strict=True))

    async def run(self, *commands: c.Command) -> list[Message]:
        """Send commands from `pagiclient.actions` in order, in one round trip for each 1,024.

        Returns their replies. If one is invalid, none is sent. If one fails, the others still run,
        and the first `CommandFailed` is raised. If a reading is lost, all are taken again, so that
        they come from one round trip. A reading that comes before a change cannot be, and then
        `ReplyLost` is raised. Cancelling withdraws all commands of a round trip, or none.
        """
        return await self._channel.run(commands)

    async def attempt(self, *commands: c.Command) -> list[Message | PagiError]:
        """Like `run`, but `CommandFailed` and `ReplyLost` are returned in the reply's place."""
        return await self._channel.attempt(commands)

    async def tick(self, trips: int = 1) -> None:
        """Let the world run for some round trips. In lockstep, each is a frame of 1/70 s.

        Raises `WorldTimeout` if the world is silent. Cancelling stops it after the present trip.
        """
        for _ in range(trips):
            await self._batcher.submit(())

    def every_trip(
        self, commands: Callable[[], Sequence[c.Command]], on_outcomes: Callable[[Outcomes], object]
    ) -> contextlib.AbstractContextManager[None]:
        """Within a `with` block, add some commands to the end of every round trip.

        `commands` is called as each trip starts, whichever call caused it. `on_outcomes` gets
        what `attempt` would return for them, before any caller resumes. They are never asked
        again: if a reply is lost or the trip times out, `ReplyLost` stands in its place. Both
        functions run on the connection's event loop, so they must not block or call the world.
        What they raise is raised in the trip's callers.
        """
        return self._channel.every_trip(commands, on_outcomes)

    def check_sole_control(self) -> None:
        """Raise `Interference` if another controller has changed the world since we connected.

        It judges by the lines up to the end of our last round trip, and sends nothing. So call
        it after taking readings and before keeping them. Clients that only read do not count.
        """
        if (change := self._batcher.state.ownership.foreign_change) is not None:
            raise Interference(
                f"Another controller is changing the world at {self._batcher.link.address}: it "
                f"answered {TEXT.render(change)[:100]!r} to a command that we did not send. "
                "Stop that controller and remove any reflex that it left, or give each controller "
                "a world of its own. Then connect again."
            )

    def events(self, timeout: float | None = None) -> AsyncIterator[Message]:
        """Events, and lines that nobody asked for, from the first that no listener has read.

        The latest 10,000 are kept, and a listener further behind gets one `Dropped`. It ends when
        the connection closes, and raises `WorldTimeout` after `timeout` seconds of silence.
        Listening passes no time in lockstep; `wait_for` does. If the connection breaks, it raises
        `ConnectionFailed` after the last event. Cancelling a wait loses no event.
        """
        return Listener(self._batcher.inbox, timeout)

    async def pending_events(self) -> list[Message]:
        """What `events` would give now. It never waits or raises."""
        return list(iter(Listener(self._batcher.inbox).poll, None))

    async def wait_for(self, kind: type[_Kind], *, max_trips: int = 700) -> _Kind:
        """Let the world run until an event of this kind comes, passing over the others.

        Raises `WorldTimeout` after `max_trips` round trips. If it is cancelled, the events that it
        has passed over stay read, and the awaited one is left for the next listener.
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
        """Write to the world's own console. Text that is not ASCII raises `InvalidCommand`."""
        await self._channel.do(c.Print(text))

    async def say(self, text: str, seconds: float = 3.0, x: float = 0.0, y: float = 0.0) -> None:
        """Show a speech bubble that belongs to nobody, at (x, y). It raises as `Guy.say` does."""
        await self._channel.do(c.Say(text, "N", seconds, x, y))

    async def load_task(self, path: "TaskSource", *, remote: bool = False) -> None:
        """Replace the scene. States and reflexes stay.

        `path` is a `.tsk` file or, for a world on this machine, a `Scene`, a `.toml` file or the
        name of a shipped scene.

        The world empties itself before it opens a file. So if it runs on this machine, the
        file is read here first (`remote=True` skips that), and if loading fails all the same,
        PAGI guy is given the stock floor to stand on.

        Raises `InvalidCommand` for a missing `.tsk` file or a scene that cannot reach the world,
        `TaskFileError` for a file that is no task, and `CommandFailed` if the world cannot load
        it. A cancelled call puts no floor back.
        """
        if self._loader is None:
            from pagiclient.client.task_loader import TaskLoader  # slow to load

            self._loader = TaskLoader(self._channel, self.source, self.origin)
            self._cleanup.callback(self._loader.close)
        await self._loader.load(path, remote)

    async def mark(self, name: str, /, **data: object) -> None:
        """Put a note of your own in the recording, if there is one. It sends nothing.

        Raises `RecordingError` if `data` does not suit JSON, or the file cannot be written.
        """
        if self._batcher.recorder is not None:
            self._batcher.recorder.mark(name, data)

    async def _remove_own_reflexes(self) -> None:
        if self._batcher.recorder and self._batcher.recorder.failure:
            self._batcher.recorder = None  # a full disk must not leave the world streaming
        state = self._batcher.state
        state.calls.withdraw_unsent()  # so that no reflex is set after we have listed them
        if removals := [c.RemoveReflex(name) for name in state.ownership.reflexes]:
            with contextlib.suppress(PagiError):  # a dead world has no reflexes to fear
                await self._channel.attempt(removals)


@contextlib.asynccontextmanager
async def connect(
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    *,
    timeout: float = 5.0,
    record: str | os.PathLike[str] | Recorder | None = None,
) -> AsyncIterator[World]:
    """Connect to a PAGI World, or to one of our servers, in whichever dialect it speaks.

    `timeout` is how long any one round trip may take. `record` names a new `.jsonl` or
    `.jsonl.gz` file for the session. However the block ends, our reflexes are removed and the
    connection is closed gently. That includes cancelling it.

    Raises `ConnectionFailed` if nothing answers, `WorldTimeout` if the world accepts us but is
    silent, `ProtocolError` if it cannot be understood, and `RecordingError` if `record` exists.
    """
    if not timeout > 0:
        raise InvalidCommand(f"The timeout must be above 0 seconds, not {timeout}.")
    async with contextlib.AsyncExitStack() as stack:
        if record is not None and not isinstance(record, Recorder):
            record = stack.enter_context(Recorder(record))
        cleanup = stack.enter_context(contextlib.ExitStack())  # once the world has let us go
        link = await SocketLink.open(host, port, timeout)
        stack.push_async_callback(link.close)
        peer = await do_handshake(link, timeout)
        batcher = peer.batcher
        stack.callback(batcher.stop)
        if record is not None:
            await start_recording(peer, record)
        world = World(peer, cleanup)
        batcher.receive([*map(batcher.codec.render, peer.early_events)])
        stack.push_async_callback(world._remove_own_reflexes)
        yield world
