"""The things in the world."""

import os
from pathlib import Path

from pagiclient.client.channel import Channel, Part
from pagiclient.errors import CommandFailed, InvalidCommand
from pagiclient.protocol import commands as c
from pagiclient.protocol.messages import ItemInfo
from pagiclient.text import nearest_hint


class Items(Part):
    """The things in the world, which you reach as `world.items`.

    A created item is one that `create` or a scene's `box` made. Only those can be asked about,
    pushed or destroyed. A stock item, such as an apple, is one that the world already knows.

    Each call sends one command. If it is cancelled before it is sent, it is withdrawn, and
    otherwise it still runs. `World` lists the errors that all calls share.
    """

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
        """Make a box from an image.

        Args:
            name: What to call it. It replaces any item of the same name.
            image: The image file, which the world opens itself. 50 pixels make one unit.
            x: The x of its lower left corner, in world units.
            y: The y of that corner.
            mass: Its mass, above 0. PAGI guy's is 50, and a hand can lift up to 25.
            material: How much it rubs and bounces.
            style: Whether it moves, turns, and can be hit and sensed.
            remote: Send the path unchecked, for a file that only the world can see.

        Raises:
            InvalidCommand: The world is on this machine and the file is missing, or the game uses
                this name itself, as it does "mainBody".
            CommandFailed: The world cannot open the image.
        """
        path = path_for_world(self._channel, image, remote)
        await self._channel.do(c.CreateItem(name, path, x, y, mass, material, style))

    async def info(self, name: str) -> ItemInfo:
        """Ask where a created item is.

        Args:
            name: The item's name.

        Returns:
            Its lower left corner and its velocity.

        Raises:
            ItemNotFound: No created item has this name.
        """
        return await self._channel.ask(c.QueryItem(name), ItemInfo)

    async def push(self, name: str, x: float, y: float, torque: float = 0.0) -> None:
        """Push a created item's centre for one physics step of 0.02 s.

        Args:
            name: The item's name.
            x: The force to the right. A force of 50 times its mass adds one unit a second.
            y: The force upward.
            torque: The turning force, anticlockwise.

        Raises:
            ItemNotFound: No created item has this name.
        """
        await self._channel.do(c.PushItem(name, x, y, torque))

    async def destroy(self, name: str) -> None:
        """Remove a created item.

        Args:
            name: The item's name.

        Raises:
            ItemNotFound: No created item has this name.
        """
        await self._channel.do(c.DestroyItem(name))

    async def say(
        self, name: str, text: str, seconds: float = 3.0, x: float = 0.0, y: float = 0.0
    ) -> None:
        """Show a speech bubble beside a created item.

        Args:
            name: The item's name. It cannot be "P" or "N", which mean PAGI guy and nobody.
            text: The words, in plain ASCII. The text dialect allows no comma.
            seconds: How long it stays. The world rounds this to a whole number.
            x: How far to the right the bubble is moved, in world units.
            y: How far up the bubble is moved.

        Raises:
            ItemNotFound: No created item has this name.
            InvalidCommand: The text cannot be sent, or `seconds` would be rounded to 0.
        """
        if name in ("P", "N"):
            raise InvalidCommand(f"An item named {name} cannot speak: the name is taken.")
        await self._channel.do(c.Say(text, name, seconds, x, y))

    async def drop(self, kind: str, x: float, y: float) -> None:
        """Add a stock item to the world.

        Args:
            kind: Its kind, such as "apple". `pagiclient.scenes.STOCK` lists the kinds.
            x: The x of its centre, in world units.
            y: The y of its centre.

        Raises:
            CommandFailed: The world has no such kind. The message gives the nearest right name.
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
