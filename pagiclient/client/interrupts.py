"""Put off Ctrl+C until an event loop that runs in the main thread has stopped.

Python raises `KeyboardInterrupt` wherever the main thread happens to be. Inside a loop, that could
be half way through a frame of the simulator, or through a line of a recording.
"""

import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class HeldInterrupts:
    """Within a `with` block, an interrupt calls `stop`, and is raised when the block ends.

    A second interrupt is raised at once, in case the block does not stop. Only the main thread is
    ever interrupted, so in any other thread this does nothing.
    """

    def __init__(self, stop: Callable[[], object]) -> None:
        self._stop = stop
        # The program's own handlers. A signal that has none in Python never raises an exception.
        self._usual: dict[int, Any] = {
            number: handler for number in _SIGNALS if callable(handler := signal.getsignal(number))
        }
        self._is_holding = False
        self.held: BaseException | None = None

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():
            self._is_holding = True
            for number in self._usual:
                if (usual := signal.signal(number, self._handle)) != self._handle:
                    self._usual[number] = usual
                if not callable(usual):  # the program has since left this signal to the system
                    signal.signal(number, usual)

    def __exit__(self, *exception: object) -> None:
        if threading.current_thread() is threading.main_thread():
            try:
                for number, usual in self._usual.items():
                    signal.signal(number, usual)
            finally:
                held, self.held, self._is_holding = self.held, None, False
            if held is not None:
                raise held from None

    def _handle(self, number: int, frame: FrameType | None) -> None:
        try:
            if callable(usual := self._usual[number]):
                usual(number, frame)
        except BaseException as error:
            if self.held is not None or not self._is_holding:
                raise
            self.held = error
            self._stop()
