"""Checks on arguments, so that each kind of mistake has one message."""

import math
from collections.abc import Collection, Hashable, Iterable
from numbers import Integral, Real

from analysis.errors import InputError, listed, shown


def check_count(name: str, value: object, *, least: int = 1, most: int | None = None) -> None:
    """Refuse anything but a whole number from `least` to `most`."""
    if not isinstance(value, Integral) or value < least:
        allowed = (
            f"of at least {least}" if most is None else f"of at least {least} and at most {most:,}"
        )
        raise InputError(f"{name} must be a whole number {allowed}, not {shown(value)}")
    if most is not None and int(value) > most:
        lowest = f", and must be at least {least}" if least > 1 else ""
        raise InputError(f"{name} can be at most {most:,}, not {value:,}{lowest}")


def check_number(name: str, value: object) -> None:
    """Refuse anything but a finite number."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {shown(value)}")


def check_range(name: str, value: object, least: float, most: float) -> None:
    """Refuse anything but a number from `least` to `most`."""
    if not (isinstance(value, Real) and least <= float(value) <= most):
        raise InputError(f"{name} must be from {least:g} to {most:g}, not {shown(value)}")


def check_flag(name: str, value: object) -> None:
    """Refuse anything but True and False. The text "no" would otherwise count as True."""
    if not isinstance(value, Hashable) or value not in (True, False):
        raise InputError(f"{name} must be True or False, not {shown(value)}")


def check_progress(progress: object) -> None:
    """Refuse a `progress` argument that cannot be called."""
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of two numbers, not {shown(progress)}")


def check_column_name(name: str, value: object) -> None:
    """Refuse anything but a column's name, or None or False for no column."""
    if not (value is None or value is False or isinstance(value, str)):
        raise InputError(f"{name} must be the name of one column, not a {type(value).__name__}")


def as_names(name: str, value: object) -> list[str]:
    """Take one name, several names or None, and return a list of them."""
    if value is None:
        return []
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(each, str) for each in names):
        raise InputError(f"{name} must be a name or a list of names, not {shown(value)}")
    return list(map(str, names))


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Refuse anything but one of `choices`, and return it."""
    if not isinstance(value, str):
        raise InputError(
            f"{name} must be one word, not a {type(value).__name__}; choose from {listed(choices)}"
        )
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {shown(value)}")
    return value
