"""Get each command its own reply, from a world that has no request ids and loses lines.

The rules:

- One batch is in flight at a time, and we are silent until it is answered, because the world
  drops replies while it is being written to. Calls made meanwhile gather into the next batch.
- A batch ends with a barrier. Its echo means that every reply has come that ever will.
- A batch stays in flight until then even if its callers have gone, so that no later caller can
  get its replies. While the echo is overdue, the barrier alone is sent again.
- A read whose reply was lost goes into the next batch (see `calls`). Nothing else is sent twice.
"""

import asyncio
import contextlib
import itertools
import secrets
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from pagiclient.connection.calls import Call, Replies, Request, settle
from pagiclient.connection.inbox import Inbox
from pagiclient.connection.link import Link
from pagiclient.errors import (
    ConnectionFailed,
    PagiError,
    ProtocolError,
    RecordingError,
    ReplayMiss,
    WorldTimeout,
)
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.commands import Command, QueryItem
from pagiclient.protocol.housekeeping import BARRIER_PREFIX
from pagiclient.protocol.json_requests import READ_SIZE
from pagiclient.protocol.messages import Failure, Message, Reason
from pagiclient.recording import Recorder

MAX_BATCH = 256  # the world takes 1 ms a line, and stands still meanwhile
MAX_ANSWER = 10 * 2**20  # characters that may arrive while one batch is in flight
PATIENCE = 0.25  # seconds before a barrier counts as overdue
_SECONDS_PER_REPLY = 0.003
# Each read frees one command that another client left stuck in the JSON build's buffer.
_BACKLOG_NUDGES = "\n" * (64 * READ_SIZE)

SILENCE_ADVICE = (
    "If an earlier controller was killed, the world has stopped talking to new ones: press "
    "Shift+Ctrl+R in its window. If a bad reflex has stalled it, restart it."
)


@dataclass(slots=True)
class _Flight:
    requests: list[Request]
    barrier: str
    sent: list[str]
    sent_at: float
    received: list[str] = field(default_factory=list)
    characters: int = 0
    abandoned: bool = False  # its callers have been failed, and only its echo is awaited


