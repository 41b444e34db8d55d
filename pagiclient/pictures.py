"""The plain rectangles that created items are made from. The world reads them from its disk."""

import contextlib
import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

_PLAIN_PATH = re.compile(r"[ -+\--~]+")  # ASCII without commas, which is all that the world takes


class Picture(NamedTuple):
    width: int
    height: int
    colour: tuple[int, int, int]
    opacity: int = 255

    @property
    def file_name(self) -> str:
        """Says all that the picture is, so a replay can compare pictures by name."""
        return f"{self.width}x{self.height}-{bytes((*self.colour, self.opacity)).hex()}.png"

    def write(self, folder: Path) -> Path:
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
