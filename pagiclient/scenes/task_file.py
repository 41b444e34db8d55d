"""PAGI World's `.tsk` files, as plain data.

Nothing in a file is executed, and no error quotes a file's content.
"""

import os
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pagiclient.errors import TaskFileError
from pagiclient.protocol.numbers import LARGEST
from pagiclient.scenes.stream_format import Member, Primitive, Record
from pagiclient.scenes.stream_reader import read_stream
from pagiclient.scenes.stream_writer import Array, Declared, Instance, Value, write_stream

MAX_BYTES = 2**18  # about two thousand objects
_MAX_SPECIAL_VALUES = 32  # for one object. A trigger box has 15, and no object has more.

# The code of each `Trigger` event, and the setting that makes a box send it.
TRIGGER_OPTIONS = {
    "BE": "triggerOnBodyEnter",
    "BX": "triggerOnBodyExit",
    "LE": "triggerOnLeftHandEnter",
    "LX": "triggerOnLeftHandExit",
    "RE": "triggerOnRightHandEnter",
    "RX": "triggerOnRightHandExit",
    "LG": "triggerOnLeftHandGrip",
    "RG": "triggerOnRightHandGrip",
    "LR": "triggerOnLeftHandRelease",
    "RR": "triggerOnRightHandRelease",
    "OE": "triggerOnOtherObjectsEnter",
    "OX": "triggerOnOtherObjectsExit",
}
_VIEW_OPTIONS = ("centerCamera", "showDetailedVisionMarkers", "showPeripheralVisionMarkers")

_LIBRARY, _SAVED = "Assembly-CSharp", "worldObjectSavedToFile"
_CORE = "mscorlib, Version=2.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089"
_OWN = f"{_LIBRARY}, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null"
_GENERIC = "System.Collections.Generic"
_LIST = f"{_GENERIC}.List`1[[{_SAVED}, {_OWN}]]"
_COMPARER = f"{_GENERIC}.GenericEqualityComparer`1[[System.String, {_CORE}]]"
_DICTIONARY = f"{_GENERIC}.Dictionary`2[[System.String, {_CORE}],[System.Object, {_CORE}]]"
_PAIR = f"{_GENERIC}.KeyValuePair`2[[System.String, {_CORE}],[System.Object, {_CORE}]]"

Point = tuple[float, float]
Special = Mapping[str, str | bool | int | float | None]


@dataclass(frozen=True, slots=True)
class TriggerSettings:
    """A trigger box, and the codes of the `Trigger` events that it sends."""

    name: str
    codes: frozenset[str]
    scale: Point = (1.0, 1.0)

    def special_values(self) -> Special:
        options = {option: code in self.codes for code, option in TRIGGER_OPTIONS.items()}
        return {**options, "name": self.name, "scalex": self.scale[0], "scaley": self.scale[1]}


@dataclass(frozen=True, slots=True)
class SavedObject:
    """One object in a task file. The number `prefab` says what kind it is, and not the name."""

    prefab: int
    name: str
    x: float
    y: float
    degrees: float = 0.0
    special: Special = field(default_factory=dict)  # a custom item's or a trigger box's settings

    @property
    def image(self) -> str | None:
        """The path of a custom item's image, or None for any other object."""
        return _text(self.special["imagePath"]) if "imagePath" in self.special else None

    @property
    def trigger(self) -> TriggerSettings | None:
        special = self.special
        if TRIGGER_OPTIONS["BE"] not in special:
            return None
        codes = frozenset(code for code, option in TRIGGER_OPTIONS.items() if special.get(option))
        return TriggerSettings(_text(special["name"]), codes, _point(special, "scalex", "scaley"))


@dataclass(frozen=True, slots=True)
class TaskFile:
    """A saved scene. Files from before April 2015 have neither `gravity` nor `speed`."""

    description: str
    body: Point
    left_hand: Point
    right_hand: Point
    degrees: float
    gravity: Point | None
    speed: float | None
    objects: tuple[SavedObject, ...]
    view_options: frozenset[str] = frozenset()  # the display options that are switched on


def read_task(path: str | os.PathLike[str]) -> TaskFile:
    """Read a task file, or raise `TaskFileError` with the file's name and the cause."""
    with naming_the_file("task", path):
        return decode_task(read_bytes(Path(path)))


