"""Record the journal: the facts that playback needs, and that requests and replies do not give.

Our own servers send these facts to a client that asks, in lines that become `pagi:journal` marks.
PAGI World sends none, so for it we read the images and task files that the requests name.
"""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pagiclient.errors import RecordingError
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.commands import Command, CreateItem, LoadTask, SetReflex
from pagiclient.recording import marks
from pagiclient.recording.files import FileKind, ToldFiles, read_content
from pagiclient.recording.writer import Recorder

NOTE_PREFIX = "pagi-journal:"  # in either dialect
GAP = ["gap"]  # the entry that stands for all that a journal has left out


def note_line(note: Mapping[str, Any]) -> str:
    return NOTE_PREFIX + json.dumps(note, separators=(",", ":"))


class JournalWriter:
    """Writes one connection's marks. If that fails, the recorder's next call says so."""

    def __init__(self, recorder: Recorder, codec: Codec) -> None:
        self._recorder, self._codec = recorder, codec
        self._told = ToldFiles()

    def take_notes(self, lines: list[str]) -> list[str]:
        """Record the notes among these lines, and return the other lines."""
        if NOTE_PREFIX not in "".join(lines):  # the usual case
            return lines
        others = [line for line in lines if not line.startswith(NOTE_PREFIX)]
        for line in lines:
            if line.startswith(NOTE_PREFIX):
                with contextlib.suppress(ValueError, RecursionError):
                    self._mark(json.loads(line.removeprefix(NOTE_PREFIX)))
        return others

    def note_files(self, requests: list[str]) -> None:
        """Record the files that these requests name. The world must be running on this machine."""
        likely = (r for r in requests if CreateItem.verb in r or LoadTask.verb in r)
        for kind, path in _named_files(map(self._codec.parse, likely)):
            content = read_content(kind, path)
            if self._told.is_news(kind, path, content):
                self._mark({"entries": [[kind, path, content]]})

    def _mark(self, note: dict[str, Any]) -> None:
        with contextlib.suppress(RecordingError):
            self._recorder.mark(marks.JOURNAL, note)


def _named_files(commands: Iterable[Command]) -> Iterator[tuple[FileKind, str]]:
    for command in commands:
        match command:
            case CreateItem(image=path):
                yield "image", path
            case LoadTask(path):
                yield "task", path.strip()
            case SetReflex(actions=actions):
                yield from _named_files(actions)
