"""Read a recording as steps: what the controller did, and the lines that this set free."""

import dataclasses
from collections.abc import Generator, Iterable, Iterator
from enum import Enum, auto
from pathlib import PureWindowsPath
from typing import NamedTuple

from pagiclient.protocol import commands as c
from pagiclient.protocol import housekeeping
from pagiclient.protocol.codec import JSON, Codec
from pagiclient.protocol.matching import match
from pagiclient.protocol.messages import Message
from pagiclient.recording import Batch, Mark


class Role(Enum):
    REQUEST = auto()  # the only kind that is compared
    PROBE = auto()
    BARRIER = auto()
    HOUSEKEEPING = auto()  # other housekeeping, and resynchronisation
    UNASKED = auto()  # lines came while the controller sent nothing


class Line(NamedTuple):
    text: str
    t: float = 0.0
    position: int = -1  # among all recorded lines, if it is one


class Step(NamedTuple):
    role: Role
    command: c.Command
    t: float
    replies: list[Line]
    unasked: list[Line]

    def lines(self) -> list[Line]:
        if not self.unasked:
            return self.replies
        return sorted(self.replies + self.unasked, key=lambda line: line.position)


class RoleReader:
    """Tells a controller's own requests from the rest, alike when recorded and when replayed."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._opening = True
        self._greeting = False
        self._last_barrier: c.Command | None = None

    def read(self, request: str) -> tuple[Role, c.Command]:
        command = self._codec.parse(request)
        if housekeeping.is_barrier(command):
            # The one that ends a handshake, or is sent again, marks no moment in the session.
            counts = not self._greeting and command != self._last_barrier
            self._greeting, self._last_barrier = False, command
            return Role.BARRIER if counts else Role.HOUSEKEEPING, command
        # Later on, the same bytes are a JSON controller's own question.
        if request == housekeeping.PROBE and (self._opening or self._codec is not JSON):
            return Role.PROBE, command
        if housekeeping.is_housekeeping(command):
            self._greeting = True
            return Role.HOUSEKEEPING, command
        if not request or (self._codec is JSON and request.strip() == "}"):
            return Role.HOUSEKEEPING, command
        self._opening = self._greeting = False
        return Role.REQUEST, without_folders(command)


def without_folders(command: c.Command) -> c.Command:
    """The command without its folders, which differ from one machine to the next."""
    match command:
        case c.CreateItem(image=path):
            return dataclasses.replace(command, image=PureWindowsPath(path).name)
        case c.LoadTask(path):
            return c.LoadTask(PureWindowsPath(path).name)
        case c.SetReflex(name, conditions, actions):
            return c.SetReflex(name, conditions, tuple(map(without_folders, actions)))
    return command


def read_steps(records: Iterable[Batch | Mark], codec: Codec) -> Generator[Step, None, None]:
    roles, position = RoleReader(codec), 0
    for batch in records:
        if isinstance(batch, Batch):
            yield from _batch_steps(batch, position, codec, roles)
            position += len(batch.recv)


def _batch_steps(batch: Batch, start: int, codec: Codec, roles: RoleReader) -> Iterator[Step]:
    t = batch.t + batch.took
    steps = [Step(*roles.read(request), t, [], []) for request in batch.send]
    messages = [*map(codec.decode, batch.recv)]
    asked = [
        codec.parse(request) if type(step.command) is c.LoadTask else step.command  # echoed whole
        for step, request in zip(steps, batch.send, strict=True)
    ]
    if not steps:
        steps = [Step(Role.UNASKED, c.Ignored(), t, [], [])]

    # A line that answers nothing goes out with the reply before it.
    step = steps[0]
    for position, owner in enumerate(match(asked, messages)):
        line = Line(batch.recv[position], t, start + position)
        if owner is not None:
            step = steps[owner]
            step.replies.append(line)
        elif not _is_stray_housekeeping(messages[position]):
            step.unasked.append(line)

    for step in steps:
        if step.role is not Role.HOUSEKEEPING:
            yield step
        elif step.unasked:
            yield step._replace(role=Role.UNASKED)


def _is_stray_housekeeping(message: Message) -> bool:
    return message.key is not None and housekeeping.is_reserved(message.key[1])
