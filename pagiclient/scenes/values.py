"""Check the values that a person gives a scene, and say what is wrong with one."""

import contextlib
import reprlib
from collections.abc import Collection, Iterable, Sequence
from numbers import Real
from typing import Any

from pagiclient.errors import InputError
from pagiclient.protocol.messages import Vector
from pagiclient.text import nearest_hint

Colour = str | Sequence[int]
MAX_NAME = 64


def number(what: str, value: object, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        hint = " Write it without quotes, and with a decimal point." * isinstance(value, str)
        raise InputError(f"{what} must be a number, not {reprlib.repr(value)}.{hint}")
    given: Any = value
    if not least <= given <= most:
        raise InputError(f"{what} must be from {least:,g} to {most:,.0f}, not {value}.")
    return float(value)


def pair(what: str, value: Any) -> tuple[object, object]:
    if isinstance(value, Vector):
        return value.x, value.y
    if isinstance(value, Iterable) and not isinstance(value, str | dict):
        with contextlib.suppress(ValueError):
            x, y = value
            return x, y
    raise InputError(f"{what} must be two numbers, x and y, not {reprlib.repr(value)}.")


def switch(what: str, value: object) -> bool:
    if isinstance(value, Iterable) or value not in (True, False):
        raise InputError(f"{what} must be true or false, not {reprlib.repr(value)}.")
    return bool(value)


def text(what: str, value: object, longest: int = MAX_NAME) -> str:
    if not isinstance(value, str) or len(value) > longest:
        raise InputError(
            f"{what} must be text of at most {longest:,} characters, not {reprlib.repr(value)}."
        )
    return str(value)


def one_of(what: str, value: object, known: Collection[str]) -> str:
    if not (isinstance(value, str) and value in known):
        hint = nearest_hint(str(value), known) or f" The choices are {', '.join(known)}."
        raise InputError(f"There is no {what} {reprlib.repr(value)}.{hint}")
    return value


def colour(value: Colour) -> tuple[int, int, int, int]:
    """Red, green, blue and opacity, each from 0 to 255."""
    from PIL import ImageColor  # slow to load

    with contextlib.suppress(ValueError, TypeError):
        parts = ImageColor.getrgb(value.replace(" ", "")) if isinstance(value, str) else [*value]
        red, green, blue, opacity = bytes([*parts, 255] if len(parts) == 3 else parts)
        return red, green, blue, opacity
    raise InputError(
        f"There is no colour {reprlib.repr(value)}.{nearest_hint(str(value), ImageColor.colormap)} "
        'Give a name, a code such as "#8b5a2b", or red, green and blue from 0 to 255.'
    )
