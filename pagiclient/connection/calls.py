"""Which commands go into each batch, and what becomes of their callers afterwards. No I/O."""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from pagiclient.errors import ConnectionFailed, PagiError, ReplayMiss
from pagiclient.protocol.commands import AddForce, Command
from pagiclient.protocol.matching import Pairing, Replies
from pagiclient.protocol.messages import Message

if TYPE_CHECKING:
    from asyncio import Future

# The world stands still while it sends, at 1 ms a line. So a batch takes no further call once it
# would hold more commands than this.
MAX_BATCH = 256
MAX_PART = 1024  # commands of one call in one batch, which is enough for every sensor
READ_ATTEMPTS = 16
_MOST_COPIES = 3
_GRIPS_AND_RELEASES = ("LHG", "LHR", "RHG", "RHR")
CLOSED = "The connection has been closed."


class TripHook(NamedTuple):
    """Adds commands to the end of every batch, and is given their replies."""

    commands: Callable[[], Sequence[Command]]
    on_replies: Callable[[Sequence[Command], Replies], object]
    may_lose: bool = False  # whether it can do without any one of its replies


@dataclass(slots=True)
class _Call:
    future: "Future[Replies]"
    commands: Sequence[Command]
    replies: Replies
    may_lose: Collection[Command]

    def fail(self, error: Exception) -> None:
        if not self.future.done():
            self.future.set_exception(error)


@dataclass(slots=True)
class _Part:
    """Commands of one call that share a round trip. `start` is the index of the first."""

    call: _Call
    start: int
    commands: Sequence[Command]


