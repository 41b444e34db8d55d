"""Open a connection to a world, and leave it in a way that does the world no harm."""

import contextlib
import functools
import os
from collections.abc import AsyncIterator, Awaitable, Callable

from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.client.blocks import Connection
from pagiclient.client.world import World
from pagiclient.connection.batcher import Batcher
from pagiclient.connection.handshake import do_handshake, start_recording
from pagiclient.connection.link import Link, SocketLink
from pagiclient.errors import InvalidCommand, PagiError
from pagiclient.protocol.commands import RemoveReflex
from pagiclient.recording import Recorder


def connect(
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    *,
    timeout: float = 5.0,
    record: str | os.PathLike[str] | Recorder | None = None,
) -> contextlib.AbstractAsyncContextManager[World]:
    """Connect to PAGI World, or to one of the servers in `mocks`. Use it with `async with`.

    It finds out which dialect the world speaks. When the block ends, your reflexes are removed
    and the connection is closed properly. That also happens after an error, or if it is cancelled.

    Args:
        host: The name or address of the world's machine.
        port: The port that the world listens on.
        timeout: How many seconds any one round trip may take. It must be above 0.
        record: A new `.jsonl` or `.jsonl.gz` file in which to record the session.

    Returns:
        A context manager, which gives the connected `World`.

    Raises:
        ConnectionFailed: Nothing answers at that address.
        WorldTimeout: The world accepted the connection, but is silent.
        ProtocolError: The world cannot be understood.
        RecordingError: The file `record` already exists, or cannot be written.
        InvalidCommand: The timeout is not above 0.
    """
    open_link = functools.partial(SocketLink.open, host, port, timeout)
    return Connection(connect_over(open_link, timeout=timeout, record=record))


@contextlib.asynccontextmanager
async def connect_over(
    open_link: Callable[[], Awaitable[Link]],
    *,
    timeout: float,
    record: str | os.PathLike[str] | Recorder | None,
) -> AsyncIterator[World]:
    """What `connect` does, over any kind of link."""
    if not timeout > 0:
        raise InvalidCommand(f"The timeout must be above 0 seconds, not {timeout}.")
    async with contextlib.AsyncExitStack() as stack:
        if record is not None and not isinstance(record, Recorder):
            record = stack.enter_context(Recorder(record))
        cleanup = stack.enter_context(contextlib.ExitStack())  # runs after the link has closed
        link = await open_link()
        stack.push_async_callback(link.close)
        peer = await do_handshake(link, timeout)
        batcher = peer.batcher
        stack.callback(batcher.stop)
        if record is not None:
            await start_recording(peer, record)
        world = World(peer, cleanup)
        batcher.receive([*map(batcher.codec.render, peer.early_events)])
        stack.push_async_callback(_remove_own_reflexes, batcher)
        yield world


async def _remove_own_reflexes(batcher: Batcher) -> None:
    if batcher.recorder and batcher.recorder.failure:
        batcher.recorder = None  # so that a full disk does not keep our reflexes running
    batcher.state.calls.withdraw_unsent()  # so that no reflex is set after we have listed them
    if removals := [RemoveReflex(name) for name in batcher.state.ownership.reflexes]:
        with contextlib.suppress(PagiError):  # if the world has gone, there is nothing to remove
            await batcher.submit(removals)
