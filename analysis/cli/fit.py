"""`pagi fit` and `pagi design`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.causal import COUNTS
from analysis.causal.constants import RATES_AND_SIZES
from analysis.cli.common import (
    analysis_command,
    column_or_none,
    print_frame,
    read_table_argument,
    table_argument,
)
from analysis.cli.plots import PlotFile, plot_option
from analysis.fitting.constants import (
    ASKED_DIRECTIONS,
    CONDITION_LABELS,
    DESIGN_DIRECTIONS,
    FREE_PARAMETERS,
    MODELS,
    QUERIES,
)
from pagiclient.cli import (
    TableFormat,
    print_table,
    print_text,
    progress,
    remark,
    table_format_options,
)

if TYPE_CHECKING:
    import pandas as pd

_SPELLINGS = f'{", ".join(MODELS)}, or with parameters, as in "ss alpha=10"'
_LABELS = ("participant", "condition", *CONDITION_LABELS)


def _choice(choices: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


@analysis_command
@table_argument()
@click.option(
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    default=MODELS,
    help=f"{_SPELLINGS}. Repeat it; the others are compared with the first.  [default: all]",
)
@click.option("--fit", type=_choice(FREE_PARAMETERS), help="Fit this parameter too.")
@click.option(
    "--conditions",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A table with the counts of each condition, such as pagi design prints.",
)
@click.option(
    "--rating",
    metavar="COLUMN",
    help='In a name such as "Q*", the star stands for each condition, or else each participant.  '
    "[default: rating, or rating_signed]",
)
@click.option(
    "--range",
    "rating_range",
    type=(float, float),
    metavar="LOW HIGH",
    help="The ends of the rating scale. A rating outside them counts as missing.",
)
@click.option(
    "--participant",
    metavar="COLUMN",
    callback=column_or_none,
    help="Whose rating it is, or none.  [default: a column named like that]",
)
@click.option("--by", metavar="COLUMN", multiple=True, help="Fit these apart.  [default: study]")
@click.option(
    "--query",
    type=_choice(QUERIES),
    help="What people were asked. Overrides a query column.  [default: structure]",
)
@click.option(
    "--direction",
    type=_choice(ASKED_DIRECTIONS),
    help="What people were asked about; contingency is each table's own. Overrides a direction "
    "column.  [default: what the ratings show]",
)
@click.option("--alpha", type=float, help="The priors' steepness.  [default: as published]")
@click.option("--beta", type=float, help="ss+'s lean to strong causes.  [default: as published]")
@click.option("--log-prior-odds", default=0.0, help="Added to support.  [default: 0]")
@click.option("--resamples", default=2000, show_default=True, help="For the intervals.")
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    help="Fixes the random draws behind the intervals.",
)
@plot_option("ratings against predictions")
@table_format_options
def fit(
    table: Path,
    conditions: Path | None,
    by: tuple[str, ...],
    plot: PlotFile | None,
    table_format: TableFormat,
    **options: Any,
) -> None:
    """Compare the models and baselines by their fit to human ratings.

    TABLE has a row for each condition, or for each participant and condition. Each has a rating
    and the four counts: as e1_c1, e0_c1, e1_c0 and e0_c0, as a, b, c and d, or as probabilities
    with sample sizes.

    \b
    Examples:
      pagi fit ratings.csv --plot fit.png
      pagi fit ratings.csv --query strength --model ss --model power --by experiment
      pagi fit ratings.csv --model ns --model uniform --fit alpha
      pagi fit survey.csv --conditions design.csv --rating "Q*"
    """
    with progress("Fitting") as report:
        from analysis import fitting
        from analysis.fitting.scores import score_groups
        from analysis.tables import read_table

        numbers = (*COUNTS, *RATES_AND_SIZES, options["rating"] or "rating", "rating_signed")
        frame = read_table_argument(table, (*numbers, *_LABELS), typed=numbers, as_written=True)
        if conditions:
            options["conditions"] = read_table(
                conditions, (*numbers, *_LABELS), typed=numbers, as_written=True
            )
        result = fitting.fit_ratings(frame, by=by or None, progress=report, **options)
        if plot:
            report(0, None, "drawing")
            plot.save(fitting.plot_fit(result))
    if table_format:
        print_frame(result.scores, table_format)
    else:
        for heading, scores in score_groups(result.scores):
            _print_scores(heading, scores, with_alpha=bool(options["fit"]))


def _print_scores(heading: str, scores: pd.DataFrame, *, with_alpha: bool) -> None:
    def column(name: str, spec: str) -> list[str]:
        cells = scores.reindex(columns=[name, f"{name}_low", f"{name}_high"])
        text = cells.map(f"{{:{spec}}}".format).mask(cells.isna(), "")
        return [
            f"{x} [{low.strip()}, {high.strip()}]" if low else x for x, low, high in text.values
        ]

    first = scores.iloc[0]
    columns = {
        "model": list(scores["model"]),
        **({"alpha": column("alpha", "5.1f")} if with_alpha else {}),
        "gamma": column("gamma", "5.2f"),
        " r": column("r", "z6.3f"),
        " r held out": column("r_held_out", "z6.3f"),
        f" r minus that of {first['against']}": column("r_diff", "z6.3f"),
    }
    print_text(heading)
    if first["ratings"] > first["tables"]:
        people = f" by {first['participants']:,.0f} participants" if _has_people(scores) else ""
        print_text(f"From {first['ratings']:,} ratings{people}, of {first['tables']:,} tables.")
    if scores["r"].notna().any():
        print_table(columns, zip(*columns.values(), strict=True), None)
    if scores["r_low"].notna().any():
        print_text("In brackets: 95% intervals.")
    if first["left_out"]:
        print_text(f"Rows left out, lacking a rating or a defined baseline: {first['left_out']:,}.")
    for caution in scores["caution"].dropna().unique():
        print_text(f"Caution: {caution}.")
    print_text()


def _has_people(scores: pd.DataFrame) -> bool:
    return bool(scores["participants"].notna().all())


@analysis_command
@click.option(
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    default=("ns", "uniform"),
    help=f"{_SPELLINGS}. Give it twice.  [default: ns and uniform]",
)
@click.option(
    "--size",
    "sizes",
    type=int,
    metavar="N",
    multiple=True,
    default=(8, 16),
    help="A table has N cases with the cause and N without. Repeat it.  [default: 8 and 16]",
)
@click.option("--tables", default=12, show_default=True, help="How many to choose.")
@click.option(
    "--query",
    type=_choice(QUERIES),
    default="structure",
    show_default=True,
    help="What people will be asked.",
)
@click.option(
    "--direction",
    type=_choice(DESIGN_DIRECTIONS),
    default="generative",
    show_default=True,
    help="What they will be asked about; both mixes generative and preventive tables.",
)
@table_format_options
def design(table_format: TableFormat, **options: Any) -> None:
    """Choose the tables of counts that best tell two models apart.

    The last two columns are the models' predictions. Give the table to pagi fit as its
    --conditions, or add a column of ratings to it.

    \b
    Examples:
      pagi design --size 8 --size 32 --csv > design.csv
      pagi design --model ss --model power --query strength --direction both --tables 16
    """
    with progress("Choosing tables") as report:
        from analysis.fitting import design_tables
        from analysis.fitting.transform import best_fit

        tables = design_tables(progress=report, **options)
    print_frame(tables, table_format)
    first, second = tables.columns[-2:]
    for true, rival in (first, second), (second, first):
        _, r = best_fit(tables[rival].to_numpy(), tables[true].to_numpy())
        reach = f"reaches r = {r:.3f} at best" if r <= 1 else "predicts no difference at all"
        remark(f"If ratings are in line with {true}, {rival} {reach}.")
