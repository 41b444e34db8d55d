"""Requests that PAGI World takes without a useful complaint, though they cannot work as meant."""

from mocks.sim.guy import PART_NAMES
from pagiclient.protocol import commands as c
from pagiclient.protocol.messages import Failure, Reason


def silent_mistakes(command: c.Command) -> list[str]:
    """A remark for each mistake of that kind in the command."""
    match command:
        case c.AddForce():  # by far the commonest, and patterns with fields are slow
            return []
        case c.Malformed(request, Failure(Reason.BAD_FORMAT | Reason.CRASHED)):
            return [f"a field is missing, extra or unreadable in {request[:200]!r}"]
        case c.Find(fields=fields) if fields not in ("D", "P", "PD"):
            return [f"findObj finds nothing in mode {fields!r}; the modes are D, P and PD"]
        case c.SetState(name):
            return _padded(name)
        case c.SetReflex(_, conditions, actions):
            remarks = [r for text in conditions for r in _in_condition(text)]
            plain = (action for action in actions if not isinstance(action, c.SetReflex))
            return remarks + [r for action in plain for r in silent_mistakes(action)]
        case c.CreateItem(name, rotation=rotation, endorphins=endorphins):
            remarks = _padded(name)
            if name in (*PART_NAMES, "Background"):
                remarks.append(f"PAGI World takes an item named {name} for its own object")
            if rotation:
                remarks.append("createItem's rotation is no angle: all but 0 give a half turn")
            if endorphins:
                remarks.append("PAGI World discards createItem's endorphins; drop food instead")
            return remarks
    return []


def _padded(name: str) -> list[str]:
    if name == name.strip():
        return []
    return [f"the name {name!r} is stored with its spaces but looked up without them"]


def _in_condition(text: str) -> list[str]:
    match text.split("|"):
        case [state] if state != state.strip():
            return [f"the condition {text!r} is not trimmed, so it is not about {text.strip()!r}"]
        case [_, symbols, _] if len(symbols) > 1:
            return [f"only the first character of the operator {symbols!r} counts"]
    return []
