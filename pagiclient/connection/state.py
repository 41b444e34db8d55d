"""Get each command its own reply, from a world that has no request ids and loses lines. No I/O.

The rules:

- Only one batch is in flight at a time, because the world can lose a reply if it is written to
  while it sends. Calls that are made meanwhile gather into the next batch.
- A batch ends with a barrier: a question about an item with a new, made-up name. The world's
  error repeats that name, and is called the echo. A reply that has not come by then is lost.
- A batch stays in flight until its echo, even if its callers have gone. So no later caller can
  get its replies. While the echo is overdue, the barrier alone is sent again.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pagiclient.connection.calls import CallQueue
from pagiclient.connection.ownership import WORLD_EVENTS, Ownership
from pagiclient.errors import PagiError, ProtocolError, ReplayMiss
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.commands import Command, QueryItem
from pagiclient.protocol.json_requests import READ_SIZE
from pagiclient.protocol.matching import Pairing, match, pair
from pagiclient.protocol.messages import Failure, Message, Reason

MAX_ANSWER = 10 * 2**20  # characters that may arrive while one batch is in flight
ENDLESS_LINES = "it sends line after line and never answers. Is it PAGI World?"
# The JSON build runs one command for each read. So if another client has left commands stuck
# ahead of ours, these empty lines make it read often enough to reach ours.
_BACKLOG_NUDGES = "\n" * (64 * READ_SIZE)


class Exchange(NamedTuple):
    """Wire lines that belong together in a recording."""

    sent: list[str]
    received: list[str]


@dataclass(slots=True)
class _Batch:
    commands: list[Command]
    barrier: QueryItem
    sent: list[str]
    received: list[str] = field(default_factory=list)
    characters: int = 0
    abandoned: bool = False  # its callers have been failed, and only its echo is awaited


class BatchState:
    """The lines of the batch in flight. Its driver sends the requests that its methods return.

    Attributes:
        exchanges: Lines for the recording. The driver empties it.
        unasked: Messages for the listeners, each with its line. The driver empties it.
        lost_a_reply: Whether the last batch that ended lacked a reply.
    """

    def __init__(self, codec: Codec, barrier_prefix: str) -> None:
        self.calls = CallQueue()
        self.ownership = Ownership()
        self.exchanges: list[Exchange] = []
        self.unasked: list[tuple[Message, str]] = []
        self.lost_a_reply = False
        self._codec = codec
        self._barrier_prefix = barrier_prefix
        self._batch_numbers = itertools.count()
        self._batch: _Batch | None = None

    @property
    def in_flight(self) -> bool:
        return self._batch is not None

    def lines_to_come(self) -> int:
        """How many lines are still due, if every line so far was a reply and none was lost."""
        assert self._batch is not None
        return max(len(self._batch.commands) - len(self._batch.received), 0) + 1

    def has_a_reply(self) -> bool:
        """Whether any line so far answers the batch in flight."""
        return any(owner is not None for owner, _ in self._heard_so_far())

    def may_lose_the_rest(self) -> bool:
        """Whether it would do no harm to lose any of the lines that the world is about to send.

        Unity runs a frame's physics before its commands. So the frame's events go out before its
        replies, and are safe once a reply has come. The lines of a reflex or of another client
        can follow ours, so the answer is no if we have heard any.
        """
        latest = -1
        for owner, message in self._heard_so_far():
            if owner is not None:
                latest = max(latest, owner)
            elif not isinstance(message, WORLD_EVENTS):
                return False
        return latest >= max(self.calls.last_needed_reply(), 0)

    def start_batch(self) -> list[str]:
        """The requests of the next batch. There are none if nobody needs one."""
        assert self._batch is None
        if (commands := self.calls.take()) is None:
            return []
        barrier = QueryItem(f"{self._barrier_prefix}{next(self._batch_numbers)}")
        self._batch = _Batch(commands, barrier, [*map(self._codec.encode, (*commands, barrier))])
        self.ownership.sent(commands)
        return self._batch.sent

    def repeat_barrier(self, *, may_be_stuck: bool) -> list[str]:
        """The request to send while the echo is overdue. The first may be lost, or yet to run."""
        assert self._batch is not None
        request = self._codec.encode(self._batch.barrier)
        if may_be_stuck and self._codec.dialect == "json":
            request = _BACKLOG_NUDGES + request
        if not self._batch.abandoned:
            self._batch.sent.append(request)
        return [request]

    def abandon(self, error: PagiError) -> None:
        """Fail every waiting caller. What has arrived for them goes to the listeners."""
        self.calls.fail(error)
        if (batch := self._batch) and not batch.abandoned:
            batch.abandoned = True
            self.ownership.abandoned(batch.commands)
            self.exchanges.append(Exchange(batch.sent, batch.received))
            self._pass_on(batch.received)

    def receive(self, lines: list[str]) -> None:
        """Take lines from the world. Raises `ProtocolError` or `ReplayMiss` if we cannot go on."""
        batch = self._batch
        if batch is not None and (echo := self._find_echo(batch.barrier, lines)) is not None:
            self._end_batch(batch, lines, echo)
        elif batch is not None and not batch.abandoned:
            self._hold(batch, lines)
        elif lines:
            self.exchanges.append(Exchange([], lines))
            self._pass_on(lines)

    def _heard_so_far(self) -> Iterator[tuple[int | None, Message]]:
        """Each message of the batch in flight, after the index of the command that it answers."""
        assert self._batch is not None
        lines = () if self._batch.abandoned else self._batch.received
        messages = [*map(self._codec.decode, lines)]
        return zip(match(self._batch.commands, messages), messages, strict=True)

    def _find_echo(self, barrier: QueryItem, lines: list[str]) -> int | None:
        for index in reversed(range(len(lines))):  # it is nearly always last
            if barrier.name in lines[index] and self._codec.decode(lines[index]).key == barrier.key:
                return index
        return None

    def _hold(self, batch: _Batch, lines: list[str]) -> None:
        batch.received += lines
        batch.characters += sum(map(len, lines)) + len(lines)
        if batch.characters > MAX_ANSWER:
            raise ProtocolError(ENDLESS_LINES)
        if lines:
            _raise_if_miss(self._codec.decode(lines[-1]))

    def _end_batch(self, batch: _Batch, last_lines: list[str], echo: int) -> None:
        if batch.abandoned:
            self._batch = None
            self.exchanges.append(Exchange([], last_lines))
            self._pass_on(last_lines[:echo])
            self.ownership.batch_ended([], Pairing([], [], []))
        else:
            lines = batch.received + last_lines[:echo]
            batch.received += last_lines
            messages = [*map(self._codec.decode, lines)]
            self._batch = None
            self.exchanges.append(Exchange(batch.sent, batch.received))
            pairing = pair(batch.commands, messages)
            self.lost_a_reply = bool(pairing.unheard)
            for index in pairing.unasked:
                self._overhear(messages[index], lines[index])
            self.ownership.batch_ended(batch.commands, pairing)
            self.calls.settle(pairing)
        self._pass_on(last_lines[echo + 1 :])

    def _pass_on(self, lines: list[str]) -> None:
        for line in lines:
            message = self._codec.decode(line)
            _raise_if_miss(message)
            self._overhear(message, line)

    def _overhear(self, message: Message, line: str) -> None:
        if self._barrier_prefix not in line:  # a barrier that was sent twice can echo twice
            self.ownership.overheard(message)
            self.unasked.append((message, line))


def _raise_if_miss(message: Message) -> None:
    if isinstance(message, Failure) and message.reason is Reason.REPLAY_MISS:
        raise ReplayMiss(message.detail)
