"""Store a task's settings in a recording, and read them back."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

from collectors.running.row_checks import is_text, show
from collectors.task import Task, require


def default_settings(kind: type[Task]) -> dict[str, Any]:
    """Each setting's default, which is `dataclasses.MISSING` if it has none."""
    return {
        field.name: field.default_factory() if callable(field.default_factory) else field.default
        for field in dataclasses.fields(kind)
        if field.init
    }


def take_force_option(kind: type[Task], options: dict[str, Any]) -> bool:
    """Remove `force` from the options, unless it is one of the task's own settings."""
    return "force" not in default_settings(kind) and bool(options.pop("force", False))


def as_recorded(name: str, setting: object) -> Any:
    """A setting in the form in which a recording stores it. Tuples become lists.

    Raises `InputError` if storing would change it in any other way.
    """
    if hasattr(setting, "tolist"):  # NumPy's numbers and arrays
        setting = setting.tolist()
    if isinstance(setting, list | tuple):
        return [as_recorded(name, part) for part in setting]
    if isinstance(setting, dict) and all(map(is_text, setting)):
        return {key: as_recorded(name, part) for key, part in setting.items()}
    whole = isinstance(setting, int) and abs(setting) < 2**63
    require(
        setting is None or whole or isinstance(setting, float) or is_text(setting),
        f"The setting {name} is stored as JSON, which cannot hold {show(setting)}. Use numbers "
        "of up to 64 bits, text, booleans, lists, and dicts whose keys are text.",
    )
    return setting


def are_same(setting: object, other: object) -> bool:
    """Whether two recorded settings are equal. Here, NaN counts as equal to NaN."""
    return setting == other or json.dumps(setting) == json.dumps(other)


def restored_settings(kind: type[Task], recorded: Mapping[str, Any]) -> dict[str, Any]:
    """Recorded settings, with tuples again where the task has them."""
    defaults = default_settings(kind)
    return {
        name: _as_tuples(value) if isinstance(defaults.get(name), tuple) else value
        for name, value in recorded.items()
    }


def _as_tuples(setting: object) -> object:
    return tuple(map(_as_tuples, setting)) if isinstance(setting, list) else setting
