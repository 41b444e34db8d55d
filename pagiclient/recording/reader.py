"""Read a recording as a stream, in constant memory."""

import contextlib
import logging
import zlib
from collections.abc import Generator, Iterator
from os import PathLike
from pathlib import Path

from pagiclient.errors import RecordingError
from pagiclient.recording import storage
from pagiclient.recording.records import FORMAT, Batch, Header, Mark, Record, from_line
from pagiclient.recording.repeats import LineDecoder

_log = logging.getLogger(__name__)


class Records(Iterator[Record]):
    """The records of one recording. Loop over it, or call `next` on it."""

    def __init__(self, path: str | PathLike[str], without_mark: str | None = None) -> None:
        self._path, self._records = path, _read(path, without_mark)

    def __repr__(self) -> str:
        return f"<Records of {Path(self._path).name!r}, to loop over>"

    def __iter__(self) -> Iterator[Record]:
        return self._records  # so that a loop over millions pays nothing for this class

    def __next__(self) -> Record:
        return next(self._records)

    def close(self) -> None:
        """Close the file before its end has been read."""
        self._records.close()


def read_records(path: str | PathLike[str], *, without_mark: str | None = None) -> Records:
    """Read a recording one record at a time, so that even a huge one needs little memory.

    If the file was cut off in the middle of a record, that record is skipped with a warning.

    Args:
        path: A `.jsonl` or `.jsonl.gz` recording.
        without_mark: The name of marks that you do not need. They may then be skipped unread,
            which saves time.

    Returns:
        A `Header` for each connection, and then its `Batch` and `Mark` records in order.

    Raises:
        RecordingError: The file is missing, is not a recording, or is damaged. This is raised
            when the loop reaches the fault.
    """
    return Records(path, without_mark)


def _read(path: str | PathLike[str], without_mark: str | None) -> Generator[Record, None, None]:
    if not is_recording(path, strict=True):
        empty = not Path(path).stat().st_size
        raise RecordingError(f"{path} is {'empty' if empty else 'not a PAGI recording'}.")
    number, rest, boundary = 1, b"", None
    decode = LineDecoder().decode
    unwanted = without_mark and mark_signature(without_mark)
    try:
        with Path(path).open("rb") as file:
            for piece, boundary in storage.read_pieces(file):  # noqa: B007
                *lines, rest = (rest + piece).split(b"\n")
                for line in lines:
                    if line and not line.isspace() and not (unwanted and unwanted in line[:64]):
                        yield decode(line)
                    number += 1
                if len(rest) > storage.MAX_RECORD:
                    raise ValueError(f"it is longer than {storage.MAX_RECORD:,} bytes")
    except (ValueError, zlib.error) as error:
        reason = getattr(error, "msg", error)  # json counts lines within the one it was given
        raise RecordingError(f"{path} is damaged at line {number}: {reason}.") from error
    except RecordingError as error:
        raise RecordingError(f"{path} cannot be read: {error}") from None

    if last := whole_record(rest):
        yield last
    elif number == 1:
        raise RecordingError(
            f"{path} has no whole first line: it was cut off, or its line ends were changed."
        )
    elif boundary is None:
        _log.warning("%s was cut off at line %d. All before that is kept.", path, number)


def mark_signature(name: str) -> bytes:
    """The bytes that follow the time in the line of a mark with this name."""
    return f',"mark":"{name}",'.encode()


def whole_record(last_line: bytes) -> Record | None:
    """Read a last line that has no newline. Return None if its record is cut off too."""
    try:
        return from_line(last_line)
    except ValueError:
        return None


def read_header(path: str | PathLike[str]) -> Header:
    """The header of the first segment."""
    with contextlib.closing(read_records(path)) as records:
        header = next(records)
    if not isinstance(header, Header):
        raise RecordingError(f"{path} is damaged at line 1: it is not a header.")
    return header


def read_segment(path: str | PathLike[str], number: int) -> tuple[Header, Iterator[Batch | Mark]]:
    """The header and the records of one connection, counting from 1."""
    records = read_records(path)
    count = 0
    for count, header in enumerate((r for r in records if isinstance(r, Header)), start=1):
        if count == number:
            return header, _until_next_header(records)
    raise RecordingError(f"{path} has no segment {number}: it has {count}, counted from 1.")


def _until_next_header(records: Iterator[Record]) -> Iterator[Batch | Mark]:
    for record in records:
        if isinstance(record, Header):
            return
        yield record


def is_recording(path: str | PathLike[str], *, strict: bool = False) -> bool:
    """Whether the file begins as a recording does. With `strict`, it must at least exist."""
    try:
        with Path(path).open("rb") as file:
            start, _ = next(storage.read_pieces(file), (b"", None))
    except zlib.error as error:
        if strict:
            raise RecordingError(f"{path} is damaged at line 1: {error}.") from error
        return True  # it cannot be ruled out, and callers ask so as not to overwrite one
    except OSError as error:
        if strict:
            raise RecordingError(
                f"{path} cannot be read: {error.strerror or 'it is not a plain file'}."
            ) from error
        return False
    return f'"{FORMAT}"'.encode() in start.lstrip().partition(b"\n")[0] and b"{" in start[:16]
