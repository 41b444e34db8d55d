"""Run a connection's event loop in the caller's own thread, for the length of each call.

That suits a world that says nothing between calls, such as an embedded simulator. It saves
handing each call to another thread and back.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from pagiclient.client.interrupts import HeldInterrupts
from pagiclient.client.loop_thread import CTRL_C_POLL, LoopThread
from pagiclient.client.world import World

_Result = TypeVar("_Result")


class CallerLoop(LoopThread):
    """A `LoopThread` that starts its thread only if a caller cannot run the loop itself.

    A thread runs one event loop at a time, and a loop runs in one thread at a time. So the thread
    starts at the first call from a notebook, from async code, or during another thread's call.
    """

    def __init__(self, connection: contextlib.AbstractAsyncContextManager[World]) -> None:
        super().__init__(connection)
        self._running = threading.Lock()  # held by whichever thread runs the loop
        self._handed_over = False
        self._task: asyncio.Task[Any] | None = None  # the call that is running the loop
        self._interrupts = HeldInterrupts(self._cancel_soon)
        self._wake_regularly()

    def close(self) -> None:
        """Ctrl+C waits until closing is done, since a loop that it breaks into may never end."""
        with self._interrupts:
            super().close()

    def _start(self) -> None:
        opened = asyncio.Event()
        self._connected.add_done_callback(lambda _: opened.set())
        self._session.add_done_callback(lambda _: opened.set())
        if self._run_here(opened.wait) is None:
            self._hand_over()
        elif self._session.done():  # it failed to connect
            self.close()

    def _outcome_of(self, work: Callable[[], Coroutine[object, None, _Result]]) -> _Result:
        if not self._stopped and (finished := self._run_here(work)) is not None:
            return finished.result()
        self._hand_over()
        return super()._outcome_of(work)

    def _finish(self) -> None:
        if self._handed_over or _is_in_a_loop() or self._running.locked():
            self._hand_over()
            super()._finish()
        else:
            self._run()

    def _run(self) -> None:
        with self._running:
            try:
                if not self._ended.done():
                    super()._run()
            finally:
                if not self._ended.done():  # closing was interrupted
                    self._ended.set_result(None)

    def _hand_over(self) -> None:
        with self._lock:
            if not self._handed_over:
                self._handed_over = True
                self._thread.start()

    def _run_here(
        self, work: Callable[[], Coroutine[object, None, _Result]]
    ) -> "asyncio.Task[_Result] | None":
        """Run the loop until `work` is done. Returns None if this thread cannot run it."""
        if self._handed_over or _is_in_a_loop():
            return None
        with self._interrupts:
            if not self._running.acquire(blocking=False):
                return None
            task = self._task = self._loop.create_task(work())
            try:
                if self._interrupts.held is not None:  # it came before there was a task to cancel
                    task.cancel()
                self._loop.run_until_complete(task)
            finally:
                self._task = None
                task.cancel()  # after a second Ctrl+C, so that a helper stops steering
                self._running.release()
        return task

    def _wake_regularly(self) -> None:
        """Keep each of the loop's waits short, so that Ctrl+C can end a long call."""
        if not self._handed_over:
            self._loop.call_later(CTRL_C_POLL, self._wake_regularly)

    def _cancel_soon(self) -> None:
        if self._task is not None:
            self._loop.call_soon_threadsafe(self._task.cancel)


def _is_in_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
