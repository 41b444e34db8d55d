"""`pagi fit`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.causal.names import COUNTS, DIRECTIONS, MODELS, QUERIES
from analysis.cli.common import Command, plot_option, print_frame, table_argument
from pagiclient.cli import TableFormat, print_table, table_format_options
from pagiclient.text import printable

if TYPE_CHECKING:
    import pandas as pd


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


@click.command()
@table_argument()
@click.option(
    "--model",
    "models",
    type=click.Choice(MODELS, case_sensitive=False),
    multiple=True,
    default=MODELS,
    help="Repeat it. The others are compared with the first.  [default: all]",
)
@click.option("--rating", metavar="COLUMN", help="[default: rating, or rating_signed]")
@click.option(
    "--query",
    type=click.Choice(QUERIES, case_sensitive=False),
    help="What people were asked. Overrides a query column.  [default: structure]",
)
@click.option("--by", metavar="COLUMN", multiple=True, help="Fit these apart.  [default: study]")
@_model_options
@click.option("--resamples", default=2000, show_default=True, help="Of the rows, for intervals.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@plot_option("ratings against predictions")
@table_format_options
def fit(
    table: Path, by: tuple[str, ...], plot: Path | None, table_format: TableFormat, **options: Any
) -> None:
    """Compare the models and baselines by their fit to human ratings.

    TABLE has the four counts and a rating in each row, and may have the columns study, query,
    direction, framing and rating_signed.

    \b
    Examples:
      pagi fit ratings.csv --plot fit.png
      pagi fit ratings.csv --query strength --model ss --model power --by experiment
    """
    from analysis import fitting
    from analysis.fitting.scores import GROUP
    from analysis.tables import read_table

    ratings = [options["rating"]] if options["rating"] else ["rating", "rating_signed"]
    known = (*COUNTS, *ratings, "direction", "query", "study")
    frame = read_table(table, known, typed=(*COUNTS, *ratings), as_written=True)
    result = fitting.fit_ratings(frame, by=by or None, **options)
    if plot:
        fitting.plot_fit(result).savefig(plot, dpi=150)
    if table_format:
        print_frame(result.scores, table_format)
    else:
        for _, scores in result.scores.groupby(GROUP, sort=False):
            _print_scores(scores)


def _print_scores(scores: pd.DataFrame) -> None:
    from analysis.fitting.scores import heading

    def column(name: str, spec: str) -> list[str]:
        cells = scores[[name, f"{name}_low", f"{name}_high"]]
        text = cells.map(f"{{:{spec}}}".format).mask(cells.isna(), "")
        return [f"{x} [{low}, {high}]" if low else x for x, low, high in text.to_numpy()]

    first = scores.iloc[0]
    columns = {
        "model": list(scores["model"]),
        "gamma": column("gamma", "5.2f"),
        " r": column("r", "z6.3f"),
        f" r minus that of {first['against']}": column("r_diff", "z6.3f"),
    }
    click.echo(printable(heading(scores)))
    if scores["r"].notna().any():
        print_table(columns, zip(*columns.values(), strict=True), None)
    if scores["r_low"].notna().any():
        click.echo("In brackets: 95% bootstrap intervals.")
    if first["left_out"]:
        click.echo(f"Rows left out, lacking a rating or a defined baseline: {first['left_out']}.")
    for caution in scores["caution"].dropna().unique():
        click.echo(f"Caution: {caution}.")
    click.echo()
