"""`pagi features`, `pagi explain` and `pagi replicate floating`."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import analysis
from analysis.causal import DATA_PRIOR, PRIORS
from analysis.cli.common import (
    analysis_command,
    count_option,
    print_frame,
    read_table_argument,
    table_argument,
)
from analysis.cli.plots import PlotFile, plot_option
from pagiclient.cli import TableFormat, progress, remark, table_format_options

if TYPE_CHECKING:
    from analysis.explanations import Explanation

_Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _number_option(name: str, default: object, text: str, **settings: Any) -> _Decorator:
    return click.option(
        name, type=click.IntRange(min=1), default=default, show_default=True, help=text, **settings
    )


def _jobs(default: int) -> _Decorator:
    text = "Processes; -1 is one for each core."
    return click.option("--jobs", "n_jobs", default=default, show_default=True, help=text)


_target = click.option("--target", help="The column of outcomes. [default: outcome]")
_feature = click.option(
    "--feature", "named", multiple=True, help="A column to use; repeat it. [default: all that suit]"
)
_by = click.option("--by", metavar="COLUMN", help="Treat the rows with each of its values apart.")
_iterations = _number_option("--iterations", 1000, "Iterations at each setting.")
_seed = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Repeats a run."
)


@analysis_command
@table_argument()
@_target
@_feature
@_by
@count_option
@click.option(
    "--candidates",
    type=click.Choice(["single", "pairs", "constructed"]),
    default="single",
    show_default=True,
    help="Columns, pairs of them, or columns with their ratios and products.",
)
@_number_option(
    "--n-examples", None, "Examples to learn from; repeat it.  [default: 5, 10, 20]", multiple=True
)
@_number_option("--epochs", (2, 20), "Passes over them; repeat it.", multiple=True)
@_iterations
@click.option("--learning-rate", type=float, help="[default: 0.5]")
@click.option("--weight-range", type=float, help="Weights start within ± this. [default: 0.5]")
@click.option("--activation", type=click.Choice(["logistic", "tanh"]), help="[default: logistic]")
@click.option(
    "--scaling",
    type=click.Choice(["range", "rank", "none"]),
    help="[default: range, but rank for constructed candidates]",
)
@click.option("--error", type=click.Choice(["squared", "misclassified"]), help="[default: squared]")
@click.option("--ties", type=click.Choice(["random", "first"]), help="[default: random]")
@click.option(
    "--new-examples/--same-examples", default=True, help="In each iteration. [default: new]"
)
@_seed
@_jobs(default=1)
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


def _parse_object(
    ctx: click.Context, option: click.Parameter, settings: tuple[str, ...]
) -> dict[str, str]:
    thing: dict[str, str] = {}
    for setting in settings:
        name, _, value = map(str.strip, setting.partition("="))
        if not (name and value) or "=" in value:
            raise click.BadParameter(f"write one COLUMN=VALUE in each, not {setting!r}")
        if thing.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is given two values")
    return thing


@analysis_command
@table_argument()
@_target
@_feature
@_by
@count_option
@click.option(
    "--predict",
    "thing",
    metavar="COLUMN=VALUE",
    multiple=True,
    callback=_parse_object,
    help="Describe a new object, and get its outcome in place of the pairs; repeat it.",
)
@click.option(
    "--prior",
    metavar=f"[{'|'.join(PRIORS)}]",
    default=DATA_PRIOR,
    show_default=True,
    help="As for pagi support.",
)
@click.option("--level", default=0.05, show_default=True, help="The risk of a false finding.")
@_number_option("--shuffles", 199, "Searches of shuffled outcomes, which set the bar.")
@_seed
@_jobs(default=1)
@table_format_options
def explain(
    table: Path,
    target: str | None,
    named: tuple[str, ...],
    by: str | None,
    count: str | bool | None,
    thing: dict[str, str],
    table_format: TableFormat,
    **options: Any,
) -> None:
    """Find cause-effect pairs and say them in words.

    Causes are one property, two at once, or a relation between two. A pair is reported only if
    its causal support beats what the same search finds in shuffled outcomes.

    \b
    Examples:
      pagi explain trials.csv
      pagi explain trials.csv --predict mass=1.5 --predict area=0.4
      pagi explain answers.csv --target correct --by group
    """
    import pandas as pd

    from analysis import explanations
    from analysis.cli.groups import read_groups
    from analysis.tables import require_column

    groups = read_groups(table, target, named, by, count)
    thing = {require_column(groups.table, name): value for name, value in thing.items()}
    if (
        (people := groups.columns.participant)
        and people != groups.by
        and groups.table[people].nunique() > 1
    ):
        remark(f"Participants: {people}. Differences between them are not taken for causes.")

    def answer(rows: pd.DataFrame, target: str, features: list[str], **more: Any) -> pd.DataFrame:
        found = explanations.explain(rows, target, features, **more, **options)
        if not by:
            remark(_summary(found, options["shuffles"]))
        return pd.DataFrame([found.predict(thing)], dtype=object) if thing else found.pairs

    with progress("Searching shuffled outcomes") as report:
        answers = groups.apply(answer, report)
    print_frame(answers, table_format)


def _summary(found: Explanation, shuffles: int) -> str:
    if math.isinf(found.bar):
        return "Nothing to explain: it takes two outcomes, and a feature that varies."
    bar = f"the bar of {found.bar:.2f}, which {shuffles:,} shuffles set"
    return f"Cause-effect pairs with support over {bar}: {len(found.pairs) or 'none'}."


@analysis_command
@table_argument()
@_iterations
@_number_option("--resamples", 100, "Sets of objects to draw for the intervals.")
@_seed
@_jobs(default=-1)
@plot_option("the wins")
@table_format_options
def replicate_floating(
    table: Path, plot: PlotFile | None, table_format: TableFormat, **options: Any
) -> None:
    """Check the floating-task paper's three claims on a table of trials.

    Each claim gets a verdict under each reading of the paper: it holds or fails if its whole 95%
    interval is on one side of the threshold, and is otherwise undecided. The reading 'literal'
    follows the paper's words; `pagi features` departs from them, and is 'same scale'.

    \b
    Example:
      pagi replicate floating trials.csv --plot figure.png
    """
    from analysis.papers import licato

    needed = (*licato.PROPERTIES, "outcome")
    trials = read_table_argument(table, needed, typed=needed)
    with progress("Resampling the objects") as report:
        result = licato.replicate_floating(trials, progress=report, **options)
        if plot:
            report(0, None, "drawing")
            plot.save(analysis.plot_wins(result.wins))
    remark(licato.DEPARTURE)
    for name, claim in licato.CLAIMS.items():
        remark(f"({name}) {claim.text}")
    print_frame(result.verdicts, table_format)
    if not plot:
        remark("Add --plot figure.png to redraw the paper's figure.")
