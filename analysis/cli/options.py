"""Options that the commands for features, explanations and learning share."""

from collections.abc import Callable
from typing import Any

import click

from analysis.causal import PRIORS

_Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def number_option(name: str, default: object, text: str, **settings: Any) -> _Decorator:
    return click.option(
        name, type=click.IntRange(min=1), default=default, show_default=True, help=text, **settings
    )


def jobs_option(default: int) -> _Decorator:
    text = "Processes; -1 is one for each core."
    return click.option("--jobs", "n_jobs", default=default, show_default=True, help=text)


def prior_option(default: str) -> _Decorator:
    names, text = f"[{'|'.join(PRIORS)}]", "The prior of causal support, as for pagi support."
    return click.option("--prior", metavar=names, default=default, show_default=True, help=text)


target_option = click.option("--target", help="The column of outcomes. [default: outcome]")
feature_option = click.option(
    "--feature", "named", multiple=True, help="A column to use; repeat it. [default: all that suit]"
)
by_option = click.option(
    "--by", metavar="COLUMN", help="Treat the rows with each of its values apart."
)
iterations_option = number_option("--iterations", 1000, "Iterations at each setting.")
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Repeats a run."
)
