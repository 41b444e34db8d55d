"""The things in the world."""

import os
from pathlib import Path

from pagiclient.client.channel import Channel
from pagiclient.errors import CommandFailed, InvalidCommand
from pagiclient.protocol import commands as c
from pagiclient.protocol.messages import ItemInfo
from pagiclient.text import nearest_hint


class Items:
    """Only a created item has a name by which it can be queried, pushed or destroyed.

    `World` lists the errors that all calls share, and says what cancelling does.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def create(
        self,
        name: str,
        image: str | os.PathLike[str],
        x: float,
        y: float,
        *,
        mass: float = 1.0,
        material: c.Material = c.Material.PLAIN,
        style: c.Style = c.Style.FREE,
        remote: bool = False,
    ) -> None:
        """Make a box from an image, at 50 pixels a unit, with its lower left corner at (x, y).

        It replaces any item of the same name. The world opens `image` itself. If it runs on this
        machine, a missing file is refused here; `remote=True` sends the path as it is.

        Raises `InvalidCommand` for such a file, and for a name that the game uses itself, such as
        `mainBody`. Raises `CommandFailed` if the world cannot open the image.
        """
        path = path_for_world(self._channel, image, remote)
        await self._channel.do(c.CreateItem(name, path, x, y, mass, material, style))

    async def info(self, name: str) -> ItemInfo:
        """An item's lower left corner and velocity. Raises `ItemNotFound`."""
        return await self._channel.ask(c.QueryItem(name), ItemInfo)

    async def push(self, name: str, x: float, y: float, torque: float = 0.0) -> None:
        """Push an item's centre for one step of 0.02 s, in the world's frame.

        Raises `ItemNotFound` if the world does not know the name.
        """
        await self._channel.do(c.PushItem(name, x, y, torque))

    async def destroy(self, name: str) -> None:
        """Remove an item. Raises `ItemNotFound` if the world does not know the name."""
        await self._channel.do(c.DestroyItem(name))

    async def say(
        self, name: str, text: str, seconds: float = 3.0, x: float = 0.0, y: float = 0.0
    ) -> None:
        """Have an item show a speech bubble. Raises `ItemNotFound`, and as `Guy.say` does."""
        if name in ("P", "N"):
            raise InvalidCommand(f"An item named {name} cannot speak: the name is taken.")
        await self._channel.do(c.Say(text, name, seconds, x, y))

    async def drop(self, kind: str, x: float, y: float) -> None:
        """Add a stock object, such as `apple` or `wallBlock`, with its centre at (x, y).

        Raises `CommandFailed`, with the nearest right name, if the world has no such kind.
        """
        try:
            await self._channel.do(c.DropItem(kind, x, y))
        except CommandFailed as error:
            from pagiclient.scenes.stock import STOCK, TRIGGER_BOX  # slow to load

            hint = "" if kind in STOCK else nearest_hint(kind, [*STOCK, TRIGGER_BOX])
            raise CommandFailed(f"{error}{hint}") from None


def path_for_world(channel: Channel, path: str | os.PathLike[str], remote: bool) -> str:
    """Check a file that the world will open, since its own failure spoils the scene."""
    if remote or not channel.shares_files:
        return os.fspath(path)
    if not Path(path).is_file():
        raise InvalidCommand(
            f"There is no file {os.fspath(path)!r}. If only the world can see it, pass remote=True."
        )
    return str(Path(path).absolute())  # the world has a working folder of its own
