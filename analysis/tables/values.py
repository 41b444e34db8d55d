"""Give columns of text their types. A column is numbers only if every filled cell is one."""

import contextlib
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.errors import InputError

Column = Any  # a NumPy array or a pandas series

# These mean "no value" only among numbers: beside other text, NA may be North America.
GAPS = ("", "na", "n/a", "#n/a", "#null!", "<na>", "nan", "null", "none", "-", ".")
WHOLE = r"-?(0|[1-9]\d*)"  # 007 is a label

_INFINITY = "(?i:inf|infinity)"
_EXPONENT = r"([eE][+-]?\d+)?"
_PLAIN = rf"[+-]?((\d+\.?\d*|\.\d+){_EXPONENT}|{_INFINITY})"
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {
    mark: rf"[+-]?(((0|[1-9]\d*|[1-9]\d{{0,2}}([{other}'’ ]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
    rf"{_EXPONENT}|{_INFINITY})"
    for mark, other in _OTHER_MARK.items()
}
ANY_NUMBER = "|".join(_NUMBER.values())
_DECIMALS_OR_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_JOINT = "\uffff"  # Unicode keeps it out of all text


def typed_columns(
    columns: dict[str, pa.Array],
    is_typed: Callable[[str], bool],
    as_written: bool,
    usual_mark: str | None,
    place: Callable[[int], str],
) -> Iterator[Column]:
    """Convert each column, emptying `columns` to spare memory. `place` names a row in the file.

    `usual_mark` is the decimal mark to expect if no cell in the table shows which is in use.
    """
    surveys = {name: _survey(text) for name, text in columns.items()}
    sure = {name: marks[0] for name, (_, marks) in surveys.items() if marks in (["."], [","])}
    shown = {sure[name] for name in sure if is_typed(name)} or set(sure.values())
    for name in list(columns):
        text, (cells, marks) = columns.pop(name), surveys.pop(name)
        mark = marks[0] if len(marks) == 1 else "," if shown == {","} else "."
        doubt = any(marks) and _doubt(cells, marks, mark, mark in shown, mark == usual_mark)
        if not is_typed(name):
            if mark == "," and not doubt and all_match(cells, rf"{WHOLE}(,\d+)?{_EXPONENT}"):
                text = pc.replace_substring(text, ",", ".")
            yield _labels(text).to_pandas() if as_written else _typed_if_lossless(_labels(text))
        elif doubt:
            row, problem = doubt
            raise InputError(f"{place(row)}, column {name!r}: {cells[row].as_py()!r} {problem}")
        elif marks:
            yield _decimals(cells, mark) if mark else _whole_numbers(cells)
        elif all_match(text := _labels(text), "(?i:true|false)") and not text.null_count:
            yield _cast(text, np.bool_)
        else:
            yield text.to_pandas()
        pa.default_memory_pool().release_unused()


