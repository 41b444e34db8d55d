"""Questions about a column of text, answered by Arrow without a Python loop."""

import pyarrow as pa
import pyarrow.compute as pc


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^({pattern})$")


def all_match(cells: pa.Array, pattern: str) -> bool:
    """Whether some cells are not null, and all of those match."""
    # The first few cells usually settle that they do not.
    if not pc.all(matches(cells[:100], pattern), min_count=0).as_py():
        return False
    return bool(pc.all(matches(cells, pattern)).as_py())


def is_ascii(cells: pa.Array) -> bool:
    return bool(pc.all(pc.string_is_ascii(cells), min_count=0).as_py())


def first(mask: pa.Array) -> int | None:
    """The position of the first true value."""
    row: int = pc.index(mask, True).as_py()
    return None if row < 0 else row
