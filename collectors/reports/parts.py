"""What a section of a report can hold, besides text, tables and figures."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from collectors.task import require


class Definition(str):
    """A paragraph that explains a term. A page shows it only where it first comes.

    Make one as you would a string: `Definition("A trial is one go of the experiment.")`.
    """


class Entry(NamedTuple):
    """One step of a `Transcript`.

    Attributes:
        heading: A few words that say which step it is, such as "Object 3".
        text: What happened.
        trial: The number of its trial, if it has one. The heading then plays that trial.
        remark: A sentence that should stand out, such as a change of mind.
    """

    heading: str
    text: str
    trial: int | None = None
    remark: str = ""


class Transcript:
    """A story told step by step. A report shows 30 steps, and folds away the rest, up to 3,000.

    Args:
        entries: The steps, in order.

    Attributes:
        entries: The steps, as a list.

    Raises:
        InputError: A step is not an `Entry`.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = [*entries]
        require(
            all(isinstance(entry, Entry) for entry in self.entries),
            "Each step of a Transcript must be an Entry(heading, text).",
        )

    def __repr__(self) -> str:
        return f"<Transcript of {len(self.entries):,} entries>"


class TrialPlayer:
    """Marks the place in a section where the report's player of trials stands.

    A report has one player. If no section asks for it, it gets a section of its own.
    """

    def __repr__(self) -> str:
        return "TrialPlayer()"


class Details:
    """Parts that stay folded away until the reader opens them, such as a long table.

    Args:
        summary: The line to click on, which says what is inside.
        *parts: Anything that a `Section` can hold, apart from the player.

    Attributes:
        summary: The line to click on.
        parts: What is inside.

    Raises:
        InputError: A part cannot be shown.
    """

    def __init__(self, summary: str, *parts: "Part") -> None:
        self.summary = summary
        self.parts: list[Part] = checked_parts(summary, parts)
        require(
            not any(isinstance(part, TrialPlayer) for part in parts),
            f"{summary!r} holds the TrialPlayer, which cannot be folded away.",
        )

    def __repr__(self) -> str:
        return f"<Details {self.summary!r}>"


Part = str | pd.DataFrame | Figure | Details | Transcript | TrialPlayer
"""Anything that a `Section` can hold."""


def checked_parts(title: str, parts: Iterable[Part]) -> list[Part]:
    """The parts without empty paragraphs. Raises `InputError` for one that cannot be shown."""
    return [*_checked(title, parts)]


def _checked(title: str, parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        require(
            isinstance(part, Part),
            f"The section {title!r} holds a {type(part).__name__}, but only text, data frames, "
            "matplotlib figures, Details, a Transcript and the TrialPlayer can be shown.",
        )
        if isinstance(part, pd.DataFrame):
            yield _with_labels_as_columns(part)
        elif part != "":
            yield part


def _with_labels_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    """`groupby` puts its labels in the index, which a report does not show."""
    has_labels = any(table.index.names) or table.index.dtype.kind != "i"
    return table.reset_index(allow_duplicates=True) if has_labels else table
