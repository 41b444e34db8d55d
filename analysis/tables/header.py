"""Find the header among a file's first rows. It is the first, unless the rows show otherwise."""

import logging
import re
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from analysis.errors import InputError
from analysis.tables.columns import name_key
from analysis.tables.values import ANY_NUMBER, GAPS

Row = tuple[int, list[str]]  # the cells, after their line number in the file

BLANK = " \t\n\xa0\u3000-"  # dashes alone are a ruled line, or a row that says it has nothing

logger = logging.getLogger(__name__)


class Header(NamedTuple):
    line: int
    cells: list[str]  # as they come again wherever files were joined end to end
    names: list[str]  # one for each column, empty where it has none
    last_line: int  # of the rows that belong to the header


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(BLANK)


def known_names(cells: list[str], expect: Sequence[str]) -> int:
    return len(set(map(name_key, expect)).intersection(map(name_key, cells))) if expect else 0


def find_header(head: list[Row], expect: Sequence[str], unit: str, *, is_sure: bool) -> Header:
    """`is_sure` says that a cell too many in each row cannot come from a decimal comma."""
    if not head:
        raise InputError("The file is empty.")
    start = _position([cells for _, cells in head], expect)
    (line, cells), *body = head[start:]
    if not _words(cells):
        raise InputError(f"{unit} {line} holds only numbers. Put the columns' names above it.")
    if start:
        logger.warning("%s %d is the header; what stands above it is left out.", unit, line)
    names = [cell.strip() for cell in cells]
    while not names[-1]:
        names.pop()
    if _has_row_names(cells, [row for _, row in body]):
        if not is_sure:
            raise InputError(
                f"Each row has one cell more than the header in line {line}. If the first is a "
                "row name, as R writes, start the header with a comma. If a number has a decimal "
                "comma, put quotes around it. Or else name the last column."
            )
        names.insert(0, "")
    labels = body[: _count_label_rows(names, body, unit)]
    if labels:
        logger.warning("Left out the questions or labels that stand below the header.")
    return Header(line, cells, names, labels[-1][0] if labels else line)


def _position(rows: list[list[str]], expect: Sequence[str]) -> int:
    known = [known_names(row, expect) for row in rows]
    best = known.index(max(known))
    if known[best] > 1 and not (best and _is_data(rows, best)):  # one name may be a title
        return best
    # The first column does not count towards being full: a title fills it, and a header may not.
    fullness = [len(_filled(row[1:])) for row in rows]
    usual = statistics.median_high(fullness)
    first_full = next(i for i, count in enumerate(fullness) if count >= usual)
    if first_full == 1 and len(_words(rows[0])) > 1 and _is_data(rows, 1):
        return 0
    return max(range(first_full + 1), key=lambda i: len(_words(rows[i])))


def _is_data(rows: list[list[str]], position: int) -> bool:
    """Whether a row has a number or a word that comes again, and no word above numbers."""
    row = rows[position]
    below = [other for other in rows[position + 1 :] if other != row]
    if _labels_among(_above_numbers(row, below)):
        return False
    words = _words(row)
    return words != _filled(row) or any(set(words) & set(_filled(other)) for other in below)


def _above_numbers(row: list[str], below: list[list[str]]) -> list[str]:
    """The cells of a row under which there are only numbers."""
    columns = zip(row, *(other for other in below if len(other) >= len(row)), strict=False)
    return [top for top, *rest in columns if _filled(rest) and not _words(rest)]


def _labels_among(cells: list[str]) -> list[str]:
    return [word for word in _words(cells) if word.lower() not in GAPS]


def _has_row_names(header: list[str], body: list[list[str]]) -> bool:
    """R writes no name for the column of row names, so its header is one cell short."""
    longer = [row for row in body if len(row) == len(header) + 1]
    is_usual = len(longer) > len(body) / 2 and len({row[0] for row in longer}) == len(longer)
    return is_usual and len(header) > 1 and any(row[-1].strip() for row in longer)


def _count_label_rows(names: list[str], body: list[Row], unit: str) -> int:
    """Count the rows that Qualtrics adds to a header, and refuse any other text over numbers."""
    for count, (_, cells) in enumerate(body[:2], start=1):
        if '{"ImportId":' in "".join(cells):
            return count
    if len(body) < 2:
        return 0
    line, cells = body[0]
    tops = _above_numbers(cells, [row for _, row in body[1:]])
    units = _labels_among(tops)
    if not units or len(units) < len(tops) / 2:
        return 0
    if cells[0].strip() and name_key(cells[0]) == name_key(names[0]):  # StartDate, Start Date
        return 1
    if any(re.match(r"\W*\d", cell) for cell in cells):
        return 0
    raise InputError(
        f"{unit} {line} has text, such as {units[0]!r}, where the rows below have numbers. "
        "Delete it if it holds units or notes: the header must be a single row."
    )


def _filled(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _words(cells: list[str]) -> list[str]:
    return [cell for cell in _filled(cells) if not re.fullmatch(ANY_NUMBER, cell)]
