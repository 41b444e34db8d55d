"""What the commands of `analysis` share."""

from __future__ import annotations

import atexit
import gc
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from analysis.errors import InputError
from pagiclient import errors
from pagiclient.cli import TableFormat, print_table, progress

if TYPE_CHECKING:
    import pandas as pd

Command = TypeVar("Command", bound=Callable[..., object])

_COLUMNS, _MISSING = "analysis.columns", "analysis.missing"  # where the context keeps those options
_ROWS_AT_ONCE = 10_000


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> object:
        # Searching pandas and SciPy for garbage at exit would take a quarter of a short command.
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise errors.InputError(str(error)) from error
        except MemoryError:
            raise errors.InputError(
                "There is not enough memory for this. Use fewer rows or columns."
            ) from None


def analysis_command(function: Callable[..., object]) -> click.Command:
    """Make a command whose `InputError` the root command shows as one plain message."""
    return click.command(cls=_Command)(function)


def table_argument(*, required: bool = True) -> Callable[[Command], Command]:
    """Add TABLE, `--column` and `--missing`, which `read_table_argument` reads."""
    kind = click.Path(dir_okay=False, path_type=Path)
    # TABLE is parsed first, so that --column can tell whether there is one.
    table = click.argument("table", type=kind, required=required, is_eager=True)
    column = click.option(
        "--column",
        metavar="OURS=THEIRS",
        multiple=True,
        expose_value=False,
        callback=_note_columns,
        help="Say which column of your table stands for one of ours. It may be repeated.",
    )
    missing = click.option(
        "--missing",
        metavar="[COLUMN=]CODE",
        multiple=True,
        expose_value=False,
        callback=_note_missing,
        help="A code for no answer, such as -99, in one column or in all. It may be repeated.",
    )
    return lambda command: table(column(missing(command)))


def column_or_none(ctx: click.Context, option: click.Parameter, name: str | None) -> object:
    """The callback of an option that takes the word `none` for what Python calls False."""
    return False if name and name.casefold() == "none" else name


count_option = click.option(
    "--count",
    metavar="COLUMN",
    callback=column_or_none,
    help="The column that says how many trials each row stands for, or the word none.",
)


def _note_missing(ctx: click.Context, option: click.Parameter, codes: tuple[str, ...]) -> None:
    ctx.meta[_MISSING] = codes
    if codes and not isinstance(ctx.params.get("table"), Path):
        raise click.BadParameter("it names a code in a TABLE, and none is given")


def _note_columns(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> None:
    columns = ctx.meta[_COLUMNS] = {}
    for pair in pairs:
        ours, _, theirs = map(str.strip, pair.partition("="))
        if not (ours and theirs):
            raise click.BadParameter(f"write OURS=THEIRS, as in rating=answer, not {pair!r}")
        if columns.setdefault(ours.casefold(), theirs) != theirs:
            raise click.BadParameter(f"{ours} is given two columns")
    if pairs and not isinstance(ctx.params.get("table"), Path):
        raise click.BadParameter("it names a column of a TABLE, and none is given")


def read_table_argument(
    path: Path,
    expect: Iterable[str],
    *,
    typed: Iterable[str] | None = None,
    as_written: bool = False,
) -> pd.DataFrame:
    """Read a command's TABLE as `read_table` does. `--column` may name any of `expect`."""
    from analysis.codes import without_codes
    from analysis.tables import name_key, read_table

    expect = list(dict.fromkeys(expect))
    columns = click.get_current_context().meta[_COLUMNS]
    for ours in columns:
        if name_key(ours) not in map(name_key, [*expect, "participant"]):
            raise InputError(
                f"--column takes our name first, and {ours!r} is not one. "
                f"This command knows {', '.join(expect)}."
            )
    with progress(f"Reading {path.name}"):
        frame = read_table(path, expect, typed=typed, as_written=as_written, columns=columns)
        return without_codes(frame, click.get_current_context().meta[_MISSING])


def print_frame(frame: pd.DataFrame, table_format: TableFormat) -> None:
    """Print a frame, turning only a block of it at a time into Python objects."""

    def rows() -> Iterator[list[object]]:
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            block = frame.iloc[start : start + _ROWS_AT_ONCE]
            cells = block.to_numpy(object, copy=True)
            cells[block.isna().to_numpy()] = None
            yield from cells.tolist()

    print_table(frame.columns, rows(), table_format)
