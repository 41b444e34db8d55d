"""Put the game behind a socket, and decide when its frames happen."""

import logging
import time
from collections.abc import Iterator

from mocks import timing
from mocks.client import Client
from mocks.faults import Faults
from mocks.sender import LineSender
from mocks.server import Service
from mocks.sim.game import Game
from mocks.sim.pause import Pause
from pagiclient.constants import FRAME, STEP
from pagiclient.errors import InputError
from pagiclient.protocol.codec import CODECS, JSON, Dialect
from pagiclient.protocol.commands import Ignored, QueryItem
from pagiclient.protocol.housekeeping import Purpose, PurposeReader, is_barrier
from pagiclient.protocol.json_requests import READ_SIZE
from pagiclient.scenes import TaskSource

_log = logging.getLogger(__name__)


class Simulation(Service):
    """As in PAGI World, all clients share one input buffer, and each hears every line."""

    def __init__(
        self, dialect: Dialect, task: TaskSource | None, faults: Faults | None, paced: bool
    ) -> None:
        if dialect not in CODECS:
            raise InputError(f'A dialect is "text" or "json", not {dialect!r}.')
        self.codec = CODECS[dialect]
        self.game = Game(self.codec, task)
        self.outlet = LineSender(faults, paced)
        self.pause = Pause(self.game)
        self._framer = self.codec.request_framer()
        self._told_of_backlog = False

    def step(self) -> None:
        """Let one frame pass, and pause."""
        self.pause.step()

    def requests(self, data: bytes) -> Iterator[str]:
        if self.codec is not JSON:
            yield from self._framer.feed(data)
            return
        for start in range(0, len(data), READ_SIZE):
            yield from self._framer.feed(data[start : start + READ_SIZE], most=1)
        held = self._framer.unfinished
        if held.endswith("\n") and not held.isspace() and not self._told_of_backlog:
            self._told_of_backlog = True
            _log.warning(
                "Input is held back, as in PAGI World's JSON build. It runs one command for each "
                "read of %d bytes, and only one that ends in a brace and a bare newline. Pad each "
                "command to that length with leading spaces.",
                READ_SIZE,
            )


class Paced(Simulation):
    """Frames follow the wall clock: 70 a second, or fewer while many lines go out."""

    async def run(self) -> None:
        due = last = time.perf_counter()
        while True:
            await timing.sleep_until(due + self.outlet.stall())
            if self.pause.holds:
                await self.pause.wait()
                due = last = time.perf_counter()
            now = time.perf_counter()
            # A step of the operator's lasts one step of the physics, so that each one shows.
            await self.outlet.send(self.game.frame(STEP if self.pause.is_on else now - last))
            due, last = max(due + FRAME, time.perf_counter()), now

    async def serve_client(self, client: Client) -> None:
        with self.outlet.admit(client):
            while data := await client.read():
                self.outlet.note_write()
                for request in self.requests(data):
                    self.game.submit(request)


class Lockstep(Simulation):
    """Frames follow the commands: a barrier ends one, and until a client sends one, any does."""

    def step(self) -> None:
        super().step()
        if not self.outlet.clients:  # otherwise the frame is the controller's to ask for
            self.game.frame(STEP)

    async def serve_client(self, client: Client) -> None:
        frames = _LockstepFrames(self)
        with self.outlet.admit(client):
            while data := await client.read():
                lines: list[str] = []
                for request in self.requests(data):
                    if self.pause.holds:
                        await self.outlet.send(lines)
                        lines = []
                        await self.pause.wait()
                    lines += frames.submit(request)
                await self.outlet.send(lines)


class _LockstepFrames:
    """Turns one client's requests into frames.

    Probes and repeated barriers pass no time: how many are sent depends on the wall clock.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._game, self._outlet = simulation.game, simulation.outlet
        self._purposes = PurposeReader(simulation.codec.dialect)
        self._last_barrier: str | None = None
        self._last_echo: list[str] = []

    def submit(self, request: str) -> list[str]:
        if self._last_echo and request.strip() == self._last_barrier:
            return self._last_echo
        command = self._game.submit(request)
        purpose = self._purposes.read(request, command)
        if isinstance(command, QueryItem) and is_barrier(command):
            lines = self._frame()
            self._last_barrier = request.strip()
            self._last_echo = [line for line in lines if command.name in line]
            return lines
        if self._last_barrier is not None or isinstance(command, Ignored):
            return []
        return self._frame() if purpose is Purpose.OWN else self._game.frame(0)

    def _frame(self) -> list[str]:
        return self._game.frame(self._outlet.stall() or FRAME)
