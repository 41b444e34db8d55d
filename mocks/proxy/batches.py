"""Record the bytes that pass a proxy."""

import time
from collections.abc import Callable

from pagiclient.errors import ProtocolError
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.housekeeping import Purpose, PurposeReader, is_barrier
from pagiclient.protocol.matching import match
from pagiclient.protocol.messages import Message, Unreadable
from pagiclient.recording import Recorder, marks
from pagiclient.recording.journal import NOTE_PREFIX, JournalWriter

QUIET = 0.1  # seconds without a line that end a batch
_LONGEST = 1.0  # seconds that a batch may stay unwritten
_LONGEST_OWING = 10.0  # the same, while its last request has no reply: the world may be stalling
_LARGEST = 2**22  # characters


class BatchRecorder:
    """Groups wire lines into batches: what the controller sent, then what came back."""

    def __init__(
        self, recorder: Recorder, codec: Codec, begin: Callable[[], None], reads_files: bool
    ) -> None:
        self._journal, self._reads_files = JournalWriter(recorder, codec), reads_files
        self._controller_takes_notes = False
        self._recorder, self._codec = recorder, codec
        self._begin_segment, self._has_begun = begin, False
        self._early_notes: list[str] = []
        self._framer = codec.request_framer()
        self._purposes = PurposeReader(codec.dialect)
        self._after_barrier = False
        self._send: list[str] = []
        self._recv: list[str] = []
        self._characters = 0
        self._first = self._last = 0.0

    def sent(self, data: bytes) -> None:
        self._begin()
        if self._after_barrier and not self._framer.unfinished:
            data = data.lstrip(b"\n")  # our client writes these only to acknowledge a reply
        if requests := self._framer.feed(data):
            commands = [*map(self._codec.parse, requests)]
            purposes = [*map(self._purposes.read, requests, commands)]
            if self._recv and purposes[0] is not Purpose.REPEATED_BARRIER:
                self._write()
            self._controller_takes_notes |= Purpose.JOURNAL in purposes
            if self._reads_files:
                self._journal.note_files(requests)
            self._after_barrier = is_barrier(commands[-1])
            self._add(self._send, requests)

    def received(self, lines: list[str]) -> list[str]:
        """Returns the lines that are for the controller."""
        if not self._has_begun and all(line.startswith(NOTE_PREFIX) for line in lines):
            self._early_notes += lines
            return []
        self._begin()
        self.write_if_due()
        if others := self._journal.take_notes(lines):
            self._add(self._recv, others)
        return lines if self._controller_takes_notes else others

    def write_if_due(self) -> None:
        now = time.monotonic()
        age = now - self._first
        due = age > _LONGEST or (self._recv and now - self._last > QUIET)
        if due and (age > _LONGEST_OWING or not self._is_owed_a_reply()):
            self._write()

    def finish(self) -> None:
        self._write()
        if self._framer.unfinished:
            self._recorder.mark(marks.UNFINISHED, {"send": self._framer.unfinished})

    def _begin(self) -> None:
        """Not at once, since a mere check that the port is open is no segment."""
        if not self._has_begun:
            self._begin_segment()
            self._has_begun = True
            self._journal.take_notes(self._early_notes)
            self._early_notes = []

    def _is_owed_a_reply(self) -> bool:
        commands = [*map(self._codec.parse, self._send)]
        last = next((command for command in reversed(commands) if command.key), None)
        owners = match(commands, [*map(self._read, self._recv)]) if last else ()
        return last is not None and all(i is None or commands[i] != last for i in owners)

    def _read(self, line: str) -> Message:
        try:
            return self._codec.decode(line)
        except ProtocolError:  # the controller may understand decimal commas, though we do not
            return Unreadable(line)

    def _add(self, side: list[str], lines: list[str]) -> None:
        self._last = time.monotonic()
        if not self._characters:
            self._first = self._last
        side += lines
        self._characters += sum(map(len, lines)) + len(lines)
        if self._characters > _LARGEST:
            self._write()

    def _write(self) -> None:
        if self._characters:
            self._recorder.batch(self._first, self._last, self._send, self._recv)
            self._send, self._recv, self._characters = [], [], 0
