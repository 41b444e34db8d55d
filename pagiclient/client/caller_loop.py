"""Run a connection's event loop in the caller's own thread, for the length of each call.

That suits a world that says nothing between calls, such as an embedded simulator. It saves
handing each call to another thread and back.
"""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Callable, Coroutine
from types import FrameType
from typing import Any, TypeVar

from pagiclient.client.loop_thread import LoopThread
from pagiclient.client.world import World

_Result = TypeVar("_Result")
_INTERRUPTS = ("SIGINT", "SIGTERM", "SIGHUP")


class CallerLoop(LoopThread):
    """A `LoopThread` that starts its thread only if a caller cannot run the loop itself.

    A thread runs one event loop at a time, and a loop runs in one thread at a time. So the thread
    starts at the first call from a notebook, from async code, or during another thread's call.
    """

    def __init__(self, connection: contextlib.AbstractAsyncContextManager[World]) -> None:
        super().__init__(connection)
        self._running = threading.Lock()  # held by whichever thread runs the loop
        self._handed_over = False
        known = (getattr(signal, name) for name in _INTERRUPTS if hasattr(signal, name))
        self._signals = [number for number in known if callable(signal.getsignal(number))]

    def _start(self) -> None:
        opened = asyncio.Event()
        self._connected.add_done_callback(lambda _: opened.set())
        self._session.add_done_callback(lambda _: opened.set())
        if self._may_run_here():
            self._run_here(opened.wait)
            if self._session.done():
                self._finish()

    def _outcome_of(self, work: Callable[[], Coroutine[object, None, _Result]]) -> _Result:
        if self._stopped or not self._may_run_here():
            return super()._outcome_of(work)
        return self._run_here(work)

    def _finish(self) -> None:
        if self._may_run_here():
            try:
                if not self._ended.done():
                    super()._run()
            finally:
                self._running.release()
        else:
            super()._finish()

    def _run(self) -> None:
        with self._running:
            if not self._ended.done():
                super()._run()

    def _may_run_here(self) -> bool:
        """Take the loop for this thread, or else see to it that the loop has a thread."""
        if not (self._handed_over or _is_in_a_loop()) and self._running.acquire(blocking=False):
            return True
        with self._gate:
            if not self._handed_over:
                self._handed_over = True
                self._thread.start()
        return False

    def _run_here(self, work: Callable[[], Coroutine[object, None, _Result]]) -> _Result:
        """Run the loop until `work` is done, and then give the loop up.

        Ctrl+C would raise wherever the loop happens to be, even half way through a frame. So it
        cancels the work instead, and is raised afterwards. A second Ctrl+C raises at once.
        """
        loop, interruptions, handlers = self._loop, list[BaseException](), dict[int, Any]()

        def interrupt(number: int, frame: FrameType | None) -> None:
            signal.signal(number, handlers.pop(number))
            try:
                signal.raise_signal(number)
            except BaseException as error:
                interruptions.append(error)
                loop.call_soon_threadsafe(task.cancel)

        task = loop.create_task(work())
        try:
            if threading.current_thread() is threading.main_thread():
                for number in self._signals:
                    handlers[number] = signal.signal(number, interrupt)
            return loop.run_until_complete(task)
        finally:
            task.cancel()
            self._running.release()
            while handlers:
                signal.signal(*handlers.popitem())
            if interruptions:
                raise interruptions[0] from None


def _is_in_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
