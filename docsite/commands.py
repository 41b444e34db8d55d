"""The reference of the commands, from what `--help` prints."""

from collections.abc import Iterator

import click

from pagiclient.cli.root import pagi


def commands_page() -> str:
    introduction = "Each section shows what a command prints when you add `--help` to it."
    root = pagi.context_class(pagi, info_name="pagi", terminal_width=88, **pagi.context_settings)
    return "\n\n".join(["# Commands", introduction, *_sections(root)])


def _sections(context: click.Context) -> Iterator[str]:
    level = "###" if context.parent and context.parent.parent else "##"
    yield f"{level} `{context.command_path}`\n\n```text\n{context.get_help()}\n```"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield from _sections(command.context_class(command, context, name))
