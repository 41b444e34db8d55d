"""The proxy: pass bytes between any controller and any world, and record them."""

import asyncio
import functools
import os

from mocks.server import MAX_UNREAD, Client, Server, Service
from mocks.tap import QUIET, Tap
from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.client.world import connect
from pagiclient.connection.link import Link
from pagiclient.errors import ConnectionFailed
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.framing import to_bytes
from pagiclient.recording import Recorder

_HANDOVER = 1.0  # seconds that a new controller waits for the last one to finish leaving


class Relay(Service):
    """Takes one controller at a time, since each connection is a segment of one file."""

    def __init__(self, recorder: Recorder, host: str, port: int, timeout: float) -> None:
        self._recorder = recorder
        self._upstream = host, port
        self._timeout = timeout
        self._turn = asyncio.Lock()
        self._tap: Tap | None = None

    async def start(self) -> None:
        async with connect(*self._upstream, timeout=self._timeout) as world:
            self.dialect, self.source, self._origin = world.dialect, world.source, world.origin

    async def run(self) -> None:
        while True:
            await asyncio.sleep(QUIET)
            if self._tap is not None:
                self._tap.write_if_due()

    async def attend(self, client: Client) -> None:
        try:
            await asyncio.wait_for(self._turn.acquire(), _HANDOVER)
        except TimeoutError:
            raise ConnectionFailed("the proxy records one controller at a time.") from None
        try:
            link = await Link.open(*self._upstream, self._timeout)
            try:
                await self._relay(client, link)
            finally:
                await link.close()  # gently, however the controller left
        finally:
            self._turn.release()

    def finish(self, error: BaseException | None) -> None:
        self._recorder.close()

    async def _relay(self, client: Client, link: Link) -> None:
        begin = functools.partial(self._recorder.begin, self.dialect, self.source, self._origin)
        tap = self._tap = Tap(self._recorder, CODECS[self.dialect], begin)

        def pass_down(lines: list[str]) -> None:
            link.hurry()
            tap.received(lines)
            client.write(to_bytes(lines))

        link.on_lines, link.on_end = pass_down, lambda error: client.hang_up()
        try:
            while link.error is None and (data := await client.read()):
                tap.sent(data)
                if link.send_bytes(data) > MAX_UNREAD:
                    raise ConnectionFailed("it sends faster than the world reads.")
        finally:
            self._tap = None
            tap.finish()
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
) -> Server[Relay]:
    """A server that stands in for a world and records what passes, to be used in a `with` block."""
    return Server(Relay(Recorder(recording), world_host, world_port, timeout), host, port)
