"""Questions about a column of text, answered by Arrow without a Python loop."""

import itertools

import pyarrow as pa
import pyarrow.compute as pc

_JOINT = "\uffff"  # Unicode keeps it out of all text


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^({pattern})$")


def all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    """Whether some cells are not null, and all of those match."""
    # One search through joined cells is far quicker than one in each. The first few often fail.
    for start, end in itertools.pairwise([0, *range(2000, len(cells), 100_000), len(cells)]):
        filled = cells[start:end].drop_null().combine_chunks()
        joined = pc.binary_join(pa.ListArray.from_arrays([0, len(filled)], filled), _JOINT)
        if len(filled) and not matches(joined, f"(({pattern}){_JOINT})*({pattern})")[0].as_py():
            return False
    return bool(cells.null_count < len(cells))


def is_ascii(cells: pa.Array) -> bool:
    return bool(pc.all(pc.string_is_ascii(cells), min_count=0).as_py())


def first(mask: pa.Array) -> int | None:
    """The position of the first true value."""
    row: int = pc.index(mask, True).as_py()
    return None if row < 0 else row
