"""Open whatever a user gives as a task: a `Scene`, a file, or a shipped scene's name."""

import os
from pathlib import Path

from pagiclient.errors import InputError, TaskFileError
from pagiclient.scenes.scene import Scene
from pagiclient.scenes.setup import Setup
from pagiclient.scenes.stock import STOCK_BLOCKS
from pagiclient.scenes.task_file import naming_the_file, read_bytes, read_task
from pagiclient.scenes.toml_file import parse_scene
from pagiclient.text import nearest_hint

TaskSource = Scene | Setup | str | os.PathLike[str]
SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("shipped").glob("*.toml"))}


def is_scene(source: TaskSource) -> bool:
    """Whether it is one of our scenes, and not the path of a task file for PAGI World to read."""
    if not isinstance(source, str | os.PathLike):
        return True
    return _is_shipped(source) or Path(source).suffix.lower() == ".toml"


def open_task(source: TaskSource) -> Setup:
    """Turn any kind of task into a `Setup`.

    Raises:
        TaskFileError: The file cannot be read.
        InputError: `source` is not a scene, a path or a name.
    """
    if isinstance(source, Setup):
        return source
    if isinstance(source, Scene):
        return source.setup()
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A task is a Scene, a file's path or a scene's name, not {source!r}.")
    refuse_unknown_name(source)
    return read_scene(source).setup() if is_scene(source) else Setup(read_task(source))


def read_scene(source: str | os.PathLike[str]) -> Scene:
    refuse_unknown_name(source)
    with naming_the_file("scene", source):
        if Path(source).suffix.lower() == ".tsk":
            raise TaskFileError("a Scene is read from TOML. Give a .tsk file's path as the task")
        return parse_scene(
            read_bytes(SHIPPED[str(source)] if _is_shipped(source) else Path(source))
        )


def default_scene() -> Scene:
    """The scene that PAGI World starts in."""
    scene = Scene()
    for block in STOCK_BLOCKS:
        scene.add(*block)
    return scene


def _is_shipped(source: str | os.PathLike[str]) -> bool:
    """Whether it names a scene that comes with the package, and no file of the user's."""
    return source in SHIPPED and not Path(source).is_file()


def refuse_unknown_name(source: str | os.PathLike[str]) -> None:
    """Raise `TaskFileError` for a bare word that is neither a file here nor a shipped scene."""
    is_word = isinstance(source, str) and source.isalpha()
    if is_word and source not in SHIPPED and not os.path.lexists(source):
        hint = nearest_hint(str(source), SHIPPED) or f" The scenes are {', '.join(SHIPPED)}."
        raise TaskFileError(f"there is no such file or shipped scene as {source!r}.{hint}")
