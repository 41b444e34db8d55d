"""Checks on arguments, so that each kind of mistake has one message."""

from collections.abc import Collection
from numbers import Integral

from analysis.errors import InputError


def check_count(name: str, value: object, *, least: int = 1, most: int | None = None) -> None:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    if most is not None and int(value) > most:
        raise InputError(f"{name} can be at most {most:,}, not {value:,}")


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be one word, not a {type(value).__name__}")
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value
