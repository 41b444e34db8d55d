"""One question of a report, with its answer."""

from collections.abc import Collection, Iterable

import pandas as pd

from collectors.reports.layout import lay_out, template
from collectors.reports.parts import Part, checked_parts
from collectors.task import require

GENERAL_SECTIONS = ("plots", "explanations", "support", "wins")
_ROWS_IN_A_NOTEBOOK = 10


class Section:
    """A question, its answer, and the evidence. A notebook shows it with its tables and plots.

    Args:
        title: The heading, which is best written as a question.
        *parts: What follows the answer, in order: paragraphs of plain text, data frames,
            matplotlib figures, `Details`, a `Transcript` or the `TrialPlayer`.
        finding: The answer, in a sentence or two of ordinary words. It stands under the heading
            and in the summary at the top of the report, and `pagi study` prints it. The first
            finding of a report is its headline.
        replaces: The general sections that the report should leave out, because this one says it
            better. They are "plots", "explanations", "support" and "wins".

    Attributes:
        title: The heading.
        parts: What follows the answer. A section without parts appears only in the summary.
        finding: The answer.
        replaces: The names of the general sections that are left out.

    Raises:
        InputError: A part cannot be shown, or `replaces` names no general section.

    Examples:
        >>> Section("Did he jump?", "He was pushed 20 times.", finding="Yes, every time.")
        <Section 'Did he jump?': Yes, every time.>
    """

    def __init__(
        self, title: str, *parts: Part, finding: str = "", replaces: Collection[str] = ()
    ) -> None:
        self.title, self.finding = title, finding
        self.parts = checked_parts(title, parts)
        self.replaces = (replaces,) if isinstance(replaces, str) else tuple(replaces)
        for name in self.replaces:
            require(
                name in GENERAL_SECTIONS,
                f"A section can replace {', '.join(GENERAL_SECTIONS)}, but not {name!r}.",
            )

    def tables(self) -> list[pd.DataFrame]:
        """List the section's tables.

        Returns:
            The data frames among its parts, without those that are folded away in `Details`.
        """
        return [part for part in self.parts if isinstance(part, pd.DataFrame)]

    def __repr__(self) -> str:
        return f"<Section {self.title!r}{f': {self.finding}' if self.finding else ''}>"

    def _repr_html_(self) -> str:
        blocks = lay_out(self.parts, self.title, _ROWS_IN_A_NOTEBOOK)
        return template("notebook_section.html").render(section=self, blocks=blocks)


def checked_sections(method: str, given: Iterable[Section]) -> list[Section]:
    """The sections that a task's method gave, or a plain message if it gave anything else."""
    require(isinstance(given, Iterable), f"{method}() must yield its Sections, not return one.")
    sections = [*given]
    require(all(isinstance(s, Section) for s in sections), f"{method}() must give only Sections.")
    return sections


def findings_in_words(sections: Iterable[Section]) -> list[str]:
    """The headline, and then each other finding after the question that it answers."""
    answered = [section for section in sections if section.finding]
    return [section.finding for section in answered[:1]] + [
        f"{section.title}{'' if section.title.endswith('?') else ':'} {section.finding}"
        for section in answered[1:]
    ]
