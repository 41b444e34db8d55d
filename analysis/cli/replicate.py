import click

from analysis.cli.replicate_causal import replicate_causal
from analysis.cli.replicate_floating import replicate_floating


@click.group(commands={"causal": replicate_causal, "floating": replicate_floating})
def replicate() -> None:
    """Check the claims of one of the two papers.

    \b
    Example:
      pagi replicate causal
    """
