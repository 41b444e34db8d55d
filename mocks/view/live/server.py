"""Serve the live page to browsers on this machine, and to no other site that they have open."""

import asyncio
import contextlib
import logging
import weakref
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Any

from websockets import CloseCode, Request, Response
from websockets.asyncio.server import ServerConnection, serve

from mocks.server import listen
from mocks.sim.service import Simulation
from mocks.view.browser import script_hash, stage_script, stage_style, static_text
from mocks.view.live.log import Log
from mocks.view.live.page import Page

HOST = "127.0.0.1"
MAX_PAGES = 8
MAX_MESSAGE = 8192  # bytes from a page
_LIBRARY_LOG = logging.getLogger(__name__)
# Browsers open spare connections and drop them, which websockets reports with a traceback.
_LIBRARY_LOG.addFilter(lambda record: record.msg == "connection handler failed")


class LiveView:
    """The server of the live page. `mocks.simulator(view=True)` makes one for you.

    It runs in the simulator's own event loop, so it sees the game only between frames.
    """

    def __init__(self, simulation: Simulation, port: int) -> None:
        self._simulation, self._port = simulation, port
        self._log = simulation.game.listener = Log(simulation.game)
        self._pages = 0
        self._connections: weakref.WeakSet[ServerConnection] = weakref.WeakSet()
        self._style = stage_style() + static_text("live.css")
        self._script = stage_script() + static_text("log.js") + static_text("live.js")

    def __repr__(self) -> str:
        return f"<LiveView at {self.url}>"

    @property
    def url(self) -> str:
        """The address to open in a browser on this machine."""
        return f"http://{HOST}:{self._port}/"

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Serve the page for the length of an `async with` block. Cancelling closes all pages.

        Raises:
            InputError: The port cannot be used.
        """
        listener = listen(HOST, self._port)
        self._port = listener.getsockname()[1]
        async with serve(
            self._serve_page,
            sock=listener,
            process_request=self._answer,
            create_connection=self._new_connection,  # type: ignore[arg-type]
            compression=None,
            max_size=MAX_MESSAGE,
            ping_timeout=60,
            server_header=None,
            logger=_LIBRARY_LOG,
        ):
            try:
                yield
            # Closing in the usual way would wait for stalled pages and for spare connections.
            finally:
                for connection in [*self._connections]:
                    if transport := getattr(connection, "transport", None):
                        transport.abort()
                await asyncio.sleep(0)

    def _new_connection(self, *arguments: Any, **options: Any) -> ServerConnection:
        connection = ServerConnection(*arguments, **options)
        self._connections.add(connection)
        return connection

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets a WebSocket through."""
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        port = "" if self._port == 80 else f":{self._port}"
        # Another site could point a name of its own at this address, and so pass as our origin.
        if hosts not in ([HOST + port], ["localhost" + port]):
            return connection.respond(HTTPStatus.FORBIDDEN, f"Open {self.url} instead.\n")
        is_socket = request.path == "/socket"
        if origins != [f"http://{hosts[0]}"] and (origins or is_socket):
            return connection.respond(HTTPStatus.FORBIDDEN, "Only its own page may use this.\n")
        if is_socket:
            return None
        if request.path.partition("?")[0] != "/":
            return connection.respond(HTTPStatus.NOT_FOUND, f"The page is at {self.url}\n")
        return self._document(connection, hosts[0])

    def _document(self, connection: ServerConnection, host: str) -> Response:
        html = static_text("live.html").format(style=self._style, script=self._script)
        response = connection.respond(HTTPStatus.OK, html)
        policy = (
            f"default-src 'none'; script-src '{script_hash(self._script)}'; "
            f"style-src '{script_hash(self._style)}'; connect-src ws://{host}; img-src data:; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )
        del response.headers["Content-Type"]
        response.headers.update(
            {
                "Content-Type": "text/html; charset=utf-8",
                "Content-Security-Policy": policy,
                "X-Frame-Options": "DENY",
                "X-Content-Type-Options": "nosniff",
                "Cache-Control": "no-store",
            }
        )
        return response

    async def _serve_page(self, connection: ServerConnection) -> None:
        if self._pages >= MAX_PAGES:
            reason = f"{MAX_PAGES} pages are open already. Close one of them."
            await connection.close(CloseCode.TRY_AGAIN_LATER, reason)
            return
        self._pages += 1
        try:
            await Page(connection, self._simulation, self._log, lambda: self._pages).serve()
        finally:
            self._pages -= 1
            if not self._pages:  # nobody is left who could end a pause
                self._simulation.pause.set(False)
