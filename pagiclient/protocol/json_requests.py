"""The JSON dialect's requests: six fixed keys, whose meaning depends on the command."""

import contextlib
import functools
import json
from collections.abc import Sequence
from json.encoder import encode_basestring_ascii as _quote
from typing import Any

from pagiclient.protocol import commands as c
from pagiclient.protocol import sensors
from pagiclient.protocol.messages import Failure, Reason
from pagiclient.protocol.numbers import request_number
from pagiclient.protocol.text_requests import bad_value, created_item, read_amount

# The world runs only one command for each read of this many bytes, and keeps the rest back.
READ_SIZE = 256
INVALID_JSON = Failure(Reason.UNKNOWN_COMMAND, detail="UNINITIALIZED")
_BY_TEXT = {
    kind.verb: kind
    for kind in (c.Sense, c.Print, c.QueryItem, c.DestroyItem, c.RemoveReflex, c.LoadTask)
}


def encode(command: c.Command) -> str:
    """Write one request, without its newline, padded so that no read can hold two."""
    return compact(command).rjust(READ_SIZE - 1)


def compact(command: c.Command) -> str:
    verb = command.verb
    match command:
        case c.Sense():
            return _named_request(verb, command.code)
        case c.QueryItem():
            return _named_request(verb, command.name)
        case c.PushItem():
            return _request(verb, command.name, command.torque, command.x, command.y)
        case c.Print(text) | c.DestroyItem(text) | c.RemoveReflex(text) | c.LoadTask(text):
            return _request(verb, text)
        case c.AddForce(effector, amounts):
            values = (0.0, *amounts) if effector in sensors.VERTICAL else amounts
            numbers = [value for value in values if not isinstance(value, str)]
            if len(numbers) == len(values):
                x, y, *_ = *numbers, 0.0
                return _request(verb, effector, x=x, y=y)
            others = [v if isinstance(v, str) else commaless_number(v) for v in values]
            return _request(verb, effector, others=others)
        case c.CreateItem(name, image, x, y, mass, material, style, rotation, endorphins):
            options = map(commaless_number, (material, rotation, endorphins, style))
            return _request(verb, image, mass, x, y, [",".join((name, *options))])
        case c.DropItem(name, x, y):
            return _request(verb, name, x=x, y=y)
        case c.Find(name, fields):
            return _request(verb, name, others=[fields])
        case c.Say(text, speaker, seconds, x, y):
            return _request(verb, text, seconds, x, y, [speaker])
        case c.SetState(name, milliseconds):
            return _request(verb, name, milliseconds)
        case c.SetReflex(name, conditions, actions):
            return _request(verb, name, others=[";".join(conditions)], actions=actions)
        case c.ListStates():
            return _request("getStates")
        case c.ListReflexes():
            return _request("getReflexes")
    raise TypeError(f"{command!r} cannot be sent")


def commaless_number(value: float) -> str:
    """Write a number inside a string with no decimal point, which a German world would skip."""
    digits, _, exponent = request_number(value).partition("e")
    whole, _, fraction = digits.partition(".")
    power = int(exponent or 0) - len(fraction)
    return f"{int(whole + fraction)}{f'E{power}' if power else ''}"


def _request(
    verb: str,
    text: str = "",
    number: float = 0.0,
    x: float = 0.0,
    y: float = 0.0,
    others: Sequence[str] = (),
    actions: Sequence[c.Command] = (),
) -> str:
    return (
        f'{{"messageType":"{verb}","stringContent":{_quote(text)},"floatContent":{_float(number)},'
        f'"vectorContent":{{"x":{_float(x)},"y":{_float(y)}}},'
        f'"otherStrings":[{",".join(map(_quote, others))}],'
        f'"messages":[{",".join(map(compact, actions))}]}}'
    )


_named_request = functools.lru_cache(maxsize=1024)(_request)


def _float(value: float) -> str:
    return repr(float(request_number(value))) if value else "0.0"


def parse(request: str) -> c.Command:
    """Read one request as the world does. What it would reject comes back as `Malformed`."""
    request = request.strip()  # once: each bad action of a reflex holds the whole request
    try:
        return _parse(json.loads(request), request)
    except (ValueError, TypeError, AttributeError, ArithmeticError, RecursionError):
        return c.Malformed(request, INVALID_JSON)


def _parse(keys: dict[str, Any], request: str) -> c.Command:
    verb, text = str(keys.get("messageType", "other")), str(keys.get("stringContent", ""))
    if verb in _BY_TEXT:
        return _BY_TEXT[verb](text)
    vector = keys.get("vectorContent", {})
    x, y = float(vector.get("x", 0)), float(vector.get("y", 0))
    number = float(keys.get("floatContent", 0))
    others = [str(other) for other in keys.get("otherStrings", ())]
    match verb, others:
        case "addForceToItem", _:
            return c.PushItem(text, x, y, number)
        case "addForce", _:
            return _parse_force(text.strip(), x, y, others)
        case "createItem", [packed] if text:
            name, *options = packed.split(",")
            try:
                return created_item(name, text, x, y, number, options)
            except ValueError as error:
                return bad_value(request, "", error)
        case "dropItem", _:
            return c.DropItem(text, x, y)
        case "findObj", ["D" | "P" | "PD" as fields, *_]:
            return c.Find(text, fields)
        case "say", [speaker, *_]:
            return c.Say(text, speaker, number, x, y)
        case "setState", _ if text and abs(number) < 2**31:
            return c.SetState(text, round(number))
        case "setReflex", _:
            actions = tuple(_parse(action, request) for action in keys.get("messages", ()))
            return c.SetReflex(text, tuple(others[0].split(";")) if others else (), actions)
        case "getStates", _:
            return c.ListStates()
        case "getReflexes", _:
            return c.ListReflexes()
        case "establishConnection" | "removeConnection", _:
            return c.Ignored(ends_frame=True)
        case "other", _:
            return c.Malformed(request, Failure(Reason.UNKNOWN_COMMAND, detail=text))
    return c.Malformed(request, Failure(Reason.CRASHED, verb))


def _parse_force(effector: str, x: float, y: float, others: list[str]) -> c.AddForce:
    """The command runs with the values before the first unreadable one, which may be enough."""
    values: list[c.Amount] = [] if others else [x, y]
    with contextlib.suppress(ValueError):
        for other in others[:2]:
            values.append(read_amount(other))
    if effector in sensors.TWO_AXES:
        return c.AddForce(effector, tuple(values))
    if effector not in sensors.VERTICAL:
        return c.AddForce(effector, tuple(values[:1]))
    # An unused first expression must still be readable, like a spare value in the text dialect.
    spare = [value for value in values[:1] if isinstance(value, str)]
    return c.AddForce(effector, (values[1], *spare) if len(values) == 2 else ())
