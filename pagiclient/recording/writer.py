"""Write a recording so that a kill or a full disk costs at most its unfinished end."""

import contextlib
import json
import os
import platform
import time
import zlib
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from pagiclient.errors import RecordingError
from pagiclient.protocol.codec import Dialect
from pagiclient.protocol.messages import Source
from pagiclient.recording import marks, storage
from pagiclient.recording.lock import in_use, sole_writer
from pagiclient.recording.reader import read_header, whole_record
from pagiclient.recording.records import FORMAT, Batch, Header, Mark, Record, to_line

# Single batches compress badly, so a gzipped recording gathers them, until a mark at the latest.
_GATHER_BYTES = 2**18
_GATHER_SECONDS = 1.0
_OPENING = f'{{"format":"{FORMAT}"'.encode()
_LONGEST_HEADER = 2**20
_TABLES_AND_PAGES = (".csv", ".tsv", ".parquet", ".xlsx", ".xls", ".ods", ".npz", ".html", ".htm")


def holds_nothing(path: str | os.PathLike[str]) -> bool:
    """Whether this is an empty file, or a recording that was cut off within its first record."""
    try:
        if not Path(path).is_file() or Path(path).stat().st_size > _LONGEST_HEADER:
            return False
        with Path(path).open("rb") as file:
            start = b""
            for piece, _ in storage.read_pieces(file):
                if b"\n" in (start := start + piece) or len(start) > _LONGEST_HEADER:
                    return False
        json.JSONDecoder().raw_decode(start.decode("latin-1"))
    except json.JSONDecodeError:
        return _OPENING.startswith(start[: len(_OPENING)]) and b"\r" not in start
    except (OSError, zlib.error, RecursionError):
        pass
    return False


def _comes_every_frame(record: Record) -> bool:
    return isinstance(record, Batch) or (isinstance(record, Mark) and record.mark == marks.STEP)


class Recorder:
    """The one writer of a recording. A new file appears only once `begin` is called.

    With `append`, it adds to the recording at `path`. Otherwise `path` must not exist. Either way,
    a file that `holds_nothing` is started afresh. `resumes` says whether there are earlier records.
    `experiment` holds the task's fields of the headers that it writes. If `gathers` is set,
    batches are written at the next mark, or once a second, as gzipped ones always are.

    Raises:
        RecordingError: A new recording is named like a table or a page, such as run.csv. Every
            method also raises it if the file cannot be written, or another program is writing it.
    """

    def __init__(self, path: str | os.PathLike[str], *, append: bool = False) -> None:
        self.path = Path(path)
        self.resumes = append and not holds_nothing(self.path)
        self.gathers = False
        self.experiment: dict[str, Any] = {}
        self.failure: RecordingError | None = None
        self._file: BinaryIO | None = None
        self._held = contextlib.ExitStack()  # the file and its lock
        self._descriptor = -1
        self._size = 0
        self._gzipped = self.path.suffix.lower() == ".gz"
        self._gathered = bytearray()
        self._began = self._flushed = 0.0
        self._origin: Source | None = None
        if self.resumes:
            self._origin = read_header(self.path).origin  # this refuses any other kind of file
            self._open()
        else:
            self._refuse_to_replace()
            self._refuse_misleading_name()

    def __repr__(self) -> str:
        return f"<Recorder of {os.fspath(self.path)!r}>"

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
        """Add a note. Unless it is a step, it and all before it then survive a kill."""
        self._add(Mark(round(time.monotonic() - self._began, 6), name, data))

    def close(self) -> None:
        with self._held:
            if self.failure is None:
                self._flush()

    def _open(self) -> None:
        with contextlib.ExitStack() as held:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._refuse_to_replace()
                held.enter_context(sole_writer(self.path))
                mode = "r+b" if os.path.lexists(self.path) else "x+b"
                file = cast(BinaryIO, held.enter_context(self.path.open(mode, buffering=0)))
                self._refuse_to_replace()  # again, since only the lock keeps it from changing
                if self.resumes:
                    self._mend_end(file)
                file.truncate(self._size)
                file.seek(self._size)
            except OSError as error:
                raise RecordingError(f"{self.path} cannot be written: {error.strerror}.") from error
            self._file, self._descriptor = file, file.fileno()
            self._flush()
            self._held = held.pop_all()

    def _refuse_to_replace(self) -> None:
        if not self.resumes and os.path.lexists(self.path) and not holds_nothing(self.path):
            raise RecordingError(f"{self.path} exists, and a recording never replaces a file.")

    def _refuse_misleading_name(self) -> None:
        if self.path.suffix.lower() in _TABLES_AND_PAGES:
            raise RecordingError(
                f"{self.path} would hold a recording, so end its name in .jsonl. `pagi export` "
                "then makes a table of it, and `pagi report` or `pagi render` a page."
            )

    def _mend_end(self, file: BinaryIO) -> None:
        """Find where the intact part ends, and keep any whole records beyond it to write again."""
        self._gzipped = storage.is_gzipped(file)
        torn = bytearray()
        try:
            for piece, boundary in storage.read_pieces(file):
                if boundary is not None:
                    self._size, torn = boundary, bytearray()
                elif len(torn) <= storage.MAX_RECORD:
                    torn += piece
            if len(torn) > storage.MAX_RECORD:
                raise ValueError("too much of its end is torn")
        except (ValueError, zlib.error) as error:
            raise RecordingError(f"{self.path} is damaged: {error}.") from error
        lines, newline, last = torn.rpartition(b"\n")
        self._gathered = lines + newline + (last + b"\n" if whole_record(bytes(last)) else b"")

    def _add(self, record: Record) -> None:
        if self.failure is not None:
            raise self.failure  # a later line would turn the torn end into damage
        line = to_line(record)
        if self._file is None:  # only now, so that a header that is refused leaves no file
            self._open()
        self._gathered += line
        if (
            not ((self.gathers or self._gzipped) and _comes_every_frame(record))
            or self._gathered_enough()
        ):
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
            # Has another writer added to it, on a disk where the lock does not work?
            if os.lseek(self._descriptor, 0, os.SEEK_END) > self._size:
                self.failure = in_use(self.path)
                raise self.failure
            self._size += len(data)
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self.failure = RecordingError(
                f"{self.path} cannot be written: {error.strerror}. What it holds so far is kept."
            )
            raise self.failure from error
