"""An option for each of a task's settings, which gives a value of the setting's own type."""

import contextlib
import dataclasses
import json
import types
import typing
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import click

if TYPE_CHECKING:
    from collectors.task import Task


def setting_options(kind: "type[Task]") -> list[click.Option]:
    from collectors.running.settings import default_settings

    defaults, hints = default_settings(kind), {}
    with contextlib.suppress(NameError):  # then the types follow from the defaults
        hints = typing.get_type_hints(kind)
    return [
        _option(field, hints.get(field.name, field.type), defaults[field.name])
        for field in dataclasses.fields(kind)
        if field.init
    ]


def _option(field: "dataclasses.Field[Any]", hint: object, default: object) -> click.Option:
    flag, is_switch = field.name.replace("_", "-"), isinstance(default, bool)
    return click.Option(
        [f"--{flag}/--no-{flag}" if is_switch else f"--{flag}", field.name],
        type=None if is_switch else _type_of(hint, default),
        default=None if default is dataclasses.MISSING else default,
        help=field.metadata.get("help"),
        show_default=True,
    )


def _type_of(hint: Any, default: Any) -> Any:
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return _type_of(float if float in parts else parts[0], default)
    if origin is Literal:
        return click.Choice(
            parts, case_sensitive=len({str(p).casefold() for p in parts}) < len(parts)
        )
    if origin in (list, tuple, Sequence):
        first = default[0] if isinstance(default, list | tuple) and default else None
        part = _type_of(parts[0] if parts else Any, first)
        return _Several(tuple if origin is tuple else list, part)
    if origin in (dict, Mapping):
        return _Json()
    if origin in (bool, int, float, str):
        return click.types.convert_type(origin)
    is_plain = isinstance(default, int | float | list | tuple | dict)
    return _type_of(type(default), default) if is_plain else click.STRING


class _Several(click.ParamType):  # type: ignore[type-arg]
    name = "a,b,..."

    def __init__(self, container: type, part: Any) -> None:
        self._container, self._part = container, part

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value
        if value.startswith("["):
            return self._container(_Json().convert(value, param, ctx))
        return self._container(self._part(word.strip(), param, ctx) for word in value.split(","))


class _Json(click.ParamType):  # type: ignore[type-arg]
    name = "json"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return json.loads(value) if isinstance(value, str) else value
        except json.JSONDecodeError as error:
            self.fail(f"{value!r} is not JSON: {error}.", param, ctx)
