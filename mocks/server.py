"""The one server loop. It runs in a thread of its own, so sync and async callers can use it."""

import asyncio
import contextlib
import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import pagiclient
from pagiclient.errors import ConnectionFailed, PagiError

if TYPE_CHECKING:
    from pagiclient import SyncWorld, World

MAX_CLIENTS = 64
MAX_UNREAD = 2**24  # bytes that may wait for a client that has stopped reading
_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")


class Client:
    """One accepted connection. Nothing that its peer does makes these calls raise."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.was_reset = False
        self._reader, self._writer = reader, writer

    async def read(self) -> bytes:
        """The next bytes, or none once the client has gone."""
        try:
            return await self._reader.read(2**16)
        except OSError:
            self.was_reset = True
            return b""

    def write(self, data: bytes) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > MAX_UNREAD:
            _log.warning("Dropped a client that stopped reading. PAGI World would have frozen.")
            self.drop()
        if not self.is_gone():
            transport.write(data)

    async def drain(self) -> None:
        with contextlib.suppress(OSError):
            await self._writer.drain()

    def use_nagle(self) -> None:
        with contextlib.suppress(OSError):
            raw = self._writer.get_extra_info("socket")
            raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 0)

    def is_gone(self) -> bool:
        return self._writer.is_closing()

    def drop(self) -> None:
        self._writer.transport.abort()

    def hang_up(self) -> None:
        """Close once all that was written has gone out."""
        self._writer.close()

    async def close_gently(self) -> None:
        """Close, reading on for a moment: unread input would reset our last line away."""
        with contextlib.suppress(OSError):
            async with asyncio.timeout(1):
                if not self.is_gone():
                    self._writer.write_eof()
                while await self.read():
                    pass
                self.hang_up()
                await self._writer.wait_closed()


class Service:
    """What stands behind a server's socket."""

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
    """Listens on `host` and `port` for the length of a `with` block. Port 0 picks a free one."""

    def __init__(self, service: _Service, host: str, port: int) -> None:
        self.service = service
        self.host, self.port = host, port
        self._clients: set[Client] = set()
        self._ready: Future[asyncio.AbstractEventLoop] = Future()
        self._stop = asyncio.Event()
        self._crash: Exception | None = None

    def connect(self, **options: Any) -> AbstractAsyncContextManager["World"]:
        """`pagiclient.connect`, aimed at this server."""
        return pagiclient.connect(self.host, self.port, **options)

    def connect_sync(self, **options: Any) -> "SyncWorld":
        """`pagiclient.connect_sync`, aimed at this server."""
        return pagiclient.connect_sync(self.host, self.port, **options)

    def call(self, work: Callable[[_Service], _Result]) -> _Result:
        """Run `work(service)` in the server's own thread, where it is safe to touch."""

        async def run() -> _Result:
            return work(self.service)

        return asyncio.run_coroutine_threadsafe(run(), self._ready.result()).result()

    def wait(self) -> None:
        """Block until Ctrl-C, or until the service fails."""
        while self._thread.is_alive():
            self._thread.join(0.2)  # on Windows, a wait with no time-out cannot be interrupted

    def __enter__(self) -> Self:
        if self._ready.done():
            raise PagiError("A server runs only once. Make a new one.")
        listener = _listen(self.host, self.port)
        self.host, self.port = listener.getsockname()[:2]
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

    def _run(self, listener: socket.socket) -> None:
        with listener:
            try:
                asyncio.run(self._serve(listener))
            except Exception as error:
                self._ready.set_exception(error)

    async def _serve(self, listener: socket.socket) -> None:
        await self.service.start()
        tasks = {asyncio.create_task(self._run_service())}

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            tasks.add(task := asyncio.create_task(self._serve_client(Client(reader, writer))))
            task.add_done_callback(tasks.discard)
            task.add_done_callback(lambda _: writer.transport.abort())

        server = await asyncio.start_server(accept, sock=listener)
        self._ready.set_result(asyncio.get_running_loop())
        await self._stop.wait()
        server.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run_service(self) -> None:
        with self._stopping_on_error():
            await self.service.run()

    async def _serve_client(self, client: Client) -> None:
        if len(self._clients) >= MAX_CLIENTS:
            _log.warning("Turned a client away: %d are connected.", MAX_CLIENTS)
            return
        self._clients.add(client)
        with self._stopping_on_error():
            try:
                await self.service.serve_client(client)
            except ConnectionFailed as error:
                _log.warning("Dropped a client: %s", error)
            finally:
                self._clients.remove(client)
            await client.close_gently()

    @contextlib.contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._crash = self._crash or error
            self._stop.set()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise PagiError(
            f"Cannot listen on {host}:{port}: {reason}. If the port is in use, stop the other "
            "program or choose another; port 0 picks a free one."
        ) from error
