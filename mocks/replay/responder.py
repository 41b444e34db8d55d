"""Turn the bytes that one controller sends into the lines to send back. It uses no socket."""

import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path

from mocks.replay.cursor import LooseCursor, StrictCursor
from mocks.replay.repeats import RepeatedReadings
from mocks.replay.steps import NO_REQUEST, Line, read_request, read_steps
from pagiclient.errors import RecordingError, ReplayMiss
from pagiclient.protocol import commands as c
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import CODECS, JSON
from pagiclient.protocol.housekeeping import SOURCE_QUERY, Purpose, PurposeReader
from pagiclient.recording import Mark, marks, read_segment
from pagiclient.recording.journal import GAP, note_line

LINES_AT_ONCE = 5000


class Responder:
    """Answers one connection from one segment of a recording."""

    def __init__(self, path: Path, segment: int, loose: bool, loses_lines: bool) -> None:
        self._header, records = read_segment(path, segment)
        self.codec = CODECS[self._header.dialect]
        self.cursor = (LooseCursor if loose else StrictCursor)(read_steps(records, self.codec))
        self.begun = False
        self._path, self._segment = path, segment
        self._notes: list[str] = []
        self._loose = loose
        self._framer = self.codec.request_framer()
        self._purposes = PurposeReader(self.codec.dialect)
        self._sends_barriers = False
        self._repeats = RepeatedReadings(self.codec) if loses_lines else None

    def respond(self, data: bytes) -> Iterator[list[Line]]:
        """Yield the lines that answer these bytes. Each list of them goes out in one write."""
        return self._runs(self._lines(data))

    def idle(self) -> Iterator[list[Line]]:
        """Yield the lines that the world sent next without being asked, such as events."""
        self.begun = True
        return self._runs(self._idle_lines())

    def take_notes(self) -> list[str]:
        """The recorded journal, if the controller has just asked for it."""
        notes, self._notes = self._notes, []
        return notes

    def note_lost(self, lines: list[str]) -> None:
        """Note the lines that a fault has lost, since the client will ask for them again."""
        if self._repeats:
            self._repeats.note_lost(lines)

    def _runs(self, lines: Iterator[Line]) -> Iterator[list[Line]]:
        run: list[Line] = []
        try:
            for line in lines:
                run.append(line)
                if len(run) == LINES_AT_ONCE:
                    yield self._in_order(run)
                    run = []
        except (ReplayMiss, RecordingError):
            yield self._in_order(run)  # the requests before it are still owed their replies
            raise
        yield self._in_order(run)

    def _in_order(self, run: list[Line]) -> list[Line]:
        """In a strict replay, restore the recorded order: an error can overtake earlier replies."""
        if self._loose:
            return run
        latest = itertools.accumulate((line.position for line in run), max)
        places = [
            last if x.position < 0 else x.position for x, last in zip(run, latest, strict=True)
        ]
        return [run[i] for i in sorted(range(len(run)), key=places.__getitem__)]

    def _lines(self, data: bytes) -> Iterator[Line]:
        for request in self._framer.feed(data):
            purpose, command = read_request(request, self.codec, self._purposes)
            if purpose is Purpose.OWN:
                yield from self._answer(request, command)
            elif purpose is Purpose.JOURNAL:
                self._notes = self._journal()
                continue
            else:
                yield from self._answer_housekeeping(purpose, command)
            # Our client expects nothing new in the middle of a batch.
            if self.begun and not (self._sends_barriers and purpose is Purpose.OWN):
                yield from self._idle_lines()
        self._refuse_what_never_ends()

    def _journal(self) -> list[str]:
        """The recorded journal. It ends in a gap if this client's requests may be different."""
        _, records = read_segment(self._path, self._segment)
        notes = [r.data for r in records if isinstance(r, Mark) and r.is_a(marks.JOURNAL)]
        return [
            *map(note_line, [*notes, {"entries": [GAP] if self._loose or self._repeats else []}])
        ]

    def _idle_lines(self) -> Iterator[Line]:
        if self._sends_barriers:
            return self.cursor.pass_over(NO_REQUEST)
        return self.cursor.pass_over(NO_REQUEST, Purpose.BARRIER)

    def _answer(self, request: str, command: c.Command) -> Iterator[Line]:
        self.begun = True
        if self._repeats and (again := self._repeats.answer(command)):
            return iter([again])
        lines = self.cursor.answer(command)
        if type(command) is c.LoadTask:
            return (self._with_path(line, self.codec.parse(request)) for line in lines)
        return self._repeats.keep(command, lines) if self._repeats else lines

    def _with_path(self, line: Line, load: c.Command) -> Line:
        # The reply repeats the path, which was compared by its file name alone.
        reply = self.codec.decode(line.text)
        if isinstance(reply, m.Done | m.Failure) and load.key and reply.verb == load.verb:
            reply = dataclasses.replace(reply, subject=load.key[1])
            return line._replace(text=self.codec.render(reply))
        return line

    def _answer_housekeeping(self, purpose: Purpose, command: c.Command) -> list[Line]:
        if self._repeats and purpose is Purpose.BARRIER:
            self._repeats.end_batch()
        step = None if self._repeats and self._repeats.is_repeating else self.cursor.take(purpose)
        if step and purpose is Purpose.PROBE:
            return step.lines()
        reply: m.Message
        match command:
            case c.QueryItem(name) if command == SOURCE_QUERY:
                reply = m.Provenance(name, "replay", self._header.origin)
            case c.QueryItem(name):
                self.begun = self._sends_barriers = True
                reply = m.Failure(m.Reason.NO_ITEM, command.verb, name)
            case c.Sense(code):
                reply = m.Vector(code[:2], 0, 0)  # only its spelling is looked at
            case c.ListStates():
                reply = m.Listing(command.verb, ())
            case c.Malformed(_, failure):
                reply = failure
            case _:
                return []
        text = self.codec.render(reply)
        if step is None:
            return [Line(text)]
        recorded = step.replies[0] if step.replies else Line("", step.t)
        return step._replace(replies=[recorded._replace(text=text)]).lines()

    def _refuse_what_never_ends(self) -> None:
        held = self._framer.unfinished.lstrip()
        if self.codec is not JSON or not held.endswith("\n"):
            return
        if not held.startswith("{"):
            raise ReplayMiss(f"which is in JSON: {held[:80]!r} is not.")
        if held.rstrip().endswith("}") and not held.endswith("}\n"):
            raise ReplayMiss(f"where a request ends in {held[-3:]!r}: only '}}\\n' ends one.")
