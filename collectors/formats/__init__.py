"""Write a table, and what is known about it, as CSV, Parquet, Excel or NPZ.

Each format is a module with a `write(table, about, path)`, imported only when it is used.
"""

from collectors.formats.destination import check_destination, write_table

__all__ = ["check_destination", "write_table"]
