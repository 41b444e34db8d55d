"""Write small task files, record by record as the MS-NRBF specification lays them out."""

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
