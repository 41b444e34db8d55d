"""Write a recording so that a kill or a full disk costs at most its unfinished end."""

import os
import platform
import time
import zlib
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any, BinaryIO, Self

import portalocker

from pagiclient.errors import RecordingError
from pagiclient.protocol.codec import Dialect
from pagiclient.protocol.messages import Source
from pagiclient.recording import storage
from pagiclient.recording.reader import read_header, whole_record
from pagiclient.recording.records import Batch, Header, Mark, Record, to_line

# Single batches compress badly, so a gzipped recording gathers them, until a mark at the latest.
_GATHER_BYTES = 2**18
_GATHER_SECONDS = 1.0


class Recorder:
    """The one writer of a recording. A new file appears only once `begin` is called.

    `experiment` holds the task's fields of the headers that it writes.
    """

    def __init__(self, path: str | os.PathLike[str], *, append: bool = False) -> None:
        self.path = Path(path)
        self.experiment: dict[str, Any] = {}
        self._file: BinaryIO | None = None
        self._gzipped = self.path.suffix.lower() == ".gz"
        self._gathered = bytearray()
        self._began = self._flushed = 0.0
        self.failure: RecordingError | None = None
        self._origin: Source | None = None
        if append:
            self._origin = read_header(self.path).origin  # which refuses what we must not touch
            self._mend_end(self._open("r+b"))
        elif os.path.lexists(self.path):
            raise self._exists()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if self.failure is not None and error is None:
            raise self.failure  # it may have struck the last batch, which no later call reports

    def begin(self, dialect: Dialect, source: Source, origin: Source) -> None:
        """Start a segment. Live and simulated data never share a file."""
        if self._origin not in (None, origin):
            raise RecordingError(
                f"{self.path} holds {self._origin} data, and this world would add {origin} data. "
                "Give the host and port that the recording began with."
            )
        self._began = time.monotonic()
        started = datetime.now(UTC).isoformat(timespec="seconds")
        versions = {
            "pagiclient": metadata.version("pagiclient"),
            "python": platform.python_version(),
        }
        self._add(Header(dialect, source, origin, started, versions, **self.experiment))

    def batch(self, sent_at: float, ended_at: float, send: list[str], recv: list[str]) -> None:
        """Add wire lines. Times are from `time.monotonic`."""
        self._add(Batch(round(sent_at - self._began, 6), round(ended_at - sent_at, 6), send, recv))

    def mark(self, name: str, data: dict[str, Any]) -> None:
        """Add a note. Once this returns, it and all before it survive a kill."""
        self._add(Mark(round(time.monotonic() - self._began, 6), name, data))

    def close(self) -> None:
        if self._file is not None and not self._file.closed:
            with self._file:
                if self.failure is None:
                    self._flush()

    def _open(self, mode: str) -> BinaryIO:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            file: BinaryIO = self.path.open(mode, buffering=0)  # type: ignore[assignment]
        except OSError as error:
            if mode == "xb" and os.path.lexists(self.path):
                raise self._exists() from None
            raise RecordingError(f"{self.path} cannot be written: {error.strerror}.") from error
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            file.close()
            raise RecordingError(f"{self.path} is being written by another program.") from None
        self._file = file
        return file

    def _exists(self) -> RecordingError:
        return RecordingError(f"{self.path} exists, and a recording never replaces a file.")

    def _mend_end(self, file: BinaryIO) -> None:
        self._gzipped = storage.is_gzipped(file)
        sound, torn = 0, bytearray()
        try:
            for piece, boundary in storage.read_pieces(file):
                if boundary is not None:
                    sound, torn = boundary, bytearray()
                elif len(torn) <= storage.MAX_RECORD:
                    torn += piece
            if len(torn) > storage.MAX_RECORD:
                raise ValueError("too much of its end is torn")
        except (ValueError, zlib.error) as error:
            file.close()
            raise RecordingError(f"{self.path} is damaged: {error}.") from error
        lines, newline, last = torn.rpartition(b"\n")
        self._gathered = lines + newline + (last + b"\n" if whole_record(bytes(last)) else b"")
        file.truncate(sound)
        file.seek(sound)
        self._flush()

    def _add(self, record: Record) -> None:
        if self.failure is not None:
            raise self.failure  # a later line would turn the torn end into damage
        line = to_line(record)
        if self._file is None:  # only now, so that a header that is refused leaves no file
            self._open("xb")
        self._gathered += line
        may_wait = self._gzipped and isinstance(record, Batch)
        if not may_wait or self._gathered_enough():
            self._flush()

    def _gathered_enough(self) -> bool:
        waited = time.monotonic() - self._flushed
        return len(self._gathered) > _GATHER_BYTES or waited > _GATHER_SECONDS

    def _flush(self) -> None:
        if not self._gathered:
            return
        assert self._file is not None
        data = storage.pack(bytes(self._gathered), self._gzipped)
        self._gathered.clear()
        self._flushed = time.monotonic()
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self.failure = RecordingError(
                f"{self.path} cannot be written: {error.strerror}. What it holds so far is kept."
            )
            raise self.failure from error
