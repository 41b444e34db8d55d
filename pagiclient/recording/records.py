"""The three kinds of record, and their JSON."""

import json
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from json.encoder import encode_basestring_ascii as _quote
from types import MappingProxyType
from typing import Any, NamedTuple, get_args

from pagiclient.errors import RecordingError
from pagiclient.protocol.codec import Dialect
from pagiclient.protocol.messages import Source
from pagiclient.recording import marks, storage

FORMAT = "pagiclient-recording"
VERSION = 1
_NOTHING: Mapping[str, Any] = MappingProxyType({})
_decode = json.JSONDecoder().raw_decode


def _short(value: object) -> str:
    limits = reprlib.Repr()
    limits.maxlevel, limits.maxlist = 1, 3
    return limits.repr(value)


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    raise RecordingError(f"A recording holds only what JSON can, and not {value!r}.")


_encode = json.JSONEncoder(separators=(",", ":"), default=_plain).encode


class Header(NamedTuple):
    """The record that begins each connection in a recording.

    Attributes:
        dialect: How the world wrote its messages: "text" or "json".
        source: What was at the other end: "live", "sim" or "replay".
        origin: For a replay, the source that it was recorded from. Otherwise it equals `source`.
        started: The date and time in UTC, written as ISO 8601.
        versions: The versions of pagiclient and of Python that made the recording.
        task: The task's name, or None if no task was run.
        seed: The seed of the task's random draws.
        trials: How many trials were planned.
        settings: The task's settings, by name.
        columns: What each column of the trials table holds, by name.
        task_file: For a task of your own, the name of its file without the folder.
        task_code: For a task of your own, a checksum of its code.
    """

    dialect: Dialect
    source: Source
    origin: Source
    started: str
    versions: Mapping[str, str]
    task: str | None = None
    seed: int | None = None
    trials: int | None = None
    settings: Mapping[str, Any] = _NOTHING
    columns: Mapping[str, Mapping[str, str | None]] = _NOTHING
    task_file: str | None = None
    task_code: str | None = None

    def __repr__(self) -> str:
        task = f", {self.trials} trials of {self.task!r} with seed {self.seed}" if self.task else ""
        return f"<Header: {self.source}, {self.dialect} dialect, started {self.started}{task}>"


@dataclass(slots=True)  # quicker to make than a named tuple, and there are millions
class Batch:
    """One round trip: the requests that went out together, and the lines that followed.

    Attributes:
        t: When it was sent, in seconds since the connection began.
        took: How many seconds passed until its last line.
        send: The requests, without their newlines.
        recv: The lines from the world, without their newlines.
    """

    t: float
    took: float
    send: list[str]
    recv: list[str]

    def __repr__(self) -> str:
        lines = f"send={_short(self.send)}, recv={_short(self.recv)}"
        return f"Batch(t={self.t}, took={self.took}, {lines})"


class Mark(NamedTuple):
    """A controller's own note in a recording, such as a finished trial.

    Attributes:
        t: When it was made, in seconds since the connection began.
        mark: Its name.
        data: The values that were kept with it.
    """

    t: float
    mark: str
    data: dict[str, Any]

    def __repr__(self) -> str:
        return f"Mark(t={self.t}, mark={self.mark!r}, data={_short(self.data)})"

    def is_a(self, name: str) -> bool:
        """Whether it has this name, and holds all that the format promises under that name.

        Args:
            name: The name of a kind of mark.
        """
        return self.mark == name and marks.flaw(name, self.data) is None

    def holds(self, keys: Iterable[str]) -> bool:
        """Whether its data has all of these keys.

        Args:
            keys: The keys to look for.
        """
        return all(map(self.data.__contains__, keys))


Record = Header | Batch | Mark


def to_line(record: Record) -> bytes:
    """Raises `RecordingError` for a header or a mark that would not read back."""
    if isinstance(record, Batch):
        return _batch_line(record)
    try:
        line = _line(record)
        read_back = from_line(line)
    except (TypeError, ValueError, RecursionError) as error:
        raise RecordingError(f"A recording holds only what JSON can: {error}.") from error
    if len(line) > storage.MAX_RECORD:
        raise RecordingError(f"A record can have at most {storage.MAX_RECORD:,} bytes.")
    if isinstance(read_back, Mark) and (flaw := marks.flaw(read_back.mark, read_back.data)):
        raise RecordingError(
            f"A {read_back.mark} mark needs {flaw}. For a note of your own, choose a name that "
            "does not start with pagi:."
        )
    return line


def _batch_line(batch: Batch) -> bytes:
    """One is written in every frame, and this takes a third of the general encoder's time."""
    send, recv = ",".join(map(_quote, batch.send)), ",".join(map(_quote, batch.recv))
    return f'{{"t":{batch.t},"took":{batch.took},"send":[{send}],"recv":[{recv}]}}\n'.encode()


def _line(record: Header | Mark) -> bytes:
    fields: dict[str, Any] = {name: getattr(record, name) for name in record.__match_args__}
    if isinstance(record, Header):
        # A list, since JSON does not promise to keep the order of an object's keys.
        columns = [{"name": name, **about} for name, about in record.columns.items()]
        fields |= {"settings": {**record.settings}, "columns": columns}
        fields = {"format": FORMAT, "version": VERSION, **fields}
    return _encode(fields).encode() + b"\n"


def from_line(line: bytes) -> Record:
    """Raises `ValueError` for a damaged line, and `RecordingError` for a newer format."""
    try:
        text = line.decode().strip().removeprefix("\ufeff")
        fields, end = _decode(text)
        if end < len(text):
            raise ValueError("something follows its record")
        if "recv" in fields:
            send, recv = fields["send"], fields["recv"]
            "".join(list.__add__(send, recv))  # the quickest proof that both are lists of strings
            return Batch(float(fields["t"]), float(fields["took"]), send, recv)
        if "mark" in fields:
            return Mark(float(fields["t"]), str(fields["mark"]), {**fields["data"]})
        return _header(fields)
    except KeyError as error:
        raise ValueError(f"it lacks {error}") from error
    except (TypeError, OverflowError, RecursionError) as error:
        raise ValueError("it is not a record") from error


def _header(fields: dict[str, Any]) -> Header:
    if fields["format"] != FORMAT:
        raise ValueError("it is in another format")
    if fields["version"] > VERSION:
        raise RecordingError(
            f"it has format version {fields['version']}, and this pagiclient reads up to version "
            f"{VERSION}. Upgrade pagiclient."
        )
    fields = {"task_file": None, "task_code": None} | fields
    header = Header(**{key: fields[key] for key in Header._fields})
    if header.dialect not in get_args(Dialect):
        raise ValueError(f"there is no dialect {header.dialect!r}")
    if not {header.source, header.origin} <= {*get_args(Source)}:
        raise ValueError("its source is not live, sim or replay")
    columns = {
        str(about["name"]): {key: str(about[key]) for key in ("kind", "unit", "description")}
        | {key: about.get(key) for key in ("type", "role")}
        for about in fields["columns"]
    }
    planned = type(header.seed) is int and type(header.trials) is int and "trial" in columns
    if header.task is not None and not (type(header.task) is str and planned):
        raise ValueError("its task lacks a name, a seed, a number of trials or its columns")
    return header._replace(settings={**header.settings}, columns=columns)
