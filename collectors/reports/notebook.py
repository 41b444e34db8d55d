"""The short form of a report, which a notebook shows."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from collectors.reports.layout import lay_out, template
from collectors.reports.section import Section, findings_in_words


def summary_html(title: str, sections: Sequence[Section], note: str = "") -> str:
    """The findings, the first plot and the note."""
    figures = [part for section in sections for part in section.parts if isinstance(part, Figure)]
    return template("notebook_summary.html").render(
        title=title,
        findings=findings_in_words(sections),
        blocks=lay_out(figures[:1], title),
        note=note,
    )
