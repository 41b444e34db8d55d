"""`pagi explain`."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.causal import DATA_PRIOR
from analysis.cli.common import (
    analysis_command,
    print_frame,
)
from analysis.cli.options import (
    examples_table,
    jobs_option,
    number_option,
    prior_option,
    seed_option,
)
from pagiclient.cli import TableFormat, progress, remark, table_format_options

if TYPE_CHECKING:
    from analysis.explanations import Explanation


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
@examples_table
@click.option(
    "--predict",
    "thing",
    metavar="COLUMN=VALUE",
    multiple=True,
    callback=_parse_object,
    help="Predict the outcome of a new object. Give this once for each of its values.",
)
@prior_option(DATA_PRIOR)
@click.option(
    "--level", default=0.05, show_default=True, help="The risk of reporting a false cause."
)
@number_option("--shuffles", 199, "How often to shuffle the outcomes, to see what luck can do.")
@seed_option
@jobs_option(default=1)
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
    """Find what causes each outcome, and say it in words.

    A cause is one property, two at once, or a relation between two. It is reported only if it has
    more causal support than the same search finds by luck, when the outcomes are shuffled.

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
        return "Nothing to explain: that needs two different outcomes, and a feature that varies."
    return (
        f"Causes found: {len(found.pairs) or 'none'}. A cause needs a support over "
        f"{found.bar:.2f}, which luck seldom reached in {shuffles:,} shuffles."
    )
