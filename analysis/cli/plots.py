"""The `--plot` option, and saving the figure that it asks for."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pagiclient.cli import force_option

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PICTURES = (".png", ".svg", ".pdf")
_DOTS_PER_INCH = 150


@dataclasses.dataclass(frozen=True)
class PlotFile:
    """Where `--plot` wants its picture."""

    path: Path
    force: bool

    def save(self, figure: Figure) -> None:
        from pagiclient.outputs import drafts

        with drafts(self.path, force=self.force) as (draft,):
            figure.savefig(draft, dpi=_DOTS_PER_INCH)


def plot_option(what: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add `--plot` and `--force`, which reach the command as `plot`: a `PlotFile`, or None."""
    option = click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        help=f"Draw {what} in this file ({', '.join(_PICTURES)}).",
    )

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(plot: Path | None, force: bool, **others: Any) -> None:
            if plot:
                _check(plot, force, others.get("table"))
            command(plot=PlotFile(plot, force) if plot else None, **others)

        return option(force_option(run))

    return decorate


def _check(path: Path, force: bool, table: Path | None) -> None:
    """Refuse before the work starts, and never write over data."""
    from pagiclient.outputs import check_output

    refusal = functools.partial(click.BadParameter, param_hint="'--plot'")
    if path.suffix.lower() not in _PICTURES:
        raise refusal(f"the name must end in one of {', '.join(_PICTURES)}")
    if not path.parent.is_dir():
        raise refusal(f"there is no folder {path.parent}")
    if table and table.exists() and path.exists() and path.samefile(table):
        raise refusal("that is the table itself")
    check_output(path, force=force)
