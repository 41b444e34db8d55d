"""Pair replies with requests, which carry no ids.

The world answers in order, but any reply may be lost, and lines from reflexes and other clients
come in between. So a line goes to the first unanswered command with its key, and to no other.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeGuard

from pagiclient.protocol import commands as c
from pagiclient.protocol.commands import Command
from pagiclient.protocol.messages import Failure, Found, Key, Message, Reason

Replies = list[Message | None]


class Pairing(NamedTuple):
    replies: Replies  # for each command, the line that is surely its own
    unasked: list[int]  # the indexes of the messages that answer no command
    unheard: list[Command]  # a command for each line that did not come
    exact: bool = False  # each command has its line, and there is no other


def pair(commands: Sequence[Command], messages: Sequence[Message]) -> Pairing:
    """Like `match`, but a command gets no line that a loss may have shifted from another."""
    owners = match(commands, messages)
    if owners == range(len(commands)):  # the usual case
        return Pairing([*messages], [], [], exact=True)

    replies: Replies = [None] * len(commands)
    unasked = []
    heard: defaultdict[Key | None, list[Message]] = defaultdict(list)
    for index, owner in enumerate(owners):
        if owner is None:
            unasked.append(index)
        else:
            replies[owner] = message = messages[index]
            heard[message.key].append(message)
    unheard = [cmd for cmd, reply in zip(commands, replies, strict=True) if cmd.key and not reply]
    if unheard:
        _withhold_doubtful(commands, replies, heard, unheard)
    return Pairing(replies, unasked, unheard)


def match(commands: Sequence[Command], messages: Sequence[Message]) -> Sequence[int | None]:
    """For each message, the index of the command that it answers, or None."""
    asked, heard = [c.key for c in commands], [m.key for m in messages]
    if asked == heard and None not in asked:
        return range(len(asked))

    waiting: defaultdict[Key | None, deque[int]] = defaultdict(deque)
    for index, key in enumerate(asked):
        waiting[key].append(index)
    owners: list[int | None] = []
    for key, message in zip(heard, messages, strict=True):
        alike = waiting[key] if key else deque()
        owner = next((i for i in alike if _may_answer(message, commands[i])), None)
        if owner is not None:
            alike.remove(owner)
        owners.append(owner)

    # An error that names no subject can only be about a command that got nothing else.
    unanswered = sorted(index for indexes in waiting.values() for index in indexes)
    for position, message in enumerate(messages):
        if _names_no_subject(message):
            owner = next((i for i in unanswered if _may_concern(message, commands[i])), None)
            if owner is not None:
                unanswered.remove(owner)
                owners[position] = owner
    return owners


def _withhold_doubtful(
    commands: Sequence[Command],
    replies: Replies,
    heard: defaultdict[Key | None, list[Message]],
    unheard: list[Command],
) -> None:
    """Lines with one key look alike, so when some are lost, nobody knows which."""
    questions: dict[Key | None, dict[int, Hashable]] = {command.key: {} for command in unheard}
    changes = 0
    for index, (command, reply) in enumerate(zip(commands, replies, strict=True)):
        changes += not command.is_read
        if command.key in questions:
            questions[command.key][index] = _question(command, changes)
        elif _names_no_subject(reply) and any(_may_concern(reply, other) for other in unheard):
            replies[index] = None

    for key, asked in questions.items():
        order = [*asked.values()]
        lost = len(order) - len(heard[key])
        # The world answers in order, so line n belongs to one of the questions n to n + lost.
        answers = {
            order[n]: reply
            for n, reply in enumerate(heard[key])
            if order[n : n + lost + 1].count(order[n]) > lost
        }
        for index, question in asked.items():
            if question is not None:
                replies[index] = answers.get(question)


def _question(command: Command, changes_so_far: int) -> Hashable:
    """Equal for commands that must get equal replies. None if the key alone decides the reply."""
    if isinstance(command, c.Print | c.SetState | c.SetReflex | c.DropItem):
        return None
    if isinstance(command, c.AddForce) and command.effector != "J":
        return None
    return command if command.is_read else None, changes_so_far


def _may_answer(message: Message, command: Command) -> bool:
    """A search's reply does not say where it looked, but its cells do."""
    if isinstance(message, Found) and isinstance(command, c.Find):
        return all(("D" if cell[:1] == "V" else "P") in command.fields for cell in message.cells)
    return True


def _names_no_subject(message: Message | None) -> TypeGuard[Failure]:
    return isinstance(message, Failure) and message.key is None


def _may_concern(failure: Failure, command: Command) -> bool:
    if failure.reason is Reason.REPLAY_MISS:
        return False
    if failure.verb is None or not command.verb:
        return command.key is not None
    return failure.verb == command.verb
