"""Put the game behind a socket, and decide when its frames happen."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from collections.abc import Iterator

from mocks import timing
from mocks.client import Client
from mocks.faults import Faults
from mocks.lockstep import FrameRule, Turn
from mocks.sender import LineSender
from mocks.server import Service
from mocks.sim.follower import Follower
from mocks.sim.game import Game
from mocks.sim.journal import Journal
from mocks.sim.pause import Pause
from pagiclient.constants import FRAME, STEP
from pagiclient.errors import InputError
from pagiclient.protocol.codec import CODECS, JSON, Dialect
from pagiclient.protocol.commands import Command, QueryItem
from pagiclient.protocol.housekeeping import (
    BARRIER_PREFIX,
    JOURNAL_REQUEST,
    PAUSE_NOTICE,
    is_barrier,
)
from pagiclient.protocol.json_requests import READ_SIZE
from pagiclient.protocol.messages import Reward, Trigger
from pagiclient.scenes import TaskSource

_SECONDS_PER_NOTICE = 0.1
_log = logging.getLogger(__name__)


class Simulation(Service):
    """As in PAGI World, all clients share one input buffer, and each hears every line."""

    def __init__(
        self, dialect: Dialect, task: TaskSource | None, faults: Faults | None, paced: bool
    ) -> None:
        if dialect not in [*CODECS]:  # a list, since a scene given first by mistake has no hash
            raise InputError(f'A dialect is "text" or "json", not {dialect!r}.')
        self.description = f"{dialect} dialect, {'in real time' if paced else 'in lockstep'}"
        self.codec = CODECS[dialect]
        self._journal = Journal(paced)
        self._followers: dict[Client, Follower] = {}
        self._with_barriers: set[Client] = set()
        self.game = Game(self.codec, task, journal=self._journal)
        self.outlet = LineSender(faults, paced)
        self.pause = Pause(self.game)
        self._framer = self.codec.request_framer()
        self._told_of_backlog = False

    def step(self) -> None:
        """Let one frame pass, and pause."""
        self.pause.step()

    @contextlib.contextmanager
    def admit(self, client: Client) -> Iterator[Follower]:
        follower = self._followers[client] = Follower(self._journal, self.codec, self.game.setup)
        try:
            with self.outlet.admit(client), contextlib.closing(follower):
                yield follower
        finally:
            del self._followers[client]
            self._with_barriers.discard(client)

    async def read(self, client: Client) -> bytes:
        data = await client.read()
        if client not in self._with_barriers and BARRIER_PREFIX.encode() in data:
            self._with_barriers.add(client)
        return data

    async def wait_out_pause(self) -> None:
        """Our clients are told of it, or they would time out. Others would not know the line."""
        while self.pause.holds:
            for client in [*self._with_barriers]:
                await self.outlet.send_without_faults([PAUSE_NOTICE], client)
            with contextlib.suppress(TimeoutError):
                # Not `wait_for`, which in Python 3.11 loses a cancellation as the pause ends.
                async with asyncio.timeout(_SECONDS_PER_NOTICE):
                    await self.pause.wait()

    async def send(self, lines: list[str]) -> None:
        """Notes go first, so that a recording has them before the batch that they are about."""
        for client, follower in [*self._followers.items()]:
            if notes := follower.take_notes():
                await self.outlet.send_without_faults(notes, client)
        await self.outlet.send(lines)

    def requests(self, data: bytes) -> Iterator[str]:
        if self.codec is JSON:
            return self._json_requests(data)
        return filter(None, self._framer.feed(data))  # the world ignores empty lines

    def _json_requests(self, data: bytes) -> Iterator[str]:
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
        waiting: list[str] = []  # lines for the next frame to send
        while True:
            await timing.sleep_until(due + self.outlet.stall())
            if self.pause.holds:
                await self.wait_out_pause()
                due = last = time.perf_counter()
            now = time.perf_counter()
            # A step of the operator's lasts one step of the physics, so that each one shows.
            lines = self.game.frame(STEP if self.pause.is_on else now - last)
            replies, events = self._split_off_events(lines)
            if self.outlet.faults.flush_first:
                await self.send(waiting)
                waiting = replies + events
            else:
                await self.send(waiting + replies)
                waiting = events
            due, last = max(due + FRAME, time.perf_counter()), now

    async def serve_client(self, client: Client) -> None:
        with self.admit(client) as follower:
            while data := await self.read(client):
                self.outlet.note_write(client, len(data))
                for request in self.requests(data):
                    with follower:
                        if follower.is_asked_by(request):
                            follower.start(lockstep=False)
                        else:
                            self.game.submit(request)

    def _split_off_events(self, lines: list[str]) -> tuple[list[str], list[str]]:
        """PAGI World's physics runs between two frames, so its events lead the next one's lines."""
        end = len(lines)
        while end and isinstance(self.codec.decode(lines[end - 1]), Reward | Trigger):
            end -= 1
        return lines[:end], lines[end:]


class Lockstep(Simulation):
    """Frames follow the commands, by the `FrameRule`."""

    def step(self) -> None:
        super().step()
        if not self.outlet.clients:  # otherwise the controller's next batch makes the frame
            self.game.frame(STEP)

    async def serve_client(self, client: Client) -> None:
        with self.admit(client) as follower:
            frames = _LockstepFrames(self, follower)
            while data := await self.read(client):
                requests = deque(self.requests(data))
                while requests:
                    await self.wait_out_pause()
                    with follower:
                        lines = frames.run_until_paused(requests)
                    await self.send(lines)


class _LockstepFrames:
    """Turns one client's requests into frames."""

    def __init__(self, simulation: Simulation, follower: Follower) -> None:
        self._game, self._outlet, self._follower = simulation.game, simulation.outlet, follower
        self._pause = simulation.pause
        self._rule = FrameRule(simulation.codec.dialect)
        self._last_barrier: str | None = None
        self._last_echo: list[str] = []

    def run_until_paused(self, requests: deque[str]) -> list[str]:
        """Take requests from the left, and return the lines that the game sends for them."""
        follower, rule, game = self._follower, self._rule, self._game
        asking = JOURNAL_REQUEST.effector  # a quick first test, since this runs for every request
        lines: list[str] = []
        while requests:
            request = requests.popleft()
            if request.strip() == self._last_barrier and self._last_echo:
                lines += self._last_echo
            elif asking in request and follower.is_asked_by(request):
                follower.start(lockstep=True, barriers=rule.has_barriers)
            else:
                turn = rule.turn(request, command := game.submit(request))
                follower.is_mid_frame = turn is None and request != ""
                if turn is not None:
                    lines += self._frame(request, command) if turn is Turn.FRAME else game.frame(0)
                    if self._pause.holds:
                        break
        return lines

    def _frame(self, request: str, command: Command) -> list[str]:
        stall = self._outlet.stall()
        lines = self._game.frame(stall or FRAME)
        self._follower.end_frame(stall)
        if isinstance(command, QueryItem) and is_barrier(command):
            self._last_barrier = request.strip()
            self._last_echo = [line for line in lines if command.name in line]
        return lines
