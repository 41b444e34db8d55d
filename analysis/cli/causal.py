"""`pagi support`, `pagi fit` and `pagi replicate causal`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.causal import COUNTS, DIRECTIONS, PRIORS
from analysis.cli.common import Command, analysis_command, plot_option, print_frame, table_argument
from pagiclient.cli import TableFormat, remark, table_format_options

if TYPE_CHECKING:
    import pandas as pd

_FLAGS = {name: f"--{name.replace('_', '-')}" for name in COUNTS}
_COUNT_HELP = (
    "Cases with the cause and the effect.",
    "Cases with the cause, but no effect.",
    "Cases without the cause, but with the effect.",
    "Cases with neither.",
)


def _count_options(command: Command) -> Command:
    for name, text in reversed(list(zip(COUNTS, _COUNT_HELP, strict=True))):
        option = click.option(_FLAGS[name], f"--{name}", type=int, metavar="N", help=text)
        command = option(command)
    return command


def _model_options(command: Command) -> Command:
    for option in (
        click.option("--log-prior-odds", default=0.0, help="Added to support.  [default: 0]"),
        click.option("--beta", type=float, help="ss+'s lean to strong causes.  [default: 20]"),
        click.option("--alpha", type=float, help="Steepness.  [default: ns 30; ss and ss+ 5]"),
        click.option(
            "--direction",
            type=click.Choice(DIRECTIONS, case_sensitive=False),
            help="Overrides a direction column.  [default: generative]",
        ),
    ):
        command = option(command)
    return command


@analysis_command
@table_argument(required=False)
@_count_options
@click.option(
    "--prior",
    type=click.Choice(PRIORS, case_sensitive=False),
    help="uniform estimates; the others model a person. Overrides a prior column.  [default: ns]",
)
@_model_options
@click.option("--interval", is_flag=True, help="Add the 95% interval of strength.")
@click.option("--cause", metavar="COLUMN", help="In a table of trials, the cause's 0 or 1.")
@click.option("--effect", metavar="COLUMN", help="In a table of trials, the effect's 0 or 1.")
@plot_option("one row's prior and posterior, or support trial by trial,")
@table_format_options
def support(
    table: Path | None,
    cause: str | None,
    effect: str | None,
    plot: Path | None,
    table_format: TableFormat,
    **options: Any,
) -> None:
    """Say how well counts support a causal link, and how strong it is.

    TABLE has the columns e1_c1, e0_c1, e1_c0 and e0_c0, or the four counts come as options. A
    table with a row for each trial gives the results after each trial.

    \b
    Examples:
      pagi support --e1-c1 6 --e0-c1 2 --e1-c0 2 --e0-c0 6
      pagi support counts.csv --prior uniform --interval
      pagi support trials.csv --cause drug --effect headache --plot learning.png
    """
    typed = {name: options.pop(name) for name in COUNTS}
    missing = [_FLAGS[name] for name, count in typed.items() if count is None]
    if table and len(missing) < len(COUNTS):
        raise click.UsageError("Give a TABLE or the four counts, not both.")
    if not table and (cause or effect):
        raise click.UsageError("--cause and --effect name columns of a TABLE.")
    if not table and missing:
        raise click.UsageError(f"Give a TABLE, or all four counts. Missing: {', '.join(missing)}.")

    import pandas as pd

    from analysis import causal
    from analysis.causal.sentences import describe, prior_caveat

    if table:
        frame, is_trials = _read_counts(table, cause, effect, as_written=table_format != "json")
    else:
        frame, is_trials = pd.DataFrame([typed]), False
    if plot and not is_trials and len(frame) != 1:
        raise click.UsageError(f"--plot draws one row of counts, or trials; not {len(frame)} rows.")
    result = causal.causal_table(frame, **options)
    if plot and is_trials:
        from analysis.causal.plots import plot_growth

        plot_growth(result).savefig(plot, dpi=150)
    elif plot:
        row = result.iloc[0]
        settings = {name: options[name] for name in ("alpha", "beta")}
        settings |= {"direction": row["direction"], "prior": row["prior"].split()[0]}
        causal.plot_posterior(*row[list(COUNTS)], **settings).savefig(plot, dpi=150)

    print_frame(result, table_format)
    if len(result) == 1:
        meaning = describe(result.iloc[0], options["log_prior_odds"])
        click.echo(f"\n{click.wrap_text(meaning)}", err=bool(table_format))
    else:
        for prior in result["prior"][result["strength_is"] != "estimate"].unique():
            remark(prior_caveat(prior))


def _read_counts(
    path: Path, cause: str | None, effect: str | None, *, as_written: bool
) -> tuple[pd.DataFrame, bool]:
    """Return a table with the four counts, and whether they run over its rows of trials."""
    from analysis.causal.frames import column_of, running_counts, with_columns
    from analysis.tables import read_table

    events = cause or "cause", effect or "effect"
    known = (*COUNTS, "direction", "prior", *events)
    frame = read_table(path, known, typed=COUNTS, as_written=as_written)
    if cause or effect or (set(events) <= set(frame) and set(COUNTS).isdisjoint(frame)):
        counts = running_counts(*(frame[column_of(frame, name)] for name in events))
        return with_columns(frame, counts), True
    return frame, False


@analysis_command
@plot_option("the predictions")
@table_format_options
def replicate_causal(plot: Path | None, table_format: TableFormat) -> None:
    """Check the claims of Lu et al. (2006) about generic priors.

    \b
    Example:
      pagi replicate causal --plot predictions.png
    """
    from analysis.papers import lu

    result = lu.replicate_causal()
    if plot:
        lu.plot_predictions(result).savefig(plot, dpi=150)
    if table_format:
        print_frame(result.claims, table_format)
    else:
        for claim, verdict, evidence in result.claims.itertuples(index=False):
            click.echo(click.wrap_text(f"{claim}."))
            click.echo(click.wrap_text(f"{verdict.upper()}. {evidence}", 78, "  ", "  ") + "\n")
    if not plot:
        remark("Add --plot predictions.png to draw the predictions.")
