"""The little that the simulator needs from an item's image."""

from pathlib import Path
from typing import NamedTuple

from mocks.sim.kinds import GREY, Colour

MAX_SIDE = 16_384  # Unity's largest texture
_MAX_DECODED = 4_000_000  # pixels; a larger image is only measured


class Picture(NamedTuple):
    width: int
    height: int
    colour: Colour


PLACEHOLDER = Picture(8, 8, (255, 0, 0))  # Unity's red question mark


def read_picture(path: Path) -> Picture | None:
    """Return None for what Unity could not decode. Raises `OSError` if there is no such file."""
    # Slow to load. `Image.open` would load more formats still, and warn of large images.
    from PIL import Image, JpegImagePlugin, PngImagePlugin

    if not path.is_file():  # opening a pipe would block
        raise FileNotFoundError(path)
    with path.open("rb") as file:
        is_png = file.read(4) == b"\x89PNG"
        file.seek(0)
        try:
            image = (PngImagePlugin.PngImageFile if is_png else JpegImagePlugin.JpegImageFile)(file)
            width, height = image.size
            if max(width, height) > MAX_SIDE:
                return None
            if width * height > _MAX_DECODED:
                return Picture(width, height, GREY)
            pixels = image.convert("RGBA")
            # Averaging would round a translucent colour, even if it is the only one.
            method = Image.Resampling.NEAREST if pixels.getcolors(1) else Image.Resampling.BOX
            mean = pixels.resize((1, 1), method)
        except Exception:  # Pillow's decoders raise many kinds
            return None
    return Picture(width, height, tuple(mean.tobytes()))
