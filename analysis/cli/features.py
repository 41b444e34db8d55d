"""`pagi features`."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

import click

import analysis
from analysis.cli.common import (
    analysis_command,
    print_frame,
)
from analysis.cli.options import (
    examples_table,
    iterations_option,
    jobs_option,
    number_option,
    seed_option,
)
from analysis.cli.plots import PlotFile, plot_option
from pagiclient.cli import TableFormat, progress, table_format_options


@analysis_command
@examples_table
@click.option(
    "--candidates",
    type=click.Choice(["single", "pairs", "constructed"]),
    default="single",
    show_default=True,
    help="Columns, pairs of them, or columns with their ratios and products.",
)
@number_option(
    "--n-examples",
    None,
    "How many rows a network learns from. It may be repeated.  [default: 5, 10, 20]",
    multiple=True,
)
@number_option(
    "--epochs", (2, 20), "How often it goes through them. It may be repeated.", multiple=True
)
@iterations_option
@click.option(
    "--learning-rate", type=float, help="The size of each step of learning.  [default: 0.5]"
)
@click.option(
    "--weight-range", type=float, help="How far from 0 the first weights may be.  [default: 0.5]"
)
@click.option(
    "--activation",
    type=click.Choice(["logistic", "tanh"]),
    help="The hidden units' function.  [default: logistic]",
)
@click.option(
    "--scaling",
    type=click.Choice(["range", "rank", "none"]),
    help="How a column is brought to the range 0 to 1.  "
    "[default: range, but rank for constructed candidates]",
)
@click.option(
    "--error",
    type=click.Choice(["squared", "misclassified"]),
    help="What the winner has least of.  [default: squared]",
)
@click.option(
    "--ties", type=click.Choice(["random", "first"]), help="Who wins a tie.  [default: random]"
)
@click.option(
    "--new-examples/--same-examples",
    default=True,
    help="Whether each iteration draws its own rows.  [default: new]",
)
@seed_option
@jobs_option(default=1)
@plot_option("the wins")
@table_format_options
def features(
    table: Path,
    target: str | None,
    named: tuple[str, ...],
    by: str | None,
    count: str | bool | None,
    plot: PlotFile | None,
    table_format: TableFormat,
    **options: Any,
) -> None:
    """Count how often each feature predicts best (Algorithm 1).

    A small network learns from each feature alone, and the one with the least error wins.

    \b
    Examples:
      pagi features trials.csv --plot wins.png
      pagi features trials.csv --candidates constructed --n-examples 20 --epochs 20
      pagi features iris.csv --target species
    """
    from analysis.cli.groups import read_groups
    from analysis.features import feature_wins

    given = {name: value for name, value in options.items() if value not in (None, ())}
    groups = read_groups(table, target, named, by, count)
    with progress("Training networks") as report:
        wins = groups.apply(functools.partial(feature_wins, **given), report)
        if plot:
            report(0, None, "drawing")
            plot.save(analysis.plot_wins(wins, by and wins.columns[0]))
    print_frame(wins, table_format)
