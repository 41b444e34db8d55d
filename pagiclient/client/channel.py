"""The one way from a caller to the wire: commands are checked, and failures become exceptions."""

from collections.abc import Sequence
from typing import TypeVar

from pagiclient.connection.batcher import Batcher
from pagiclient.errors import CommandFailed, ItemNotFound, PagiError, ReplyLost
from pagiclient.protocol.checks import check
from pagiclient.protocol.codec import TEXT
from pagiclient.protocol.commands import Command, RemoveReflex, SetReflex
from pagiclient.protocol.messages import Done, Failure, Message, Reason

_Reply = TypeVar("_Reply", bound=Message)
_MISSING_ITEM = (Reason.NO_ITEM, Reason.ITEM_DELETED, Reason.NO_SPEAKER)


class Channel:
    def __init__(self, batcher: Batcher, shares_files: bool) -> None:
        self.shares_files = shares_files  # whether the world opens files from this machine's disk
        self.own_reflexes: dict[str, Command] = {}  # each with the last command about it
        self._batcher = batcher

    async def attempt(self, commands: Sequence[Command]) -> list[Message | PagiError]:
        dialect = self._batcher.codec.dialect
        for command in commands:
            check(command, dialect)
        pending = self._batcher.submit(commands)
        for command in commands:  # now, in case the caller does not wait for the reply
            if type(command) is SetReflex or (
                type(command) is RemoveReflex and command.name in self.own_reflexes
            ):
                self.own_reflexes[command.name] = command
        replies = await pending
        return [
            reply
            if reply and command.is_read and type(reply) is not Failure
            else self._settle(command, reply)
            for command, reply in zip(commands, replies, strict=True)
        ]

    async def run(self, commands: Sequence[Command]) -> list[Message]:
        outcomes = await self.attempt(commands)
        for outcome in outcomes:
            if isinstance(outcome, PagiError):
                raise outcome
        return outcomes  # type: ignore[return-value]

    async def ask(self, command: Command, kind: type[_Reply]) -> _Reply:
        (reply,) = await self.run((command,))
        return expect(reply, kind)

    async def do(self, command: Command) -> None:
        await self.run((command,))

    def _settle(self, command: Command, reply: Message | None) -> Message | PagiError:
        if reply is None:
            return Done(command.verb) if command.key is None else _lost(command)
        if type(command) is RemoveReflex and self.own_reflexes.get(command.name) is command:
            del self.own_reflexes[command.name]
        if not isinstance(reply, Failure):
            return reply
        if reply.reason is Reason.ALREADY_DELETED:
            return Done(command.verb, reply.subject or "")  # gone is what the caller wanted
        error = ItemNotFound if reply.reason in _MISSING_ITEM else CommandFailed
        detail = f" ({reply.detail.partition(';')[0][:200]})" if reply.detail else ""
        return error(f"`{TEXT.encode(command)}` failed: {reply.reason.value}{detail}.")


def expect(reply: Message | PagiError, kind: type[_Reply]) -> _Reply:
    """The reply, if it is of this kind. An error in its place is raised."""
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
