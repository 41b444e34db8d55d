"""Options that the commands for features, explanations and learning share."""

from collections.abc import Callable
from typing import Any

import click

from analysis.causal import PRIORS
from analysis.cli.common import count_option, table_argument

_Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def number_option(name: str, default: object, text: str, **settings: Any) -> _Decorator:
    return click.option(
        name, type=click.IntRange(min=1), default=default, show_default=True, help=text, **settings
    )


def jobs_option(default: int) -> _Decorator:
    text = "How many processes share the work. -1 means one for each core."
    return click.option("--jobs", "n_jobs", default=default, show_default=True, help=text)


def prior_option(default: str) -> _Decorator:
    names, text = f"[{'|'.join(PRIORS)}]", "What the model expects beforehand. ns models a person."
    return click.option("--prior", metavar=names, default=default, show_default=True, help=text)


def examples_table(command: Callable[..., None]) -> Callable[..., None]:
    """Add TABLE, and the options that `read_groups` takes."""
    target = click.option("--target", help="The column of outcomes. [default: outcome]")
    feature = click.option(
        "--feature",
        "named",
        multiple=True,
        help="A column that may predict the outcome. Give it once for each.  "
        "[default: all that suit]",
    )
    by = click.option(
        "--by", metavar="COLUMN", help="Give separate results for each value of this column."
    )
    return table_argument()(target(feature(by(count_option(command)))))


iterations_option = number_option(
    "--iterations", 1000, "How often the contest is held at each setting."
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    help="Fixes the random draws.",
)
