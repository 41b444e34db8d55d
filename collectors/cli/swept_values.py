"""Read `--set NAME=A,B` as people type it."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from collectors.cli.setting_options import setting_options
from pagiclient.cli import remark
from pagiclient.errors import InputError

if TYPE_CHECKING:
    from collectors.task import Task

_NUMBER = re.compile(r"[-+−]?[\d.][\d.,;eE+-]*")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
_PERHAPS_A_DECIMAL_COMMA = re.compile(r"(?<![\d.])\d+,\d+(?![\d.])")
_LEADING_ZERO = re.compile(r",0\d")
_USE_POINTS = "Commas separate the values, so write decimals with a point, as in 0.5,1.5."


def joined_settings(words: Sequence[str]) -> list[str]:
    """Put together what the shell has split at its spaces, as in `--set rate = 1, 2`."""
    joined: list[str] = []
    for word in words:
        follows_set = joined[-2:-1] == ["--set"] or (joined and joined[-1].startswith("--set="))
        if follows_set and not word.startswith("--") and _goes_on(joined[-1], word):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _goes_on(so_far: str, word: str) -> bool:
    is_unfinished = "=" not in so_far.removeprefix("--set=") or so_far.endswith(("=", ",", ";"))
    return is_unfinished or word.startswith((",", ";")) or bool(_NUMBER.fullmatch(word))


def swept_values(kind: "type[Task]", typed: Iterable[str]) -> dict[str, list[Any]]:
    """The values of each setting, in its own type. A setting may be named more than once."""
    from collectors.sweeps.grid import setting_named

    types = {option.name: option.type for option in setting_options(kind)}
    vary: dict[str, list[Any]] = {}
    for assignment in typed:
        name, equals, text = assignment.partition("=")
        if not equals or not text.strip(" ,;"):
            raise InputError(
                f"Write a setting and its values as --set NAME=A,B, not {assignment!r}."
            )
        name = setting_named(kind, name.strip())
        try:
            values = [types[name](word) for word in _words(name, text.strip(), types[name])]
        except click.BadParameter as error:
            several = " Give each setting a --set of its own." if "=" in text else ""
            raise InputError(f"In --set {assignment}, {error.message}{several}") from None
        vary.setdefault(name, []).extend(values)
    return vary


def _words(name: str, text: str, kind: Any) -> list[Any]:
    """A value that has commas of its own is set apart by semicolons, or written in JSON."""
    if kind not in (click.INT, click.FLOAT) and (values := _json_list(text)) is not None:
        return [value if isinstance(value, str) else json.dumps(value) for value in values]
    if kind in (click.INT, click.FLOAT):
        return _numbers(name, text.strip("[]").replace("−", "-"), kind is click.FLOAT)
    return [word.strip() for word in text.split(";" if ";" in text else ",") if word.strip()]


def _json_list(text: str) -> list[Any] | None:
    """The values in `[A, B]`, or in `[1, 2],[3]` and `{...},{...}`, which lack outer brackets."""
    if not text.startswith(("[", "{")):
        return None
    try:
        values: list[Any] = json.loads(f"[{text}]")
    except (ValueError, RecursionError):
        return None
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _numbers(name: str, text: str, may_have_decimals: bool) -> list[str]:
    words = [word for word in re.split(r"[\s,;]+", text) if word]
    if _LEADING_ZERO.search(text) and ";" not in text:
        raise InputError(
            f"In {name}={text}, a comma seems to stand inside a number. {_USE_POINTS} Write "
            "thousands without a comma."
        )
    if not may_have_decimals or not _PERHAPS_A_DECIMAL_COMMA.search(text):
        return words
    if ";" in text:  # as a spreadsheet with decimal commas writes a list
        parts = [part for part in re.split(r"[\s;]+", text) if part]
        if not any(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", part) for part in parts):
            return [p.replace(",", ".") if _DECIMAL_COMMA.fullmatch(p) else p for p in parts]
    if len({*words}) < len(words) and "." not in text:
        raise InputError(
            f"In {name}={text}, a value is repeated, or else a comma is a decimal comma. Give each "
            f"value once. {_USE_POINTS}"
        )
    if re.search(r"[\s;]", text):
        raise InputError(f"In {name}={text}, a comma may be a decimal comma. {_USE_POINTS}")
    # 1,5 may be a slip for 1.5, but 1000,6000 is clearly two values.
    if "." not in text and len(words) % 2 == 0 and len(words[1]) < 4:
        remark(f"{name} gets the values {' and '.join(words)}. {_USE_POINTS}")
    return words
