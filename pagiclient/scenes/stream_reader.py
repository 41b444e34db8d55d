"""Read a .NET BinaryFormatter stream, as Microsoft's MS-NRBF lays it out, into dicts and lists.

It knows only the records that a task file can hold. An object that is referred to twice is shared,
and not copied. So time and memory grow only with the stream's size, and the result may have cycles.
"""

import struct
from typing import Any, NamedTuple

from pagiclient.scenes.stream_format import HEADER_SIZE, LAYOUTS, Member, Primitive, Record

_MAX_DEPTH = 20
_MAX_NULLS = 100_000  # five bytes can stand for two billion of them
_SINGLE_ARRAY = 0


class _Reference(NamedTuple):
    identity: int


class _Nulls(NamedTuple):
    number: int


def read_stream(data: bytes) -> Any:
    """The root object. A broken stream raises `ValueError`, `LookupError` or `struct.error`."""
    return _Reader(data).root()


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._position = data, HEADER_SIZE
        self._objects: dict[int, Any] = {}
        self._classes: dict[int, list[tuple[str, Primitive | None]]] = {}
        # To fill in at the end: a list or dict, the place in it, and the id of the object there.
        self._references: list[tuple[Any, int | str, int]] = []
        self._nulls = 0

    def root(self) -> Any:
        while self._data[self._position] != Record.END:
            self._record(0)
        for holder, place, identity in self._references:
            holder[place] = self._objects[identity]
        return self._objects[struct.unpack_from("<i", self._data, 1)[0]]

    def _record(self, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise ValueError("its records are nested too deeply")
        match record := Record(self._byte()):
            case Record.LIBRARY:  # it comes before the record that needs it
                self._integer(), self._text()
                return self._record(depth + 1)
            case Record.NULL:
                return None
            case Record.FEW_NULLS | Record.MANY_NULLS:
                number = self._byte() if record is Record.FEW_NULLS else self._integer()
                self._nulls += abs(number)
                if self._nulls > _MAX_NULLS:
                    raise ValueError("it holds too many nulls")
                return _Nulls(number)
            case Record.PRIMITIVE:
                return self._primitive(Primitive(self._byte()))
            case Record.REFERENCE:
                return _Reference(self._integer())
        identity = self._integer()
        self._objects[identity] = self._object(record, identity, depth + 1)
        return self._objects[identity]

    def _object(self, record: Record, identity: int, depth: int) -> Any:
        match record:
            case Record.STRING:
                return self._text()
            case Record.CLASS | Record.SYSTEM_CLASS:
                self._text()
                names = [self._text() for _ in range(self._integer())]
                members = [Member(self._byte()) for _ in names]
                self._classes[identity] = [*zip(names, map(self._detail, members), strict=True)]
                if record is Record.CLASS:
                    self._integer()  # its library
                return self._instance(identity, depth)
            case Record.KNOWN_CLASS:
                return self._instance(self._integer(), depth)
            case Record.OBJECT_ARRAY:
                return self._array(self._integer(), depth)
            case Record.ARRAY:
                layout, rank, length = self._byte(), self._integer(), self._integer()
                if (layout, rank) == (_SINGLE_ARRAY, 1) and not self._detail(Member(self._byte())):
                    return self._array(length, depth)
        raise ValueError("it holds a record that no task does")

    def _detail(self, member: Member) -> Primitive | None:
        """Read the rest of a member's type. Only for a primitive is it needed, and returned."""
        if member is Member.PRIMITIVE:
            return Primitive(self._byte())
        if member in (Member.SYSTEM_CLASS, Member.CLASS):
            self._text()
        if member is Member.CLASS:
            self._integer()
        return None

    def _instance(self, class_identity: int, depth: int) -> dict[str, Any]:
        instance: dict[str, Any] = {}
        for name, primitive in self._classes[class_identity]:
            instance[name] = self._primitive(primitive) if primitive else self._record(depth)
            if isinstance(instance[name], _Reference):
                self._references.append((instance, name, instance[name].identity))
        return instance

    def _array(self, length: int, depth: int) -> list[Any]:
        items: list[Any] = []
        while len(items) < length:
            item = self._record(depth)
            if isinstance(item, _Reference):
                self._references.append((items, len(items), item.identity))
            items += [None] * item.number if isinstance(item, _Nulls) else [item]
        return items

    def _primitive(self, primitive: Primitive) -> Any:
        (value,) = LAYOUTS[primitive].unpack_from(self._data, self._position)
        self._position += LAYOUTS[primitive].size
        return value

    def _integer(self) -> int:
        return int(self._primitive(Primitive.INT32))

    def _byte(self) -> int:
        self._position += 1
        return self._data[self._position - 1]

    def _text(self) -> str:
        length = 0
        for shift in range(0, 35, 7):
            length |= ((byte := self._byte()) & 0x7F) << shift
            if byte < 0x80:
                self._position += length
                return self._data[self._position - length : self._position].decode()
        raise ValueError("a text's length does not end")
