"""Write a table, and what is known about it, as CSV, Parquet, Excel or NPZ.

Each format is a module with a `write(table, about, path)`, imported only when it is used.
"""

from collectors.formats.destination import TABLE_SUFFIXES, check_destination, write_table

__all__ = ["TABLE_SUFFIXES", "check_destination", "write_table"]
