"""`pagi export` and `pagi report`."""

import click

import collectors
from pagiclient.cli import force_option, progress, remark

_TABLES = ["trials", "counts", "trajectories", "sensors", "events", "steps"]
_task_option = click.option(
    "--task", metavar="FILE.py", help="Your own task, if it has counts or report sections."
)


@click.command()
@click.argument("recordings", nargs=-1, required=True, metavar="RECORDING...")
@click.argument("out")
@click.option("--table", type=click.Choice(_TABLES, False), default="trials", show_default=True)
@_task_option
@force_option
def export(
    recordings: tuple[str, ...], out: str, table: str, task: str | None, force: bool
) -> None:
    """Write a recording's table as CSV, Parquet, Excel or NPZ.

    The format follows OUT's extension. Several recordings are joined.

    \b
    Example:
      pagi export run.jsonl paths.parquet --table trajectories
    """
    with progress("Exporting"):
        about = collectors.export(recordings, out, table, task=task, force=force)
    sources = ", ".join(dict.fromkeys(facts["source"] for facts in about["recordings"]))
    remark(f"{out}: {about['rows']:,} rows of {table}; source {sources}")


@click.command()
@click.argument("recording")
@click.argument("out", default="report.html")
@_task_option
@force_option
def report(recording: str, out: str, task: str | None, force: bool) -> None:
    """Write the report of any task's recording.

    OUT is one self-contained page, report.html by default.

    \b
    Example:
      pagi report run.jsonl run.html
    """
    collectors.report(recording, out, task=task, force=force)
    remark(f"The report is {out}")
