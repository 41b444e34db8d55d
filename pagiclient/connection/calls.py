"""A caller's commands, and what becomes of them when their batch has been answered."""

import asyncio
from collections.abc import Callable, Sequence

from pagiclient.errors import PagiError
from pagiclient.protocol.commands import Command
from pagiclient.protocol.matching import match
from pagiclient.protocol.messages import Failure, Message

READ_ATTEMPTS = 16

Replies = list[Message | None]
Request = tuple["Call", int, str, int]
"""A call, a command's place in it, its wire form, and how often that has been sent before."""


class Call:
    __slots__ = ("commands", "future", "missing", "replies")

    def __init__(self, future: "asyncio.Future[Replies]", commands: Sequence[Command]) -> None:
        self.future = future
        self.commands = commands
        self.replies: Replies = [None] * len(commands)
        self.missing = len(commands) or 1

    def requests(self, encode: Callable[[Command], str]) -> list[Request]:
        """A call with no commands has one empty request, which only waits for a barrier."""
        wires = [*map(encode, self.commands)] or [""]
        return [(self, place, wire, 0) for place, wire in enumerate(wires)]

    def fail(self, error: PagiError) -> None:
        if not self.future.done():
            self.future.set_exception(error)

    def changes_world_after(self, place: int) -> bool:
        return not all(command.is_read for command in self.commands[place + 1 :])


def settle(requests: list[Request], messages: list[Message]) -> tuple[list[int], list[Request]]:
    """Give callers their replies. Returns the messages left over, and the reads to ask again."""
    asked = [request for request in requests if request[2]]
    commands = [call.commands[place] for call, place, _, _ in asked]
    unasked, answered = [], 0
    for index, owner in enumerate(match(commands, messages)):
        if owner is None:
            unasked.append(index)
        else:
            call, place, _, _ = asked[owner]
            call.replies[place] = message = messages[index]
            answered += type(message) is not Failure

    again = [] if answered == len(asked) else _reads_to_repeat(asked)
    for call, _, _, _ in again:
        call.missing += 1
    for call, _, _, _ in requests:
        call.missing -= 1
        if not call.missing and not call.future.done():
            call.future.set_result(call.replies)
    return unasked, again


def _reads_to_repeat(asked: list[Request]) -> list[Request]:
    reads = [request for request in asked if request[0].commands[request[1]].is_read]
    lost = {call.commands[place].key for call, place, _, _ in reads if _is_lost(call, place)}
    again = []
    for call, place, wire, attempts in reads:
        if call.commands[place].key not in lost:
            continue
        if call.changes_world_after(place):
            # A second try would come too late, and so might the line that it was given: lines
            # with one key look alike, so nobody knows which of them was lost.
            call.replies[place] = None
        elif _is_lost(call, place) and attempts + 1 < READ_ATTEMPTS:
            again.append((call, place, wire, attempts + 1))
    return again


def _is_lost(call: Call, place: int) -> bool:
    # An error without a subject may be somebody else's, so it does not settle a read.
    reply = call.replies[place]
    return reply is None or reply.key is None
