"""Options that several commands take, and the rule that none is given twice."""

import copy
from collections.abc import Callable
from typing import TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., object])


def table_format_options(command: _Command) -> _Command:
    """Add `--json` and `--csv`, which reach the command as `table_format`."""
    for name, what in (("csv", "CSV"), ("json", "a JSON list of row objects")):
        option = click.option(f"--{name}", "table_format", flag_value=name, help=f"Print {what}.")
        command = option(command)
    return command


def force_option(command: _Command) -> _Command:
    """Add `--force`, for the command to pass on to `pagiclient.outputs`."""
    meaning = "Replace a file that pagi did not write, or that was edited. Never a recording."
    return click.option("--force", is_flag=True, help=meaning)(command)


class RefusesRepeats(click.Group):
    """A group whose commands, at any depth, refuse a second value. Click would keep the last."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None:
            # A subclass made here, so that no command has to remember to ask for the rule.
            rule = (_Checked, RefusesRepeats) if isinstance(command, click.Group) else (_Checked,)
            own = type(command)
            command = copy.copy(command)
            command.__class__ = type(own.__name__, (*rule, own), {})
        return name, command, rest


class _Checked(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:  # as it is while a shell completes a word
            _, _, typed = self.make_parser(ctx).parse_args([*args])
            _refuse_repeats([param for param in typed if isinstance(param, click.Option)], ctx)
        return super().parse_args(ctx, args)


def _refuse_repeats(typed: list[click.Option], ctx: click.Context) -> None:
    seen: dict[str | None, click.Option] = {}
    for option in typed:
        earlier = seen.get(option.name)
        seen[option.name] = option
        if earlier is None or option.multiple or option.count:
            continue
        if earlier is not option:
            ctx.fail(f"{_name(earlier)} and {_name(option)} cannot be used together.")
        if not option.is_flag or option.secondary_opts:
            ctx.fail(f"{_name(option)} was given more than once, but takes one value.")


def _name(option: click.Option) -> str:
    return "/".join((max(option.opts, key=len), *option.secondary_opts))
