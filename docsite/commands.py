"""The reference of the commands, from what `--help` prints."""

from collections.abc import Iterator

import click

from pagiclient.cli.root import pagi


def commands_page() -> str:
    parts = ["# Commands", "Each section shows what a command prints when you add `--help` to it."]
    for context in _commands():
        level = "###" if context.parent and context.parent.parent else "##"
        parts += [f"{level} `{context.command_path}`", f"```text\n{context.get_help()}\n```"]
    return "\n\n".join(parts)


def command_gaps() -> Iterator[str]:
    """One line for each command or option that has no help."""
    for context in _commands():
        if not context.command.help:
            yield f"`{context.command_path}` has no help."
        for option in context.command.params:
            if isinstance(option, click.Option) and not (option.help or option.hidden):
                yield f"`{context.command_path} {option.opts[0]}` has no help."


def _commands(context: click.Context | None = None) -> Iterator[click.Context]:
    if context is None:
        context = pagi.context_class(pagi, None, "pagi", terminal_width=80, **pagi.context_settings)
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield from _commands(command.context_class(command, context, name))
