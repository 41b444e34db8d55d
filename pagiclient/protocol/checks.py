"""Refuse, before it is sent, whatever the world would choke on, misread or silently ignore."""

import dataclasses
import functools
import re
from numbers import Integral

from pagiclient.errors import InvalidCommand
from pagiclient.protocol import commands as c
from pagiclient.protocol import housekeeping, sensors
from pagiclient.protocol.codec import Dialect
from pagiclient.protocol.expressions import aspect, check_expression, finite
from pagiclient.protocol.json_replies import RESERVED_TYPES
from pagiclient.protocol.numbers import read_number, request_number, single
from pagiclient.protocol.text_replies import NO_STATES

MAX_TEXT = 4096  # characters in a name, a path or a text
MAX_ACTIONS = 1000
_LONGEST_MILLISECONDS = 2**31 - 128  # the last 32-bit float that is also a 32-bit integer
_GAME_OBJECTS = ("Background", "leftHand", "rightHand", "mainBody")
_PLAIN_NAME = re.compile(rf"(?! )[ -+\--~]{{1,{MAX_TEXT}}}(?<! )")


def check(command: c.Command, dialect: Dialect) -> None:
    """Make sure that a command would do what it appears to do. Nothing is sent.

    The client checks every command by itself. Call this to find a mistake before you connect.

    Args:
        command: A command from `pagiclient.actions`.
        dialect: The dialect of the world that it is meant for: "text" or "json".

    Raises:
        InvalidCommand: The world would stall on the command, misread it or not carry it out.
    """
    if isinstance(command, c.Sense) and command.code in sensors.SENSORS:
        return  # by far the commonest, and `match` is slower
    match command:
        case c.Sense(code):
            raise InvalidCommand(
                f"There is no sensor {code!r}. The codes are BP, S, A, LP, RP, B0-B7, L0-L4, "
                "R0-R4, V0.0-V30.20, P0.0-P15.10, MDN and MPN."
            )
        case c.QueryItem() | c.DestroyItem():
            _check_item_name(command.name)
        case c.PushItem():
            _check_item_name(command.name)
            _check_numbers(command.x, command.y, command.torque)
        case c.AddForce():
            _check_force(command)
        case c.CreateItem():
            _check_new_item(command)
        case c.DropItem(name, x, y):
            _check_name(name)
            _check_numbers(x, y)
        case c.Find(name, fields):
            _check_name(name)
            _require(fields in ("P", "D", "PD"), f"Search in P, D or PD, not in {fields!r}.")
            ambiguous = dialect == "json" and name in RESERVED_TYPES
            _require(not ambiguous, f"The JSON dialect cannot report a search for {name!r}.")
        case c.Print(text):
            _check_text(text)
        case c.Say(text, speaker, seconds, x, y):
            _check_name(speaker)
            _check_text(text, forbidden="," if dialect == "text" else "")
            _check_numbers(seconds, x, y)
            _require(
                seconds * 1000 <= _LONGEST_MILLISECONDS,
                f"A bubble lasts from 1 second up to 24 days, not {seconds} s.",
            )
            _require(
                single(float(request_number(seconds))) > 0.5,
                f"The world rounds a bubble's time to whole seconds, so one of {seconds} s would "
                "not be seen. Give 1 or more.",
            )
        case c.SetState(name, milliseconds):
            _check_state_name(name)
            valid = (
                isinstance(milliseconds, Integral) and abs(milliseconds) <= _LONGEST_MILLISECONDS
            )
            _require(valid, "A state lasts a whole number of milliseconds, up to 24 days.")
        case c.SetReflex():
            _check_reflex(command, dialect)
        case c.RemoveReflex(name) | c.LoadTask(name):
            _check_name(name)
        case c.ListStates() | c.ListReflexes():
            pass
        case c.Malformed(request, failure):
            raise InvalidCommand(f"Cannot send {request!r}: {failure.reason.value}.")
        case _:
            raise InvalidCommand(f"{command!r} is not a command.")


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise InvalidCommand(problem)


def _check_numbers(*values: float) -> None:
    for value in values:
        finite(value)


def _check_text(text: str, forbidden: str = "") -> None:
    _require(isinstance(text, str), f"{text!r} is not text.")
    _require(len(text) <= MAX_TEXT, f"A name or text can have at most {MAX_TEXT:,} characters.")
    for char in text:
        if not " " <= char <= "~":
            raise InvalidCommand(f"The world takes only plain ASCII, not the {char!r} in {text!r}.")
        if char in forbidden:
            raise InvalidCommand(f"The {char!r} in {text!r} would split the command.")


