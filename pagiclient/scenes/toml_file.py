"""Read a scene that a person typed as TOML. Its keys are the parameters of `Scene`'s calls."""

import inspect
import re
import reprlib
import tomllib
from collections.abc import Callable, Collection
from typing import Any

from pagiclient.errors import InputError
from pagiclient.scenes import values
from pagiclient.scenes.scene import Scene

_ENTRIES: dict[str, Callable[..., Scene]] = {
    "item": Scene.add,
    "box": Scene.box,
    "trigger": Scene.trigger,
}
_POINTS = ("guy", "gravity")
_OTHER_SPELLINGS = {"color": "colour", "items": "item", "boxes": "box", "triggers": "trigger"}
_HINTS = {  # common mistakes in a line of TOML, and the advice for each
    r"=\s*[-+]?\d+,\d": "Write a decimal point, as in 1.5, and not a comma.",
    r"[“”„‘’]": 'Write plain quotes, as in "apple".',
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
    r"=\s*(?!true|false)[A-Za-z#]": 'Put text in quotes, as in "apple".',
}


def parse_scene(content: bytes) -> Scene:
    """Read a TOML file's bytes. An `InputError` names the line or the entry that is wrong."""
    document = _keyed(_document(content), [*inspect.signature(Scene).parameters, *_ENTRIES])
    entries = {kind: document.pop(kind, []) for kind in _ENTRIES}
    points = {key: _point(key, document[key]) for key in _POINTS if key in document}
    scene = Scene(**document | points)
    for kind, listed in entries.items():
        for number, entry in enumerate(listed if isinstance(listed, list) else [listed], 1):
            try:
                _call(_ENTRIES[kind], scene, entry)
            except InputError as error:
                raise InputError(f"in {kind} {number}{_label(entry)}: {error}") from None
    return scene


def _document(content: bytes) -> dict[str, Any]:
    try:
        text = content.decode("utf-8-sig")
        document = tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError("its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1]
        hint = next((f" {hint}" for sign, hint in _HINTS.items() if re.search(sign, line)), "")
        raise InputError(f"it is not TOML: {error}.{hint}") from None
    if not document:
        raise InputError("it is empty. For the floor and nothing else, write floor = true.")
    return document


def _keyed(table: object, known: Collection[str], needed: Collection[str] = ()) -> dict[str, Any]:
    """Check a TOML table's keys, and return it with each key in our own spelling."""
    if not isinstance(table, dict):
        example = ", ".join(f"{key} = ..." for key in needed)
        raise InputError(f"Write it as {{ {example} }}, not as {reprlib.repr(table)}.")
    keyed: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.strip().lower()
        key = _OTHER_SPELLINGS.get(key, key)
        if key not in known and (key in _ENTRIES or key in inspect.signature(Scene).parameters):
            raise InputError(f"{typed} belongs at the top, above the first heading in brackets.")
        if values.one_of("key", key, known) in keyed:
            raise InputError(f"{key} is given twice.")
        keyed[key] = value
    if missing := [key for key in needed if key not in keyed]:
        raise InputError(f"It lacks {' and '.join(missing)}.")
    return keyed


def _point(key: str, value: object) -> Any:
    if not isinstance(value, dict):
        return value
    try:
        point = _keyed(value, ("x", "y"), ("x", "y"))
    except InputError as error:
        raise InputError(f"in {key}: {error}") from None
    return point["x"], point["y"]


def _call(method: Callable[..., Scene], scene: Scene, entry: object) -> None:
    _, *parameters = inspect.signature(method).parameters.values()
    needed = [each.name for each in parameters if each.default is each.empty]
    method(scene, **_keyed(entry, [each.name for each in parameters], needed))


def _label(entry: object) -> str:
    items = entry.items() if isinstance(entry, dict) else ()
    return next(
        (f" ({reprlib.repr(v)})" for key, v in items if key.lower() in ("name", "kind")), ""
    )
