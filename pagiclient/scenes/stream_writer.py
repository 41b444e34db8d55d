"""Write a .NET BinaryFormatter stream, in the order in which Unity's Mono writes one."""

import struct
from collections import deque
from dataclasses import dataclass
from itertools import count

from pagiclient.scenes.stream_format import LAYOUTS, Member, Primitive, Record

_ROOT, _LIBRARY = 1, 2
_PRIMITIVES = {bool: Primitive.BOOLEAN, int: Primitive.INT32, float: Primitive.SINGLE}

Declared = Primitive | Member | str
"""The type of a member: a primitive, `Member.STRING`, `Member.OBJECT`, or the name of a class."""


@dataclass(eq=False)
class Instance:
    class_name: str
    members: dict[str, tuple[Declared, "Value"]]
    is_struct: bool = False  # a struct is written where it is used, and not through a reference


@dataclass(eq=False)
class Array:
    class_name: str  # of its items
    items: list[Instance]


Value = Instance | Array | str | bool | int | float | None


def write_stream(root: Instance, library: str) -> bytes:
    """Classes whose names start with `System.` are .NET's own, and all others are `library`'s."""
    return _Writer().stream(root, library)


class _Writer:
    def __init__(self) -> None:
        self._out = bytearray()
        self._next_identity = count(_LIBRARY + 1)
        self._identities: dict[Instance | Array | str, int] = {}
        self._classes: dict[tuple[object, ...], int] = {}
        self._waiting: deque[Instance | Array] = deque()

    def stream(self, root: Instance, library: str) -> bytes:
        self._start(Record.HEADER, _ROOT, -1, 1, 0)
        self._start(Record.LIBRARY, _LIBRARY)
        self._out += _text(library)
        self._instance(root, _ROOT)
        while self._waiting:
            if isinstance(waiting := self._waiting.popleft(), Instance):
                self._instance(waiting, self._identities[waiting])
            else:
                self._array(waiting, self._identities[waiting])
        self._start(Record.END)
        return bytes(self._out)

    def _start(self, record: Record, *integers: int) -> None:
        self._out += struct.pack(f"<B{len(integers)}i", record, *integers)

    def _instance(self, instance: Instance, identity: int) -> None:
        types = [declared for declared, _ in instance.members.values()]
        described_by = self._classes.setdefault((instance.class_name, *map(repr, types)), identity)
        if described_by != identity:
            self._start(Record.KNOWN_CLASS, identity, described_by)
        else:
            is_own = not _is_system(instance.class_name)
            self._start(Record.CLASS if is_own else Record.SYSTEM_CLASS, identity)
            self._out += _text(instance.class_name) + _integer(len(types))
            self._out += b"".join(map(_text, instance.members))
            self._out += bytes(map(_member, types)) + b"".join(map(_detail, types))
            self._out += _integer(_LIBRARY) if is_own else b""
        for declared, value in instance.members.values():
            if isinstance(declared, Primitive):
                self._out += LAYOUTS[declared].pack(value)
            else:
                self._value(value)

    def _array(self, array: Array, identity: int) -> None:
        self._start(Record.ARRAY, identity)
        self._out += struct.pack("<BiiB", 0, 1, len(array.items), _member(array.class_name))
        self._out += _detail(array.class_name)
        for item in array.items:
            self._value(item)

    def _value(self, value: Value) -> None:
        if value is None:
            self._start(Record.NULL)
        elif isinstance(value, int | float):
            primitive = _PRIMITIVES[type(value)]
            self._out += bytes((Record.PRIMITIVE, primitive)) + LAYOUTS[primitive].pack(value)
        elif isinstance(value, Instance) and value.is_struct:
            self._instance(value, next(self._next_identity))
        elif value in self._identities:
            self._start(Record.REFERENCE, self._identities[value])
        else:
            identity = self._identities[value] = next(self._next_identity)
            if isinstance(value, str):
                self._start(Record.STRING, identity)
                self._out += _text(value)
            else:
                self._start(Record.REFERENCE, identity)
                self._waiting.append(value)


def _is_system(class_name: str) -> bool:
    return class_name.startswith("System.")


def _member(declared: Declared) -> Member:
    if isinstance(declared, str):
        return Member.SYSTEM_CLASS if _is_system(declared) else Member.CLASS
    return Member.PRIMITIVE if isinstance(declared, Primitive) else declared


def _detail(declared: Declared) -> bytes:
    if isinstance(declared, str):
        return _text(declared) + (b"" if _is_system(declared) else _integer(_LIBRARY))
    return bytes([declared]) if isinstance(declared, Primitive) else b""


def _integer(value: int) -> bytes:
    return LAYOUTS[Primitive.INT32].pack(value)


def _text(text: str) -> bytes:
    """Encode a string. Its length comes first, with seven bits in each byte."""
    data = text.encode()
    length, prefix = len(data), bytearray()
    while length >= 0x80:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes((*prefix, length)) + data
