"""Keep text from a user or a world from acting on whatever shows it."""

import difflib
import re
from collections.abc import Iterable

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d+)?|[.,]\d+)([eE][+-]?\d+)?")


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """The same for a message of several lines, whose line feeds stay."""
    return "\n".join(map(printable, text.split("\n")))


def spreadsheet_safe(text: str) -> str:
    """Put an apostrophe before a CSV cell that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def nearest_hint(typed: str, known: Iterable[str]) -> str:
    """A sentence to add to an error, with the known word that is most like `typed`, if any is."""
    by_spelling = {word.lower(): word for word in known}
    near = difflib.get_close_matches(typed.lower()[:100], by_spelling, n=1)
    return f" Did you mean {by_spelling[near[0]]!r}?" if near else ""
