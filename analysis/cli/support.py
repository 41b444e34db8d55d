"""`pagi support`."""

from __future__ import annotations

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.causal import COUNTS, DATA_PRIOR, DIRECTIONS, PERSON_PRIOR, PRIORS
from analysis.causal.constants import MODEL_COLUMNS, PAIR_COUNTS, RATES_AND_SIZES
from analysis.cli.common import (
    Command,
    analysis_command,
    column_or_none,
    count_option,
    print_frame,
    read_table_argument,
    table_argument,
)
from analysis.cli.plots import PlotFile, plot_option
from analysis.errors import InputError
from pagiclient.cli import TableFormat, print_text, progress, remark, table_format_options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from analysis.causal.tally import Tally

_FLAGS = {name: f"--{name.replace('_', '-')}" for name in COUNTS}
_COUNT_HELP = (
    "Cases with the cause and the effect.",
    "Cases with the cause, but no effect.",
    "Cases without the cause, but with the effect.",
    "Cases with neither.",
)


def _four_counts(command: Command) -> Command:
    for name, text in reversed(list(zip(COUNTS, _COUNT_HELP, strict=True))):
        option = click.option(_FLAGS[name], f"--{name}", type=int, metavar="N", help=text)
        command = option(command)
    return command


def _published(parameter: str) -> str:
    values = {name: family.parameters.get(parameter) for name, family in PRIORS.items()}
    return "; ".join(f"{name} {value:g}" for name, value in values.items() if value is not None)


@analysis_command
@table_argument(required=False)
@_four_counts
@click.option(
    "--cause",
    metavar="COLUMN",
    multiple=True,
    help="The column that says whether the cause was present. If it holds other codes than yes and "
    "no, name them, as in drug=2 or dose=high/low,none. Give it twice for two causes.",
)
@click.option("--effect", metavar="COLUMN", help="Whether the effect occurred, in the same way.")
@click.option(
    "--no-effect",
    metavar="COLUMN",
    help="How many cases lacked the effect; --effect then says how many had it.",
)
@count_option
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Give separate results for each value of this column. It may be repeated.",
)
@click.option(
    "--participant",
    metavar="COLUMN",
    callback=column_or_none,
    help="Whose trial it was, or none to pool them.  [default: a column named like that]",
)
@click.option("--totals", is_flag=True, help="Give one row for each group, not for each trial.")
@click.option(
    "--prior",
    metavar=f"[{'|'.join(PRIORS)}]",
    help=f"{DATA_PRIOR} estimates; the others model a person. Overrides a prior column.  "
    f"[default: {DATA_PRIOR}, with {PERSON_PRIOR} beside it]",
)
@click.option(
    "--direction",
    type=click.Choice(DIRECTIONS, case_sensitive=False),
    multiple=True,
    help="Overrides a direction column. Two causes may have one each.  [default: each table's own]",
)
@click.option(
    "--alpha",
    type=float,
    help=f"How steeply the prior falls from its peaks.  [default: {_published('alpha')}]",
)
@click.option(
    "--beta",
    type=float,
    help=f"How much the prior favours strong causes.  [default: {_published('beta')}]",
)
@click.option(
    "--log-prior-odds",
    type=float,
    help="Your log odds of a link before the data, which are added to support.  [default: 0]",
)
@click.option("--interval", is_flag=True, help="Add the 95% interval of strength.")
@plot_option("one table's posterior, or support trial by trial,")
@table_format_options
def support(
    table: Path | None,
    direction: tuple[str, ...],
    interval: bool,
    plot: PlotFile | None,
    table_format: TableFormat,
    **options: Any,
) -> None:
    """Weigh the evidence for a causal link, and its strength.

    TABLE has a row for each trial, or frequencies, or the counts e1_c1, e0_c1, e1_c0 and e0_c0.
    The four counts can also come as options.

    \b
    Examples:
      pagi support --e1-c1 6 --e0-c1 2 --e1-c0 2 --e0-c0 6
      pagi support counts.csv --prior ns --direction generative
      pagi support trials.csv --cause drug --effect headache --plot learning.png
      pagi support trials.csv --cause light --cause tone --effect food --by group
      pagi support frequencies.csv --cause pill --effect rash --count n --interval
    """
    typed = {name: options.pop(name) for name in COUNTS}
    settings = [options.pop(name) for name in ("prior", "alpha", "beta", "log_prior_odds")]
    _check_usage(table, typed, options, direction)

    with progress("Weighing the evidence") as report:
        import pandas as pd

        from analysis.causal.results import Model, with_results
        from analysis.causal.tally import tally

        model = Model(direction[0] if len(direction) == 1 else direction or None, *settings)
        frame = _read(table, options, table_format) if table else pd.DataFrame([typed])
        if frame.empty:
            raise InputError(f"{table} has a header, but no rows.")
        counted = tally(frame, overridden=model.overrides(), **options)
        if plot and counted.running is None and not _is_one_table(counted.rows):
            raise click.UsageError(
                f"--plot draws one table of counts, or trials; not {len(counted.rows):,} rows."
            )
        result = with_results(counted.rows, model, interval=interval, progress=report)
        if plot:
            plot.save(_figure(result, counted))
    with contextlib.nullcontext() if sys.stdout.isatty() else progress("Writing"):
        print_frame(result, table_format)
    _say_what_it_means(result, counted, table_format)


