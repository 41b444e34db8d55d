"""Get the rest of a batch's replies out of the world without waiting for our system.

The world sends its first line, and holds the others back until that one is acknowledged (Nagle's
algorithm). A silent client's system delays this by 40 to 200 ms. `TCP_QUICKACK` acknowledges at
once. Where that is missing, we write an empty line, which carries the acknowledgement. But a
write while the world is still sending can lose a line, so we wait until it must have finished.
"""

import asyncio
import socket

from pagiclient.connection.timer import PreciseTimer

_SECONDS_PER_LINE = 0.0012  # the world waits 1 ms before each, for each client
_MARGIN = 0.001


class Acknowledger:
    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._socket = transport.get_extra_info("socket")
        self._timer = None if self._quick_ack() else PreciseTimer(self._write_empty_line)

    def expect(self, lines: int | None) -> None:
        """Some lines have come, and this many more are due. With None, nothing is written."""
        if self._timer is None:
            self._quick_ack()
        elif lines is not None:
            self._timer.start(lines * _SECONDS_PER_LINE + _MARGIN)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def close(self) -> None:
        if self._timer is not None:
            self._timer.close()

    def _quick_ack(self) -> bool:
        if (option := getattr(socket, "TCP_QUICKACK", None)) is None:
            return False
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, option, 1)
        except OSError:
            return False
        return True

    def _write_empty_line(self) -> None:
        self._transport.write(b"\n")
