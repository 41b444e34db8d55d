"""PAGI World's wait before each line that it sends, and the race in it that loses lines.

Before each line, the world checks whether the client has gone. It waits up to 1 ms for the socket
to show input, and then looks how much there is. If there is none, it takes the client to have
gone and skips the line. Meanwhile another thread reads the input, 256 bytes at a time. So:

- a silent client gets one line for each wait;
- while input lies unread there is no wait, and the lines go out at once;
- a line can be lost if the other thread takes the last of the input during a check.

The constants are fitted to the rates and losses that were measured on the game's code.
"""

import asyncio
import math
import random
import time

from mocks.client import Client
from pagiclient.protocol.json_requests import READ_SIZE

_WAIT_SECONDS = 0.0011  # the world asks for 1 ms, and sends 900 lines a second
_CHECK_SECONDS = 0.00001  # for a line, when there is no wait
_READ_SECONDS = 0.00015  # on average, from one read to the next
# Input that runs out this early in a check loses the line, with this chance.
_RACE_SECONDS, _RACE_CHANCE = 0.0003, 0.13
# The event loop needs this many turns to pass bytes from a socket to the task that reads it.
_TURNS_TO_READ = 3


class LineWaits:
    """The checks of one frame's lines. `lose_on_write` is the fault of that name."""

    def __init__(self, draws: random.Random, lose_on_write: float) -> None:
        self._draws, self._lose_on_write = draws, lose_on_write
        # Each wait is timed from when the last one should have ended, so delays do not add up.
        self._due = time.perf_counter()
        self._unread: dict[Client, float] = {}  # the seconds until a client's input runs out

    def note_write(self, client: Client, size: int) -> None:
        """The first read takes its bytes at once, and each further one takes a while."""
        reads = math.ceil(size / READ_SIZE) - 1
        seconds = self._draws.gammavariate(reads, _READ_SECONDS) if reads else 0.0
        self._unread[client] = self._unread.get(client, 0.0) + seconds

    async def seems_connected(self, client: Client) -> bool:
        """Make the check for one line. If this returns False, the client loses the line."""
        is_early = True
        if client not in self._unread:
            await self._wait(_RACE_SECONDS)
        if client not in self._unread:
            is_early = False
            await self._wait(_WAIT_SECONDS - _RACE_SECONDS)
        if client not in self._unread:
            return True
        self._unread[client] -= _CHECK_SECONDS
        if self._unread[client] > 0 and not self._lose_on_write:
            return True
        del self._unread[client]
        return self._draws.random() >= self._lose_on_write + is_early * _RACE_CHANCE

    async def _wait(self, seconds: float) -> None:
        self._due += seconds
        time.sleep(max(0, self._due - time.perf_counter()))  # noqa: ASYNC251 - too short for a thread
        for _ in range(_TURNS_TO_READ):
            await asyncio.sleep(0)