class Batcher:
    def __init__(self, link: Link, codec: Codec, timeout: float) -> None:
        self.link = link
        self.codec = codec
        self.inbox = Inbox()
        self.recorder: Recorder | None = None
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._barrier_prefix = f"{BARRIER_PREFIX}{secrets.token_hex(3)}-"
        self._batch_numbers = itertools.count()
        self._queue: deque[Request] = deque()
        self._flight: _Flight | None = None
        self._next_step: asyncio.Handle | None = None
        self._error = link.error
        link.on_lines, link.on_end = self._receive, self.fail

    def submit(self, commands: Sequence[Command]) -> "asyncio.Future[Replies]":
        """Queue commands for the next batch. A reply is None if it was lost or none is given.

        With no commands, this waits for one round trip. Cancelling withdraws whatever has not
        been sent yet.
        """
        if self._error is not None:
            raise self._error.with_traceback(None)
        if self.recorder is not None and self.recorder.failure is not None:
            raise self.recorder.failure.with_traceback(None)
        call = Call(self._loop.create_future(), commands)
        self._queue += call.requests(self.codec.encode)
        self._wake()
        return call.future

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
        self.fail(ConnectionFailed("The connection has been closed."))

    def _wake(self) -> None:
        # Not at once: tasks that are ready to run get their turn to join the batch.
        if self._next_step is None and self._queue:
            self._next_step = self._loop.call_soon(self._launch)

    def _cancel_next_step(self) -> None:
        if self._next_step is not None:
            self._next_step.cancel()
            self._next_step = None

    def _launch(self) -> None:
        self._next_step = None
        if self._flight is not None:  # it timed out, and a new caller wants another try
            self._chase(self._loop.time() + self._timeout, PATIENCE)
            return
        taken = [self._queue.popleft() for _ in range(min(len(self._queue), MAX_BATCH))]
        requests = [request for request in taken if not request[0].future.done()]
        if not requests:
            self._wake()
            return
        barrier = f"{self._barrier_prefix}{next(self._batch_numbers)}"
        sent = [wire for _, _, wire, _ in requests if wire]
        sent.append(self.codec.encode(QueryItem(barrier)))
        self._flight = _Flight(requests, barrier, sent, time.monotonic())
        self.link.send(sent)
        patience = PATIENCE + len(sent) * _SECONDS_PER_REPLY
        self._watch(self._loop.time() + self._timeout, patience)

    def _watch(self, deadline: float, patience: float) -> None:
        if self._loop.time() + patience < deadline:
            self._next_step = self._loop.call_later(patience, self._chase, deadline, patience)
        else:
            self._next_step = self._loop.call_at(deadline, self._time_out)

    def _chase(self, deadline: float, patience: float) -> None:
        assert self._flight is not None
        again = self.codec.encode(QueryItem(self._flight.barrier))
        if self.codec.dialect == "json":
            again = _BACKLOG_NUDGES + again
        self._flight.sent.append(again)
        self.link.send([again])
        self._watch(deadline, patience)

    def _time_out(self) -> None:
        self._next_step = None
        silence = f"The world at {self.link.address} did not answer within {self._timeout:g} s."
        try:
            self._abandon(WorldTimeout(f"{silence} {SILENCE_ADVICE}"))
        except PagiError as error:
            self.fail(error)

    def _abandon(self, error: PagiError) -> None:
        """Fail every waiting caller. What has arrived for them goes to the listeners."""
        flight, waiting = self._flight, [*self._queue]
        self._queue.clear()
        for call, place, wire, _ in flight.requests if flight else ():
            if wire and not call.commands[place].is_read and not isinstance(error, ReplayMiss):
                ran = f"The {call.commands[place].verb} was sent, so it probably ran."
                call.fail(type(error)(f"{error} {ran}"))
        for call, *_ in [*(flight.requests if flight else ()), *waiting]:
            call.fail(error)
        if flight and not flight.abandoned:
            flight.abandoned = True
            self._record(flight.sent_at, flight.sent, flight.received)
            self._publish_all(flight.received)

    def _receive(self, lines: list[str]) -> None:
        flight = self._flight
        if flight is None:
            self.overhear(lines)
            return
        # The echo is nearly always last, so look for it from that end.
        echo = next((i for i in reversed(range(len(lines))) if flight.barrier in lines[i]), None)
        if echo is not None and self._is_echo(lines[echo], flight):
            self._land(flight, lines, echo)
        elif flight.abandoned:
            self.overhear(lines)
        else:
            self._hold(flight, lines)

    def _hold(self, flight: _Flight, lines: list[str]) -> None:
        flight.received += lines
        flight.characters += sum(map(len, lines)) + len(lines)
        if flight.characters > MAX_ANSWER:
            raise ProtocolError("it sends line after line and never answers. Is it PAGI World?")
        if lines:
            _raise_if_miss(self.codec.decode(lines[-1]))
        self.link.hurry()

    def _is_echo(self, line: str, flight: _Flight) -> bool:
        return self.codec.decode(line).key == (QueryItem.verb, flight.barrier)

    def _land(self, flight: _Flight, last_lines: list[str], echo: int) -> None:
        if flight.abandoned:
            self.overhear(last_lines)
        else:
            lines = flight.received + last_lines[:echo]
            flight.received += last_lines
            messages = [*map(self.codec.decode, lines)]
            self._record(flight.sent_at, flight.sent, flight.received)
            unasked, again = settle(flight.requests, messages)
            for index in unasked:
                self._publish(messages[index], lines[index])
            self._queue.extendleft(reversed(again))
        self._flight = None
        self._cancel_next_step()
        self._wake()
        if not flight.abandoned:
            self._publish_all(last_lines[echo + 1 :])

    def _record(self, sent_at: float, sent: list[str], received: list[str]) -> None:
        if self.recorder is not None:
            try:
                self.recorder.batch(sent_at, time.monotonic(), sent, received)
            except RecordingError as error:
                # Later calls are refused, but the socket is sound and still needed for leaving.
                self.inbox.end(error)

    def overhear(self, lines: list[str]) -> None:
        """Take lines that belong to no batch."""
        if lines:
            self._record(time.monotonic(), [], lines)
            self._publish_all(lines)

    def _publish_all(self, lines: list[str]) -> None:
        for line in lines:
            message = self.codec.decode(line)
            _raise_if_miss(message)
            self._publish(message, line)

    def _publish(self, message: Message, line: str) -> None:
        if self._barrier_prefix not in line:  # the late echo of a barrier that was sent again
            self.inbox.put(message, len(line))


def _raise_if_miss(message: Message) -> None:
    if isinstance(message, Failure) and message.reason is Reason.REPLAY_MISS:
        raise ReplayMiss(message.detail)
