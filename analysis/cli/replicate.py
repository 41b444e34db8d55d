import click

from analysis.cli.features import replicate_floating
from analysis.cli.replicate_causal import replicate_causal


@click.group(commands={"causal": replicate_causal, "floating": replicate_floating})
def replicate() -> None:
    """Check the claims of one of the two papers.

    \b
    Example:
      pagi replicate causal
    """
