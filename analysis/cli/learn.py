"""`pagi learn`."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import analysis
from analysis.causal import PERSON_PRIOR
from analysis.cli.common import analysis_command, print_frame
from analysis.cli.options import (
    examples_table,
    jobs_option,
    number_option,
    prior_option,
    seed_option,
)
from analysis.cli.plots import PlotFile, plot_option
from pagiclient.cli import TableFormat, progress, remark, table_format_options

if TYPE_CHECKING:
    import pandas as pd

_LONG_RUN = 5  # rows with one outcome; luck seldom leaves every outcome in one run this long


@analysis_command
@examples_table
@click.option(
    "--stage-cost",
    default=1.0,
    show_default=True,
    help="How strongly it prefers simple explanations, from 0 to 100.",
)
@prior_option(PERSON_PRIOR)
@click.option("--reasons", is_flag=True, help="Add the reason for each prediction.")
@click.option("--shuffle", is_flag=True, help="Take the rows in a random order.")
@click.option("--curves", is_flag=True, help="Print the numbers of the plot in place of the rows.")
@number_option("--orders", 20, "Learners in the plot, each with its own order of the rows.")
@number_option("--examples", 100, "The most examples that a learner in the plot gets.")
@seed_option
@jobs_option(default=1)
@plot_option("accuracy and stages over many orders")
@table_format_options
def learn(
    table: Path,
    target: str | None,
    named: tuple[str, ...],
    by: str | None,
    count: str | bool | None,
    stage_cost: float,
    prior: str,
    reasons: bool,
    shuffle: bool,
    curves: bool,
    plot: PlotFile | None,
    table_format: TableFormat,
    **sampling: Any,
) -> None:
    """Have a model of a child learn from a table, row by row.

    The learner takes the rows in order, and predicts each one before it sees the outcome. Each
    line shows what it predicted, what happened, and what it believed afterwards.

    \b
    Examples:
      pagi learn trials.csv --plot learning.png
      pagi learn trials.csv --reasons --csv
      pagi learn iris.csv --target species --shuffle
    """
    from analysis.cli.groups import read_groups
    from analysis.errors import numbered_rows
    from analysis.features.workers import generator

    groups = read_groups(table, target, named, by, count)
    groups = groups._replace(table=numbered_rows(groups.table))  # so groups keep the file's rows
    settings: dict[str, Any] = {"stage_cost": stage_cost, "prior": prior}
    if plot or curves:
        with progress("Learning in many orders") as report:
            model = functools.partial(analysis.learning_curves, **settings, **sampling)
            means = groups.apply(model, report)
            if plot:
                report(0, None, "drawing")
                plot.save(analysis.plot_stages(means, by and means.columns[0]))
        if curves:
            print_frame(means, table_format)
            return
    if shuffle or isinstance(count, str):  # counted cases have no order of their own
        shuffled = groups.table.sample(frac=1, random_state=generator(sampling["seed"]))
        groups = groups._replace(table=shuffled)
    with progress("Learning") as report:
        steps = groups.apply(functools.partial(analysis.learn, reasons=reasons, **settings), report)
    print_frame(steps if table_format else steps.round({"confidence": 2}), table_format)
    if not by:
        remark(_summary(steps))
    if _is_sorted(steps["outcome"]):
        remark("The rows are sorted by their outcome, which makes them easy. Add --shuffle.")


def _is_sorted(outcomes: pd.Series) -> bool:
    kinds, runs = outcomes.nunique(), (outcomes != outcomes.shift()).sum()
    return bool(1 < kinds == runs and outcomes.value_counts().min() >= _LONG_RUN)


def _summary(steps: pd.DataFrame) -> str:
    """A learner always has an explanation, even of noise, so say how well it really did."""
    last, right, tries = steps.iloc[-1], steps["correct"].sum(), len(steps) - 1
    guessing = max(steps["outcome"].iloc[1:].value_counts(), default=0)
    return (
        f"Right in {right:,} of {tries:,} predictions; always guessing the commonest outcome "
        f"would get {guessing:,}.\nIn the end it believes that {last['sentence']} "
        f"({last['stage']}).\nTo test whether a cause is more than luck, use pagi explain."
    )
