"""Describe the images and task files that requests name, so that playback does not need them."""

import base64
import functools
import io
import re
from pathlib import Path
from typing import BinaryIO, Literal

from pagiclient.errors import TaskFileError

FileKind = Literal["image", "task"]
Content = list[int] | dict[str, str] | None
"""An image is `[width, height, red, green, blue, opacity]`, `[]` if Unity could not decode it, or
None if it is missing. A task file is `{"bytes": base64}` or `{"error": why}`."""

MAX_SIDE = 16_384  # Unity's largest texture
UNKNOWN_COLOUR = [150, 150, 150, 255]
_SMALL_FILE = 2**16  # bytes
_MAX_DECODED = 4_000_000  # pixels; a larger image is only measured
_PICTURE_NAME = re.compile(r"(?:^|[/\\])([1-9]\d{0,3})x([1-9]\d{0,3})-([0-9a-f]{8})\.png$")


def read_content(kind: FileKind, path: str) -> Content:
    if kind == "task":
        return _task(path)
    try:
        return _image(Path(path))
    except OSError:
        return None


def content_by_name(path: str) -> Content:
    """Read an image's size and colour from a name that `Picture.file_name` made, or give None."""
    match = _PICTURE_NAME.search(path)
    return [int(match[1]), int(match[2]), *bytes.fromhex(match[3])] if match else None


class ToldFiles:
    """Remembers what a recording says of each file, so that it says so only once."""

    _MOST = 10_000

    def __init__(self) -> None:
        self._told: dict[tuple[str, str], Content] = {}

    def is_news(self, kind: str, path: str, content: Content) -> bool:
        key = kind, path
        if key in self._told:
            if self._told[key] == content:
                return False
        elif len(self._told) >= self._MOST:
            return True
        elif content and content == content_by_name(path):
            return False
        self._told[key] = content
        return True


def _task(path: str) -> Content:
    """Give the bytes only if they are a valid task, so that no other file gets into a recording."""
    from pagiclient.scenes.task_file import decode_task, naming_the_file, read_bytes  # slow to load

    try:
        with naming_the_file("task", path):
            decode_task(data := read_bytes(Path(path)))
    except TaskFileError as error:
        return {"error": str(error)}
    return {"bytes": base64.b64encode(data).decode()}


def _image(path: Path) -> Content:
    if not path.is_file():  # opening a pipe would block
        return None
    with path.open("rb") as file:
        start = file.read(_SMALL_FILE)
        return [*_small_image(start)] if len(start) < _SMALL_FILE else _measure(file)


@functools.lru_cache(maxsize=64)  # a task makes several items from each picture
def _small_image(data: bytes) -> list[int]:
    return _measure(io.BytesIO(data))


def _measure(file: BinaryIO) -> list[int]:
    # Slow to load. `Image.open` would load more formats still, and warn of large images.
    from PIL import Image, JpegImagePlugin, PngImagePlugin

    file.seek(0)
    is_png = file.read(4) == b"\x89PNG"
    file.seek(0)
    try:
        image = (PngImagePlugin.PngImageFile if is_png else JpegImagePlugin.JpegImageFile)(file)
        width, height = image.size
        if max(width, height) > MAX_SIDE:
            return []
        if width * height > _MAX_DECODED:
            return [width, height, *UNKNOWN_COLOUR]
        pixels = image.convert("RGBA")
        # Averaging would round a translucent colour, even if it is the only one.
        method = Image.Resampling.NEAREST if pixels.getcolors(1) else Image.Resampling.BOX
        mean = pixels.resize((1, 1), method)
    except Exception:  # Pillow's decoders raise many kinds
        return []
    return [width, height, *mean.tobytes()]