class CallQueue:
    """The calls that wait for replies. Each `take` is followed by `settle` or `fail`.

    If a reading is lost, all readings of its call are asked for again, in a batch that holds no
    new call. Nothing else is ever sent twice. A call that has been cancelled is skipped.
    """

    def __init__(self) -> None:
        self.hooks: list[TripHook] = []
        self._waiting: deque[_Part] = deque()
        self._current: list[_Part] = []  # in flight, or to be asked again
        self._repeats = 0  # how often the current parts have been sent before
        self._asked: list[Command] = []
        self._added: list[tuple[TripHook, Sequence[Command]]] = []

    def __bool__(self) -> bool:
        return bool(self._waiting or self._current)

    def add(
        self, commands: Sequence[Command], future: "Future[Replies]", may_lose: Collection[Command]
    ) -> None:
        """Queue a call. With no commands, it still waits for one round trip."""
        call = _Call(future, commands, [None] * len(commands), may_lose)
        if len(commands) <= MAX_PART:
            self._waiting.append(_Part(call, 0, commands))
            return
        for start in range(0, len(commands), MAX_PART):
            self._waiting.append(_Part(call, start, commands[start : start + MAX_PART]))

    def take(self) -> list[Command] | None:
        """The commands of the next batch, or None if nobody needs one."""
        self._current = [part for part in self._current if not part.call.future.done()]
        if self._current:
            self._repeats += 1
            self._asked = self._readings_again()
        else:
            self._repeats = 0
            self._asked = self._new_commands()
        if not self._current:
            return None
        try:
            self._added = [(hook, hook.commands()) for hook in tuple(self.hooks)]
        except Exception as error:
            self._fail_current(error)
            return None
        return self._asked + [command for _, commands in self._added for command in commands]

    def last_needed_reply(self) -> int:
        """The index of the batch's last command whose reply must not be lost, or -1."""
        if self._repeats:  # only readings, and each further loss uses up one of their attempts
            needed = [self._repeats > 1] * len(self._asked)
        else:
            needed = [is_needed for part in self._current for is_needed in _needed_replies(part)]
        for hook, commands in self._added:
            needed += [not hook.may_lose or _can_cause_an_event(command) for command in commands]
        return max((index for index, is_needed in enumerate(needed) if is_needed), default=-1)

    def settle(self, pairing: Pairing) -> None:
        """Give the callers the replies to the commands that `take` returned."""
        replies = pairing.replies
        may_repeat = not pairing.exact and self._repeats + 1 < READ_ATTEMPTS
        self._tell_hooks(replies[len(self._asked) :])
        if self._repeats:
            heard = {c: reply for c, reply in zip(self._asked, replies, strict=False) if reply}
            replies = [heard.get(command) for part in self._current for command in part.commands]
        parts, self._current, position = self._current, [], 0
        for part in parts:
            call, size = part.call, len(part.commands)
            stop = part.start + size
            call.replies[part.start : stop] = replies[position : position + size]
            position += size
            if may_repeat and (again := _to_ask_again(part)):
                self._current.append(again)
            elif stop == len(call.commands) and not call.future.done():
                call.future.set_result(call.replies)

    def fail(self, error: PagiError) -> None:
        """Fail every caller. One whose change has been sent is told so."""
        for part in self._current if not isinstance(error, ReplayMiss) else ():
            if change := next((c for c in part.commands if not c.is_read), None):
                ran = f"The {change.verb} was sent, so it probably ran."
                part.call.fail(type(error)(f"{error} {ran}"))
        self._fail_current(error)
        self._fail_waiting(error)
        self._tell_hooks([None] * sum(len(commands) for _, commands in self._added))

    def withdraw_unsent(self) -> None:
        """Fail the calls that have not been sent."""
        self._fail_waiting(ConnectionFailed(CLOSED))

    def _new_commands(self) -> list[Command]:
        commands: list[Command] = []
        while self._waiting:
            part = self._waiting[0]
            if commands and len(commands) + len(part.commands) > MAX_BATCH:
                break
            self._waiting.popleft()
            if not part.call.future.done():
                self._current.append(part)
                commands += part.commands
        return commands

    def _readings_again(self) -> list[Command]:
        # If a world loses many lines, a long list of readings gets through only with spare copies.
        readings = dict.fromkeys(command for part in self._current for command in part.commands)
        copies = min(self._repeats, _MOST_COPIES, 2 * MAX_PART // len(readings))
        return [reading for reading in readings for _ in range(copies)]

    def _tell_hooks(self, replies: Replies) -> None:
        added, self._added = self._added, []
        for hook, commands in added:
            own, replies = replies[: len(commands)], replies[len(commands) :]
            try:
                if hook in self.hooks:
                    hook.on_replies(commands, own)
            except Exception as error:
                self._fail_current(error)

    def _fail_current(self, error: Exception) -> None:
        while self._current:
            self._current.pop(0).call.fail(error)

    def _fail_waiting(self, error: PagiError) -> None:
        while self._waiting:
            self._waiting.popleft().call.fail(error)


def _needed_replies(part: _Part) -> list[bool]:
    """For each command, whether losing its lines would cost the caller something for good."""
    tail = _first_closing_reading(part) - part.start
    can_ask_again = not any(command.is_read for command in part.commands[:tail])
    return [
        not can_ask_again
        if command.is_read
        else command not in part.call.may_lose or _can_cause_an_event(command)
        for command in part.commands
    ]


def _can_cause_an_event(command: Command) -> bool:
    """A trigger box reports a grip or a release just before the command's own reply."""
    return isinstance(command, AddForce) and command.effector in _GRIPS_AND_RELEASES


def _first_closing_reading(part: _Part) -> int:
    """The index in the call from which on there are only readings."""
    commands = part.call.commands
    tail = len(commands)
    while tail > part.start and commands[tail - 1].is_read:
        tail -= 1
    return tail


def _to_ask_again(part: _Part) -> _Part | None:
    """The readings at the end of the call, if one of them is lost and they can be taken again."""
    call, start, stop = part.call, part.start, part.start + len(part.commands)
    commands, replies = call.commands, call.replies
    if not any(map(_is_lost, replies[start:stop])):
        return None
    tail = _first_closing_reading(part)
    if not any(map(_is_lost, replies[tail:stop])):
        return None
    # A call's readings must all come from one trip, and one from before a change cannot be retaken.
    if any(commands[i].is_read and not _is_lost(replies[i]) for i in range(start, tail)):
        return None
    return _Part(call, tail, commands[tail:stop])


def _is_lost(reply: Message | None) -> bool:
    # An error that names no sensor or item may be another client's, so the reading is still open.
    return reply is None or reply.key is None
