"""Get the rest of a batch's replies out of the world without waiting for our system.

The world sends its first line, and holds the others back until that one is acknowledged (Nagle's
algorithm). A silent client's system delays this by 40 to 200 ms. `TCP_QUICKACK` acknowledges at
once. Where that is missing, we write an empty line, which carries the acknowledgement. But a
write while the world is still sending can lose a line, so we wait until it must have finished.
"""

import asyncio
import socket

from pagiclient.connection.timer import PreciseTimer

_QUICKEST, _SLOWEST = 0.0012, 0.004  # seconds a line: the world waits 1 ms for each client
_MARGIN = 0.001
_SLOW_DOWN, _SPEED_UP = 1.25, 0.9995
_EARLY_IN_A_ROW = 4  # fewer are hiccups, and waiting longer for those would cost whole frames


class SendingTime:
    """How long the world takes to send lines. It grows if our writes keep coming too early."""

    def __init__(self) -> None:
        self._per_line = _QUICKEST
        self._early_in_a_row = 0

    def of(self, lines: int) -> float:
        return lines * self._per_line + _MARGIN

    def learn(self, *, was_early: bool) -> None:
        self._early_in_a_row = self._early_in_a_row + 1 if was_early else 0
        if not was_early:
            self._per_line = max(self._per_line * _SPEED_UP, _QUICKEST)
        elif self._early_in_a_row >= _EARLY_IN_A_ROW:
            self._per_line = min(self._per_line * _SLOW_DOWN, _SLOWEST)


class Acknowledger:
    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._socket = transport.get_extra_info("socket")
        self._timer = None if self._quick_ack() else PreciseTimer(self._write_empty_line)
        self._sending_time = SendingTime()
        self._has_written = self._was_early = False

    def expect(self, lines: int | None) -> None:
        """Some lines have come, and this many more are due. With None, nothing is written."""
        if self._timer is None:
            self._quick_ack()
        elif lines is not None:
            self._was_early = self._has_written  # or the write would have freed them all
            self._timer.start(self._sending_time.of(lines))

    def cancel(self) -> None:
        """No more lines are due."""
        if self._timer is not None:
            self._timer.cancel()
            self._sending_time.learn(was_early=self._was_early)
            self._has_written = self._was_early = False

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
        self._has_written = True
        self._transport.write(b"\n")
