"""`pagi replicate floating`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import analysis
from analysis.cli.common import (
    analysis_command,
    print_frame,
    read_table_argument,
    table_argument,
)
from analysis.cli.options import (
    iterations_option,
    jobs_option,
    number_option,
    seed_option,
)
from analysis.cli.plots import PlotFile, plot_option
from pagiclient.cli import TableFormat, progress, remark, table_format_options


@analysis_command
@table_argument()
@iterations_option
@number_option(
    "--resamples",
    None,
    "Sets of objects to draw for the intervals. [default: 100, or fewer if the verdicts are clear]",
)
@seed_option
@jobs_option(default=-1)
@plot_option("the wins")
@table_format_options
def replicate_floating(
    table: Path, plot: PlotFile | None, table_format: TableFormat, **options: Any
) -> None:
    """Check the floating paper's three claims on your trials.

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
