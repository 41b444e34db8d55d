"""A scene in the form that a world loads: a task file, and commands for everything else."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Self

from pagiclient.errors import TaskFileError
from pagiclient.pictures import Picture
from pagiclient.protocol.checks import check
from pagiclient.protocol.commands import Command, CreateItem, DropItem, LoadTask
from pagiclient.scenes.task_file import TaskFile, decode_task, encode_task


class Box(NamedTuple):
    """A created item, as `createItem` takes it: (x, y) is its lower left corner."""

    name: str
    picture: Picture
    x: float
    y: float
    mass: float
    material: int
    style: int

    def creation(self, folder: PurePath) -> CreateItem:
        image = str(folder / self.picture.file_name)
        return CreateItem(self.name, image, self.x, self.y, self.mass, self.material, self.style)


@dataclass(frozen=True, slots=True)
class Setup:
    """A task file, and the items to add once it has loaded.

    Its files are named after their content. Loading it therefore sends the same file names each
    time, which lets a recording be replayed.
    """

    file: TaskFile
    drops: tuple[DropItem, ...] = ()  # stock items that have no number in a task file
    boxes: tuple[Box, ...] = ()

    def __repr__(self) -> str:
        stock = len(self.file.objects) + len(self.drops)
        return f"<Setup of {stock} stock items and {len(self.boxes)} boxes>"

    def write(self, folder: Path) -> list[Command]:
        """Put its files in `folder`, and return the commands that load it from there."""
        content = encode_task(self.file)
        path = folder / f"scene-{hashlib.sha256(content).hexdigest()[:16]}.tsk"
        if not path.exists():
            path.write_bytes(content)
        for box in self.boxes:
            box.picture.write(folder)
        return [LoadTask(str(path)), *self.drops, *(box.creation(folder) for box in self.boxes)]

    def to_data(self) -> dict[str, Any]:
        """Turn it into dicts and lists, which a recording can store as JSON."""
        return {
            "task_file": base64.b64encode(encode_task(self.file)).decode(),
            "drops": [{"name": drop.name, "x": drop.x, "y": drop.y} for drop in self.drops],
            "boxes": [box._asdict() | {"picture": box.picture._asdict()} for box in self.boxes],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """The reverse of `to_data`. Raises `TaskFileError` for anything else."""
        try:
            drops = tuple(DropItem(**drop) for drop in data["drops"])
            boxes = tuple(
                Box(**box | {"picture": Picture(**box["picture"])}) for box in data["boxes"]
            )
            for command in (*drops, *(box.creation(PurePath()) for box in boxes)):
                check(command, "text")
            return cls(decode_task(base64.b64decode(data["task_file"])), drops, boxes)
        except (ValueError, LookupError, TypeError, TaskFileError) as error:
            raise TaskFileError(f"the recorded scene is damaged: {error}") from None
