"""Give columns of text their types. A column is numbers only if every filled cell is one."""

import unicodedata
from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.errors import InputError

IsTyped = Callable[[str], bool]
Place = Callable[[int], str]  # says where in the file a row is

# These mean "no value" only among numbers: beside other text, NA may be North America.
GAPS = ("", "na", "n/a", "#n/a", "#null!", "<na>", "nan", "null", "none", "-", ".")
WHOLE = r"-?(0|[1-9]\d*)"  # 007 is a label

_INFINITY, _EXPONENT = "(?i:inf|infinity)", r"([eE][+-]?\d+)?"
PLAIN_NUMBER = rf"[+-]?((\d+\.?\d*|\.\d+){_EXPONENT}|{_INFINITY})"
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {
    mark: rf"[+-]?(((0|[1-9]\d*|[1-9]\d{{0,2}}([{other}'’ ]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
    rf"{_EXPONENT}|{_INFINITY})"
    for mark, other in _OTHER_MARK.items()
}
ANY_NUMBER = "|".join(_NUMBER.values())
_DECIMALS_OR_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


def typed_columns(
    columns: dict[str, pa.Array], is_typed: IsTyped, as_written: bool, separator: str, place: Place
) -> pd.DataFrame:
    """Convert each column, emptying `columns` to spare memory."""
    surveys = {name: _survey(text) for name, text in columns.items()}
    sure = {name: marks[0] for name, (_, marks) in surveys.items() if marks in (["."], [","])}
    shown = {sure[name] for name in sure if is_typed(name)} or set(sure.values())
    typed, usual = {}, separator != ";"  # files with semicolons seldom use decimal points
    for name in list(columns):
        values, (cells, marks) = columns.pop(name), surveys.pop(name)
        mark = marks[0] if len(marks) == 1 else "," if shown == {","} else "."
        doubt = any(marks) and _doubt(cells, mark, name in sure, mark in shown, usual)
        if not is_typed(name):
            if mark == "," and not doubt and all_match(cells, rf"{WHOLE}(,\d+)?{_EXPONENT}"):
                values = pc.replace_substring(values, ",", ".")
            values = _labels(values) if as_written else _typed_if_lossless(_labels(values))
        elif doubt:
            row, problem = doubt
            raise InputError(f"{place(row)}, column {name!r}: '{cells[row]}' {problem}")
        elif marks:
            values = _numbers(cells, mark)
        elif all_match(values := _labels(values), "(?i:true|false)") and not values.null_count:
            values = values.cast(pa.bool_())
        typed[name] = pa.table({name: values}).to_pandas(use_threads=False)[name]
        pa.default_memory_pool().release_unused()
    return pd.DataFrame(typed, copy=False)


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^({pattern})$")


def all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    """Whether there are filled cells, and all match. Joining them first makes this far faster."""
    chunks = filter(len, map(pc.drop_null, cells.chunks))
    joined = (pc.binary_join(pa.ListArray.from_arrays([0, len(c)], c), "\uffff") for c in chunks)
    fit = (matches(text, f"(({pattern})\uffff)*({pattern})")[0].as_py() for text in joined)
    return cells.null_count < len(cells) and all(fit)


def without_gaps(text: pa.Array) -> pa.Array:
    """Trim cells, make gaps null, and make typographic digits, spaces and minus signs plain."""
    text = pc.utf8_trim_whitespace(text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Unicode's full normalisation would go too far: it turns 10² into 102.
        text = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), r"\p{Zs}", " ")
        text = pc.if_else(matches(text, "[ -~！-～]*"), pc.utf8_normalize(text, "NFKC"), text)
    return pc.if_else(pc.is_in(pc.ascii_lower(text), pa.array(GAPS)), None, text)


def _survey(text: pa.Array) -> tuple[pa.Array, list[str]]:
    """Return the cells and their possible decimal marks: [""] for whole numbers, [] for text."""
    is_whole = all_match(text, WHOLE)
    cells = text if is_whole or all_match(text, PLAIN_NUMBER) else without_gaps(text)
    if is_whole or all_match(cells, WHOLE):
        return cells, [""]
    fitting = [mark for mark, pattern in _NUMBER.items() if all_match(cells, pattern)]
    return cells, fitting or (list(_NUMBER) if all_match(cells, ANY_NUMBER) else [])


def _doubt(
    cells: pa.Array, mark: str, is_sure: bool, is_shown: bool, usual: bool
) -> tuple[int, str] | None:
    """Find a cell that could be read in two ways, and what to tell the user about it."""
    is_unsure = pc.match_substring(cells, _OTHER_MARK[mark])
    if not is_sure:
        one, at = sorted(pc.index(matches(cells, n), False).as_py() for n in _NUMBER.values())
        if one >= 0:
            return at, f"and '{cells[one]}' have different decimal marks. Use only one."
        marked = cells.filter(is_marked := matches(cells, _DECIMALS_OR_THOUSANDS))
        is_likely = is_shown or (usual and not all_match(marked, r"[-+.,\d]*000"))
        # A program that writes 8 without decimals would not write 1.5 as 1.500.
        has_padding = pc.any(pc.ends_with(marked, "0")).as_py()
        is_uneven = has_padding and pc.any(matches(cells, WHOLE)).as_py()
        is_unsure = pc.and_(is_marked, is_unsure) if is_likely and not is_uneven else is_marked
    # Beside 2.5, the cell 1,234 may be a typing mistake. A cell such as 1,234.5 shows it is not.
    if not all_match(cells.filter(is_unsure), _DECIMALS_OR_THOUSANDS):
        return None
    value = cells[at := pc.index(is_unsure, True).as_py()].as_py()
    return at, (
        f"is ambiguous. Write {value[:-4]}{value[-3:]} if its mark separates thousands, "
        f"or {value[:-4]}{mark}{value[-3:]}0 if it starts the decimals."
    )


def _numbers(cells: pa.Array, mark: str) -> pa.Array:
    if mark and not all_match(cells, PLAIN_NUMBER if mark == "." else WHOLE):
        cells = pc.replace_substring_regex(cells, f"[{_OTHER_MARK[mark]}'’ ]", "")
        cells = pc.replace_substring(cells, mark, ".")
    try:
        values = cells.cast(pa.int64() if not mark or all_match(cells, WHOLE) else pa.float64())
        return values.cast(pa.float64()) if cells.null_count else values
    except pa.ArrowInvalid:  # too long to keep every digit, as some ids are
        return cells


def _typed_if_lossless(text: pa.Array) -> pa.Array:
    """Make plain decimals numbers, unless that would merge cells such as 1.1 and 1.10."""
    if all_match(text, "true|false"):
        return text.cast(pa.bool_())
    plain = rf"{WHOLE}(\.\d+)?([eE][+-]\d\d)?"  # programs write 1e-05, but 1e3 may be a label
    values = _numbers(cells, ".") if all_match(cells := without_gaps(text), plain) else None
    return values if values and len(values.unique()) == len(cells.unique()) else text


def _labels(text: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Labels that look the same are the same, however their accents and spaces were typed.
        labels = pc.unique(text)
        plain = [unicodedata.normalize("NFC", s).replace("\xa0", " ") for s in labels.to_pylist()]
        text = pc.take(pa.array(plain), pc.index_in(text, labels))
    return pc.if_else(pc.equal(text, ""), None, text)
