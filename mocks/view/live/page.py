"""One open page.

It asks for each frame once it has painted the one before, and is then sent the world as it is at
that moment. So nothing queues up for a slow page, and a hidden or stalled one costs no work.
"""

import asyncio
import json
import time
from collections.abc import Callable
from typing import Any

from websockets import CloseCode, ConnectionClosed
from websockets.asyncio.server import ServerConnection

from mocks.sim.service import Lockstep, Simulation
from mocks.view.browser import Encoder
from mocks.view.camera import Camera
from mocks.view.live.controls import ITEMS, obey
from mocks.view.live.log import Log
from mocks.view.live.status import status_of
from mocks.view.picture import LAYERS, picture_of
from pagiclient.constants import FRAME

_PANEL_SECONDS = 0.2  # numbers that change faster cannot be read
_SHARE_OF_TIME = 0.25  # that all pages together may take from the world's thread
_FRAMES_IN_FLIGHT = 2


class Page:
    def __init__(
        self,
        connection: ServerConnection,
        simulation: Simulation,
        log: Log,
        open_pages: Callable[[], int],
    ) -> None:
        self._connection, self._simulation, self._log = connection, simulation, log
        self._open_pages = open_pages
        self._encoder = Encoder()
        self._senses: list[str] = []
        self._frames_wanted = asyncio.BoundedSemaphore(_FRAMES_IN_FLIGHT)
        self._sent: dict[str, Any] = {}
        self._log_revision = 0
        self._panel_due = 0.0

    async def serve(self) -> None:
        """Until the page goes away."""
        try:
            await self._send({"world": self._introduction()})
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send_frames())
                tasks.create_task(self._take_orders())
        except* ConnectionClosed:
            pass

    def _introduction(self) -> dict[str, Any]:
        return {
            "dialect": self._simulation.codec.dialect,
            "lockstep": isinstance(self._simulation, Lockstep),
            "items": sorted(ITEMS, key=str.lower),
        }

    async def _take_orders(self) -> None:
        while True:
            text = await self._connection.recv()
            try:
                await self._take(json.loads(text))
            except (ValueError, RecursionError):  # no JSON, no such order, or a "next" too many
                await self._connection.close(CloseCode.POLICY_VIOLATION, "Not understood.")
            await asyncio.sleep(0)  # let the world run, even if orders keep coming

    async def _take(self, order: object) -> None:
        match order:
            case {"do": "next"}:
                self._frames_wanted.release()
            case {"do": "senses", "layers": list(layers)}:
                self._senses = [layer for layer in LAYERS if layer in layers]
            case _:
                await obey(self._simulation, self._log, order)
                self._panel_due = 0.0

    async def _send_frames(self) -> None:
        due = time.perf_counter()
        while True:
            await self._frames_wanted.acquire()
            news: dict[str, Any] = {}
            while not news:
                await asyncio.sleep(due - time.perf_counter())
                start, used = time.perf_counter(), time.thread_time()
                news = self._news(start)
                # Either clock can overstate the cost: the wall clock counts other programs' time,
                # and the thread's clock is coarse on Windows.
                cost = min(time.perf_counter() - start, time.thread_time() - used)
                rest = cost * self._open_pages() / _SHARE_OF_TIME
                due = max(due, start - FRAME) + max(FRAME, rest)  # it may catch up by one frame
            await self._send(news)

    def _news(self, now: float) -> dict[str, Any]:
        """All that differs from what the page has."""
        game = self._simulation.game
        picture = picture_of(game, self._senses)
        state: dict[str, Any] = {"picture": picture, "time": round(game.world.now, 3)}
        if now >= self._panel_due:
            self._panel_due = now + _PANEL_SECONDS
            state["status"] = status_of(self._simulation)
            state["camera"] = Camera.around(figure for figure in picture if not figure.look.layer)
            state["log"] = self._log.revision
        news = {key: value for key, value in state.items() if value != self._sent.get(key)}
        self._sent |= news
        if "picture" in news:
            news["picture"] = self._encoder.encode(picture)
        if "log" in news:
            news["log"], self._log_revision = self._log.since(self._log_revision), news["log"]
        return news

    async def _send(self, news: dict[str, Any]) -> None:
        await self._connection.send(json.dumps(news, separators=(",", ":")))
