"""The commands that repeat a run."""

import dataclasses
import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple

from collectors.tasks.floating import Floating
from pagiclient.address import DEFAULT_PORT

_DEFAULTS = dataclasses.asdict(Floating())


class Repeat(NamedTuple):
    commands: list[str]
    left_out: list[str]  # the settings that no option can give


def repeat(provenance: Mapping[str, Any]) -> Repeat:
    """Shells quote in different ways, so nothing of the recording's gets in but numbers."""
    stored = provenance["settings"]
    usable = {name: stored[name] for name in _DEFAULTS if type(stored.get(name)) in (int, float)}
    changed = {name: value for name, value in usable.items() if value != _DEFAULTS[name]}
    run = {"seed": provenance["seed"], "trials": provenance["trials"]}
    if provenance["origin"] == "live":
        run["port"] = DEFAULT_PORT
    options = shlex.join(
        word
        for name, value in (run | changed).items()
        for word in (f"--{name.replace('_', '-')}", str(value))
    )
    if changed:  # `pagi study` takes no settings
        commands = [
            f"pagi collect floating --out again.jsonl {options}",
            "pagi report again.jsonl again.html",
        ]
    else:
        commands = [f"pagi study --out again {options}"]
    return Repeat(commands, [name for name in stored if name not in usable])
