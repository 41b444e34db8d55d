"""The proxy: pass bytes between any controller and any world, and record them."""

import asyncio
import functools
import os

from mocks.client import MAX_UNREAD, Client
from mocks.proxy.batches import QUIET, BatchRecorder
from mocks.server import Server, Service
from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.client.connecting import connect
from pagiclient.connection.link import Link, SocketLink
from pagiclient.errors import ConnectionFailed
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.framing import to_bytes
from pagiclient.protocol.housekeeping import JOURNAL_REQUEST
from pagiclient.recording import Recorder

_WAIT_FOR_TURN = 1.0  # seconds that a new controller waits for the last one to finish leaving


class Proxy(Service):
    """Takes one controller at a time, since each connection is a segment of one file."""

    needs_every_request = True

    def __init__(self, recorder: Recorder, host: str, port: int, timeout: float) -> None:
        self.description = f"a proxy that records {host}:{port} in {recorder.path.name!r}"
        self._recorder = recorder
        self._upstream = host, port
        self._timeout = timeout
        self._turn = asyncio.Lock()
        self._batches: BatchRecorder | None = None

    async def start(self) -> None:
        async with connect(*self._upstream, timeout=self._timeout) as world:
            self.dialect, self.source, self._origin = world.dialect, world.source, world.origin

    async def run(self) -> None:
        while True:
            await asyncio.sleep(QUIET)
            if self._batches is not None:
                self._batches.write_if_due()

    async def serve_client(self, client: Client) -> None:
        try:
            async with asyncio.timeout(_WAIT_FOR_TURN):
                await self._turn.acquire()
        except TimeoutError:
            raise ConnectionFailed("the proxy records one controller at a time.") from None
        try:
            link = await SocketLink.open(*self._upstream, self._timeout)
            try:
                await self._relay(client, link)
            finally:
                await link.close()  # properly, even if the controller did not
        finally:
            self._turn.release()

    def finish(self, error: BaseException | None) -> None:
        self._recorder.close()

    async def _relay(self, client: Client, link: Link) -> None:
        begin = functools.partial(self._recorder.begin, self.dialect, self.source, self._origin)
        codec, is_live = CODECS[self.dialect], self.source == "live"
        reads_files = is_live and link.is_local()
        batches = self._batches = BatchRecorder(self._recorder, codec, begin, reads_files)

        def pass_down(lines: list[str]) -> None:
            link.quick_ack()
            client.write(to_bytes(batches.received(lines)))

        link.on_lines, link.on_end = pass_down, lambda error: client.hang_up()
        if not is_live:
            link.send([codec.encode(JOURNAL_REQUEST)])
        try:
            while link.error is None and (data := await client.read()):
                batches.sent(data)
                if link.send_bytes(data) > MAX_UNREAD:
                    raise ConnectionFailed("it sends faster than the world reads.")
        finally:
            self._batches = None
            batches.finish()
        if link.error is not None:
            raise link.error


def proxy(
    recording: str | os.PathLike[str],
    world_host: str = DEFAULT_HOST,
    world_port: int = DEFAULT_PORT,
    *,
    timeout: float = 5.0,
    host: str = DEFAULT_HOST,
    port: int = 0,
) -> Server[Proxy]:
    """A server that stands in for a world and records what passes, to be used in a `with` block.

    Args:
        recording: A new .jsonl or .jsonl.gz file.
        world_host: The address of the world.
        world_port: The port of the world.
        timeout: How many seconds the world may take to accept a connection.
        host: The address to listen on.
        port: The port to listen on; 0 picks a free one.

    Returns:
        The server, which starts when its `with` block does. Connect your controller to it.

    Raises:
        RecordingError: The file exists, or cannot be written.
        ConnectionFailed: When the block starts, if no world answers.
    """
    return Server(Proxy(Recorder(recording), world_host, world_port, timeout), host, port)
