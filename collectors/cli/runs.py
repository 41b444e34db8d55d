"""`pagi study` and `pagi collect`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import collectors
from collectors.cli.printing import MOST_PRINTED_ROWS, print_frame, print_words
from collectors.cli.task_commands import TaskGroup, TaskGroupWithDefault
from pagiclient.cli import TableFormat, force_option, print_text, remark, table_format_options

if TYPE_CHECKING:
    from collectors.reports.findings import Findings
    from collectors.task import Task

_CONNECTION = {"host", "port", "timeout", "images"}


@contextlib.contextmanager
def _running(kind: "type[Task]", options: dict[str, Any]) -> Iterator[None]:
    """Say where the data will come from, and after Ctrl+C say how to go on with the run."""
    if "host" not in options and "port" not in options:
        pace = ", at PAGI World's pace" if kind.keeps_wall_time else ""
        remark(f"No --host or --port was given, so this runs in the simulator{pace}.")
    try:
        yield
    except KeyboardInterrupt as interrupt:
        remark(" ".join(("\nStopped.", *getattr(interrupt, "__notes__", ()))))
        raise click.exceptions.Exit(130) from None


@click.command(cls=TaskGroupWithDefault, subcommand_metavar="[TASK]")
@click.option("--out", required=True, type=Path, metavar="FOLDER", help="Where the results go.")
@force_option
@table_format_options
def study(
    kind: "type[Task]", /, out: Path, table_format: TableFormat = None, **options: Any
) -> None:
    """Run a task and the models, and write a report.

    TASK is one of those below, or a Python file that defines your own. By default it is floating.
    `pagi study TASK --help` lists its settings.

    It writes recording.jsonl, trials.csv and report.html, and prints the findings. --json and
    --csv print the table of causal support instead.

    \b
    Example:
      pagi study --out my-study --seed 0
    """
    with _running(kind, options):
        findings = collectors.study(out, kind, **options)
    if table_format:
        print_frame(findings.support, table_format)
    else:
        _print_findings(findings)
    remark(f"The report is {out / 'report.html'}")


def _print_findings(findings: "Findings") -> None:
    print_words(findings)
    for section in findings.sections:
        for table in section.tables():
            if len(table) <= MOST_PRINTED_ROWS:
                print_text(section.title)
                print_frame(table)
                print_text("")


@click.command(cls=TaskGroup, subcommand_metavar="TASK")
@click.option("--out", type=Path, metavar="FILE", help="A new .jsonl or .jsonl.gz file.")
@click.option(
    "--write-images",
    type=Path,
    metavar="FOLDER",
    help="Write the images that the run needs, and run nothing.",
)
def collect(
    kind: "type[Task]", /, out: Path | None = None, write_images: Path | None = None, **options: Any
) -> None:
    """Run a task and record it.

    TASK is one of those below, or a Python file that defines your own.
    `pagi collect TASK --help` lists its settings.

    \b
    Example:
      pagi collect TASK --out run.jsonl --host 192.168.1.20
    """
    if out is None and (write_images is None or options.get("resume")):
        raise click.UsageError("Missing option '--out'.")
    if write_images is not None:
        plan = {name: options[name] for name in options.keys() - {*_CONNECTION, "accept_edits"}}
        plan["resume"] = out if options.get("resume") else None
        seed = collectors.write_images(kind, write_images, **plan)
        remark(
            f"Copy {write_images} to the machine on which PAGI World runs. Then start the run with "
            f"--seed {seed} --images PATH, where PATH is the place of the copy."
        )
        return
    assert out is not None
    with _running(kind, options):
        done = collectors.collect(kind, out, **options)
    tally = "".join(f", {count} {what}" for what, count in done.tally.items())
    trials = f"{done.trials:,} trial{'' if done.trials == 1 else 's'}"
    print_text(f"{out}: {trials} finished{tally}; source {done.source}, seed {done.seed}")
