import click

from analysis.cli.causal import replicate_causal
from analysis.cli.features import replicate_floating


@click.group(commands={"causal": replicate_causal, "floating": replicate_floating})
def replicate() -> None:
    """Check the claims of one of the two papers.

    \b
    Example:
      pagi replicate causal
    """
