"""A server's side of one connection."""

import asyncio
import contextlib
import logging
import socket

MAX_UNREAD = 2**24  # bytes that may wait for a client that has stopped reading
_log = logging.getLogger(__name__)


class Client:
    """One accepted connection. Nothing that its peer does makes these calls raise."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.was_reset = self.was_dropped = False
        self._reader, self._writer = reader, writer

    async def read(self) -> bytes:
        """The next bytes, or none once the client has gone."""
        try:
            return await self._reader.read(2**16)
        except OSError:
            self.was_reset = True
            return b""

    def write(self, data: bytes) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > MAX_UNREAD:
            _log.warning("Dropped a client that stopped reading. PAGI World would have frozen.")
            self.drop()
        if not self.is_gone():
            transport.write(data)

    async def drain(self) -> None:
        with contextlib.suppress(OSError):
            await self._writer.drain()

    def use_nagle(self) -> None:
        with contextlib.suppress(OSError):
            raw = self._writer.get_extra_info("socket")
            raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 0)

    def is_gone(self) -> bool:
        return self._writer.is_closing()

    def drop(self) -> None:
        self.was_dropped = True
        self._writer.transport.abort()

    def hang_up(self) -> None:
        """Close once all that was written has gone out."""
        self._writer.close()

    async def close_gently(self) -> None:
        """Close, reading on for a moment: unread input would reset our last line away."""
        with contextlib.suppress(OSError):
            async with asyncio.timeout(1):
                if not self.is_gone():
                    self._writer.write_eof()
                while await self.read():
                    pass
                self.hang_up()
                await self._writer.wait_closed()
