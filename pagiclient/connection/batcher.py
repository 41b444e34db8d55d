"""Carry out a `Schedule`: give it a link, a clock, timers, a recorder and an inbox."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Collection, Sequence

from pagiclient.connection.calls import CLOSED
from pagiclient.connection.inbox import Inbox
from pagiclient.connection.link import Link
from pagiclient.connection.schedule import Schedule
from pagiclient.connection.state import BatchState
from pagiclient.connection.timer import LazyTimer, PreciseTimer
from pagiclient.errors import ConnectionFailed, PagiError, RecordingError
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.commands import Command
from pagiclient.protocol.housekeeping import BARRIER_PREFIX
from pagiclient.protocol.matching import Replies
from pagiclient.recording import Recorder


class Batcher:
    """Gathers the commands of many callers into batches, and keeps one batch in flight."""

    def __init__(self, link: Link, codec: Codec, timeout: float) -> None:
        self.link = link
        self.codec = codec
        self.state = BatchState(codec, f"{BARRIER_PREFIX}{secrets.token_hex(3)}-")
        self.schedule = Schedule(self.state, link.address, timeout, has_quick_ack=link.quick_ack())
        self.inbox = Inbox()
        self.recorder: Recorder | None = None
        self._loop = asyncio.get_running_loop()
        self._deadline_timer = LazyTimer(self._wake)
        self._acknowledge_timer = PreciseTimer(self._wake)
        self._will_send = False
        self._sent_at = 0.0
        self._error = link.error
        link.on_lines, link.on_end = self.receive, self.fail

    def submit(
        self, commands: Sequence[Command], may_lose: Collection[Command] = ()
    ) -> "asyncio.Future[Replies]":
        """Queue commands for the next batch. With none, wait for one round trip.

        Args:
            commands: What to send, in order.
            may_lose: Those of the commands whose replies the caller can do without.

        Returns:
            A future for the replies. One is None if it was lost, or if the command has none.
            Cancelling the future withdraws whatever has not been sent yet.
        """
        if self._error is not None:
            raise self._error.with_traceback(None)
        if self.recorder is not None and self.recorder.failure is not None:
            raise self.recorder.failure.with_traceback(None)
        future: asyncio.Future[Replies] = self._loop.create_future()
        self.state.calls.add(commands, future, may_lose)
        self._send_soon()
        return future

    def receive(self, lines: list[str]) -> None:
        """Take lines from the world. What this raises ends the link."""
        try:
            self.schedule.receive(lines, time.perf_counter())
        finally:
            self._deliver()
        self._carry_out()

    def fail(self, error: PagiError) -> None:
        """End the connection with this error, for all callers and listeners, now and later."""
        if self._error is not None:
            return
        self._error = error
        self._deadline_timer.close()
        self._acknowledge_timer.close()
        with contextlib.suppress(PagiError):  # the first error is the one to report
            self.state.abandon(error)
        self._deliver()
        self.inbox.end(error)

    def stop(self) -> None:
        """End the connection on purpose. Listeners stop without an error."""
        self.inbox.end(None)
        self.fail(ConnectionFailed(CLOSED))

    def _send_soon(self) -> None:
        # Not at once, so that other tasks that are ready to run can join the batch.
        if not self._will_send and self.schedule.wants_to_send:
            self._will_send = True
            self._loop.call_soon(self._send)

    def _send(self) -> None:
        self._will_send = False
        if self._error is None and self.schedule.wants_to_send:
            self._sent_at = time.monotonic()
            self.schedule.send(time.perf_counter())
            self._carry_out()

    def _wake(self) -> None:
        try:
            self.schedule.wake(time.perf_counter())
        except PagiError as error:
            self.fail(error)
        self._deliver()
        self._carry_out()

    def _carry_out(self) -> None:
        if self._error is not None:
            return
        schedule = self.schedule
        outputs, schedule.output = schedule.output, []
        for output in outputs:
            if isinstance(output, list):
                self.link.send(output)
            elif isinstance(output, bytes):
                self.link.send_bytes(output)
            else:
                self.link.quick_ack()
        self._deadline_timer.set(schedule.deadline)
        self._acknowledge_timer.set(schedule.acknowledge_at)
        self._send_soon()

    def _deliver(self) -> None:
        if self.recorder is not None:
            for sent, received in self.state.exchanges:
                self._record(self.recorder, sent, received)
        for message, line in self.state.unasked:
            self.inbox.put(message, len(line))
        self.state.exchanges.clear()
        self.state.unasked.clear()

    def _record(self, recorder: Recorder, sent: list[str], received: list[str]) -> None:
        now = time.monotonic()
        try:
            recorder.batch(self._sent_at if sent else now, now, sent, received)
        except RecordingError as error:
            # Later calls are refused. The socket stays open, since leaving gently needs it.
            self.inbox.end(error)
