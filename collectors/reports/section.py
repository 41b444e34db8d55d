"""A part of a report, as a task or a model gives it."""

import pandas as pd
from matplotlib.figure import Figure

from collectors.task import require

Part = str | pd.DataFrame | Figure


class Section:
    """A heading, and what stands under it.

    Args:
        title: The heading.
        parts: Paragraphs of plain text, data frames and matplotlib figures, in their order.
        finding: The section's result in a sentence or two. It stands at the top of the report,
            and `pagi study` prints it.
    """

    def __init__(self, title: str, *parts: Part, finding: str = "") -> None:
        self.title, self.finding = title, finding
        self.parts = [_labelled(part) if isinstance(part, pd.DataFrame) else part for part in parts]
        for part in self.parts:
            require(
                isinstance(part, Part),
                f"The section {title!r} holds a {type(part).__name__}, but only text, data frames "
                "and matplotlib figures can be shown.",
            )

    def tables(self) -> list[pd.DataFrame]:
        return [part for part in self.parts if isinstance(part, pd.DataFrame)]


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    """Turn the labels of the rows, as `groupby` makes them, into columns."""
    has_labels = any(table.index.names) or table.index.dtype.kind != "i"
    return table.reset_index(allow_duplicates=True) if has_labels else table
