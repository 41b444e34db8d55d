"""Make a command for any task, with an option for each of its settings."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import click
from click.core import ParameterSource

import collectors
from collectors.cli.setting_options import setting_options

_EXAMPLE_OUT = {"FILE": "run.jsonl", "FOLDER": "my-study"}


def accept_edits_option() -> click.Option:
    help = "Go on although the task's code was edited."
    return click.Option(["--accept-edits"], is_flag=True, help=help)


class TaskGroup(click.Group):
    """A subcommand for each task. Its `callback` runs the task, and its `params` are shared.

    The task may be named before, among or after the options.
    """

    ignore_unknown_options = True

    def __init__(self, name: str, callback: Callable[..., None], **about: Any) -> None:
        self._run, self._shared = callback, about.pop("params")
        super().__init__(name, **about)

    def run_options(self, trials: object) -> list[click.Option]:
        """The options that say how to run a task. `trials` is the default that --help shows."""
        return [
            click.Option(["--trials"], type=int, help=f"How many trials.  [default: {trials}]"),
            click.Option(
                ["--seed"], type=int, help="Fixes the random draws. By default, one is drawn."
            ),
            click.Option(["--resume"], is_flag=True, help="Go on with a run that was stopped."),
            accept_edits_option(),
            click.Option(
                ["--host"], help="PAGI World's address. By default, the simulator is used."
            ),
            click.Option(["--port"], type=click.IntRange(1, 65535), help="PAGI World's port."),
            click.Option(
                ["--images"], metavar="FOLDER", help="The images' folder on PAGI World's machine."
            ),
            click.Option(["--timeout"], default=5.0, help="Seconds to wait for the world's reply."),
        ]

    def example(self, task: str) -> str:
        return f"{self.name} {task} --out {_EXAMPLE_OUT[self._shared[0].metavar]} --trials 30"

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*collectors.TASKS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from collectors.tasks.lookup import task_class

        kind = task_class(cmd_name)
        run_options = self.run_options(kind.default_trials)
        reserved = {word for option in run_options for word in (option.name, *option.opts)}
        settings = [s for s in setting_options(kind) if reserved.isdisjoint((s.name, *s.opts))]
        taken = {flag for option in settings for flag in option.opts}
        shared = [option for option in self._shared if taken.isdisjoint(option.opts)]

        def run(**options: Any) -> None:
            self._run(kind, **_typed(options))

        return click.Command(
            cmd_name,
            callback=run,
            params=[*shared, *run_options, *settings],
            help=f"{inspect.getdoc(kind)}\n\n\b\nExample:\n  pagi {self.example(cmd_name)}",
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        everyone = click.Command(None, params=[*self._shared, *self.run_options("the task's")])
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
        """Where the task is named: the first word that is not an option or an option's value."""
        options = *self._shared, *self.run_options(0)
        flags = {flag for option in options if option.is_flag for flag in option.opts}
        known = {flag for option in options for flag in option.opts}
        # The task's own options are not known yet. One may be a flag, with the task after it.
        after_a_setting = None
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


def _typed(options: dict[str, Any]) -> dict[str, Any]:
    """Only what was typed, so that a resumed run keeps its own settings."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in options.items() if source(name) != ParameterSource.DEFAULT
    }
