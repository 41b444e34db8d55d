"""Write and inspect task files as the MS-NRBF specification lays them out, with no product code."""

import io
import re
import struct
from itertools import count

HEADER = b"\x00" + struct.pack("<4i", 1, -1, 1, 0)
END = b"\x0b"
_PRIMITIVES = {bool: (1, "<?"), int: (8, "<i"), float: (11, "<f")}


def saved(prefab, x, y, degrees=0.0, name="", **special):
    """One entry of a task's list of objects."""
    place = {"positionX": float(x), "positionY": float(y), "rotation": float(degrees)}
    return {"prefabID": prefab, "objName": name, "specialValues": special} | place


def trigger_box(name, x, y, *options, scale=(1.0, 1.0)):
    flags = {"triggerOnBodyEnter": False} | {f"triggerOn{option}": True for option in options}
    special = {"name": name, "scalex": scale[0], "scaley": scale[1]} | flags
    return saved(26, x, y) | {"specialValues": special}


FLOOR = saved(11, 0, -2.83)  # its top is where PAGI guy's underside is, if he is at the origin


def write_task(path, *objects, gravity=(0.0, -9.81), **fields):
    """Write a task with PAGI guy at the origin. With no gravity, it has the old format."""
    root = {"taskDescriptor": "tiny", "worldObjects": list(objects)}
    root |= {"bodyX": 0.0, "bodyY": 0.0, "bodyRotation": 0.0}
    root |= {"leftHandX": -3.0, "leftHandY": 2.0, "rightHandX": 3.0, "rightHandY": 2.0}
    if gravity:
        root |= {"gravityX": gravity[0], "gravityY": gravity[1], "gameSpeed": 1.0}
    path.write_bytes(HEADER + _record(root | fields, count(1)) + END)
    return path


def _string(text):
    data = text.encode()
    assert len(data) < 128  # longer ones need a longer length
    return bytes([len(data)]) + data


def _record(value, ids):
    if type(value) in _PRIMITIVES:
        code, layout = _PRIMITIVES[type(value)]
        return bytes([8, code]) + struct.pack(layout, value)
    identity = struct.pack("<i", next(ids))
    if isinstance(value, str):
        return b"\x06" + identity + _string(value)
    size = struct.pack("<i", len(value))
    if isinstance(value, list):
        return b"\x10" + identity + size + b"".join(_record(item, ids) for item in value)
    members = b"".join(map(_string, value)) + b"\x02" * len(value)  # each of type Object
    values = b"".join(_record(item, ids) for item in value.values())
    return b"\x04" + identity + _string("Saved") + size + members + values


def classes_in(data):
    """Each class that a stream describes: its name, library, and members with their types."""
    library = re.search(rb"\x0c(....).(Assembly-CSharp)", data, re.DOTALL)
    libraries = {library[1]: library[2].decode()}
    starts = rb"([\x04\x05])..\0\0(?=([\x80-\xff]?.)(FileSaving|worldObjectSaved|System\.))"
    found = set()
    for start in re.finditer(starts, data, re.DOTALL):
        stream = io.BytesIO(data[start.end() :])
        name = _read_string(stream)
        members = [_read_string(stream) for _ in range(*struct.unpack("<i", stream.read(4)))]
        types = [_read_type(kind, stream, libraries) for kind in stream.read(len(members))]
        home = libraries[stream.read(4)] if start[1] == b"\x05" else "mscorlib"
        found.add((name, home, tuple(zip(members, types, strict=True))))
    return found


def _read_string(stream):
    (length,) = stream.read(1)
    if length >= 128:
        length += (stream.read(1)[0] - 1) * 128
    return stream.read(length).decode()


def _read_type(kind, stream, libraries):
    if kind == 0:
        return {1: "Boolean", 8: "Int32", 11: "Single"}[stream.read(1)[0]]
    if kind in (1, 2):
        return ["String", "Object"][kind - 1]
    return _read_string(stream), libraries[stream.read(4)] if kind == 4 else "mscorlib"
