"""How lines leave a server: at PAGI World's pace, and with its faults, where these are wanted."""

import asyncio
import contextlib
import logging
import random
from collections.abc import Iterable, Iterator

from mocks import timing
from mocks.client import Client
from mocks.faults import Faults
from mocks.line_waits import LineWaits
from pagiclient.protocol.framing import to_bytes

_SPLIT_SECONDS = 0.001  # between the two parts of a line
_log = logging.getLogger(__name__)


class LineSender:
    """Sends each line to every client that can hear. A service keeps one as its `outlet`."""

    def __init__(self, faults: Faults | None, paced: bool) -> None:
        self.faults = faults or Faults()
        self.resets = 0
        self._paced = paced
        self._line_by_line = paced or self.faults != Faults()
        self._random = random.Random(self.faults.seed)
        self._turn = asyncio.Lock()
        self._muted = False
        self._waits: LineWaits | None = None  # while a paced server is sending
        self._hearing: list[Client] = []  # in order of arrival

    @contextlib.contextmanager
    def admit(self, client: Client) -> Iterator[None]:
        if self._paced:
            client.use_nagle()
        if not self._muted:
            self._hearing.append(client)
        try:
            yield
        finally:
            if client.was_reset:
                self._note_reset(client)
            if client in self._hearing:
                self._hearing.remove(client)

    @property
    def clients(self) -> int:
        """How many can hear."""
        return len(self._hearing)

    def unmute(self) -> None:
        """What the operator's Shift+Ctrl+R does: new clients are heard again."""
        self._muted = False

    def note_write(self, client: Client, size: int) -> None:
        """Hear that a client has just written this many bytes."""
        if self._waits:
            self._waits.note_write(client, size)

    def stall(self) -> float:
        """How long this frame stalls; mostly 0."""
        return self.faults.stall_seconds if self._happens(self.faults.stall) else 0.0

    async def send(self, lines: list[str], only_to: Client | None = None) -> list[str]:
        """Send lines, and return those that the fault `lose` has taken."""
        clients = [c for c in self._hearing if only_to is None or c is only_to]
        if not self._line_by_line:
            _write(clients, to_bytes(lines))
            return []
        lost = []
        async with self._turn:
            waits = LineWaits(self._random, self.faults.lose_on_write) if self._paced else None
            self._waits = waits
            for line in lines:
                present = [c for c in clients if not waits or await waits.seems_connected(c)]
                if self._happens(self.faults.lose):
                    lost.append(line)
                else:
                    await self._send_line(to_bytes([line]), present)
            self._waits = None
        return lost

    async def send_without_faults(self, lines: list[str], client: Client) -> None:
        if lines:
            async with self._turn:  # or they might land inside a line that is split
                client.write(to_bytes(lines))

    async def _send_line(self, data: bytes, clients: list[Client]) -> None:
        if self._happens(self.faults.drop):
            for client in clients:
                client.drop()
        if self._happens(self.faults.delay):
            await timing.sleep(self.faults.delay_seconds)
        if self._happens(self.faults.split):
            cut = self._random.randrange(len(data))
            _write(clients, data[:cut])
            await timing.sleep(_SPLIT_SECONDS)
            data = data[cut:]
        _write(clients, data)

    def _happens(self, chance: float) -> bool:
        return chance > 0 and self._random.random() < chance

    def _note_reset(self, client: Client) -> None:
        self.resets += 1
        if self.resets == 1:
            _log.warning(
                "A client reset its connection, by closing with lines unread. After that, PAGI "
                "World is silent to later clients until its operator presses Shift+Ctrl+R."
            )
        if self.faults.reset_mutes:
            self._muted = True
            if client in self._hearing:
                del self._hearing[self._hearing.index(client) :]


def _write(clients: Iterable[Client], data: bytes) -> None:
    for client in clients:
        client.write(data)
