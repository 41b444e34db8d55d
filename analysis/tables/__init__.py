"""Read users' tables as they really save them, or say which cell is in doubt.

`files` turns a file into rows of text, `layout` finds the table among them, `values` gives each
column its type, and `columns` finds columns by name.
"""

from analysis.tables.columns import find_column, numeric_column
from analysis.tables.files import read_table

__all__ = ["find_column", "numeric_column", "read_table"]
