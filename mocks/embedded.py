"""The simulator in the controller's own event loop, reached without a socket.

The same bytes pass between the same client and the same service as over TCP, so a controller and
its recording cannot tell the difference.
"""

import asyncio
import os
from contextlib import AbstractAsyncContextManager

from mocks.client import Client
from mocks.faults import Faults
from mocks.server import Service, serve
from mocks.sim.game import Game
from mocks.sim.service import Lockstep
from pagiclient import ConnectionFailed, SyncWorld, World
from pagiclient.client.blocks import Connection
from pagiclient.client.caller_loop import CallerLoop
from pagiclient.client.connecting import connect_over
from pagiclient.connection.link import Link
from pagiclient.protocol.codec import Dialect
from pagiclient.recording import Recorder
from pagiclient.scenes import TaskSource

# Seconds to wait for the service when closing. Only a fault that delays lines takes this long.
_LONGEST_GOODBYE = 1.0


class EmbeddedSimulator:
    """A simulator in lockstep that runs inside your program, with no port and no server.

    It is the quickest way to try a controller. It takes one connection at a time, and keeps its
    world from one connection to the next.

    Args:
        dialect: "text" or "json".
        task: What to start in: a `Scene`, a `.toml` or `.tsk` file, or a shipped scene's name.
        faults: What to do wrong on purpose.

    Raises:
        InputError: There is no such dialect.
        TaskFileError: The task cannot be loaded.

    Examples:
        >>> with EmbeddedSimulator().connect_sync() as world:
        ...     world.guy.jump()
        True
    """

    def __init__(
        self,
        dialect: Dialect = "text",
        *,
        task: TaskSource | None = None,
        faults: Faults | None = None,
    ) -> None:
        self._service = Lockstep(dialect, task, faults, paced=False)
        self._link: _EmbeddedLink | None = None

    def __repr__(self) -> str:
        return f"<EmbeddedSimulator: {self._service.codec.dialect}, at {self.game.world.now:.2f} s>"

    @property
    def game(self) -> Game:
        """The simulated world. It stands still between calls, so you may look at it then."""
        return self._service.game

    def connect(
        self, *, timeout: float = 5.0, record: str | os.PathLike[str] | Recorder | None = None
    ) -> AbstractAsyncContextManager[World]:
        """Connect for the length of an `async with` block, as `pagiclient.connect` does.

        Args:
            timeout: The seconds that any one round trip may take.
            record: A new `.jsonl` or `.jsonl.gz` file in which to record the session.

        Returns:
            A context manager that gives the `World`. Cancelling its block closes the connection.

        Raises:
            ConnectionFailed: Another connection to this simulator is still open.
            RecordingError: The file `record` exists.
        """
        return Connection(connect_over(self._open_link, timeout=timeout, record=record))

    def connect_sync(
        self, *, timeout: float = 5.0, record: str | os.PathLike[str] | Recorder | None = None
    ) -> SyncWorld:
        """Connect with calls that block, as `pagiclient.connect_sync` does.

        Args:
            timeout: The seconds that any one round trip may take.
            record: A new `.jsonl` or `.jsonl.gz` file in which to record the session.

        Returns:
            The world. Use it in a `with` block, or call its `close`.

        Raises:
            ConnectionFailed: Another connection to this simulator is still open.
            RecordingError: The file `record` exists.
        """
        return SyncWorld(CallerLoop(self.connect(timeout=timeout, record=record)).open())

    async def _open_link(self) -> Link:
        if self._link and self._link.is_open:
            raise ConnectionFailed(
                "An embedded simulator takes one connection at a time. Close the other one, or "
                "use mocks.simulator(), which takes several."
            )
        self._link = _EmbeddedLink(self._service)
        return self._link


class _EmbeddedLink(Link):
    """The controller's end. The service reads what it sends from a stream in memory."""

    def __init__(self, service: Service) -> None:
        super().__init__("the embedded simulator")
        loop = asyncio.get_running_loop()
        self._requests = asyncio.StreamReader()
        self._transport = _Transport(self, self._requests)
        writer = asyncio.StreamWriter(self._transport, asyncio.Protocol(), None, loop)
        self._serving = loop.create_task(serve(service, Client(self._requests, writer)))
        self._serving.add_done_callback(lambda _: self._transport.abort())

    @property
    def is_open(self) -> bool:
        return not self._serving.done()

    def is_local(self) -> bool:
        return True

    def send_bytes(self, data: bytes) -> int:
        if not self._transport.is_closing():
            self._requests.feed_data(data)
        return 0

    async def close(self) -> None:
        """A bug in the simulator is raised here, as it is at the end of a server's block."""
        await super().close()
        self._transport.abort()
        try:
            await asyncio.wait([self._serving], timeout=_LONGEST_GOODBYE)
        finally:
            self._serving.cancel()
        if self._serving.done():
            self._serving.result()


class _Transport(asyncio.Transport):
    """The service's end. What it writes reaches the link at once."""

    def __init__(self, link: Link, requests: asyncio.StreamReader) -> None:
        super().__init__()
        self._link, self._requests = link, requests
        self._closed = False

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if data:
            self._link.feed(bytes(data))

    def get_write_buffer_size(self) -> int:
        return 0

    def is_closing(self) -> bool:
        return self._closed

    def abort(self) -> None:
        if not self._closed:
            self._closed = True
            self._requests.feed_eof()
            self._link.feed_eof()

    close = abort
