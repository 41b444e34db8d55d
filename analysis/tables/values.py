"""Give columns of text their types. A column is numbers only if every filled cell is one."""

import unicodedata
from collections.abc import Callable, Container, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.tables.cells import all_match, first, is_ascii, matches

# These mean "no value" only among numbers: beside other text, NA may be North America.
GAPS = ("", "na", "n/a", "#n/a", "#null!", "<na>", "nan", "null", "none", "-", ".")
WHOLE = r"-?(0|[1-9]\d*)"  # 007 is a label

_INFINITY = "(?i:inf|infinity)"
_EXPONENT = r"([eE][+-]?\d+)?"
_PLAIN = rf"[+-]?((\d+\.?\d*|\.\d+){_EXPONENT}|{_INFINITY})"
_OTHER_MARK = {".": ",", ",": "."}
_GROUPING = {mark: f"[{other}'’ ]" for mark, other in _OTHER_MARK.items()}
_NUMBER = {
    mark: rf"[+-]?(((0|[1-9]\d*|[1-9]\d{{0,2}}({grouping}\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
    rf"{_EXPONENT}|{_INFINITY})"
    for mark, grouping in _GROUPING.items()
}
ANY_NUMBER = "|".join(_NUMBER.values())
_DECIMALS_OR_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"

Doubt = tuple[int, str]  # a row, and what to tell the user about its cell


def typed_columns(
    columns: dict[str, pa.Array],
    place: Callable[[int], str],
    usual_mark: str | None,
    passing: Container[str],
) -> Iterator[tuple[str, pa.Array]]:
    """Convert trimmed text, in any order, emptying `columns` on the way to spare memory.

    `place` names a row's place in the file. `usual_mark` is the decimal mark to expect if no cell
    in the table shows which is in use. Columns in `passing` stay text and are never refused; only
    a sure decimal comma becomes a point.
    """
    marks: dict[str, str | None] = {}  # of the columns that have decimals or thousands
    for name in list(columns):
        cells = text = columns.pop(name)
        forms = _number_forms(text) or _number_forms(cells := _without_gaps(text))
        if forms and forms != [""]:
            marks[name] = forms[0] if len(forms) == 1 else None
            columns[name] = text if name in passing else cells
        elif name not in passing and forms:
            yield name, _whole_numbers(cells)
        elif name not in passing and all_match(text, "(?i:true|false)"):
            yield name, _cast(text, np.bool_)
        else:
            yield name, _labels(text)

    shown = {mark for name, mark in marks.items() if mark and name not in passing}
    shown = shown or set(filter(None, marks.values()))
    for name, own_mark in marks.items():
        text = columns.pop(name)
        cells = _without_gaps(text) if name in passing else text
        mark = own_mark or ("," if shown == {","} else ".")
        if own_mark:
            doubt = _lone_thousands(cells, mark)
        else:
            doubt = _mixed_marks(cells) or _unsure_decimals(cells, mark, mark in shown, usual_mark)
        if name in passing:
            if mark == "," and not doubt and all_match(cells, rf"{WHOLE}(,\d+)?{_EXPONENT}"):
                text = pc.replace_substring(text, ",", ".")
            yield name, _labels(text)
        elif doubt:
            row, problem = doubt
            raise InputError(f"{place(row)}, column {name!r}: {cells[row].as_py()!r} {problem}")
        else:
            yield name, _numbers(cells, mark)


def typed_if_lossless(text: pa.Array) -> pa.Array:
    """Make plain decimals numbers, unless that would merge cells such as 1.1 and 1.10."""
    if all_match(text, "true|false"):
        return text.cast(pa.bool_()) if text.null_count else _cast(text, np.bool_)
    cells = _without_gaps(text)
    if all_match(cells, WHOLE):
        return _whole_numbers(cells)
    # 1e-05 is how programs write a number, but 1e3 may well be a label.
    if not all_match(cells, rf"{WHOLE}(\.\d+)?([eE][+-]\d\d)?"):
        return text
    numbers = cells.cast(pa.float64())
    is_lossless = pc.count_distinct(numbers) == pc.count_distinct(cells)
    return _cast(numbers, np.float64) if is_lossless else text


