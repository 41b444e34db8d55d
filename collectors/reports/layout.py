"""Prepare a section's parts for the templates, which escape all text."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from collectors.reports.figures import as_markup
from collectors.reports.parts import Details, Part, Transcript, TrialPlayer
from pagiclient.text import printable

MOST_ROWS = 200  # of one table
MOST_ENTRIES, _OPEN_ENTRIES = 3000, 30  # of one transcript
_NUMBER = re.compile(r"([-−+\d.,e%]| of |inf|under |over )*")
_CELL_PADDING = 2  # characters
_SHORTEST_LINE = 14  # characters, to which the text of a cell may be wrapped


class Block(NamedTuple):
    """What `parts.html` draws. The kind says what the content is."""

    kind: str
    content: Any


def template(name: str) -> jinja2.Template:
    return _templates().get_template(name)


def lay_out(parts: Iterable[Part], title: str, most_rows: int | None = None) -> list[Block]:
    """Figures that follow each other stand side by side. `title` describes unlabelled ones."""
    blocks = []
    for are_figures, run in itertools.groupby(parts, lambda part: isinstance(part, Figure)):
        if are_figures:
            drawings = [as_markup(part, title) for part in run if isinstance(part, Figure)]
            blocks.append(Block("figures", drawings))
        else:
            blocks += [block for part in run for block in _blocks(part, most_rows)]
    return blocks


def _blocks(part: Part, most_rows: int | None) -> Iterator[Block]:
    match part:
        case pd.DataFrame():
            shown = part.head(most_rows or MOST_ROWS)
            yield Block("table", _table(shown))
            yield from _left_out(len(part) - len(shown), "rows")
        case Transcript():
            entries = part.entries[: most_rows or MOST_ENTRIES]
            yield Block("transcript", entries[:_OPEN_ENTRIES])
            if rest := entries[_OPEN_ENTRIES:]:
                summary = f"The rest of the story ({len(rest):,} more)"
                yield Block("details", (summary, [Block("transcript", rest)]))
            yield from _left_out(len(part.entries) - len(entries), "steps")
        case Details():
            yield Block("details", (part.summary, lay_out(part.parts, part.summary, most_rows)))
        case TrialPlayer():
            yield Block("player", None)
        case _:
            yield Block("text", part)


def _left_out(count: int, things: str) -> Iterator[Block]:
    if count:
        yield Block("note", f"Further {things} that are not shown here: {count:,}.")


def _table(frame: pd.DataFrame) -> dict[str, Any]:
    names = [*map(str, frame.columns)]
    rows = [[*map(_cell, row)] for row in frame.itertuples(index=False)]
    columns = [*zip(names, *rows, strict=True)]
    kinds = [_kind(name, cells) for name, *cells in columns]
    width = sum(_least_width(name, cells) + _CELL_PADDING for name, *cells in columns)
    return {"names": names, "kinds": kinds, "rows": rows, "width": width}


def _kind(name: str, cells: list[str]) -> str:
    """Trials become links. They and other numbers, such as "8 of 10", are aligned on the right."""
    if name.lower() == "trial" and all(re.fullmatch(r"[\d,]+", cell) for cell in cells):
        return "trial"
    return "number" if all(_NUMBER.fullmatch(cell) for cell in cells) else ""


def _least_width(name: str, cells: list[str]) -> int:
    """How many characters wide a column must be, if no word is to be broken."""
    words = re.split(r"\s", " ".join([name, *cells]))
    return max(*map(len, words), min(max(map(len, cells), default=0), _SHORTEST_LINE))


def _cell(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{float(f'{value:.5g}'):z,}".replace("-", "−")
    return f"{value:,}" if type(value) is int else str(value)


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _visible(value: object) -> object:
    """Spell out characters that could reorder the text around them, or could not be encoded."""
    return printable(value) if type(value) is str else value
