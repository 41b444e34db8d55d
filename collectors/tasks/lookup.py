"""Find the task that a user names, or the one that made a recording."""

import contextlib
import dataclasses
import inspect
import os
import sys
import types
from collections.abc import Mapping
from pathlib import Path

from collectors.running.settings import default_settings, restored_settings
from collectors.running.task_checks import check_settings_are_declared
from collectors.task import Column, Task, require
from collectors.tasks import TASKS
from pagiclient import InputError
from pagiclient.cli import USER_MODULE
from pagiclient.recording import Header

TaskChoice = str | os.PathLike[str] | type[Task]


def task_class(choice: TaskChoice) -> type[Task]:
    """A task from its name, its class, or the Python file that defines it."""
    kind = _find(choice)
    check_settings_are_declared(kind)
    return kind


def _find(choice: TaskChoice) -> type[Task]:
    if isinstance(choice, str | os.PathLike):
        name = os.fspath(choice)
        if name.lower().endswith(".py"):
            return _task_in_file(Path(name))
        require(
            name in TASKS,
            f"There is no task {name!r}. Choose from {', '.join(TASKS)}, or name a .py file.",
        )
        return TASKS[name]
    require(
        isinstance(choice, type) and issubclass(choice, Task),
        f"A task is a name, a .py file or a class that derives from Task, not {choice!r:.200}.",
    )
    return choice


def _task_in_file(path: Path) -> type[Task]:
    module = sys.modules[USER_MODULE] = types.ModuleType(USER_MODULE)
    module.__file__ = str(path.absolute())
    # It may import the files beside it. They come last, so that an analysis.py hides none of ours.
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)
    exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    own = {v for v in vars(module).values() if isinstance(v, type) and v.__module__ == USER_MODULE}
    kinds = [kind for kind in own if issubclass(kind, Task) and not inspect.isabstract(kind)]
    require(bool(kinds), f"{path} must define a Task that has a `columns` method.")
    require(
        len(kinds) == 1,
        f"{path} must define one Task, not {' and '.join(sorted(k.__name__ for k in kinds))}. "
        "Give each a file of its own. One such file may import another.",
    )
    return kinds[0]


def file_path(kind: type[Task]) -> Path | None:
    """The file of a user's own task, unless it was typed into a notebook."""
    path = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return Path(path) if path and kind not in TASKS.values() else None


def file_name(kind: type[Task]) -> str | None:
    return path.name if (path := file_path(kind)) else None


def recorded_task(header: Header, choice: TaskChoice | None = None) -> Task:
    """The task that made a recording, with its settings, to say what its trials mean.

    A recording never names code to be run. So a user's own task must be given as `choice`, or
    else is known only by its columns.
    """
    if choice is not None:
        kind = task_class(choice)
        names = [getattr(parent, "name", None) for parent in kind.__mro__]
        require(header.task in names, f"The recording holds {header.task}, not {kind.name}.")
        task = _restored(kind, header)
        require(
            task is not None,
            f"The recording's settings or columns are not those of {kind.name} as it is now.",
        )
    elif header.task in TASKS and header.task_file is None:
        task = _restored(TASKS[header.task], header)
    else:
        task = None
    return task or UnknownTask(header)


def _restored(kind: type[Task], header: Header) -> Task | None:
    defaults = default_settings(kind)
    settings = {n: v for n, v in restored_settings(kind, header.settings).items() if n in defaults}
    if any(_is_number(defaults[name]) and not _is_number(settings[name]) for name in settings):
        return None
    task = object.__new__(kind)
    with contextlib.suppress(InputError):  # settings that a new run would refuse still ran once
        kind.__init__(task, **settings)
    return task if task.columns().keys() <= header.columns.keys() else None


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


@dataclasses.dataclass(init=False)
class UnknownTask(Task):
    """A task of which there is only a recording."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self.direction = header.settings.get("direction")

    def columns(self) -> Mapping[str, Column]:
        return {name: Column(**about) for name, about in self._header.columns.items()}  # type: ignore[arg-type]
