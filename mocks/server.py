"""The one server loop. It runs in a thread of its own, so sync and async callers can use it."""

import asyncio
import contextlib
import errno
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import pagiclient
from mocks.client import Client
from pagiclient.errors import ConnectionFailed, InputError

if TYPE_CHECKING:
    from pagiclient import SyncWorld, World

MAX_CLIENTS = 64
_LAST_REQUESTS_WAIT = 1.0  # seconds
_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")


class Service:
    """What stands behind a server's socket."""

    description = "a service"
    """What it is, in a few words."""
    needs_every_request = False
    """Whether a server that is told to stop first gives its clients a moment to finish."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.description}>"

    async def start(self) -> None:
        """Prepare. An error here stops the server before it takes a client."""

    async def run(self) -> None:
        """Work that goes on between requests. An error here stops the server."""

    async def serve_client(self, client: Client) -> None:
        """Serve one client until it leaves. `ConnectionFailed` drops that client alone."""
        raise NotImplementedError

    def finish(self, error: BaseException | None) -> None:
        """Clean up, and raise whatever the owner must hear of. `error` is already on its way."""


_Service = TypeVar("_Service", bound=Service)


class Server(Generic[_Service]):
    """A simulator, a replay or a proxy. It listens for the length of a `with` block.

    `simulator`, `replay` and `proxy` each make one. It runs in a thread of its own, so both
    blocking and async code can use it. A server runs only once.

    Attributes:
        host: The address that it listens on.
        service: What answers the requests. Reach it through `call`.
    """

    def __init__(self, service: _Service, host: str, port: int) -> None:
        self.service = service
        self.host, self._port = host, port
        self._clients: dict[Client, asyncio.Task[None]] = {}
        self._ready: Future[asyncio.AbstractEventLoop] = Future()
        self._stop = asyncio.Event()
        self._crash: Exception | None = None

    def __repr__(self) -> str:
        state = "to be started by a `with` block"
        if self._ready.done():
            state = (
                f"listening at {self.host}:{self._port}" if self._thread.is_alive() else "stopped"
            )
        return f"<{type(self).__name__}: {self.service.description}, {state}>"

    @property
    def port(self) -> int:
        """The port that it listens on. A free one is picked only when the block starts."""
        if not self._port:
            self._require_running()
        return self._port

    def connect(self, **options: Any) -> AbstractAsyncContextManager["World"]:
        """Connect to this server, as `pagiclient.connect` does. Use it with `async with`.

        Args:
            **options: `timeout` and `record`, as for `pagiclient.connect`.

        Raises:
            ConnectionFailed: The server is not running.
        """
        self._require_running()
        return pagiclient.connect(self.host, self.port, **options)

    def connect_sync(self, **options: Any) -> "SyncWorld":
        """Connect to this server with calls that block, as `pagiclient.connect_sync` does.

        Args:
            **options: `timeout` and `record`, as for `pagiclient.connect_sync`.

        Returns:
            The connected world.

        Raises:
            ConnectionFailed: The server is not running.
        """
        self._require_running()
        return pagiclient.connect_sync(self.host, self.port, **options)

    def call(self, work: Callable[[_Service], _Result]) -> _Result:
        """Run a function in the server's own thread, where it is safe to touch the service.

        Args:
            work: The function. It is given `service`. A simulator's service has a `game`.

        Returns:
            What the function returns. An error in the function is raised here.

        Raises:
            ConnectionFailed: The server is not running.
        """

        async def run() -> _Result:
            return work(self.service)

        self._require_running()
        return asyncio.run_coroutine_threadsafe(run(), self._ready.result()).result()

    def has_clients(self) -> bool:
        """Whether anybody is connected. A connection that is just being accepted counts.

        Raises:
            ConnectionFailed: The server is not running.
        """
        self._require_running()
        asyncio.run_coroutine_threadsafe(_let_connections_in(), self._ready.result()).result()
        return bool(self._clients)

    def wait(self) -> None:
        """Keep serving until you press Ctrl+C, or until the server fails.

        Raises:
            ConnectionFailed: The server has not been started.
        """
        if not self._ready.done():
            self._require_running()
        while self._thread.is_alive():
            time.sleep(0.2)  # Ctrl+C during `join` would mark the thread as ended while it runs

    def __enter__(self) -> Self:
        if self._ready.done():
            raise InputError("A server runs only once. Make a new one.")
        listener = listen(self.host, self._port)
        self.host, self._port = listener.getsockname()[:2]
        self._thread = threading.Thread(target=self._run, args=[listener], daemon=True)
        self._thread.start()
        self._ready.result()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed if the service failed
            self._ready.result().call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self.service.finish(error or self._crash)
        if self._crash is not None:
            raise self._crash

    def _require_running(self) -> None:
        if not self._ready.done():
            raise ConnectionFailed(
                "This server has not started. It runs inside a `with` block, as in "
                "`with mocks.simulator() as server:`."
            )
        if not self._thread.is_alive():
            raise ConnectionFailed("This server has stopped: its `with` block ended, or it failed.")

    def _run(self, listener: socket.socket) -> None:
        with listener:
            try:
                asyncio.run(self._serve(listener))
            except Exception as error:
                self._ready.set_exception(error)

    async def _serve(self, listener: socket.socket) -> None:
        await self.service.start()
        running = asyncio.create_task(self._run_service())
        server = await asyncio.start_server(self._accept, sock=listener)
        self._ready.set_result(asyncio.get_running_loop())
        await self._stop.wait()
        if self.service.needs_every_request:
            await _let_connections_in()
            if self._clients:
                await asyncio.wait(self._clients.values(), timeout=_LAST_REQUESTS_WAIT)
        server.close()
        tasks = [running, *self._clients.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._clients) >= MAX_CLIENTS:
            _log.warning("Turned a client away: %d are connected.", MAX_CLIENTS)
            writer.transport.abort()
            return
        client = Client(reader, writer)
        task = self._clients[client] = asyncio.create_task(self._serve_client(client))
        task.add_done_callback(lambda _: self._clients.pop(client))
        task.add_done_callback(lambda _: writer.transport.abort())

    async def _run_service(self) -> None:
        with self._stopping_on_error():
            await self.service.run()

    async def _serve_client(self, client: Client) -> None:
        with self._stopping_on_error():
            await serve(self.service, client)
            await client.close_gently()

    @contextlib.contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._crash = self._crash or error
            self._stop.set()


async def serve(service: Service, client: Client) -> None:
    """Serve one client until it leaves or has to be dropped."""
    try:
        await service.serve_client(client)
    except ConnectionFailed as error:
        _log.warning("Dropped a client: %s", error)


async def _let_connections_in() -> None:
    for _ in range(10):  # accepting one takes the loop several turns
        await asyncio.sleep(0)


def listen(host: str, port: int) -> socket.socket:
    """Raises `InputError` if the address cannot be used."""
    if not 0 <= port <= 65535:
        raise InputError(f"A port is a number from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        # `os.strerror` does not know the codes of Windows sockets.
        reason = str(error.strerror).partition(" (while attempting")[0]
        if error.errno == errno.EADDRINUSE:
            reason = "the port is already in use. Stop the other program or choose another port"
        raise InputError(
            f"Cannot listen on {host}:{port}: {reason}. Port 0 picks a free one."
        ) from error
