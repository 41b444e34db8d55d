"""The command that repeats a run."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from collectors.running.settings import default_settings, restored_settings
from collectors.task import Task
from collectors.tasks import DEFAULT_TASK, TASKS
from collectors.tasks.lookup import UnknownTask, file_name
from pagiclient.address import DEFAULT_PORT

# Shells quote in different ways, so only what all of them take as it is gets into a command.
_BARE, _QUOTABLE = re.compile(r"[\w.+-]+"), re.compile(r"[\w.+,= -]+")


class Repeat(NamedTuple):
    words: list[str]
    left_out: list[str]  # the settings that no option can give


def repeat(provenance: Mapping[str, Any], task: Task) -> Repeat:
    name, defaults = provenance["task"], default_settings(type(task))
    words = ["pagi", "study"]
    if type(task) not in TASKS.values():
        file = provenance["task_file"] if isinstance(task, UnknownTask) else file_name(type(task))
        words.append(shell_word(file) or "YOUR_TASK.py")
    elif name != DEFAULT_TASK:
        words.append(name)
    words += ["--out", "again", "--seed", str(provenance["seed"])]
    words += ["--trials", str(provenance["trials"])]
    if provenance["origin"] == "live":
        words += ["--port", str(DEFAULT_PORT)]

    left_out = []
    for setting, value in restored_settings(type(task), provenance["settings"]).items():
        flag = setting.replace("_", "-")
        if setting in defaults and value == defaults[setting]:
            continue
        if not setting.isidentifier() or not (word := shell_word(value)):
            left_out.append(setting)
        elif isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", word]
    return Repeat(words, left_out)


def shell_word(value: object) -> str | None:
    """The value as one word of a command, or None if some shell would misread it."""
    if not isinstance(value, str | int | float) or not _QUOTABLE.fullmatch(text := str(value)):
        return None
    return text if _BARE.fullmatch(text) else f'"{text}"'