def plain_numbers(text: pa.Array) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return the cells as floats, and which of them are neither a number nor a gap."""
    cells = _without_gaps(pc.utf8_trim_whitespace(text))
    is_number = matches(cells, _PLAIN)
    numbers = pc.if_else(is_number, cells, None).cast(pa.float64())
    return np.array(numbers), ~np.asarray(is_number.fill_null(True))


def _number_forms(cells: pa.Array) -> list[str]:
    """The decimal marks that the cells may have: "" for whole numbers, and none for text."""
    if all_match(cells, WHOLE):
        return [""]
    fitting = [mark for mark, pattern in _NUMBER.items() if all_match(cells, pattern)]
    return fitting or (list(_NUMBER) if all_match(cells, ANY_NUMBER) else [])


def _mixed_marks(cells: pa.Array) -> Doubt | None:
    """1.5 beside 2,5."""
    comma, point = (first(pc.invert(matches(cells, _NUMBER[mark]))) for mark in ".,")
    if comma is None or point is None:
        return None
    other = cells[min(comma, point)].as_py()
    return max(comma, point), f"and {other!r} have different decimal marks. Use one of the two."


def _lone_thousands(cells: pa.Array, mark: str) -> Doubt | None:
    """1,234 beside 2.5 may be a slip of the finger, unless a cell such as 1,234.5 backs it up."""
    has_other_mark = pc.match_substring(cells, _OTHER_MARK[mark])
    if all_match(cells.filter(has_other_mark), _DECIMALS_OR_THOUSANDS):
        return _two_readings(cells, has_other_mark, mark)
    return None


def _unsure_decimals(
    cells: pa.Array, mark: str, is_shown: bool, usual_mark: str | None
) -> Doubt | None:
    """A column of the likes of 1.250, which only the rest of the table can explain."""
    is_marked = matches(cells, _DECIMALS_OR_THOUSANDS)
    marked = cells.filter(is_marked)
    is_likely = is_shown or (mark == usual_mark and not all_match(marked, r"[-+.,\d]*000"))
    # Whatever writes eight as 8 does not write one and a half as 1.500.
    is_uneven = pc.any(pc.ends_with(marked, "0")).as_py() and pc.any(matches(cells, WHOLE)).as_py()
    if is_likely and not is_uneven:
        is_marked = pc.and_(is_marked, pc.match_substring(cells, _OTHER_MARK[mark]))
    return _two_readings(cells, is_marked, mark)


def _two_readings(cells: pa.Array, is_ambiguous: pa.Array, mark: str) -> Doubt | None:
    if (row := first(is_ambiguous)) is None:
        return None
    value = cells[row].as_py()
    before, after = value[:-4], value[-3:]
    return row, (
        f"is ambiguous. Write {before}{after} if its mark separates thousands, "
        f"or {before}{mark}{after}0 if it starts the decimals."
    )


def _without_gaps(text: pa.Array) -> pa.Array:
    """Make gaps null, and typographic digits, spaces and minus signs plain."""
    if not is_ascii(text):
        # Only these forms, and not all that Unicode deems alike: 10² is not 102.
        text = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), r"\p{Zs}", " ")
        text = pc.if_else(matches(text, "[ -~！-～]*"), pc.utf8_normalize(text, "NFKC"), text)
    is_gap = pc.is_in(pc.ascii_lower(text), pa.array(GAPS))
    return pc.if_else(is_gap, None, text) if pc.any(is_gap).as_py() else text


def _numbers(cells: pa.Array, mark: str) -> pa.Array:
    if mark == ".":
        try:
            return _cast(cells, np.float64)
        except pa.ArrowInvalid:
            pass  # there are thousands separators
    cells = pc.replace_substring(pc.replace_substring_regex(cells, _GROUPING[mark], ""), mark, ".")
    return _whole_numbers(cells) if all_match(cells, WHOLE) else _cast(cells, np.float64)


def _whole_numbers(cells: pa.Array) -> pa.Array:
    """Numbers too long to keep every digit, such as some ids, stay text."""
    try:
        if cells.null_count:
            return _cast(cells.cast(pa.int64()), np.float64)
        return _cast(cells, np.int64)
    except pa.ArrowInvalid:
        return cells


def _cast(cells: pa.Array, kind: type[np.generic]) -> NDArray[Any]:
    """Convert a chunk at a time, so that the column is never held twice."""
    values, end = np.empty(len(cells), kind), 0
    for chunk in cells.chunks:
        values[end : (end := end + len(chunk))] = chunk.cast(pa.from_numpy_dtype(kind))
    return values


def _labels(text: pa.Array) -> pa.Array:
    if not is_ascii(text):
        # Labels that look the same are the same, however their accents and spaces were typed.
        labels = pc.unique(text)
        plain = [unicodedata.normalize("NFC", s).replace("\xa0", " ") for s in labels.to_pylist()]
        text = pc.take(pa.array(plain), pc.index_in(text, labels))
    return pc.if_else(pc.equal(text, ""), None, text)
