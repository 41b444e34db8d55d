"""Give columns of text their types. A column is numbers only if every filled cell is one."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.errors import InputError

# These mean "no value" only among numbers: beside other text, NA may be North America.
_GAPS = ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "."]
_INFINITY = "(?i:inf|infinity)"
_EXPONENT = r"([eE][+-]?\d+)?"
_PLAIN = rf"[+-]?((\d+\.?\d*|\.\d+){_EXPONENT}|{_INFINITY})"
WHOLE = r"-?(0|[1-9]\d*)"
_THREE_DECIMALS_OR_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_GROUPING = {".": "[,'’ ]", ",": "[.'’ ]"}  # what may part thousands, by decimal mark


def _number_pattern(mark: str) -> str:
    whole = rf"(0|[1-9]\d*|[1-9]\d{{0,2}}({_GROUPING[mark]}\d{{3}})+)"  # 007 is a label
    return rf"[+-]?(({whole}([{mark}]\d*)?|[{mark}]\d+){_EXPONENT}|{_INFINITY})"


_NUMBER = {mark: _number_pattern(mark) for mark in _GROUPING}
ANY_NUMBER = "|".join(_NUMBER.values())


def typed_columns(
    columns: dict[str, pa.Array], place: Callable[[int], str], usual_mark: str | None
) -> dict[str, pa.Array]:
    """Convert trimmed text, emptying `columns` on the way to spare memory.

    `place` names a row's place in the file. `usual_mark` is the decimal mark to assume if no
    cell in the table shows which is in use.
    """
    typed: dict[str, pa.Array] = dict.fromkeys(columns)
    doubtful = {}
    shown: set[str] = set()
    for name in typed:
        text = columns.pop(name)
        cells = _without_gaps(text)
        if all_match(cells, WHOLE):
            typed[name] = _whole_numbers(cells)
        elif all_match(cells, _NUMBER["."]) and not all_match(cells, _NUMBER[","]):
            typed[name] = _numbers(cells, ".")
            shown.add(".")
        elif all_match(cells, _NUMBER[","]) and not all_match(cells, _NUMBER["."]):
            typed[name] = _numbers(cells, ",")
            shown.add(",")
        elif all_match(cells, ANY_NUMBER):
            doubtful[name] = cells
        else:
            typed[name] = _labels(text)
    for name, cells in doubtful.items():
        mark = "," if shown == {","} else "."
        if doubt := _first_doubt(cells, mark, is_shown=mark in shown, is_usual=mark == usual_mark):
            row, problem = doubt
            raise InputError(f"{place(row)}, column {name!r}: {problem}")
        typed[name] = _numbers(cells, mark)
    return typed


def plain_numbers(text: pa.Array) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return the cells as floats, and which of them are neither a number nor a gap."""
    cells = _without_gaps(pc.utf8_trim_whitespace(text))
    is_number = _matches(cells, _PLAIN)
    numbers = pc.if_else(is_number, cells, None).cast(pa.float64())
    return np.array(numbers), ~np.asarray(is_number.fill_null(True))


def _first_doubt(
    cells: pa.Array, mark: str, *, is_shown: bool, is_usual: bool
) -> tuple[int, str] | None:
    """Find a cell that cannot safely be read with `mark` as the decimal mark."""
    if (row := first(pc.invert(_matches(cells, _NUMBER[mark])))) is not None:
        return row, (
            f"{cells[row].as_py()!r} has another decimal mark than other numbers in the column. "
            "Use either points or commas."
        )
    either = _matches(cells, _THREE_DECIMALS_OR_THOUSANDS)
    row = first(either)
    if row is None or not all_match(cells, _NUMBER["," if mark == "." else "."]):
        return None
    marked = cells.filter(either)
    # Whatever writes eight as 8 does not write one as 1.000.
    padded = first(pc.ends_with(marked, "0")) is not None
    beside_whole = first(_matches(cells, WHOLE)) is not None
    is_trusted = is_shown or (is_usual and not all_match(marked, ".*000"))
    if is_trusted and all_match(marked, f".*[{mark}].*") and not (padded and beside_whole):
        return None
    value = cells[row].as_py()
    thousands, decimal = value[:-4] + value[-3:], f"{value[:-4]}{mark}{value[-3:]}0"
    return row, (
        f"{value!r} could mean {thousands} or {float(decimal.replace(',', '.')):g}. "
        f"Write {thousands}, with no thousands separator, or {decimal}."
    )


def _without_gaps(text: pa.Array) -> pa.Array:
    """Make gaps null, and typographic digits, spaces and minus signs plain."""
    if not _is_ascii(text):
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    is_gap = pc.is_in(pc.ascii_lower(text), pa.array(_GAPS))
    return pc.if_else(is_gap, None, text) if pc.any(is_gap).as_py() else text


def _numbers(cells: pa.Array, mark: str) -> pa.Array:
    if mark == ".":
        try:
            return cells.cast(pa.float64())
        except pa.ArrowInvalid:
            pass  # there are thousands separators
    cells = pc.replace_substring(pc.replace_substring_regex(cells, _GROUPING[mark], ""), mark, ".")
    return _whole_numbers(cells) if all_match(cells, WHOLE) else cells.cast(pa.float64())


def _whole_numbers(cells: pa.Array) -> pa.Array:
    """Numbers too long to keep every digit, such as some ids, stay text."""
    try:
        numbers = cells.cast(pa.int64())
        return numbers.cast(pa.float64()) if numbers.null_count else numbers
    except pa.ArrowInvalid:
        return cells


def _labels(text: pa.Array) -> pa.Array:
    if all_match(text, "(?i:true|false)"):
        return text.cast(pa.bool_())
    if not _is_ascii(text):
        text = pc.utf8_normalize(text, "NFC")  # é is one label, however it was typed
    return pc.if_else(pc.equal(text, ""), None, text)


def _is_ascii(text: pa.Array) -> bool:
    return bool(pc.all(pc.string_is_ascii(text), min_count=0).as_py())


def _matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^({pattern})$")


def all_match(cells: pa.Array, pattern: str) -> bool:
    """Whether there are cells and all match. The first few usually settle that they do not."""
    if not pc.all(_matches(cells[:100], pattern), min_count=0).as_py():
        return False
    return bool(pc.all(_matches(cells, pattern)).as_py())


def first(mask: pa.Array) -> int | None:
    row: int = pc.index(mask, True).as_py()
    return None if row < 0 else row
