"""What `analysis` raises."""

FILE_ROW = "file_row"  # the name of an index that skips the rows that were left out of a file


class InputError(ValueError):
    """A table or an argument cannot be used. The message says where, and why."""


def cell_name(cells: object, position: int, column: object) -> str:
    """Say where a cell of a column or a table is, counting rows from 1."""
    index = getattr(cells, "index", None)
    if index is not None and getattr(index, "name", None) == FILE_ROW:
        position = index[position]
    return f"Row {position + 1}, column {column!r}"
