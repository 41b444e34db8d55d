"""The text dialect's requests. A reflex's actions use `|` for `,` and are joined by `;`."""

from pagiclient.protocol import commands as c
from pagiclient.protocol.messages import Failure, Reason
from pagiclient.protocol.numbers import read_integer, read_number, request_number

_BY_NAME = {k.verb: k for k in (c.QueryItem, c.DestroyItem, c.RemoveReflex, c.LoadTask)}
_WITH_FIELDS = (c.Sense, c.AddForce, c.Find, c.Say, c.SetState, c.SetReflex, c.DropItem)
_VERBS = {*_BY_NAME, *(kind.verb for kind in (*_WITH_FIELDS, c.CreateItem, c.PushItem))}


def encode(command: c.Command) -> str:
    """Write one request, without its newline."""
    if isinstance(command, c.Sense):  # by far the commonest, and `match` is slower
        return f"{command.verb},{command.code}"
    match command:
        # The commonest come first, and without patterns for their fields, which are slow.
        case c.QueryItem():
            fields = command.name
        case c.PushItem():
            fields = _join(command.name, command.x, command.y, command.torque)
        case c.AddForce():
            fields = _join(command.effector, *command.amounts)
        case c.DestroyItem(name) | c.RemoveReflex(name) | c.LoadTask(name):
            fields = name
        case c.CreateItem(name, image, x, y, mass, material, style, rotation, endorphins):
            fields = _join(name, image, x, y, mass, material, rotation, endorphins, style)
        case c.DropItem(name, x, y):
            fields = _join(name, x, y)
        case c.Find(name, visual_fields):
            fields = _join(name, visual_fields)
        case c.Print(text):
            fields = text
        case c.Say(text, speaker, seconds, x, y):
            fields = _join(speaker, text, seconds, x, y)
        case c.SetState(name, milliseconds):
            fields = f"{name},{milliseconds}"
        case c.SetReflex(name, conditions, actions):
            steps = ";".join(encode(action).replace(",", "|") for action in actions)
            fields = _join(name, ";".join(conditions), *([steps] if steps else []))
        case c.Malformed(request):
            return request
        case c.ListStates() | c.ListReflexes() | c.Ignored():
            return command.verb
        case _:
            raise TypeError(f"{command!r} cannot be sent")
    return f"{command.verb},{fields}"


def _join(*fields: str | float) -> str:
    return ",".join([f if isinstance(f, str) else request_number(f) for f in fields])


def parse(request: str) -> c.Command:
    """Read one request as the world does. What it would reject comes back as `Malformed`."""
    if not request:
        return c.Ignored()
    try:
        return _parse(request)
    except ValueError:
        return c.Malformed(request, Failure(Reason.BAD_FORMAT))


def _parse(request: str) -> c.Command:
    verb, *fields = request.split(",")
    verb = verb.strip()
    match verb, fields:
        case "sensorRequest", [code]:
            return c.Sense(code)
        case _, [name] if verb in _BY_NAME:
            return _BY_NAME[verb](name)
        case "addForceToItem", [name, x, y, torque]:
            try:
                return c.PushItem(name, read_number(x), read_number(y), read_number(torque))
            except ValueError as error:
                return bad_value(request, request, error)
        case "addForce", [effector, *amounts] if len(amounts) in (1, 2):
            return c.AddForce(effector.strip(), tuple(map(read_amount, amounts)))
        case "createItem", [name, image, x, y, mass, *options] if len(options) == 4:
            try:
                numbers = read_number(x), read_number(y), read_number(mass)
                return created_item(name, image, *numbers, options)
            except ValueError as error:
                return bad_value(request, request, error)
        case "dropItem", [name, x, y, *note] if len(note) <= 1:
            return c.DropItem(name, read_number(x), read_number(y))
        case "findObj", [name, visual_fields]:
            return c.Find(name, visual_fields.strip())
        case "print", _:
            return c.Print(",".join(fields))
        case "say", [speaker, text, seconds, x, y]:
            return c.Say(text, speaker, read_number(seconds), read_number(x), read_number(y))
        case "setState", [name, milliseconds]:
            return c.SetState(name, read_integer(milliseconds))
        case "setReflex", [name, conditions, *steps] if len(steps) <= 1:
            actions = [step.replace("|", ",") for field in steps for step in field.split(";")]
            return c.SetReflex(name, tuple(conditions.split(";")), tuple(map(_parse, actions)))
        case "getActiveStates", _:
            return c.ListStates()
        case "getActiveReflexes", _:
            return c.ListReflexes()
    if verb in _VERBS or not request.strip():
        raise ValueError("wrong number of fields")
    return c.Malformed(request, Failure(Reason.UNKNOWN_COMMAND, detail=request))


def read_amount(field: str) -> c.Amount:
    field = field.strip()
    return field if field[:1] == "[" and field[-1] == "]" else read_number(field)


def created_item(
    name: str, image: str, x: float, y: float, mass: float, options: list[str]
) -> c.CreateItem:
    """Read the four options that both dialects send as text. Material and style are one digit."""
    if len(options) < 4:
        raise ValueError("Array index is out of range.")
    material = read_integer(options[0])
    if material not in range(len(c.Material)) or len(options[0].strip()) > 1:
        said = options[0].strip()
        raise ValueError(f"Physics option must be an integer from 0 to 5, you said {said}")
    rotation, endorphins = read_number(options[1]), read_number(options[2])
    style = read_integer(options[3])
    if style not in range(len(c.Style)) or len(options[3].strip()) > 1:
        raise ValueError("Kinematic option must be an integer from 0 to 6")
    return c.CreateItem(name, image, x, y, mass, material, style, rotation, endorphins)


def bad_value(request: str, quoted: str, error: ValueError) -> c.Malformed:
    return c.Malformed(request, Failure(Reason.BAD_VALUE, detail=f'"{quoted}" ({error})'))
