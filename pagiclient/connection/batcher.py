"""Drive a `BatchState`: give it a link, timers, a recorder and an inbox."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Sequence

from pagiclient.connection.calls import CLOSED
from pagiclient.connection.inbox import Inbox
from pagiclient.connection.link import Link
from pagiclient.connection.state import BatchState
from pagiclient.errors import ConnectionFailed, PagiError, RecordingError, WorldTimeout
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.commands import Command
from pagiclient.protocol.housekeeping import BARRIER_PREFIX, PAUSE_NOTICE
from pagiclient.protocol.matching import Replies
from pagiclient.recording import Recorder

PATIENCE = 0.25  # seconds before a barrier counts as overdue
_SECONDS_PER_REPLY = 0.003

SILENCE_ADVICE = (
    "If an earlier controller was killed, the world has stopped talking to new ones: press "
    "Shift+Ctrl+R in its window. If a bad reflex has stalled it, restart it. If it is a simulator "
    "that was paused from its page, resume it."
)


class Batcher:
    def __init__(self, link: Link, codec: Codec, timeout: float) -> None:
        self.link = link
        self.codec = codec
        self.state = BatchState(codec, f"{BARRIER_PREFIX}{secrets.token_hex(3)}-")
        self.inbox = Inbox()
        self.recorder: Recorder | None = None
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._next_step: asyncio.Handle | None = None
        self._sent_at = 0.0
        self._error = link.error
        link.on_lines, link.on_end = self.receive, self.fail

    def submit(self, commands: Sequence[Command]) -> "asyncio.Future[Replies]":
        """Queue commands for the next batch. A reply is None if it was lost or none is given.

        With no commands, this waits for one round trip. Cancelling withdraws whatever has not
        been sent yet.
        """
        if self._error is not None:
            raise self._error.with_traceback(None)
        if self.recorder is not None and self.recorder.failure is not None:
            raise self.recorder.failure.with_traceback(None)
        future: asyncio.Future[Replies] = self._loop.create_future()
        self.state.calls.add(commands, future)
        self._wake()
        return future

    def receive(self, lines: list[str]) -> None:
        if PAUSE_NOTICE in lines:
            self._wait_afresh()
            if not (lines := [line for line in lines if line != PAUSE_NOTICE]):
                return
        was_in_flight = self.state.in_flight
        try:
            self.state.receive(lines)
        finally:
            self._deliver()
        if self.state.in_flight:
            self.link.hurry(self.state.lines_to_come())
        elif was_in_flight:
            self.link.relax()
            self._cancel_next_step()
            self._wake()

    def fail(self, error: PagiError) -> None:
        """End the connection for all callers and listeners, now and later."""
        if self._error is not None:
            return
        self._error = error
        self._cancel_next_step()
        with contextlib.suppress(PagiError):  # the first error is the one to report
            self._abandon(error)
        self.inbox.end(error)

    def stop(self) -> None:
        """End it on purpose: listeners stop without an error."""
        self.inbox.end(None)
        self.fail(ConnectionFailed(CLOSED))

    def _wake(self) -> None:
        # Not at once: tasks that are ready to run get their turn to join the batch.
        if self._next_step is None and self.state.calls:
            self._next_step = self._loop.call_soon(self._send_batch)

    def _cancel_next_step(self) -> None:
        if self._next_step is not None:
            self._next_step.cancel()
            self._next_step = None

    def _send_batch(self) -> None:
        self._next_step = None
        deadline = self._loop.time() + self._timeout
        if self.state.in_flight:  # it timed out, and a new caller wants another try
            self._repeat_barrier(deadline, PATIENCE)
        elif requests := self.state.start_batch():
            self._sent_at = time.monotonic()
            self.link.send(requests)
            answering = len(requests) * _SECONDS_PER_REPLY
            self._await_echo(deadline + answering, PATIENCE + answering)
        else:
            self._wake()

    def _wait_afresh(self) -> None:
        """A paused simulator is not a dead one, so its silence does not count."""
        if self.state.in_flight and self._next_step is not None:
            self._cancel_next_step()
            self._await_echo(self._loop.time() + self._timeout, PATIENCE)

    def _await_echo(self, deadline: float, patience: float) -> None:
        if self._loop.time() + patience < deadline:
            step = self._loop.call_later(patience, self._repeat_barrier, deadline, patience)
        else:
            step = self._loop.call_at(deadline, self._time_out)
        self._next_step = step

    def _repeat_barrier(self, deadline: float, patience: float) -> None:
        self.link.send(self.state.repeat_barrier())
        self._await_echo(deadline, patience)

    def _time_out(self) -> None:
        self._next_step = None
        silence = f"The world at {self.link.address} did not answer within {self._timeout:g} s."
        try:
            self._abandon(WorldTimeout(f"{silence} {SILENCE_ADVICE}"))
        except PagiError as error:
            self.fail(error)

    def _abandon(self, error: PagiError) -> None:
        try:
            self.state.abandon(error)
        finally:
            self._deliver()

    def _deliver(self) -> None:
        for sent, received in self.state.exchanges:
            self._record(sent, received)
        for message, line in self.state.unasked:
            self.inbox.put(message, len(line))
        self.state.exchanges.clear()
        self.state.unasked.clear()

    def _record(self, sent: list[str], received: list[str]) -> None:
        if self.recorder is not None:
            now = time.monotonic()
            try:
                self.recorder.batch(self._sent_at if sent else now, now, sent, received)
            except RecordingError as error:
                # Later calls are refused, but the socket is sound and still needed for leaving.
                self.inbox.end(error)
