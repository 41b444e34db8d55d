"""Read a recording as steps: each is one request, and the lines that followed it."""

import dataclasses
from collections.abc import Generator, Iterable, Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple

from pagiclient.protocol import commands as c
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.housekeeping import Purpose, PurposeReader, is_reserved
from pagiclient.protocol.matching import match
from pagiclient.protocol.messages import Message
from pagiclient.recording import Batch, Mark

NO_REQUEST = None  # in place of a purpose, where lines came while the controller sent nothing

# The rest of our client's housekeeping depends on the connection, so it has no place in a replay.
_STEP_PURPOSES = (Purpose.OWN, Purpose.PROBE, Purpose.BARRIER)


class Line(NamedTuple):
    text: str
    t: float = 0.0
    position: int = -1  # among all recorded lines, or -1 if the replay made it up


class Step(NamedTuple):
    purpose: Purpose | None
    command: c.Command
    t: float
    replies: list[Line]
    unasked: list[Line]

    def lines(self) -> list[Line]:
        if not self.unasked:
            return self.replies
        return sorted(self.replies + self.unasked, key=lambda line: line.position)


def read_request(request: str, codec: Codec, purposes: PurposeReader) -> tuple[Purpose, c.Command]:
    """Put a request in the form in which recorded and new requests are compared."""
    command = codec.parse(request)
    return purposes.read(request, command), without_folders(command)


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
    purposes, position = PurposeReader(codec.dialect), 0
    for batch in records:
        if isinstance(batch, Batch):
            yield from _batch_steps(batch, position, codec, purposes)
            position += len(batch.recv)


def _batch_steps(batch: Batch, start: int, codec: Codec, purposes: PurposeReader) -> Iterator[Step]:
    t = batch.t + batch.took
    steps = [Step(*read_request(request, codec, purposes), t, [], []) for request in batch.send]
    messages = [*map(codec.decode, batch.recv)]
    asked = [
        codec.parse(request) if type(step.command) is c.LoadTask else step.command  # echoed whole
        for step, request in zip(steps, batch.send, strict=True)
    ]
    if not steps:
        steps = [Step(NO_REQUEST, c.Ignored(), t, [], [])]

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
        if step.purpose in _STEP_PURPOSES:
            yield step
        elif step.unasked:
            yield step._replace(purpose=NO_REQUEST)


def _is_stray_housekeeping(message: Message) -> bool:
    return message.key is not None and is_reserved(message.key[1])
