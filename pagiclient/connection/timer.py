"""Two timers for the running event loop. Their times are those of `time.perf_counter`.

Each holds one time, which `set` replaces. Infinity means never.
"""

import asyncio
import contextlib
import math
import queue
import threading
import time
from collections.abc import Callable

_LONGEST_SLEEP = 0.001  # seconds, after which the thread notices that the time has been changed


class LazyTimer:
    """A timer for a deadline that every round trip moves later.

    Moving it later costs nothing, because it still fires at the earlier time. So the callback
    must look at the clock, and set the timer again.
    """

    def __init__(self, callback: Callable[[], object]) -> None:
        self._callback = callback
        self._loop = asyncio.get_running_loop()
        self._due = math.inf
        self._handle: asyncio.TimerHandle | None = None

    def set(self, due: float) -> None:
        if due < self._due:
            self.close()
            self._due = due
            self._handle = self._loop.call_later(due - time.perf_counter(), self._fire)

    def close(self) -> None:
        if self._handle is not None:
            self._handle.cancel()

    def _fire(self) -> None:
        self._due = math.inf
        self._callback()


class PreciseTimer:
    """Never early, and late by far less than a frame on every system.

    On Windows, asyncio's own timers can be 16 ms early or late. `time.sleep` is precise there
    too, so this timer sleeps in a thread, which starts when it is first needed.
    """

    def __init__(self, callback: Callable[[], object]) -> None:
        self._callback = callback
        self._loop = asyncio.get_running_loop()
        self._due = math.inf
        self._started: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None

    def set(self, due: float) -> None:
        is_new, self._due = due != self._due, due
        if is_new and due != math.inf:
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="pagi-timer", daemon=True)
                self._thread.start()
            self._started.put(True)

    def close(self) -> None:
        self._due = math.inf
        if self._thread is not None:
            self._started.put(False)
            self._thread.join()

    def _run(self) -> None:
        while self._started.get():
            while (due := self._due) != math.inf and (left := due - time.perf_counter()) > 0:
                time.sleep(min(left, _LONGEST_SLEEP))
            if due != math.inf:
                with contextlib.suppress(RuntimeError):  # the loop has been closed
                    self._loop.call_soon_threadsafe(self._fire, due)

    def _fire(self, due: float) -> None:
        if due == self._due:
            self._due = math.inf
            self._callback()
