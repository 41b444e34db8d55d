"""Stop a run whose task forgot an `await`. Python only warns, and the trials would be wrong."""

import contextlib
import inspect
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from collectors.task import Task
from pagiclient import InputError

_WARNING = "was never awaited"


@contextlib.contextmanager
def noticing_unawaited(kind: type[Task]) -> Iterator[Callable[[], None]]:
    """Yields a check, which raises `InputError` once the task has dropped a call in this thread."""
    methods = inspect.getmembers(kind, inspect.isfunction)
    files = {inspect.unwrap(method).__code__.co_filename for _, method in methods}
    thread, show = threading.get_ident(), warnings.showwarning
    dropped: list[str] = []

    def notice(message: Warning | str, category: Any, filename: str, lineno: int, *_: Any) -> None:
        if _WARNING in str(message) and filename in files and threading.get_ident() == thread:
            dropped.append(f"{filename}, line {lineno}: the {message}")
        else:
            show(message, category, filename, lineno)

    def check() -> None:
        if dropped:
            raise InputError(f"{dropped[0]}, so it did nothing. Write `await` before the call.")

    with warnings.catch_warnings():
        warnings.filterwarnings("always", f".*{_WARNING}", RuntimeWarning)
        warnings.showwarning = notice  # type: ignore[assignment]
        yield check
