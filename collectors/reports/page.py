"""Fill the template. Whatever a recording says reaches the page as escaped text, never as code."""

import itertools
from collections.abc import Callable, Iterator
from importlib import resources
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from collectors.playback.player import Player
from collectors.reports.column_summaries import summarise
from collectors.reports.figures import as_markup
from collectors.reports.findings import Findings
from collectors.reports.repeat import repeat
from collectors.reports.section import Section
from pagiclient.text import printable

MOST_ROWS = 200  # of one table


def render(findings: Findings, get_player: Callable[[], Player | None]) -> str:
    """The player is asked for last, since another process may still be making it."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = (resources.files(__package__) / "templates/report.css").read_text(encoding="utf-8")
    sections = [(section.title, [*_blocks(section)]) for section in findings.sections]
    summaries, player = summarise(findings.trials), get_player()
    return templates.get_template("report.html").render(
        findings=findings,
        facts=findings.provenance,
        sections=sections,
        summaries=summaries,
        repeat=repeat(findings.provenance, findings.task),
        player=player,
        style=Markup(style + (player.style if player else "")),
    )


def _blocks(section: Section) -> Iterator[tuple[str, Any]]:
    """Each part with its kind. Figures that follow each other stand side by side."""
    for are_figures, parts in itertools.groupby(section.parts, lambda p: isinstance(p, Figure)):
        if are_figures:
            yield "figures", [as_markup(p, section.title) for p in parts if isinstance(p, Figure)]
            continue
        for part in parts:
            yield ("table", _table(part)) if isinstance(part, pd.DataFrame) else ("text", part)


def _table(frame: pd.DataFrame) -> dict[str, Any]:
    shown = frame.head(MOST_ROWS)
    return {
        "names": [*map(str, shown.columns)],
        "is_number": [kind.kind in "iuf" for kind in shown.dtypes],
        "rows": [[*map(_cell, row)] for row in shown.itertuples(index=False)],
        "more": len(frame) - len(shown),
    }


def _cell(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{float(f'{value:.5g}'):z,}".replace("-", "−")
    return f"{value:,}" if type(value) is int else str(value)


def _visible(value: object) -> object:
    """Spell out what could reorder the text about it, or could not be encoded."""
    return printable(value) if type(value) is str else value
