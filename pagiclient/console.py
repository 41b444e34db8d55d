"""Run commands that were typed in the text form, and print what comes back in that form."""

import dataclasses
from collections.abc import Iterable

from pagiclient.cli.output import remark
from pagiclient.client.sync import SyncWorld
from pagiclient.errors import CommandFailed, InvalidCommand, ReplyLost, TaskFileError
from pagiclient.protocol.checks import check
from pagiclient.protocol.codec import TEXT
from pagiclient.protocol.commands import Command, CreateItem, DropItem, LoadTask, Material, Style
from pagiclient.protocol.messages import Done, Dropped, Message, Touch
from pagiclient.text import printable


class Console:
    def __init__(self, world: SyncWorld) -> None:
        self.failed = False
        self._world = world

    def check(self, requests: Iterable[str]) -> None:
        for request in filter(None, map(str.strip, requests)):
            check(TEXT.parse(request), self._world.dialect)

    def run(self, request: str) -> None:
        """A failure is reported, and the session goes on."""
        if request := request.removeprefix("\ufeff").strip():
            try:
                _show(self._send(TEXT.parse(request)))
            except (InvalidCommand, CommandFailed, ReplyLost, TaskFileError) as error:
                remark(f"Error: {printable(str(error))}")
                self.failed = True
        _show(self._world.pending_events())

    def listen(self, trips: int) -> None:
        for _ in range(trips):
            self._world.tick()
            _show(self._world.pending_events())

    def _send(self, command: Command) -> list[Message]:
        check(command, self._world.dialect)
        match command:  # these calls check a file first, or explain a failure
            case LoadTask(name):
                self._world.load_task(name)
            case DropItem(name, x, y):
                self._world.items.drop(name, x, y)
            case CreateItem(name, image, x, y, mass, material, style):
                surface, kind = Material(material), Style(style)
                self._world.items.create(name, image, x, y, mass=mass, material=surface, style=kind)
            case _:
                replies = self._world.run(command)
                return replies if command.key else []
        return [Done(command.verb, name)]


def _show(messages: list[Message]) -> None:
    for message in messages:
        if isinstance(message, Dropped):
            remark(f"{message.count} events were dropped.")
            continue
        if isinstance(message, Touch) and message.name is None:  # the JSON build gives none
            message = dataclasses.replace(message, name="")
        print(printable(TEXT.render(message)), flush=True)
