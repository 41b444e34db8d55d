"""What the `pagi` commands of all packages share. Importing it loads nothing but click.

Commands raise and do not catch: the root command turns a `PagiError`, a `ValueError` or an
`OSError` into one message and a non-zero exit.
"""

from pagiclient.cli.output import TableFormat, print_table, remark, table_format_options

__all__ = ["TableFormat", "print_table", "remark", "table_format_options"]
