"""Pair replies with requests, which carry no ids.

The world answers in order, but any reply may be lost, and lines from reflexes and other clients
come in between. So a line goes to the first unanswered command with its key, and to no other.
"""

from collections import defaultdict, deque
from collections.abc import Sequence

from pagiclient.protocol.commands import Command
from pagiclient.protocol.messages import Failure, Key, Message, Reason


def match(commands: Sequence[Command], messages: Sequence[Message]) -> Sequence[int | None]:
    """For each message, the index of the command that it answers, or None."""
    asked, heard = [c.key for c in commands], [m.key for m in messages]
    if asked == heard and None not in asked:
        return range(len(asked))

    waiting: defaultdict[Key | None, deque[int]] = defaultdict(deque)
    for index, key in enumerate(asked):
        waiting[key].append(index)
    owners = [waiting[key].popleft() if key and waiting[key] else None for key in heard]

    # An error that names no subject can only be about a command that got nothing else.
    unanswered = sorted(index for indexes in waiting.values() for index in indexes)
    for position, message in enumerate(messages):
        if isinstance(message, Failure) and message.key is None:
            owner = next((i for i in unanswered if _may_concern(message, commands[i])), None)
            if owner is not None:
                unanswered.remove(owner)
                owners[position] = owner
    return owners


def _may_concern(failure: Failure, command: Command) -> bool:
    if failure.reason is Reason.REPLAY_MISS:
        return False
    if failure.verb is None or not command.verb:
        return command.key is not None
    return failure.verb == command.verb