def _check_name(name: str) -> None:
    if not (isinstance(name, str) and _PLAIN_NAME.fullmatch(name)):
        _check_text(name, forbidden=",")
        raise InvalidCommand(f"A name cannot be empty, or start or end with a space: {name!r}.")


def _check_item_name(name: str) -> None:
    (_check_item_text if isinstance(name, str) else _check_name)(name)


@functools.lru_cache(maxsize=256)  # a controller names the same few items in every frame
def _check_item_text(name: str) -> None:
    _check_name(name)
    if housekeeping.is_reserved(name):
        raise InvalidCommand(f"The client keeps the item name {name!r} for its own use.")


def _check_state_name(name: str) -> None:
    _check_name(name)
    _check_text(name, forbidden="|;")
    _require(
        not name.startswith("-") and name != NO_STATES,
        f"A state cannot be named {name!r}. The world reads a leading - as 'not', and writes "
        f"{NO_STATES!r} when no state is set.",
    )


def _check_force(force: c.AddForce) -> None:
    effector, amounts = force.effector, force.amounts
    if effector not in sensors.EFFECTORS:
        known = ", ".join(sorted(sensors.EFFECTORS))
        raise InvalidCommand(f"There is no effector {effector!r}. The codes are {known}.")
    if len(amounts) != (needed := 2 if effector in sensors.TWO_AXES else 1):
        raise InvalidCommand(f"{effector} takes {needed} amount(s), not {len(amounts)}.")
    for amount in amounts:
        if isinstance(amount, str):
            check_expression(amount)
        else:
            finite(amount)


def _check_new_item(item: c.CreateItem) -> None:
    _check_item_name(item.name)
    if item.name in _GAME_OBJECTS:
        raise InvalidCommand(
            f"PAGI World has an object of its own named {item.name!r}, and would mistake the item "
            "for it. Choose another name."
        )
    _check_name(item.image)
    _check_numbers(item.x, item.y, item.mass)
    _require(item.mass > 0, f"An item's mass must be above 0, not {item.mass}.")
    _require(item.material in range(len(c.Material)), "A material is a number from 0 to 5.")
    _require(item.style in range(len(c.Style)), "A style is a number from 0 to 6.")
    _require(not item.rotation, "The world turns any rotation but 0 into a half turn. Send 0.")
    _require(
        not item.endorphins,
        "The world discards a created item's endorphins. For a reward, use items.drop with a food.",
    )


def _check_reflex(reflex: c.SetReflex, dialect: Dialect) -> None:
    _check_name(reflex.name)
    _require(
        bool(reflex.conditions), "A reflex needs a condition. To fire in every frame, give ALWAYS."
    )
    _require(
        len(reflex.actions) <= MAX_ACTIONS, f"A reflex can have at most {MAX_ACTIONS:,} actions."
    )
    for condition in reflex.conditions:
        _check_condition(condition)
    for action in reflex.actions:
        _require(
            not isinstance(action, c.SetReflex),
            "A reflex cannot set another reflex, since that stalls the world.",
        )
        check(action, dialect)
        (_check_text_action if dialect == "text" else _check_json_action)(action)


def _check_condition(condition: str) -> None:
    if "|" not in condition:
        _check_state_name(condition.removeprefix("-"))
        return
    try:
        name, operator, threshold = condition.split("|")
        _check_text(threshold)
        finite(read_number(threshold))
    except ValueError:
        raise InvalidCommand(f"{condition!r} is not of the form aspect|operator|number.") from None
    aspect(name)
    _require(
        "_tx" not in name,
        f"A reflex that tests {name} stalls the world whenever a speech bubble covers that sensor. "
        "Read the texture with sense() instead.",
    )
    valid = operator in tuple("<>{}=!")
    _require(valid, f"The operators are < > {{ }} = and !, and {operator!r} is none of them.")


def _check_text_action(action: c.Command) -> None:
    for field in dataclasses.astuple(action):
        if isinstance(field, str):
            _check_text(field, forbidden="|;")
    _require(
        not (isinstance(action, c.SetState) and action.milliseconds > 0),
        "The world would time this state from when the reflex was set, not from when it fires. "
        "Set it for good, and clear it yourself.",
    )


def _check_json_action(action: c.Command) -> None:
    forceful = isinstance(action, c.AddForce) and action.effector not in sensors.SWITCHES
    _require(
        not forceful and not isinstance(action, c.SetState | c.CreateItem),
        f"In the JSON build, a reflex cannot run this {action.verb}. Send it directly.",
    )
