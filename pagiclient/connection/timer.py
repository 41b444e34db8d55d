"""A timer that is never early, and late by far less than a frame on every system.

On Windows, asyncio's own timers follow a clock that ticks every 16 ms, and fire up to that much
early or late. `time.sleep` and `time.perf_counter` are precise there too, so a thread uses them.
"""

import asyncio
import contextlib
import queue
import threading
import time
from collections.abc import Callable

_LONGEST_SLEEP = 0.004  # seconds, after which the thread notices that the time has been changed


class PreciseTimer:
    """Calls `callback` on the running event loop, once for each `start` that is not overtaken."""

    def __init__(self, callback: Callable[[], object]) -> None:
        self._callback = callback
        self._loop = asyncio.get_running_loop()
        self._due: float | None = None
        self._started: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="pagiclient-timer", daemon=True)
        self._thread.start()

    def start(self, seconds: float) -> None:
        self._due = time.perf_counter() + seconds
        self._started.put(True)

    def cancel(self) -> None:
        self._due = None

    def close(self) -> None:
        self.cancel()
        self._started.put(False)
        self._thread.join()

    def _run(self) -> None:
        while self._started.get():
            while (due := self._due) is not None and (left := due - time.perf_counter()) > 0:
                time.sleep(min(left, _LONGEST_SLEEP))
            if due is not None:
                with contextlib.suppress(RuntimeError):  # the loop has been closed
                    self._loop.call_soon_threadsafe(self._fire, due)

    def _fire(self, due: float) -> None:
        if due == self._due:
            self._due = None
            self._callback()
