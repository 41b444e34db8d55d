"""How lines leave a server: at PAGI World's pace, and with its faults, where these are wanted."""

import asyncio
import contextlib
import logging
import random
import time
from collections.abc import Iterable, Iterator

from mocks import timing
from mocks.client import Client
from mocks.faults import Faults
from pagiclient.protocol.framing import to_bytes

LINE_SECONDS = 0.0011  # for each client: PAGI World waits 1 ms, and sends 900 lines a second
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
        self._written_to = False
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

    def note_write(self) -> None:
        """Hear that a client has just written."""
        self._written_to = True

    def stall(self) -> float:
        """How long this frame stalls; mostly 0."""
        return self.faults.stall_seconds if self._happens(self.faults.stall) else 0.0

    async def send(self, lines: list[str], only_to: Client | None = None) -> list[str]:
        """Returns the lines that were lost."""
        clients = [c for c in self._hearing if only_to is None or c is only_to]
        if not self._line_by_line:
            _write(clients, to_bytes(lines))
            return []
        lost = []
        async with self._turn:
            self._written_to = False
            due = time.perf_counter()  # a schedule, so that late wake-ups do not add up
            for line in lines:
                if self._paced:
                    await _wait_for_line(due := due + LINE_SECONDS * len(clients))
                if self._loses_line():
                    lost.append(line)
                else:
                    await self._send_line(to_bytes([line]), clients)
        return lost

    async def send_without_faults(self, lines: list[str], client: Client) -> None:
        if lines:
            async with self._turn:  # or they might land inside a line that is split
                client.write(to_bytes(lines))

    def _loses_line(self) -> bool:
        written_to, self._written_to = self._written_to, False
        lost_to_write = written_to and self._happens(self.faults.lose_on_write)
        return lost_to_write or self._happens(self.faults.lose)

    async def _send_line(self, data: bytes, clients: list[Client]) -> None:
        if self._happens(self.faults.drop):
            for client in clients:
                client.drop()
        if self._happens(self.faults.delay):
            await timing.sleep(self.faults.delay_seconds)
        if self._happens(self.faults.split):
            cut = self._random.randrange(len(data))
            _write(clients, data[:cut])
            await timing.sleep(LINE_SECONDS)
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


async def _wait_for_line(due: float) -> None:
    time.sleep(max(0, due - time.perf_counter()))  # noqa: ASYNC251 - too short for a thread
    await asyncio.sleep(0)


def _write(clients: Iterable[Client], data: bytes) -> None:
    for client in clients:
        client.write(data)
