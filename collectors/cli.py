"""`pagi study`, `pagi collect`, `pagi export` and `pagi report`."""

import contextlib
import dataclasses
import inspect
import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import collectors
from pagiclient.cli import TableFormat, print_table, remark, table_format_options

if TYPE_CHECKING:
    from collectors.task import Task

_TABLES = ["trials", "counts", "trajectories", "sensors", "events"]
_CONNECTION = {"host", "port", "timeout", "images"}
_TYPES = {kind.__name__: kind for kind in (float, int, str)}


def _run_options(trials: int) -> list[click.Parameter]:
    return [
        click.Option(["--trials"], type=int, help=f"How many.  [default: {trials}]"),
        click.Option(["--seed"], type=int, help="Without it, one is drawn and stored."),
        click.Option(["--resume"], is_flag=True, help="Go on with a run, with its own settings."),
        click.Option(["--host"], help="A world's address. Without it or --port, it is simulated."),
        click.Option(["--port"], type=click.IntRange(1, 65535), help="A world's port."),
        click.Option(["--images"], metavar="FOLDER", help="Where the world's machine has them."),
        click.Option(["--timeout"], default=5.0, help="Seconds that a round trip may take."),
    ]


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """Only what was typed, so that a resumed run keeps its own settings."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in options.items() if source(name) != ParameterSource.DEFAULT
    }


@contextlib.contextmanager
def _running(options: dict[str, Any], paced: bool = False) -> Iterator[None]:
    """Say where the data will come from, and end Ctrl-C with the runner's word on going on."""
    if "host" not in options and "port" not in options:
        pace = "at PAGI World's pace" if paced else "in lockstep"
        remark(f"No --host or --port: using the embedded simulator (text dialect, {pace}).")
    try:
        yield
    except KeyboardInterrupt as interrupt:
        remark(" ".join(("\nStopped.", *getattr(interrupt, "__notes__", ()))))
        raise click.exceptions.Exit(130) from None


@click.command(params=_run_options(300))
@click.option("--out", required=True, type=Path, metavar="FOLDER", help="Where the results go.")
@table_format_options
def study(out: Path, table_format: TableFormat, **options: Any) -> None:
    """Run the floating task and both models, and write a report.

    It writes recording.jsonl, trials.csv and report.html, and prints the findings. --json and
    --csv print the table of causal support instead.

    \b
    Example:
      pagi study --out my-study --seed 0
    """
    options = _given(options)
    with _running(options):
        findings = collectors.study(out, **options)
    if table_format:
        support = findings.support
        print_table(support.columns, support.itertuples(index=False), table_format)
    else:
        for paragraph in (*findings.in_words(), findings.where_from()):
            click.echo(click.wrap_text(paragraph) + "\n")
        for title, table in findings.summary_tables().items():
            click.echo(title)
            print_table(table.columns, table.itertuples(index=False), None)
            click.echo()
    remark(f"The report is {out / 'report.html'}")


def _setting_option(field: "dataclasses.Field[Any]") -> click.Option:
    flag = field.name.replace("_", "-")
    return click.Option(
        [f"--{flag}/--no-{flag}" if isinstance(field.default, bool) else f"--{flag}", field.name],
        type=_TYPES.get(getattr(field.type, "__name__", str(field.type))),
        default=field.default,
        help=field.metadata.get("help"),
        show_default=True,
    )


def _task_command(kind: "type[Task]", name: str) -> click.Command:
    def run(out: Path | None, write_images: Path | None, **options: Any) -> None:
        options = _given(options)
        if out is None and (write_images is None or options.get("resume")):
            raise click.UsageError("Missing option '--out'.")
        if write_images is not None:
            plan = {name: options[name] for name in options.keys() - _CONNECTION}
            plan["resume"] = out if options.get("resume") else None
            seed = collectors.write_images(kind, write_images, **plan)
            remark(f"Copy {write_images} to the world's machine; add --seed {seed} --images PATH.")
            return
        assert out is not None
        with _running(options, kind.keeps_wall_time):
            done = collectors.collect(kind, out, **options)
        tally = "".join(f", {count} {what}" for what, count in done.tally.items())
        click.echo(f"{out}: {done.trials} finished{tally}; source {done.source}, seed {done.seed}")

    params = [
        click.Option(["--out"], type=Path, metavar="FILE", help="A new .jsonl or .jsonl.gz file."),
        *_run_options(kind.default_trials),
        click.Option(
            ["--write-images"], type=Path, metavar="FOLDER", help="Only write its images."
        ),
        *map(_setting_option, dataclasses.fields(kind)),
    ]
    example = f"\b\nExample:\n  pagi collect {name} --out run.jsonl --trials 30"
    return click.Command(
        name, callback=run, params=params, help=f"{inspect.getdoc(kind)}\n\n{example}"
    )


class _Tasks(click.Group):
    """A subcommand for each task, made from its settings."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*collectors.TASKS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not cmd_name.endswith(".py"):
            kind = collectors.TASKS.get(cmd_name)
            return _task_command(kind, cmd_name) if kind else None
        names = runpy.run_path(cmd_name, run_name="pagi_task").values()
        own = [n for n in names if isinstance(n, type) and n.__module__ == "pagi_task"]
        kinds = [kind for kind in own if issubclass(kind, collectors.Task)]
        if len(kinds) != 1:
            raise click.UsageError(f"{cmd_name} must define one Task, not {len(kinds)}.")
        return _task_command(kinds[0], cmd_name)


@click.group(cls=_Tasks, subcommand_metavar="TASK [OPTIONS]")
def collect() -> None:
    """Run a task and record it.

    TASK is one of those below, or a Python file that defines your own.

    \b
    Example:
      pagi collect floating --out run.jsonl --host 192.168.1.20
    """


@click.command()
@click.argument("recordings", nargs=-1, required=True, metavar="RECORDING...")
@click.argument("out")
@click.option("--table", type=click.Choice(_TABLES, False), default="trials", show_default=True)
def export(recordings: tuple[str, ...], out: str, table: str) -> None:
    """Write a recording's table as CSV, Parquet, Excel or NPZ.

    The format follows OUT's extension. Several recordings are joined.

    \b
    Example:
      pagi export run.jsonl paths.parquet --table trajectories
    """
    about = collectors.export(recordings, out, table)
    sources = ", ".join(dict.fromkeys(facts["source"] for facts in about["recordings"]))
    remark(f"{out}: {about['rows']:,} rows of {table}; source {sources}")


@click.command()
@click.argument("recording")
@click.argument("out", default="report.html")
def report(recording: str, out: str) -> None:
    """Write the report of any floating recording.

    OUT is one self-contained page, report.html by default.

    \b
    Example:
      pagi report run.jsonl run.html
    """
    collectors.report(recording, out)
    remark(f"The report is {out}")
