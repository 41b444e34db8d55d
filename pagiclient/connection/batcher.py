"""Get each command its own reply, from a world that has no request ids and loses lines.

The rules:

- One batch is in flight at a time, and we are silent until it is answered, because the world
  drops replies while it is being written to. Calls made meanwhile gather into the next batch.
- A batch ends with a barrier. Its echo means that every reply has come that ever will.
- A batch stays in flight until then even if its callers have gone, so that no later caller can
  get its replies. While the echo is overdue, the barrier alone is sent again.
- A read whose reply was lost goes into the next batch. Nothing else is ever sent twice.
"""

import asyncio
import itertools
import secrets
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from pagiclient.connection.inbox import Inbox
from pagiclient.connection.link import Link
from pagiclient.errors import ConnectionFailed, PagiError, ProtocolError, ReplayMiss, WorldTimeout
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.commands import Command, QueryItem
from pagiclient.protocol.housekeeping import BARRIER_PREFIX
from pagiclient.protocol.json_requests import READ_SIZE
from pagiclient.protocol.matching import match
from pagiclient.protocol.messages import Event, Failure, Message, Reason
from pagiclient.recording import Recorder

MAX_BATCH = 256  # the world takes 1 ms a line, and stands still meanwhile
MAX_ANSWER = 10 * 2**20  # characters that may arrive while one batch is in flight
READ_ATTEMPTS = 16
PATIENCE = 0.25  # seconds before a barrier counts as overdue
_SECONDS_PER_REPLY = 0.003
# Each read frees one command that another client left stuck in the JSON build's buffer.
_BACKLOG_NUDGES = "\n" * (64 * READ_SIZE)

SILENCE_ADVICE = (
    "If an earlier controller was killed, the world has stopped talking to new ones: press "
    "Shift+Ctrl+R in its window. If a bad reflex has stalled it, restart it."
)

Replies = list[Message | None]


@dataclass(slots=True)
class _Call:
    future: "asyncio.Future[Replies]"
    replies: Replies
    missing: int


# A call, the command's place in it, the command, and how often it has been sent.
_Request = tuple[_Call, int, Command | None, int]


@dataclass(slots=True)
class _Flight:
    requests: list[_Request]
    barrier: str
    sent: list[str]
    sent_at: float
    received: list[str] = field(default_factory=list)
    characters: int = 0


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
        self._queue: deque[_Request] = deque()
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
        slots: Sequence[Command | None] = commands or [None]
        call = _Call(self._loop.create_future(), [None] * len(commands), len(slots))
        self._queue += [(call, place, command, 0) for place, command in enumerate(slots)]
        self._wake()
        return call.future

    def fail(self, error: PagiError) -> None:
        """End the connection for all callers and listeners, now and later."""
        if self._error is not None:
            return
        self._error = error
        self._cancel_next_step()
        unanswered = self._flight.requests if self._flight else []
        if self._flight:
            self._keep_unfinished(self._flight)
        self._reject(unanswered, error)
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
        encode = self.codec.encode
        barrier = f"{self._barrier_prefix}{next(self._batch_numbers)}"
        sent = [encode(command) for _, _, command, _ in requests if command]
        sent.append(encode(QueryItem(barrier)))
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
        assert self._flight is not None
        self._next_step = None
        silence = f"The world at {self.link.address} did not answer within {self._timeout:g} s."
        self._reject(self._flight.requests, WorldTimeout(f"{silence} {SILENCE_ADVICE}"))

    def _reject(self, sent: list[_Request], error: PagiError) -> None:
        for call, _, command, _ in sent:
            if command and not command.is_read and not call.future.done():
                told = f"{error} The {command.verb} was sent, so it probably ran."
                is_miss = isinstance(error, ReplayMiss)
                call.future.set_exception(error if is_miss else type(error)(told))
        for call, *_ in (*sent, *self._queue):
            if not call.future.done():
                call.future.set_exception(error)
        self._queue.clear()

    def _receive(self, lines: list[str]) -> None:
        flight = self._flight
        if flight is None:
            self.overhear(lines)
            return
        # The echo is nearly always last, so look for it from that end.
        echo = next((i for i in reversed(range(len(lines))) if flight.barrier in lines[i]), None)
        if echo is not None and self._is_echo(lines[echo], flight):
            self._land(flight, flight.received + lines[:echo], lines[echo], lines[echo + 1 :])
            return
        flight.received += lines
        flight.characters += sum(map(len, lines)) + len(lines)
        if flight.characters > MAX_ANSWER:
            raise ProtocolError("it sends line after line and never answers. Is it PAGI World?")
        if lines:
            _raise_if_miss(self.codec.decode(lines[-1]))
        self.link.hurry()

    def _is_echo(self, line: str, flight: _Flight) -> bool:
        return self.codec.decode(line).key == (QueryItem.verb, flight.barrier)

    def _land(self, flight: _Flight, lines: list[str], echo: str, later: list[str]) -> None:
        flight.received = [*lines, echo, *later]
        messages = list(map(self.codec.decode, lines))
        self._record(flight)
        self._flight = None
        self._cancel_next_step()

        asked = [request for request in flight.requests if request[2]]
        owners = match([command for _, _, command, _ in asked if command], messages)
        for line, message, owner in zip(lines, messages, owners, strict=True):
            if owner is None:
                self._publish(message, line)
            else:
                call, place, _, _ = asked[owner]
                call.replies[place] = message

        again = []
        for call, place, command, attempts in flight.requests:
            if command and _needs_repeat(command, call.replies[place], attempts + 1):
                again.append((call, place, command, attempts + 1))
                continue
            call.missing -= 1
            if not call.missing and not call.future.done():
                call.future.set_result(call.replies)
        self._queue.extendleft(reversed(again))
        self._wake()
        self._publish_all(later)

    def _record(self, flight: _Flight) -> None:
        if self.recorder is not None:
            self.recorder.batch(flight.sent_at, time.monotonic(), flight.sent, flight.received)

    def _keep_unfinished(self, flight: _Flight) -> None:
        try:
            self._record(flight)
            for line in flight.received:
                if isinstance(message := self.codec.decode(line), Event):
                    self.inbox.put(message, len(line))
        except PagiError:
            pass  # the error that ended the connection is the one to report

    def overhear(self, lines: list[str]) -> None:
        """Take lines that belong to no batch."""
        if lines and self.recorder is not None:
            now = time.monotonic()
            self.recorder.batch(now, now, [], lines)
        self._publish_all(lines)

    def _publish_all(self, lines: list[str]) -> None:
        for line in lines:
            message = self.codec.decode(line)
            _raise_if_miss(message)
            self._publish(message, line)

    def _publish(self, message: Message, line: str) -> None:
        if self._barrier_prefix not in line:  # the late echo of a barrier that was sent again
            self.inbox.put(message, len(line))


def _needs_repeat(command: Command, reply: Message | None, attempts: int) -> bool:
    # An error without a subject may be somebody else's, so it does not settle a read.
    unsettled = reply is None or (type(reply) is Failure and reply.key is None)
    return unsettled and command.is_read and attempts < READ_ATTEMPTS


def _raise_if_miss(message: Message) -> None:
    if isinstance(message, Failure) and message.reason is Reason.REPLAY_MISS:
        raise ReplayMiss(message.detail)
