"""The plain rectangles that created items are made from. The world reads them from its disk."""

from pathlib import Path
from typing import NamedTuple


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