def _check_usage(
    table: Path | None, typed: dict[str, int], columns: dict[str, Any], direction: tuple[str, ...]
) -> None:
    missing = [_FLAGS[name] for name, count in typed.items() if count is None]
    if table and len(missing) < len(COUNTS):
        raise click.UsageError("Give a TABLE or the four counts, not both.")
    if not table and (given := [name for name, value in columns.items() if value]):
        raise click.UsageError(f"--{given[0].replace('_', '-')} is for a TABLE, and none is given.")
    if not table and missing:
        raise click.UsageError(f"Give a TABLE, or all four counts. Missing: {', '.join(missing)}.")
    if len(direction) > 1 and len(direction) != len(columns["cause"]):
        raise click.UsageError("Give --direction once, or once for each --cause.")


def _read(path: Path, columns: dict[str, Any], table_format: TableFormat) -> pd.DataFrame:
    given = (
        *columns["cause"],
        *columns["by"],
        *map(columns.get, ("effect", "no_effect", "count", "participant")),
    )
    theirs = (text.rpartition("=")[0] or text for text in given if text)
    numbers = (*COUNTS, *RATES_AND_SIZES, *PAIR_COUNTS, "log_prior_odds")
    expect = (*theirs, "cause", "effect", "count", *MODEL_COLUMNS, *numbers)
    typed = (*numbers, columns["count"] or "count") if columns["count"] is not False else numbers
    return read_table_argument(path, expect, typed=typed, as_written=table_format != "json")


def _is_one_table(rows: pd.DataFrame) -> bool:
    """Whether the rows tell of one set of trials: one row, or one for each of two causes."""
    return len(rows) == 1 or (len(rows) == 2 and PAIR_COUNTS[0] in rows)


def _figure(result: pd.DataFrame, counted: Tally) -> Figure:
    from analysis.causal import counts_of, learning_curves, plots

    if counted.running is not None:
        return learning_curves.plot_running([result], counted.by, counted.running)
    if PAIR_COUNTS[0] in result:
        return plots.plot_strengths(result)
    a, b, c, d = counts_of(result)[:, 0]
    return plots.plot_posterior(a, b, c, d, result["direction"].iloc[0], result["prior"].iloc[0])


def _say_what_it_means(result: pd.DataFrame, counted: Tally, table_format: TableFormat) -> None:
    from analysis.causal.sentences import describe, prior_caveat

    if counted.running is not None and not counted.running.any():
        result = result.tail(1)
    elif counted.running is not None:
        remark("Add --totals for only the final result of each group.")
    if _is_one_table(result):
        for paragraph in describe(result, counted.cause, counted.effect):
            (remark if table_format else print_text)(f"\n{click.wrap_text(paragraph)}")
    else:
        for prior in result["prior"][result["strength_is"] != "estimate"].unique():
            remark(prior_caveat(prior))
