"""What a recording says about the images and task files that it names. None is ever opened."""

import base64
from pathlib import PureWindowsPath

from pagiclient.recording.files import (
    MAX_SIDE,
    UNKNOWN_COLOUR,
    Content,
    FileKind,
    content_by_name,
)
from pagiclient.scenes import Scene, encode_task, open_task

_STAND_IN_SIDE = 50  # pixels


class RecordedFiles:
    """Stands in for the disk. `missing` names the latest file that the recording lacked."""

    def __init__(self) -> None:
        self.missing: str | None = None
        self._contents: dict[tuple[str, str], Content] = {}

    def add(self, kind: str, path: str, content: Content) -> None:
        """Raises `ValueError` if the content is not of this kind."""
        if not (_is_image(content) if kind == "image" else _is_task(content)):
            raise ValueError(f"what it says of {path!r:.80} cannot be read")
        # A replay's controller may keep the same file in another folder.
        self._contents[kind, path] = self._contents[kind, _name(path)] = content

    def read(self, kind: FileKind, path: str) -> Content:
        if (kind, path) in self._contents:
            return self._contents[kind, path]
        if kind == "image" and (content := content_by_name(path)):
            return content
        if (kind, _name(path)) in self._contents:
            return self._contents[kind, _name(path)]
        self.missing = _name(path)
        if kind == "image":
            return [_STAND_IN_SIDE, _STAND_IN_SIDE, *UNKNOWN_COLOUR]
        return {"bytes": base64.b64encode(encode_task(open_task(Scene()).file)).decode()}


def _name(path: str) -> str:
    return PureWindowsPath(path).name


def _is_image(content: object) -> bool:
    match content:
        case [int(width), int(height), int(), int(), int(), int()]:
            is_colour = all(0 <= value < 256 for value in content[2:])
            return is_colour and 0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE
    return content in (None, [])


def _is_task(content: object) -> bool:
    match content:
        case {"error": str()}:
            return True
        case {"bytes": str(data), **others}:
            return bool(base64.b64decode(data)) and not others
    return False
