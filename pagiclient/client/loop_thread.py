"""Run a connection on an event loop in a thread of its own.

That thread keeps reading between calls, as the world needs, and leaves the caller's own loop
alone, as Jupyter needs.
"""

import asyncio
import contextlib
import os
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Self, TypeVar

from pagiclient.client.world import World
from pagiclient.connection.calls import CLOSED
from pagiclient.errors import ConnectionFailed

_Result = TypeVar("_Result")
CTRL_C_POLL = 0.2  # seconds; on Windows, Ctrl+C is noticed only when a wait ends


class LoopThread:
    """Lets blocking code run async code of its own against a world, even in a notebook.

    It holds the connection open in a background thread, from `open` until `close`. A `with` block
    calls both. Most programs need only `connect_sync`, which is built on this.

    Args:
        connection: What `connect(...)` returns, before it has been entered.

    Attributes:
        world: The async `World`, once the connection is open.
    """

    def __init__(self, connection: contextlib.AbstractAsyncContextManager[World]) -> None:
        self._loop = _new_loop()
        self._session = self._loop.create_task(self._hold(connection))
        self._connected: Future[World] = Future()
        self._ended: Future[None] = Future()
        self._leave = asyncio.Event()
        self._lock = threading.Lock()  # so that no call starts once closing has begun
        self._stopped = False
        self._process = os.getpid()
        self._thread = threading.Thread(target=self._run, name="pagiclient", daemon=True)

    def __repr__(self) -> str:
        return f"<LoopThread of {getattr(self, 'world', 'a connection that is not open')}>"

    def __enter__(self) -> Self:
        return self.open()

    def open(self) -> Self:
        """Connect, and wait until that is done. It raises what `connect` raises.

        Returns:
            This same object.
        """
        try:
            self._start()
            self.world = _wait(self._connected)
        except KeyboardInterrupt:
            self.close()
            raise
        return self

    def call(self, work: Callable[[], Awaitable[_Result]]) -> _Result:
        """Run async code in the background thread, and wait for it. Ctrl+C cancels it.

        Args:
            work: A function without arguments that returns something to await.

        Returns:
            The result of the work. An error in the work is raised here.

        Raises:
            ConnectionFailed: The connection is closed, or belongs to another process.
        """
        if os.getpid() != self._process:  # a fork copies no thread, so nothing would answer
            raise ConnectionFailed(
                "This connection belongs to the process that opened it, and cannot be used after "
                "a fork. Connect again in each process."
            )
        outcome = self._outcome_of(lambda: _result_or_error(work))
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome[0]

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection and end the thread. Calling it again does no harm."""
        if os.getpid() != self._process:
            return  # the parent is still using it
        with self._lock:
            if not self._stopped:
                self._stopped = True
                end = self._leave.set if self._connected.done() else self._session.cancel
                self._loop.call_soon_threadsafe(end)
        self._finish()
        self._ended.result()

    def _start(self) -> None:
        self._thread.start()

    def _outcome_of(self, work: Callable[[], Coroutine[object, None, _Result]]) -> _Result:
        with self._lock:
            if self._stopped:
                raise ConnectionFailed(CLOSED)
            future = asyncio.run_coroutine_threadsafe(work(), self._loop)
        try:
            return _wait(future)
        finally:
            future.cancel()  # after Ctrl+C, so that a helper stops steering

    def _finish(self) -> None:
        with contextlib.suppress(Exception):  # the caller raises it
            _wait(self._ended)
        self._thread.join()

    async def _hold(self, connection: contextlib.AbstractAsyncContextManager[World]) -> None:
        async with connection as world:
            self._connected.set_result(world)
            await self._leave.wait()
            # A call that Ctrl+C cancelled may still be tidying up, and needs the connection.
            if unwinding := [task for task in asyncio.all_tasks() if task.cancelling()]:
                await asyncio.wait(unwinding)

    def _run(self) -> None:
        failure = None
        with asyncio.Runner(loop_factory=lambda: self._loop):
            try:
                self._loop.run_until_complete(self._session)
            except asyncio.CancelledError:
                pass
            except Exception as error:
                failure = error
            with self._lock:
                self._stopped = True
        if failure and self._connected.done():
            self._ended.set_exception(failure)
            return
        if failure:
            self._connected.set_exception(failure)
        self._ended.set_result(None)


async def _result_or_error(
    work: Callable[[], Awaitable[_Result]],
) -> tuple[_Result] | BaseException:
    try:
        return (await work(),)
    except (TimeoutError, SystemExit) as error:
        # If raised here, a TimeoutError would lose its traceback on the way to the caller's
        # thread, and a SystemExit would stop the loop.
        return error


def _new_loop() -> asyncio.AbstractEventLoop:
    """An event loop that leaves the program's signals alone.

    On Windows, a loop made in the main thread has signals written to a socket of its own. Closing
    it in another thread does not undo that, so each later Ctrl+C would print an error.
    """
    if threading.current_thread() is not threading.main_thread():
        return asyncio.new_event_loop()
    before = signal.set_wakeup_fd(-1)
    try:
        return asyncio.new_event_loop()
    finally:
        signal.set_wakeup_fd(before)


def _wait(future: "Future[_Result]") -> _Result:
    while not future.done():
        with contextlib.suppress(TimeoutError):
            future.exception(CTRL_C_POLL)
    return future.result()
