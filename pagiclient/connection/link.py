"""Lines out and lines in: what every link to a world offers, and the link over a socket."""

import abc
import asyncio
import contextlib
import ipaddress
import socket
from collections.abc import Callable
from typing import Self, cast

from pagiclient.errors import ConnectionFailed, PagiError, ProtocolError
from pagiclient.protocol.framing import LineFramer, to_bytes

QUIET_SECONDS = 0.1  # of silence, after which no more lines are expected
LONGEST_GOODBYE = 2.0

_WHY_REFUSED = (
    "Is PAGI World running? Its 2018 build listens only after you click Load Main Task on the "
    "title screen. It binds only the first IPv4 address of its machine's host name, often a LAN "
    "address or 127.0.1.1: give that as the host. To work without it, run `pagi sim`."
)


class Link(abc.ABC):
    """Carries lines to and from a world, over a socket or within this process.

    It calls `on_lines` with the lines that arrive. When no more can arrive, it calls `on_end` once
    with the reason. It never calls either from within `send`.
    """

    def __init__(self, address: str) -> None:
        self.address = address
        self.on_lines: Callable[[list[str]], object] = _ignore
        self.on_send: Callable[[list[str]], object] = _ignore
        self.on_end: Callable[[PagiError], object] = _ignore
        self.error: PagiError | None = None
        self._framer = LineFramer()

    @abc.abstractmethod
    def is_local(self) -> bool:
        """Whether the world is on this machine, and so sees the same files."""

    def send(self, requests: list[str]) -> None:
        self.on_send(requests)
        self.send_bytes(to_bytes(requests))

    @abc.abstractmethod
    def send_bytes(self, data: bytes) -> int:
        """Write bytes. Returns how many are still waiting to go out."""

    def quick_ack(self) -> bool:
        """Acknowledge what has arrived, without a write. Returns False if the system cannot."""
        return True  # only TCP holds lines back

    async def close(self) -> None:
        """Leave. No callback is called after this has begun."""
        self.on_lines = self.on_end = _ignore

    def feed(self, data: bytes | memoryview) -> None:
        """Take bytes that the world has sent."""
        try:
            self.on_lines(self._framer.feed(data))
        except ProtocolError as error:
            self._end(ProtocolError(f"Cannot go on with {self.address}: {error}"))
        except PagiError as error:
            self._end(error)

    def feed_eof(self) -> None:
        """Hear that the world has closed the connection."""
        advice = "Check that the world is still running, then connect again."
        self._end(ConnectionFailed(f"The world at {self.address} closed the connection. {advice}"))

    def _end(self, error: PagiError) -> None:
        if self.error is None:
            self.error, self.on_lines = error, _ignore
            self.on_end(error)


class SocketLink(Link, asyncio.BufferedProtocol):
    """A link over TCP."""

    _transport: asyncio.Transport

    def __init__(self, address: str) -> None:
        super().__init__(address)
        self._buffer = memoryview(bytearray(2**16))
        self._heard = asyncio.Event()

    @classmethod
    async def open(cls, host: str, port: int, timeout: float) -> Self:
        address = f"{host}:{port}"
        try:
            async with asyncio.timeout(timeout):
                loop = asyncio.get_running_loop()
                _, link = await loop.create_connection(lambda: cls(address), host, port)
        except (socket.gaierror, UnicodeError) as error:
            raise ConnectionFailed(f"The host name {host!r} cannot be found.") from error
        except OverflowError as error:
            raise ConnectionFailed(
                f"{port} is not a port number. Ports go from 0 to 65535."
            ) from error
        except OSError as error:
            raise ConnectionFailed(f"Nothing answers at {address}. {_WHY_REFUSED}") from error
        return link

    def is_local(self) -> bool:
        ours, theirs = (self._transport.get_extra_info(end)[0] for end in ("sockname", "peername"))
        return bool(ours == theirs) or ipaddress.ip_address(theirs).is_loopback

    def send_bytes(self, data: bytes) -> int:
        self._transport.write(data)
        return self._transport.get_write_buffer_size()

    def quick_ack(self) -> bool:
        if (option := getattr(socket, "TCP_QUICKACK", None)) is None:
            return False
        try:
            self._transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, option, 1)
        except OSError:
            return False
        return True

    async def close(self) -> None:
        """Read until the world is quiet, and only then close.

        Closing with lines unread resets the connection. PAGI World is then silent to later clients.
        """
        await super().close()
        try:
            with contextlib.suppress(OSError):  # which includes either time-out
                async with asyncio.timeout(LONGEST_GOODBYE):
                    self._transport.write_eof()
                    while not self._transport.is_closing():
                        self._heard.clear()
                        async with asyncio.timeout(QUIET_SECONDS):
                            await self._heard.wait()
        finally:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._heard.set()
        self.feed(self._buffer[:nbytes])

    def connection_lost(self, exc: Exception | None) -> None:
        self._heard.set()
        self.feed_eof()


def _ignore(_: object) -> None:
    pass
