"""The short forms of a report, which a terminal and a notebook show."""

import textwrap
from collections.abc import Sequence

from matplotlib.figure import Figure

from collectors.reports.layout import lay_out, template
from collectors.reports.section import Section, findings_in_words
from pagiclient.text import printable

_COLUMNS = 88


def summary_text(*paragraphs: str) -> str:
    return "\n\n".join(textwrap.fill(printable(text), _COLUMNS) for text in paragraphs)


def summary_html(title: str, sections: Sequence[Section], note: str = "") -> str:
    """The findings, the first plot and the note."""
    figures = [part for section in sections for part in section.parts if isinstance(part, Figure)]
    return template("notebook_summary.html").render(
        title=title,
        findings=findings_in_words(sections),
        blocks=lay_out(figures[:1], title),
        note=note,
    )
