"""Make a command for any task, with an option for each of its settings."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import click
from click.core import ParameterSource

import collectors
from collectors.cli.setting_options import setting_options

_EXAMPLE_OUT = {"FILE": "run.jsonl", "FOLDER": "my-study"}


class TaskGroup(click.Group):
    """A subcommand for each task. Its `callback` runs the task, and its `params` are shared.

    The task may be named before, among or after the options.
    """

    ignore_unknown_options = True

    def __init__(self, name: str, callback: Callable[..., None], **about: Any) -> None:
        self._run, self._shared = callback, about.pop("params")
        super().__init__(name, **about)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*collectors.TASKS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from collectors.tasks.lookup import task_class

        kind = task_class(cmd_name)
        settings = setting_options(kind)
        taken = {flag for option in settings for flag in option.opts}
        shared = [option for option in self._shared if taken.isdisjoint(option.opts)]
        summary = inspect.getdoc(kind)
        example = (
            f"{self.name} {cmd_name} --out {_EXAMPLE_OUT[self._shared[0].metavar]} --trials 30"
        )

        def run(**options: Any) -> None:
            self._run(kind, **_typed(options))

        return click.Command(
            cmd_name,
            callback=run,
            params=[*shared, *_run_options(kind.default_trials), *settings],
            help=f"{summary}\n\n\b\nExample:\n  pagi {example}",
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        everyone = click.Command(None, params=[*self._shared, *_run_options("the task's")])
        everyone.format_options(ctx, formatter)
        self.format_commands(ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        place = self._place_of_task(args)
        if place is None:
            return super().resolve_command(ctx, [self._default_task(ctx), *args])
        return super().resolve_command(ctx, [args[place], *args[:place], *args[place + 1 :]])

    def _default_task(self, ctx: click.Context) -> str:
        ctx.fail(f"Name a task: {', '.join(collectors.TASKS)}, or a .py file.")

    def _place_of_task(self, words: Sequence[str]) -> int | None:
        """That of the first word that is neither an option nor an option's value."""
        options = *self._shared, *_run_options(0)
        flags = {flag for option in options if option.is_flag for flag in option.opts}
        known = {flag for option in options for flag in option.opts}
        after_a_setting = None  # which may be a flag, since the task's options are not known yet
        for place, (before, word) in enumerate(zip(["", *words], words, strict=False)):
            is_value = before.startswith("--") and "=" not in before and before not in flags
            if not is_value and not word.startswith("-"):
                return place
            if before not in known and (word in collectors.TASKS or word.lower().endswith(".py")):
                after_a_setting = place
        return after_a_setting


class TaskGroupWithDefault(TaskGroup):
    """The task may also be left out."""

    def _default_task(self, ctx: click.Context) -> str:
        from collectors.tasks import DEFAULT_TASK

        return DEFAULT_TASK


def _run_options(trials: object) -> list[click.Option]:
    return [
        click.Option(["--trials"], type=int, help=f"How many.  [default: {trials}]"),
        click.Option(["--seed"], type=int, help="Without it, one is drawn and stored."),
        click.Option(["--resume"], is_flag=True, help="Go on with a run, with its own settings."),
        click.Option(["--host"], help="A world's address. Without it or --port, it is simulated."),
        click.Option(["--port"], type=click.IntRange(1, 65535), help="A world's port."),
        click.Option(["--images"], metavar="FOLDER", help="Where the world's machine has them."),
        click.Option(["--timeout"], default=5.0, help="Seconds that a round trip may take."),
    ]


def _typed(options: dict[str, Any]) -> dict[str, Any]:
    """Only what was typed, so that a resumed run keeps its own settings."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in options.items() if source(name) != ParameterSource.DEFAULT
    }
