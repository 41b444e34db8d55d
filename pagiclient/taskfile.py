"""Read PAGI World's `.tsk` files, which are .NET BinaryFormatter streams, as plain data.

Nothing in a file is executed, and no error quotes a file's content.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nrbf

from pagiclient.errors import TaskFileError
from pagiclient.protocol.numbers import LARGEST

MAX_BYTES = 2**18  # about two thousand objects
_MAX_VALUES = 500_000
_HEADER, _NULL_RUN, _END = 0, 14, 11  # record types
_ENDLESS_LENGTH = re.compile(rb"[\x80-\xff]{4096}")  # nrbf would take minutes to add it up
_TRIGGER_CODES = {
    "triggerOnBodyEnter": "BE",
    "triggerOnBodyExit": "BX",
    "triggerOnLeftHandEnter": "LE",
    "triggerOnLeftHandExit": "LX",
    "triggerOnLeftHandGrip": "LG",
    "triggerOnLeftHandRelease": "LR",
    "triggerOnRightHandEnter": "RE",
    "triggerOnRightHandExit": "RX",
    "triggerOnRightHandGrip": "RG",
    "triggerOnRightHandRelease": "RR",
    "triggerOnOtherObjectsEnter": "OE",
    "triggerOnOtherObjectsExit": "OX",
}

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class TriggerSettings:
    """A trigger box, and the codes of the `Trigger` events that it sends."""

    name: str
    codes: frozenset[str]
    scale: Point = (1.0, 1.0)


@dataclass(frozen=True, slots=True)
class SavedObject:
    """Only the number `prefab` decides what is loaded; the name is a label."""

    prefab: int
    name: str
    x: float
    y: float
    degrees: float
    image: str | None = None  # a custom item's
    trigger: TriggerSettings | None = None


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


def read_task(path: str | Path) -> TaskFile:
    """Read a task file, or raise `TaskFileError` with the file's name and the cause."""
    try:
        return _decode(_read_bytes(Path(path)))
    except OSError as error:
        cause = error.strerror
    except ValueError as error:
        cause = str(error)
    raise TaskFileError(f"cannot read the task file '{path}': {cause}")


def _read_bytes(path: Path) -> bytes:
    if not path.is_file():  # opening a pipe would block
        raise ValueError("it is not a regular file" if path.exists() else "there is no such file")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 1024} KB, which no task is")
    return data


def _decode(data: bytes) -> TaskFile:
    if not data or data[0] != _HEADER or _ENDLESS_LENGTH.search(data):
        raise ValueError("it is not a task saved by PAGI World")
    if data[-1] != _END:
        raise ValueError("it is cut short")
    try:
        return _task(_BoundedParser(data).parse())
    except Exception:  # nrbf fails in many ways, and some of its messages quote the file
        raise ValueError("it is damaged, or holds something other than a task") from None


class _BoundedParser(nrbf.NRBFParser):  # type: ignore[misc]
    """Gives up on the few bytes that can stand for billions of values."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._data = data
        self._values = 0

    def _count(self, values: int) -> None:
        self._values += abs(values)
        if self._values > _MAX_VALUES:
            raise ValueError("too many values")

    def _i32(self) -> int:
        may_count_nulls = self._data[self._f.tell() - 1] == _NULL_RUN
        value: int = super()._i32()
        self._count(value if may_count_nulls else 1)
        return value

    def _read_array_elements(self, length: int) -> Any:
        self._count(length)
        return super()._read_array_elements(length)

    def _resolve(self, value: Any) -> Any:
        self._count(1)
        return super()._resolve(value)


def _task(root: dict[str, Any]) -> TaskFile:
    return TaskFile(
        description=_text(root["taskDescriptor"]),
        body=_point(root, "bodyX", "bodyY"),
        left_hand=_point(root, "leftHandX", "leftHandY"),
        right_hand=_point(root, "rightHandX", "rightHandY"),
        degrees=_number(root["bodyRotation"]),
        gravity=_point(root, "gravityX", "gravityY") if "gravityY" in root else None,
        speed=_number(root["gameSpeed"]) if "gameSpeed" in root else None,
        objects=tuple(map(_object, root["worldObjects"])),
    )


def _object(saved: dict[str, Any]) -> SavedObject:
    special = saved.get("specialValues") or {}
    return SavedObject(
        int(saved["prefabID"]),
        _text(saved["objName"]),
        *_point(saved, "positionX", "positionY"),
        _number(saved["rotation"]),
        image=_text(special["imagePath"]) if "imagePath" in special else None,
        trigger=_trigger(special) if "triggerOnBodyEnter" in special else None,
    )


def _trigger(special: dict[str, Any]) -> TriggerSettings:
    codes = frozenset(code for option, code in _TRIGGER_CODES.items() if special.get(option))
    return TriggerSettings(_text(special["name"]), codes, _point(special, "scalex", "scaley"))


def _point(record: dict[str, Any], x: str, y: str) -> Point:
    return _number(record[x]), _number(record[y])


def _number(value: float) -> float:
    if not abs(value) <= LARGEST:
        raise ValueError("not a finite 32-bit number")
    return float(value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
