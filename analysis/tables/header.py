"""Find the header among a file's first rows."""

import itertools
import logging
import re

from analysis.errors import InputError
from analysis.tables.columns import name_key
from analysis.tables.text import Text
from analysis.tables.values import ANY_NUMBER, GAPS

logger = logging.getLogger(__name__)


def find_header(text: Text) -> tuple[int, list[str], list[list[str]]]:
    """Return the header's row number, each column's name (or ""), and the header's rows."""
    if not text.head:
        raise InputError("The file is empty.")
    start = _position(text)
    top, header = list(text.head.items())[start]
    below = {number: row for number, row in text.head.items() if number > top and row != header}
    body = list(below.values())
    if not _words(header):
        raise InputError(f"{text.place(top)} holds only numbers. Put the columns' names above it.")
    if start:
        logger.warning("%s is the header; what stands above it is left out.", text.place(top))
    names = [cell.strip() for cell in header]
    while not names[-1]:
        names.pop()
    # R's header has no cell above the row names. We know R by its quoted header, or its tabs.
    longer = {row[0]: row[-1] for row in body if len(row) == len(header) + 1}
    is_sure = len(header) > 1 and (text.separator == "\t" or text.data.startswith(b'"'))
    if is_sure and len(longer) == len(body) and "".join(longer.values()).strip():
        names.insert(0, "")
    # Qualtrics puts its questions below the header, and then their ids.
    labels = max((i + 1 for i, row in enumerate(body[:2]) if '{"ImportId":' in str(row)), default=0)
    units, numeric = _words_above_numbers(body)
    if not labels and units and len(units) >= numeric / 2:
        if sum(name_key(a) == name_key(b) != "" for a, b in zip(names, body[0], strict=False)) > 1:
            labels = 1  # the second row repeats the names, as in Start Date below StartDate
        elif not any(re.match(r"\W*\d", cell) for cell in body[0]):
            raise InputError(
                f"{text.place(min(below))} has text, such as {units[0]!r}, where the rows below "
                "have numbers. Delete it if it holds units or notes: the header must be one row."
            )
    if labels:
        logger.warning("Left out the questions or labels that stand below the header.")
    return top, names, [header, *body[:labels]]


def _position(text: Text) -> int:
    rows = list(text.head.values())
    known = list(map(text.known_names, rows))
    best = known.index(max(known))
    # A header needs two expected names, as one may be a title. Two in one column may be values.
    columns = itertools.zip_longest(rows[best], *(r for r in rows if r != rows[best]), fillvalue="")
    own = [top for top, *others in columns if not text.known_names(others)]
    if text.known_names(own) > 1 or (known[best] > 1 and _words_above_numbers(rows[best:])[0]):
        return best
    # Otherwise, look as far as the first row with a usual number of filled cells, and take the row
    # with the most words. Column 1 is not counted: a title fills it, and a header may not.
    fullness = [sum(bool(cell.strip()) for cell in row[1:]) for row in rows]
    first_full = next(i for i, n in enumerate(fullness) if n >= sorted(fullness)[len(rows) // 2])
    start = max(range(first_full + 1), key=lambda i: len(_words(rows[i])))
    # If the header lacks a name, row 2 may have more words. It is data if they recur further down.
    later = {cell for row in rows[2:] if row != rows[1] for cell in _words(row)}
    is_data = start == 1 and later & set(_words(rows[1])) and not _words_above_numbers(rows[1:])[0]
    return 0 if is_data and len(_words(rows[0])) > 1 else start


def _words_above_numbers(rows: list[list[str]]) -> tuple[list[str], int]:
    """The first row's words above columns of numbers, and how many such columns there are."""
    columns = itertools.zip_longest(*rows, fillvalue="")
    filled = ([cell if cell.strip().lower() not in GAPS else "" for cell in c] for c in columns)
    tops = [top for top, *rest in filled if any(rest) and not _words(rest)]
    return _words(tops), len(tops)


def _words(cells: list[str]) -> list[str]:
    return [cell for cell in map(str.strip, cells) if cell and not re.fullmatch(ANY_NUMBER, cell)]
