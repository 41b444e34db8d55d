"""`pagi sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import collectors
from collectors.cli.printing import MOST_PRINTED_ROWS, print_frame, print_words
from collectors.cli.swept_values import joined_settings, swept_values
from collectors.cli.task_commands import TaskGroup, accept_edits_option
from pagiclient.cli import TableFormat, force_option, remark, table_format_options

if TYPE_CHECKING:
    from collectors.task import Task


class _SweepGroup(TaskGroup):
    def run_options(self, trials: object) -> list[click.Option]:
        return [
            click.Option(
                ["--set", "assignments"],
                multiple=True,
                metavar="NAME=A,B",
                help="A setting and the values to try. Repeat it for more settings.",
            ),
            click.Option(
                ["--seeds"], default=1, show_default=True, help="Runs of each combination."
            ),
            click.Option(["--seed"], default=0, show_default=True, help="The first seed."),
            click.Option(["--trials"], type=int, help=f"Trials in each run.  [default: {trials}]"),
            click.Option(
                ["--jobs", "n_jobs"], type=int, help="Runs at once.  [default: one for each core]"
            ),
            accept_edits_option(),
            # Going on is what a sweep does anyway, but people know this option from other commands.
            click.Option(["--resume"], is_flag=True, hidden=True, expose_value=False),
        ]

    def example(self, task: str) -> str:
        return f"sweep {task} --out my-sweep --set NAME=A,B --seeds 3"

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, joined_settings(args))


@click.command(cls=_SweepGroup, subcommand_metavar="TASK")
@click.option("--out", required=True, type=Path, metavar="FOLDER", help="Where the results go.")
@force_option
@table_format_options
def sweep(
    kind: "type[Task]",
    /,
    out: Path,
    assignments: tuple[str, ...] = (),
    table_format: TableFormat = None,
    **options: Any,
) -> None:
    """Run a task with several settings, and compare them.

    TASK is one of those below, or a Python file that defines your own.
    `pagi sweep TASK --help` lists its settings.

    Every combination of the values is run in the simulator. The folder gets a recording of each
    run, one joined trials.csv and report.html. Run the command again to go on after a stop, or
    with more values, seeds or trials. A sweep can have up to 10,000 runs.

    \b
    Example:
      pagi sweep TASK --out my-sweep --set NAME=1,2,3 --seeds 2
    """
    try:
        findings = collectors.sweep(kind, out, swept_values(kind, assignments), **options)
    except KeyboardInterrupt:
        remark("\nStopped. Every finished trial is kept. Run the same command again to go on.")
        raise click.exceptions.Exit(130) from None
    if not table_format:
        print_words(findings)
    if table_format or len(findings.summary) <= MOST_PRINTED_ROWS:
        print_frame(findings.summary, table_format)
    remark(f"The table is {out / 'trials.csv'}, and the report is {out / 'report.html'}")
