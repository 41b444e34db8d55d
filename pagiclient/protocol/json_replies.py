"""The JSON dialect's lines. Most wrap the text dialect's words, and two events stay bare text."""

import json
import math
import re
from json.encoder import encode_basestring_ascii as _quote
from typing import Any

from pagiclient.protocol import messages as m
from pagiclient.protocol import sensors, text_replies
from pagiclient.protocol.numbers import json_number
from pagiclient.protocol.wording import JSON_FAILURES

# A search is answered with the name searched for as its type, so these cannot be searched for.
RESERVED_TYPES = frozenset(("activeStates", "activeReflexes", *sensors.MAPS))
_CELL_LIST = re.compile(r"([VP]\d+\.\d+(,[VP]\d+\.\d+)*)?")
_parse = json.JSONDecoder().raw_decode


def decode(line: str) -> m.Message:
    """Read one line."""
    if line.startswith(("RD,", "SC,")):
        return text_replies.decode(line)
    try:
        reply, end = _parse(line)
        message = _read(reply) if end == len(line) else None
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        message = None
    return m.Unreadable(line) if message is None or type(message) is m.Unreadable else message


def _read(reply: dict[str, Any]) -> m.Message | None:
    # `type` cannot tell the shapes apart: it may hold an object's category or any item's name.
    if "sensorCode" in reply:
        code = str(reply["sensorCode"])
        if "vq" in reply:
            features = tuple(map(float, reply["vq"]))
            return m.Sight(code, features, str(reply["type"]), str(reply["name"]))
        texture = tuple(map(float, reply["texture"]))
        temperature, endorphins = float(reply["temp"]), float(reply["endorphins"])
        return m.Touch(code, bool(reply["p"]), temperature, texture, endorphins)
    if "vx" in reply:
        x, y, vx, vy = reply["x"], reply["y"], reply["vx"], reply["vy"]
        return m.ItemInfo(str(reply["name"]), float(x), float(y), float(vx), float(vy))
    kind = str(reply["type"])
    if "content" in reply:
        return _read_content(kind, reply["content"])
    if kind == "A":
        return m.Angle(kind, math.degrees(reply["x"]))
    return m.Vector(kind, float(reply["x"]), float(reply["y"]))


def _read_content(kind: str, content: str) -> m.Message | None:
    if kind in sensors.MAPS:
        return text_replies.read_map(kind, content.split(",")[:-1])
    if kind == "activeStates":
        return text_replies.read_states(content)
    if kind == "activeReflexes":
        return m.Listing("getActiveReflexes", tuple(content.split(",")) if content else ())
    if _CELL_LIST.fullmatch(content):
        return m.Found(kind, tuple(content.split(",")) if content else ())
    return text_replies.decode(content.removesuffix("\n"), JSON_FAILURES)


def render(message: m.Message) -> str:
    """Write one line, without its newline."""
    match message:
        case m.Touch():
            felt = f'"temp":{json_number(message.temperature)},"texture":{_list(message.texture)}'
            return (
                f'{{"sensorCode":{_quote(message.code)},"p":{message.touching:d},{felt},'
                f'"endorphins":{json_number(message.endorphins)}}}'
            )
        case m.ItemInfo():
            velocity = f'"vx":{json_number(message.vx)},"vy":{json_number(message.vy)}'
            return f'{{"name":{_quote(message.name)},{_pair(message.x, message.y)},{velocity}}}'
        case m.Done("createItem"):
            return _content("update", text_replies.render(message) + "\n")
        case m.Failure(reason):
            kind = "update" if reason is m.Reason.CRASHED else "errorMsg"
            return _content(kind, JSON_FAILURES.write(message))
        case m.Done() | m.Effect() | m.ReflexFired() | m.Provenance():
            return _content("update", text_replies.render(message))
        case m.Vector(code, x, y):
            return f'{{"type":"{code}",{_pair(x, y)}}}'
        case m.Angle(code, degrees):
            return f'{{"type":"{code}",{_pair(math.radians(degrees), 0.0)}}}'
        case m.Sight(code, features, category, name):
            seen = f'"type":{_quote(category)},"name":{_quote(name)}'
            return f'{{"sensorCode":{_quote(code)},"vq":{_list(features)},{seen}}}'
        case m.VisionMap(code, names):
            return _content(code, ",".join(names) + ",")
        case m.Found(name, cells):
            return _content(name, ",".join(cells))
        case m.Listing("getActiveStates", states):
            return _content("activeStates", ",".join(states) or text_replies.NO_STATES)
        case m.Listing(_, reflexes):
            return _content("activeReflexes", ",".join(reflexes))
        case m.Trigger(box, code):
            return _content("trigger", f"TB,{box},{'OE' if code == 'LX' else code}")
    return text_replies.render(message)


def _content(kind: str, content: str) -> str:
    return f'{{"type":{_quote(kind)},"content":{_quote(content)}}}'


def _pair(x: float, y: float) -> str:
    return f'"x":{json_number(x)},"y":{json_number(y)}'


def _list(values: tuple[float, ...]) -> str:
    return f"[{','.join(map(json_number, values))}]"