def plain_numbers(text: pa.Array) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return the cells as floats, and which of them are neither a number nor a gap."""
    cells = _without_gaps(text)
    is_number = _matches(cells, _PLAIN)
    numbers = pc.if_else(is_number, cells, None).cast(pa.float64())
    return np.array(numbers), ~np.asarray(is_number.fill_null(True))


def all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    """Whether some cells are not null, and all of those match."""
    for chunk in filter(len, map(pc.drop_null, cells.chunks)):
        # One search through joined cells is far quicker than one in each.
        joined = pc.binary_join(pa.ListArray.from_arrays([0, len(chunk)], chunk), _JOINT)
        if not _matches(joined, f"(({pattern}){_JOINT})*({pattern})")[0].as_py():
            return False
    return bool(cells.null_count < len(cells))


def _matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^({pattern})$")


def _survey(text: pa.Array) -> tuple[pa.Array, list[str]]:
    """Return the cells and the decimal marks they may have: "" if whole, and none for words."""
    for clean in (False, True):
        cells = _without_gaps(text) if clean else text
        if all_match(cells, WHOLE):
            return cells, [""]
        fitting = [mark for mark, pattern in _NUMBER.items() if all_match(cells, pattern)]
        if fitting or all_match(cells, ANY_NUMBER):
            return cells, fitting or list(_NUMBER)
    return text, []


def _doubt(
    cells: pa.Array, marks: list[str], mark: str, is_shown: bool, is_usual: bool
) -> tuple[int, str] | None:
    """Find a cell that could be read in two ways, and what to tell the user about it."""
    is_unsure = pc.match_substring(cells, _OTHER_MARK[mark])
    if len(marks) > 1:
        one, row = sorted(pc.index(_matches(cells, _NUMBER[m]), False).as_py() for m in marks)
        if one >= 0:
            return row, f"and {cells[one].as_py()!r} have different decimal marks. Use only one."
        is_marked = _matches(cells, _DECIMALS_OR_THOUSANDS)
        marked = cells.filter(is_marked)
        is_likely = is_shown or (is_usual and not all_match(marked, r"[-+.,\d]*000"))
        # Whatever writes eight as 8 does not write one and a half as 1.500.
        has_whole = pc.any(_matches(cells, WHOLE)).as_py()
        is_uneven = has_whole and pc.any(pc.ends_with(marked, "0")).as_py()
        is_unsure = pc.and_(is_marked, is_unsure) if is_likely and not is_uneven else is_marked
    # 1,234 beside 2.5 may be a slip of the finger, unless a cell such as 1,234.5 backs it up.
    if not all_match(cells.filter(is_unsure), _DECIMALS_OR_THOUSANDS):
        return None
    value = cells[row := pc.index(is_unsure, True).as_py()].as_py()
    return row, (
        f"is ambiguous. Write {value[:-4]}{value[-3:]} if its mark separates thousands, "
        f"or {value[:-4]}{mark}{value[-3:]}0 if it starts the decimals."
    )


def _without_gaps(text: pa.Array) -> pa.Array:
    """Trim cells, make gaps null, and make typographic digits, spaces and minus signs plain."""
    text = pc.utf8_trim_whitespace(text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Only these forms, and not all that Unicode deems alike: 10² is not 102.
        text = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), r"\p{Zs}", " ")
        text = pc.if_else(_matches(text, "[ -~！-～]*"), pc.utf8_normalize(text, "NFKC"), text)
    return pc.if_else(pc.is_in(pc.ascii_lower(text), pa.array(GAPS)), None, text)


def _decimals(cells: pa.Array, mark: str) -> Column:
    if mark == ".":
        with contextlib.suppress(pa.ArrowInvalid):  # there are thousands separators
            return _cast(cells, np.float64)
    cells = pc.replace_substring_regex(cells, rf"[{_OTHER_MARK[mark]}'’ ]", "")
    cells = pc.replace_substring(cells, mark, ".")
    return _whole_numbers(cells) if all_match(cells, WHOLE) else _cast(cells, np.float64)


def _whole_numbers(cells: pa.Array) -> Column:
    try:
        if cells.null_count:
            return _cast(cells.cast(pa.int64()), np.float64)
        return _cast(cells, np.int64)
    except pa.ArrowInvalid:  # too long to keep every digit, as some ids are
        return cells.to_pandas()


def _typed_if_lossless(text: pa.Array) -> Column:
    """Make plain decimals numbers, unless that would merge cells such as 1.1 and 1.10."""
    if all_match(text, "true|false"):
        return np.array(text.cast(pa.bool_()))
    if all_match(cells := _without_gaps(text), WHOLE):
        return _whole_numbers(cells)
    # 1e-05 is how programs write a number, but 1e3 may well be a label.
    is_plain = all_match(cells, rf"{WHOLE}(\.\d+)?([eE][+-]\d\d)?")
    is_lossless = is_plain and len(cells.cast(pa.float64()).unique()) == len(cells.unique())
    return _cast(cells, np.float64) if is_lossless else text.to_pandas()


def _cast(cells: pa.Array, kind: type[np.generic]) -> Column:
    """Convert a chunk at a time, so that the column is never held twice."""
    values, end = np.empty(len(cells), kind), 0
    for chunk in cells.chunks:
        values[end : (end := end + len(chunk))] = chunk.cast(pa.from_numpy_dtype(kind))
    return values


def _labels(text: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Labels that look the same are the same, however their accents and spaces were typed.
        labels = pc.unique(text)
        plain = [unicodedata.normalize("NFC", s).replace("\xa0", " ") for s in labels.to_pylist()]
        text = pc.take(pa.array(plain), pc.index_in(text, labels))
    return pc.if_else(pc.equal(text, ""), None, text)
