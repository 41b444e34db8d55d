"""The plain rectangles that created items are made from. The world reads them from its disk."""

import contextlib
import os
import re
import tempfile
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import NamedTuple, Self

from pagiclient.constants import PIXELS_PER_UNIT
from pagiclient.errors import InputError

_PLAIN_PATH = re.compile(r"[ -+\--~]+")  # ASCII without commas, which is all that the world takes
MAX_SIDE = 16_384  # pixels, in Unity's largest texture


class _Fields(NamedTuple):
    width: int
    height: int
    colour: tuple[int, int, int]
    opacity: int


class Picture(_Fields):
    """A rectangle of one colour, from which a task can create an item.

    Args:
        width: Its width in whole pixels, from 1 to 16,384. 50 pixels make one world unit.
        height: Its height, in the same way.
        colour: Its red, green and blue, each a whole number from 0 to 255.
        opacity: From 0 for invisible to 255 for solid.

    Raises:
        InputError: A value is not a whole number in its range.
    """

    __slots__ = ()

    def __new__(cls, width: int, height: int, colour: Sequence[int], opacity: int = 255) -> Self:
        if not all(isinstance(n, Integral) and 1 <= n <= MAX_SIDE for n in (width, height)):
            raise InputError(
                f"A picture's sides are whole numbers of pixels, from 1 to {MAX_SIDE:,}, not "
                f"{width!r} and {height!r}. {PIXELS_PER_UNIT} pixels make a unit."
            )
        try:
            red, green, blue, opacity = bytes((*colour, opacity))
        except (TypeError, ValueError):
            raise InputError(
                "A picture's colour is three whole numbers from 0 to 255, such as (255, 0, 0), and "
                f"its opacity is one more, not {colour!r} and {opacity!r}."
            ) from None
        return super().__new__(cls, int(width), int(height), (red, green, blue), opacity)

    @property
    def file_name(self) -> str:
        """The name of its file. It gives the size and colour, so a replay can compare by name."""
        return f"{self.width}x{self.height}-{bytes((*self.colour, self.opacity)).hex()}.png"

    def write(self, folder: Path) -> Path:
        """Save it as a PNG file, unless that file is already there.

        Args:
            folder: The folder to put it in, which must exist.

        Returns:
            The file's path.
        """
        from PIL import Image

        path = folder / self.file_name
        if not path.exists():
            Image.new("RGBA", (self.width, self.height), (*self.colour, self.opacity)).save(path)
        return path


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    """A temporary folder whose path the world can take, even if the user's name has an accent."""
    windows = [os.environ.get(name, "") for name in ("PUBLIC", "ProgramData")]
    for parent in (tempfile.gettempdir(), *(windows if os.name == "nt" else ["/tmp", "/var/tmp"])):
        if _PLAIN_PATH.fullmatch(parent):
            with contextlib.suppress(OSError):
                return tempfile.TemporaryDirectory(prefix="pagi-", dir=parent)
    return tempfile.TemporaryDirectory(prefix="pagi-")  # which will do for a task without pictures
