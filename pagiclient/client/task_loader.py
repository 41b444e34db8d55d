"""Load task files and scenes into a world, which opens every file from its own disk."""

import contextlib
import functools
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from pagiclient.client.channel import Channel
from pagiclient.client.items import path_for_world
from pagiclient.errors import CommandFailed, InvalidCommand
from pagiclient.pictures import scratch_folder
from pagiclient.protocol.commands import Command, DropItem, LoadTask
from pagiclient.protocol.messages import Source
from pagiclient.scenes import TaskSource, is_scene, open_task, read_task
from pagiclient.scenes.sources import refuse_unknown_name
from pagiclient.scenes.stock import STOCK_FLOOR

NOT_LOCAL = (
    "A scene becomes files on this machine, which a world on another cannot open. Run the "
    'controller on the world\'s machine. Or save the scene with scene.write_task("my.tsk"), copy '
    "that file across, and give its path there."
)
_log = logging.getLogger(__name__)


class TaskLoader:
    """A scene's files stay until `close`, since a command whose call was cancelled still runs."""

    def __init__(self, channel: Channel, source: Source, origin: Source) -> None:
        self._channel = channel
        self._source, self._origin = source, origin
        self._cleanup = contextlib.ExitStack()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # on Windows, the world may still hold a file open
            self._cleanup.close()

    async def load(self, task: TaskSource, remote: bool) -> None:
        if isinstance(task, str | os.PathLike) and not is_scene(task):
            await self._send([self._file_command(task, remote)])
        elif remote or not (self._channel.shares_files or self._source == "replay"):
            raise InvalidCommand(NOT_LOCAL)
        else:
            await self._send(open_task(task).write(self._folder))

    @functools.cached_property
    def _folder(self) -> Path:
        return Path(self._cleanup.enter_context(scratch_folder()))

    def _file_command(self, path: str | os.PathLike[str], remote: bool) -> LoadTask:
        if is_read_here := self._channel.shares_files and not remote:
            refuse_unknown_name(path)
        name = path_for_world(self._channel, path, remote)
        if is_read_here and read_task(name).gravity is None and self._origin == "live":
            _log.warning("%s stores no gravity or speed, and may freeze the world.", name)
        return LoadTask(name)

    async def _send(self, commands: Sequence[Command]) -> None:
        """All go in one round trip, so that nothing falls before what holds it up is there."""
        try:
            await self._channel.run(commands)
        except CommandFailed as error:
            # An image that was not found leaves a block, which only a further load clears away.
            clearing = commands[:1] if len(commands) > 1 else []
            await self._channel.attempt([*clearing, *(DropItem(*piece) for piece in STOCK_FLOOR)])
            raise CommandFailed(f"{error} The stock floor has been put back.") from None
