"""What the commands of `analysis` share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from pagiclient.cli import TableFormat, print_table

if TYPE_CHECKING:
    import pandas as pd

Command = TypeVar("Command", bound=Callable[..., object])

_PICTURES = (".png", ".svg", ".pdf")
_ROWS_AT_ONCE = 10_000


def table_argument(*, required: bool = True) -> Callable[[Command], Command]:
    """Add TABLE. It is parsed first, so that `--plot` can be checked against it."""
    kind = click.Path(dir_okay=False, path_type=Path)
    return click.argument("table", type=kind, required=required, is_eager=True)


def plot_option(what: str) -> Callable[[Command], Command]:
    return click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_check_picture,
        help=f"Draw {what} in this file ({', '.join(_PICTURES)}).",
    )


def _check_picture(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse before the work starts, and never write over data."""
    if path is None:
        return None
    if path.suffix.lower() not in _PICTURES:
        raise click.BadParameter(f"the name must end in one of {', '.join(_PICTURES)}")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    table = ctx.params.get("table")
    if isinstance(table, Path) and path.exists() and path.samefile(table):
        raise click.BadParameter("that is the table itself")
    return path


def print_frame(frame: pd.DataFrame, table_format: TableFormat) -> None:
    """Print a frame, turning only a block of it at a time into Python objects."""

    def rows() -> Iterator[list[object]]:
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            block = frame.iloc[start : start + _ROWS_AT_ONCE]
            cells = block.to_numpy(object, copy=True)
            cells[block.isna().to_numpy()] = None
            yield from cells.tolist()

    print_table(frame.columns, rows(), table_format)
