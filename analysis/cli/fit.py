"""`pagi fit` and `pagi design`."""

from pathlib import Path
from typing import Any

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

_SPELLINGS = f'One of {", ".join(MODELS)}. A prior may have parameters, as in "ss alpha=10"'
_LABELS = ("participant", "condition", *CONDITION_LABELS)


def _choice(choices: tuple[str, ...]) -> "click.Choice[str]":
    return click.Choice(choices, case_sensitive=False)


@analysis_command
@table_argument()
@click.option(
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    default=MODELS,
    help=f"{_SPELLINGS}. Repeat the option for each model. The others are compared with the "
    "first.  [default: all]",
)
@click.option(
    "--fit", type=_choice(FREE_PARAMETERS), help="Also find the best value of this parameter."
)
@click.option(
    "--conditions",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A table with the counts of each condition, such as pagi design prints.",
)
@click.option(
    "--rating",
    metavar="COLUMN",
    help='The column of ratings. A name with a star, such as "Q*", stands for several columns: '
    "one for each of the --conditions, or else one for each participant.  "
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
    help="The column that says who answered, or the word none.  "
    "[default: a column with a name such as participant or subject]",
)
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Make a separate fit for each value of this column.  [default: study]",
)
@click.option(
    "--query",
    type=_choice(QUERIES),
    help="What people were asked: whether there is a link (structure), or how strong it is "
    "(strength). It overrides a column named query.  [default: structure]",
)
@click.option(
    "--direction",
    type=_choice(ASKED_DIRECTIONS),
    help="What people were asked about. Give contingency if each table was rated in the direction "
    "in which it points. It overrides a column named direction.  [default: what the ratings show]",
)
@click.option(
    "--alpha",
    type=float,
    help="How firmly the priors hold their expectation.  [default: as published]",
)
@click.option(
    "--beta", type=float, help="How much ss+ favours strong causes.  [default: as published]"
)
@click.option(
    "--log-prior-odds",
    default=0.0,
    help="The log odds of a link before the data, which are added to support.  [default: 0]",
)
@click.option(
    "--resamples",
    default=2000,
    show_default=True,
    help="How often the tables are drawn again for the intervals, from 100 to 100,000.",
)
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
        from analysis.fitting.results import score_groups, summarise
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
            summary = summarise(heading, scores, with_alpha=bool(options["fit"]))
            for line in summary.above:
                print_text(line)
            if summary.columns:
                print_table(summary.columns, summary.rows, None)
            for line in (*summary.below, ""):
                print_text(line)


@analysis_command
@click.option(
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    default=("ns", "uniform"),
    help=f"{_SPELLINGS}. Give the option twice, once for each model.  [default: ns and uniform]",
)
@click.option(
    "--size",
    "sizes",
    type=int,
    metavar="N",
    multiple=True,
    default=(8, 16),
    help="Allow tables of N cases with the cause and N without it. Repeat the option for several "
    "sizes.  [default: 8 and 16]",
)
@click.option(
    "--tables", default=12, show_default=True, help="How many tables to choose, from 4 to 100."
)
@click.option(
    "--query",
    type=_choice(QUERIES),
    default="structure",
    show_default=True,
    help="What people will be asked: whether there is a link (structure), or how strong it is "
    "(strength).",
)
@click.option(
    "--direction",
    type=_choice(DESIGN_DIRECTIONS),
    default="generative",
    show_default=True,
    help="What they will be asked about. Give both to mix generative and preventive tables.",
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
