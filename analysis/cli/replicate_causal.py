"""`pagi replicate causal`."""

import click

from analysis.cli.common import analysis_command, print_frame
from analysis.cli.plots import PlotFile, plot_option
from pagiclient.cli import TableFormat, progress, remark, table_format_options

_HOW_TO_READ = (
    "Two models are compared: ns expects a cause to be necessary and sufficient, and uniform "
    "expects nothing. Support is a model's evidence for a link. “0/8→8/8” means that the effect "
    "came in 0 of 8 cases without the cause, and in 8 of 8 with it."
)


@analysis_command
@plot_option("the predictions")
@table_format_options
def replicate_causal(plot: PlotFile | None, table_format: TableFormat) -> None:
    """Check the claims of Lu and colleagues about causal learning.

    \b
    Example:
      pagi replicate causal --plot predictions.png
    """
    with progress("Checking the claims"):
        from analysis.papers import lu

        result = lu.replicate_causal()
        if plot:
            plot.save(lu.plot_predictions(result))
    if table_format:
        print_frame(result.claims, table_format)
    else:
        click.echo(click.wrap_text(_HOW_TO_READ) + "\n")
        for claim, verdict, evidence in result.claims.itertuples(index=False):
            click.echo(click.wrap_text(f"{claim}."))
            click.echo(click.wrap_text(f"{verdict.upper()}. {evidence}", 78, "  ", "  ") + "\n")
    if not plot:
        remark("Add --plot predictions.png to draw the predictions.")
