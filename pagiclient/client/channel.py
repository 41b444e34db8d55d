"""The one way from a caller to the wire: commands are checked, and failures become exceptions."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeVar

from pagiclient.connection.batcher import Batcher
from pagiclient.connection.calls import TripHook
from pagiclient.errors import CommandFailed, ItemNotFound, PagiError, ReplyLost
from pagiclient.protocol.checks import check
from pagiclient.protocol.codec import TEXT
from pagiclient.protocol.commands import Command
from pagiclient.protocol.matching import Replies
from pagiclient.protocol.messages import Done, Failure, Message, Reason

Outcomes = list[Message | PagiError]
_Reply = TypeVar("_Reply", bound=Message)
_MISSING_ITEM = (Reason.NO_ITEM, Reason.ITEM_DELETED, Reason.NO_SPEAKER)
_UNANSWERED = {type(None), Failure}


class Channel:
    def __init__(self, batcher: Batcher, shares_files: bool) -> None:
        self.shares_files = shares_files  # whether the world opens files from this machine's disk
        self._batcher = batcher

    async def attempt(
        self, commands: Sequence[Command], may_lose: Collection[Command] = ()
    ) -> Outcomes:
        return _outcomes(commands, await self._batcher.submit(self._checked(commands), may_lose))

    async def run(self, commands: Sequence[Command]) -> list[Message]:
        replies = await self._batcher.submit(self._checked(commands))
        for index, reply in enumerate(replies):
            if reply is None or type(reply) is Failure:
                replies[index] = expect(_explain(commands[index], reply), Message)
        return replies  # type: ignore[return-value]

    async def ask(self, command: Command, kind: type[_Reply]) -> _Reply:
        (reply,) = await self.run((command,))
        return expect(reply, kind)

    async def do(self, command: Command) -> None:
        await self.run((command,))

    @contextlib.contextmanager
    def every_trip(
        self,
        commands: Callable[[], Sequence[Command]],
        on_outcomes: Callable[[Outcomes], object],
        may_lose: bool,
    ) -> Iterator[None]:
        hook = TripHook(
            lambda: self._checked([*commands()]),
            lambda sent, replies: on_outcomes(_outcomes(sent, replies)),
            may_lose,
        )
        hooks = self._batcher.state.calls.hooks
        hooks.append(hook)
        try:
            yield
        finally:
            hooks.remove(hook)

    def _checked(self, commands: Sequence[Command]) -> Sequence[Command]:
        dialect = self._batcher.codec.dialect
        for command in commands:
            check(command, dialect)
        return commands


class Part:
    """A group of a world's calls, such as `world.guy`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def __repr__(self) -> str:
        calls = ", ".join(name for name in vars(type(self)) if not name.startswith("_"))
        return f"<{type(self).__name__}, with the calls {calls}>"


def _outcomes(commands: Sequence[Command], replies: Replies) -> Outcomes:
    if _UNANSWERED.isdisjoint(map(type, replies)):  # the usual case
        return [*replies]  # type: ignore[list-item]
    return [
        _explain(command, reply) if reply is None or type(reply) is Failure else reply
        for command, reply in zip(commands, replies, strict=True)
    ]


def _explain(command: Command, failure: Failure | None) -> Message | PagiError:
    if failure is None:
        return Done(command.verb) if command.key is None else _lost(command)
    if failure.reason is Reason.ALREADY_DELETED:
        return Done(command.verb, failure.subject or "")  # the caller wanted it gone, and it is
    error = ItemNotFound if failure.reason in _MISSING_ITEM else CommandFailed
    detail = f" ({failure.detail.partition(';')[0][:200]})" if failure.detail else ""
    return error(f"`{TEXT.encode(command)}` failed: {failure.reason.value}{detail}.")


def expect(reply: Message | PagiError, kind: type[_Reply]) -> _Reply:
    """Take one outcome of `World.attempt` as the kind of reply that you know it should be.

    Args:
        reply: The outcome, which is a message or an error.
        kind: The class of message that is due, such as `Vector`.

    Returns:
        The same message.

    Raises:
        PagiError: The outcome was this error.
        CommandFailed: The outcome was a message of another kind.
    """
    if isinstance(reply, PagiError):
        raise reply
    if not isinstance(reply, kind):
        raise CommandFailed(f"The world answered {reply}, where {kind.__name__} was due.")
    return reply


def _lost(command: Command) -> ReplyLost:
    request = TEXT.encode(command)
    if command.is_read:
        return ReplyLost(f"The reply to `{request}` was lost, and asking again would not help.")
    return ReplyLost(f"The reply to `{request}` was lost. It probably ran, so it was not repeated.")
