"""Make redirected output the same on every system."""

import errno
import io
import sys
from collections.abc import Callable, Iterable
from typing import Any, TextIO


def prepare_streams() -> None:
    """A file or a pipe gets UTF-8 with bare line feeds. A terminal keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")  # not every terminal has Δ or χ
    if sys.stdout and not sys.stdout.isatty():
        sys.stdout = _Redirected(sys.stdout)


class _Redirected:
    """Raises `BrokenPipeError` for a closed pipe, which Windows calls an invalid argument."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> Any:
        return _translated(self._stream.write, text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        _translated(self._stream.flush)


def _translated(call: Callable[..., object], *args: str) -> object:
    try:
        return call(*args)
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, "The reader has closed the pipe") from error
        raise
