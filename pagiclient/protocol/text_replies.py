"""The text dialect's lines: comma-separated fields, with no quoting."""

import functools
import math
import re
from collections.abc import Callable

from pagiclient.errors import ProtocolError
from pagiclient.protocol import messages as m
from pagiclient.protocol import sensors, wording
from pagiclient.protocol.numbers import text_numbers

NO_STATES = "(none)"
DECIMAL_COMMAS = (
    "the world writes numbers with decimal commas, so its replies are ambiguous and it would "
    "read 1.5 as 15. Start it under an English locale (LC_ALL=C), or use its JSON build."
)
_TOUCH_OPENINGS = {f"{code}," for code in sensors.TOUCH}
_EMPTY_MAPS = [code + "," * (f.columns * f.rows) for code, f in sensors.MAPS.items()]
_DIGITS = re.compile(r"-?\d+(E[+-]\d+)?")
_LOOSE_CELL = re.compile(r"[VP]\d[\d.]*")
_SOURCE = re.compile(r"SOURCE:(live|sim|replay):(live|sim|replay)")


def decode(line: str, failures: wording.FailureWording = wording.TEXT_FAILURES) -> m.Message:
    """Read one line. Raises `ProtocolError` only for numbers that could be misread."""
    try:
        if line[:3] in _TOUCH_OPENINGS:  # most lines of a sweep
            return m.Touch(*_touch_fields(line))
        if line in _EMPTY_MAPS:
            code, _, commas = line.partition(",")
            return m.VisionMap(code, [""] * (len(commas) + 1))
        fields = line.split(",")
        message = _READERS.get(fields[0], _read_other)(fields, line)
    except (ValueError, IndexError):
        message = None
    return message or failures.read(line) or m.Unreadable(line)


def _refuse_decimal_commas(numbers: list[str], most: int) -> None:
    if len(numbers) > most and all(map(_DIGITS.fullmatch, numbers)):
        raise ProtocolError(DECIMAL_COMMAS)


def _read_vector(fields: list[str], line: str) -> m.Message:
    if len(fields) != 3:
        _refuse_decimal_commas(fields[1:], 2)
    code, x, y = fields
    return m.Vector(code, float(x), float(y))


def _read_angle(fields: list[str], line: str) -> m.Message:
    _refuse_decimal_commas(fields[1:], 1)
    code, radians = fields
    return m.Angle(code, math.degrees(float(radians)))


@functools.lru_cache(maxsize=64)  # the skin mostly feels what it felt before
def _touch_fields(line: str) -> tuple[str, bool, float, tuple[float, ...], float, str]:
    fields = line.split(",")
    if len(fields) > 9:
        _refuse_decimal_commas(fields[1:-1], 7)
    code, touching, temperature, *texture, endorphins, name = fields  # a bubble has no texture
    felt = float(temperature), tuple(map(float, texture)), float(endorphins)
    return code, touching != "0", *felt, name


def _read_item(fields: list[str], line: str) -> m.Message | None:
    if len(fields) == 6:
        _, name, x, y, vx, vy = fields
        return m.ItemInfo(name, float(x), float(y), float(vx), float(vy))
    if len(fields) > 6:
        _refuse_decimal_commas(fields[2:], 4)
    if "SOURCE" in line and (match := _SOURCE.fullmatch(fields[-1])):
        return m.Provenance(fields[1], match[1], match[2])  # type: ignore[arg-type]
    return None


def read_map(code: str, names: list[str]) -> m.Message | None:
    field = sensors.MAPS[code]
    return m.VisionMap(code, names) if len(names) == field.columns * field.rows else None


def read_states(names: str) -> m.Message:
    return m.Listing("getActiveStates", () if names == NO_STATES else tuple(names.split(",")))


def _read_reward(fields: list[str], line: str) -> m.Message:
    # The sensor is always the last field, so a decimal comma is not ambiguous here.
    return m.Reward(float(".".join(fields[1:-1])), int(fields[-1]))


def _read_other(fields: list[str], line: str) -> m.Message | None:
    if line.startswith("activeStates:"):
        return read_states(line.partition(":")[2])
    if _LOOSE_CELL.fullmatch(fields[0]):
        _refuse_decimal_commas(fields[1:-2], 4)
        code, *features, category, name = fields
        return m.Sight(code, tuple(map(float, features)), category, name)
    return None


_Reader = Callable[[list[str], str], m.Message | None]
_READERS: dict[str, _Reader] = {
    **dict.fromkeys(sensors.VECTORS, _read_vector),
    "A": _read_angle,
    **dict.fromkeys(sensors.MAPS, lambda f, line: read_map(f[0], f[1:])),
    **dict.fromkeys(sensors.EFFECTORS, lambda f, line: m.Effect(f[0], bool(int(f[1])))),
    **dict.fromkeys(wording.ACKNOWLEDGING_FIELDS, lambda f, line: wording.read_done(f[0], line)),
    "getInfoAboutItem": _read_item,
    "findObj": lambda f, line: m.Found(f[1], tuple(f[2:])),
    "activeReflexes": lambda f, line: m.Listing("getActiveReflexes", tuple(f[1:])),
    "reflexFired": lambda f, line: m.ReflexFired(",".join(f[1:])),
    "RD": _read_reward,
    "SC": lambda f, line: m.OperatorText(",".join(f[1:])),
    "TB": lambda f, line: m.Trigger(",".join(f[1:-1]), f[-1]) if len(f) > 2 else None,
}


def render(message: m.Message) -> str:
    """Write one line, without its newline."""
    match message:
        # The commonest come first, and without patterns for their fields, which are slow.
        case m.Touch():
            felt = _felt(message.temperature, *message.texture, message.endorphins)
            return f"{message.code},{'1' if message.touching else '0'},{felt},{message.name}"
        case m.ItemInfo():
            numbers = text_numbers(message.x, message.y, message.vx, message.vy)
            return f"getInfoAboutItem,{message.name},{numbers}"
        case m.Done():
            return wording.write_done(message)
        case m.Failure():
            return wording.TEXT_FAILURES.write(message)
        case m.Vector():
            return f"{message.code},{text_numbers(message.x, message.y)}"
        case m.Effect():
            return f"{message.effector},{'1' if message.ok else '0'}"
        case m.VisionMap():
            return f"{message.code},{','.join(message.names)}"
        case m.Angle(code, degrees):
            return f"{code},{text_numbers(math.radians(degrees))}"
        case m.Sight(code, features, category, name):
            return ",".join((code, *map(text_numbers, features), category, name))
        case m.Found(name, cells):
            return ",".join(("findObj", name, *cells))
        case m.Listing("getActiveStates", states):
            return f"activeStates:{','.join(states) if states else NO_STATES}"
        case m.Listing(_, reflexes):
            return ",".join(("activeReflexes", *reflexes))
        case m.Provenance(name, source, origin):
            return f"getInfoAboutItem,{name},SOURCE:{source}:{origin}"
        case m.Reward(amount, sensor):
            return f"RD,{text_numbers(amount)},{sensor}"
        case m.Trigger(box, code):
            return f"TB,{box},{code}"
        case m.OperatorText(text):
            return f"SC,{text}"
        case m.ReflexFired(name):
            return f"reflexFired,{name}"
        case m.Unreadable(line):
            return line
    raise TypeError(f"{message!r} is not something that a world says")


_felt = functools.lru_cache(maxsize=64)(text_numbers)
