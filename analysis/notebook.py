"""How a result shows itself in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape


def html_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A line of text, and below it a table if there are rows. A user's text stays text."""

    def line(tag: str, cells: Sequence[object]) -> str:
        parts = (f'<{tag} style="text-align: left">{escape(str(cell))}</{tag}>' for cell in cells)
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(line("td", row) for row in rows)
    table = f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
    return f"<p>{escape(caption)}</p>{table if body else ''}"
