"""A controller's place among the recorded steps. Moving on yields the lines to send."""

import itertools
import json
import sqlite3
from collections import deque
from collections.abc import Generator, Iterator

from mocks.replay.misses import WINDOW, explain_miss
from mocks.replay.steps import NO_REQUEST, Line, Step
from pagiclient.errors import ReplayMiss
from pagiclient.protocol.commands import Command
from pagiclient.protocol.housekeeping import Purpose

# How many recorded requests a loose replay may skip while it looks for a match.
MAX_SKIP = 100_000


class StrictCursor:
    """Requests must come in the recorded order."""

    def __init__(self, steps: Generator[Step, None, None]) -> None:
        self._steps = steps
        self.upcoming = next(steps, None)
        self.count = 0
        self._served: deque[Command] = deque(maxlen=WINDOW)

    def take(self, purpose: Purpose) -> Step | None:
        """The next step, if it has this purpose."""
        return self._advance() if self.upcoming and self.upcoming.purpose is purpose else None

    def pass_over(self, *purposes: Purpose | None) -> Iterator[Line]:
        """Go past steps that the controller need not repeat."""
        while self.upcoming and self.upcoming.purpose in purposes:
            yield from self._advance().unasked

    def answer(self, command: Command) -> Iterator[Line]:
        yield from self.pass_over(NO_REQUEST, Purpose.BARRIER, Purpose.PROBE)
        step = self.upcoming
        if not (step and _same(step.command, command)):
            raise self._miss(command, [])
        yield from self._advance().lines()
        self._note_served(command)

    def requests_ahead(self) -> list[Command]:
        """The next recorded requests, up to `WINDOW`. The cursor is of no use afterwards."""
        rest = itertools.chain(filter(None, [self.upcoming]), self._steps)
        return [*itertools.islice((s.command for s in rest if s.purpose is Purpose.OWN), WINDOW)]

    def close(self) -> None:
        self._steps.close()

    def _advance(self) -> Step:
        assert self.upcoming is not None
        step, self.upcoming = self.upcoming, next(self._steps, None)
        return step

    def _note_served(self, command: Command) -> None:
        self._served.append(command)
        self.count += 1

    def _miss(self, command: Command, skipped: list[Command]) -> ReplayMiss:
        ahead = [*skipped, *self.requests_ahead()][:WINDOW]
        complete = self.count <= WINDOW and len(ahead) < WINDOW
        reason = explain_miss(command, self._served, ahead, complete)
        return ReplayMiss(f"request {self.count + 1}: {reason}")


class LooseCursor(StrictCursor):
    """A request gets the next reply recorded for it. Events come as the cursor passes them."""

    def __init__(self, steps: Generator[Step, None, None]) -> None:
        super().__init__(steps)
        self._skipped_count = 0
        self._skipped = sqlite3.connect("")  # a temporary file, so that memory stays flat
        self._skipped.execute("CREATE TABLE skipped (request, replies)")
        self._skipped.execute("CREATE INDEX by_request ON skipped (request)")

    def answer(self, command: Command) -> Iterator[Line]:
        if self._skipped_count and (replies := self._take_skipped(command)) is not None:
            yield from replies
        else:
            yield from self._seek(command)
        self._note_served(command)

    def close(self) -> None:
        super().close()
        self._skipped.close()

    def _seek(self, command: Command) -> Iterator[Line]:
        skipped: list[Command] = []
        for _ in range(MAX_SKIP):
            yield from self.pass_over(NO_REQUEST, Purpose.BARRIER, Purpose.PROBE)
            if self.upcoming is None:
                break
            step = self._advance()
            if _same(step.command, command):
                yield from step.lines()
                return
            yield from step.unasked
            row = repr(step.command), json.dumps(step.replies)
            self._skipped.execute("INSERT INTO skipped VALUES (?, ?)", row)
            self._skipped_count += 1
            if len(skipped) < WINDOW:
                skipped.append(step.command)
        raise self._miss(command, skipped)

    def _take_skipped(self, command: Command) -> list[Line] | None:
        query = "SELECT rowid, replies FROM skipped WHERE request = ? ORDER BY rowid LIMIT 1"
        for row, replies in self._skipped.execute(query, [repr(command)]).fetchall():
            self._skipped.execute("DELETE FROM skipped WHERE rowid = ?", [row])
            self._skipped_count -= 1
            return [Line(*line) for line in json.loads(replies)]
        return None


def _same(recorded: Command, asked: Command) -> bool:
    return recorded == asked or repr(recorded) == repr(asked)  # NaN differs from itself