@contextmanager
def naming_the_file(kind: str, path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TaskFileError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise TaskFileError(f"cannot read the {kind} file '{path}': {cause}") from None


def read_bytes(path: Path) -> bytes:
    if not path.is_file():  # opening a pipe would block
        cause = "it is not a regular file" if path.exists() else "there is no such file"
        raise TaskFileError(cause)
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TaskFileError(f"it is larger than {MAX_BYTES // 1024} KB, which is the limit")
    return data


def decode_task(data: bytes) -> TaskFile:
    """The task in a file's bytes. Raises `TaskFileError` if they hold none."""
    if not data or data[0] != Record.HEADER:
        raise TaskFileError("it is not a task saved by PAGI World")
    if data[-1] != Record.END:
        raise TaskFileError("it is cut short")
    try:
        return _task(read_stream(data))
    except (ValueError, LookupError, TypeError, AttributeError, struct.error):
        raise TaskFileError("it is damaged, or holds something other than a task") from None


def _task(root: dict[str, Any]) -> TaskFile:
    listed = root["worldObjects"]
    objects = listed if isinstance(listed, list) else listed["_items"][: listed["_size"]]
    return TaskFile(
        description=_text(root["taskDescriptor"]),
        body=_point(root, "bodyX", "bodyY"),
        left_hand=_point(root, "leftHandX", "leftHandY"),
        right_hand=_point(root, "rightHandX", "rightHandY"),
        degrees=_number(root["bodyRotation"]),
        gravity=_point(root, "gravityX", "gravityY") if "gravityY" in root else None,
        speed=_number(root["gameSpeed"]) if "gameSpeed" in root else None,
        objects=tuple(map(_object, objects)),
        view_options=frozenset(filter(root.get, _VIEW_OPTIONS)),
    )


def _object(saved: dict[str, Any]) -> SavedObject:
    if type(saved["prefabID"]) is not int:
        raise TypeError("a prefab is a whole number")
    found = SavedObject(
        saved["prefabID"],
        _text(saved["objName"]),
        *_point(saved, "positionX", "positionY"),
        _number(saved["rotation"]),
        _special(saved.get("specialValues") or {}),
    )
    _ = found.trigger  # so that a missing setting is noticed while the file is read
    return found


def _special(values: dict[str, Any]) -> Special:
    if "HashSize" in values:  # .NET's own dictionary
        pairs = (values.get("KeyValuePairs") or [])[: _MAX_SPECIAL_VALUES + 1]
        values = {_text(pair["key"]): pair["value"] for pair in pairs}
    if len(values) > _MAX_SPECIAL_VALUES:
        raise ValueError("too many special values")
    return {
        key: value if isinstance(value, str | int | None) else _number(value)
        for key, value in values.items()
    }


def _point(record: Mapping[str, Any], x: str, y: str) -> Point:
    return _number(record[x]), _number(record[y])


def _number(value: float) -> float:
    if not abs(value) <= LARGEST:
        raise ValueError("not a finite 32-bit number")
    return float(value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def encode_task(task: TaskFile) -> bytes:
    """The bytes of a task file, with the classes, members and types that PAGI World saves."""
    comparer = Instance(_COMPARER, {})
    objects = [_saved_instance(saved, comparer) for saved in task.objects]
    size = Primitive.INT32, len(objects)
    items = f"{_SAVED}[]", Array(_SAVED, objects)
    members: dict[str, tuple[Declared, Value]] = {
        "taskDescriptor": (Member.STRING, task.description),
        **_singles(bodyX=task.body[0], bodyY=task.body[1], bodyRotation=task.degrees),
        **_singles(leftHandX=task.left_hand[0], leftHandY=task.left_hand[1]),
        **_singles(rightHandX=task.right_hand[0], rightHandY=task.right_hand[1]),
        "worldObjects": (
            _LIST,
            Instance(_LIST, {"_items": items, "_size": size, "_version": size}),
        ),
    }
    if task.gravity is not None:
        members |= _singles(gravityX=task.gravity[0], gravityY=task.gravity[1])
    if task.speed is not None:
        members |= _singles(gameSpeed=task.speed)
        members |= {name: (Primitive.BOOLEAN, name in task.view_options) for name in _VIEW_OPTIONS}
    return write_stream(Instance("FileSaving", members), _LIBRARY)


def _saved_instance(saved: SavedObject, comparer: Instance) -> Instance:
    members: dict[str, tuple[Declared, Value]] = {
        "assetPath": (Member.STRING, None),
        "prefabID": (Primitive.INT32, saved.prefab),
        **_singles(positionX=saved.x, positionY=saved.y, rotation=saved.degrees),
        "objName": (Member.STRING, saved.name),
        "specialValues": (_DICTIONARY, _dictionary(saved.special, comparer)),
    }
    return Instance(_SAVED, members)


def _dictionary(values: Special, comparer: Instance) -> Instance:
    pairs = [
        Instance(_PAIR, {"key": (Member.STRING, key), "value": (Member.OBJECT, value)}, True)
        for key, value in values.items()
    ]
    members: dict[str, tuple[Declared, Value]] = {
        "Version": (Primitive.INT32, len(pairs)),
        "Comparer": (_COMPARER, comparer),
        # Unity's Mono accepts any small size. Later versions need 0 if there are no pairs.
        "HashSize": (Primitive.INT32, 37 if pairs else 0),
        "KeyValuePairs": (f"{_PAIR}[]", Array(_PAIR, pairs)) if pairs else (Member.OBJECT, None),
    }
    return Instance(_DICTIONARY, members)


def _singles(**values: float) -> dict[str, tuple[Declared, Value]]:
    return {name: (Primitive.SINGLE, value) for name, value in values.items()}
