"""`pagi export`, `pagi report` and `pagi render`."""

import re
from collections.abc import Callable
from typing import Any

import click

import collectors
from pagiclient.cli import force_option, remark

_TABLES = ["trials", "counts", "trajectories", "sensors", "events", "steps"]
_task_option = click.option(
    "--task", metavar="FILE.py", help="Your own task, if it has counts or report sections."
)


@click.command()
@click.argument("recordings", nargs=-1, metavar="RECORDING...")
@click.argument("out")
@click.option(
    "--table",
    type=click.Choice(_TABLES, False),
    default="trials",
    show_default=True,
    help="Which table to write.",
)
@_task_option
@force_option
def export(
    recordings: tuple[str, ...], out: str, table: str, task: str | None, force: bool
) -> None:
    """Write a recording's table as CSV, Parquet, Excel or NPZ.

    The ending of OUT chooses the format: .csv, .parquet, .xlsx or .npz. If you name several
    recordings, their tables are joined into one.

    \b
    Example:
      pagi export run.jsonl paths.parquet --table trajectories
    """
    if not recordings:  # click gives a single name to OUT, and would ask for the recording
        raise click.UsageError("Name a recording and then the file to write, such as trials.csv.")
    about = collectors.export(recordings, out, table, task=task, force=force)
    sources = ", ".join(dict.fromkeys(facts["source"] for facts in about["recordings"]))
    rows = f"{about['rows']:,} row{'' if about['rows'] == 1 else 's'}"
    remark(f"{out}: {rows} of {table}; source {sources}")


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


def _parts(kind: Callable[[str], object], count: int | None = None) -> Callable[..., object]:
    """Reads an option's value as a list, such as 1,2,3 or 640x360."""

    def read(ctx: click.Context, param: click.Option, text: str | None) -> object:
        if text is None:
            return None if count else ()
        parts = re.split(r"\s*,\s*|(?<=\d)\s*[x×]\s*", text.strip().lower())
        try:
            if count in (None, len(parts)):
                return tuple(map(kind, parts))
        except ValueError:
            pass
        raise click.BadParameter(f"write it as {param.metavar}, not as {text!r}.")

    return read


@click.command()
@click.argument("recording")
@click.argument("out")
@click.option("--trial", type=int, metavar="N", help="Show only this trial.")
@click.option("--start", default=0.0, metavar="SECONDS", help="Start at this time in the world.")
@click.option(
    "--end", type=float, metavar="SECONDS", help="End at this time. A PNG shows this moment."
)
@click.option(
    "--speed", type=float, metavar="TIMES", help="2 plays twice as fast, and 0.5 half as fast."
)
@click.option("--size", metavar="WIDTHxHEIGHT", callback=_parts(int, 2), help="In pixels.")
@click.option(
    "--camera",
    metavar="X,Y,WIDTH,HEIGHT",
    callback=_parts(float, 4),
    help="The centre and size of what is shown. By default, the place where things move.",
)
@click.option("--follow", is_flag=True, help="Keep the camera on PAGI guy.")
@click.option(
    "--senses",
    metavar="NAME,...",
    callback=_parts(str),
    help="Draw his senses: detailed, peripheral, touch.",
)
@force_option
def render(recording: str, out: str, **options: Any) -> None:
    """Play a recording back as a page, a GIF or a picture.

    OUT ends in .html, .gif or .png. A recording from the simulator in lockstep is shown exactly.
    Any other can only be approximated, and is labelled a reconstruction.

    \b
    Examples:
      pagi render run.jsonl run.html
      pagi render run.jsonl talk.gif --trial 7 --speed 0.5 --size 1280x720
    """
    made = collectors.render(recording, out, **options)
    speed = f" at {made.speed:g} times its speed" if made.speed != 1 else ""
    kind = f"a reconstruction, since {made.doubt}" if made.doubt else "exact"
    remark(f"{out}: {made.seconds:,.1f} s of the world's time{speed}; {kind}")
