"""What the `pagi` commands of all packages share. Importing it loads nothing but click.

Commands raise and do not catch: the root command turns a `PagiError`, a `ValueError` or an
`OSError` into one message and a non-zero exit.
"""

from pagiclient.cli.options import force_option, table_format_options
from pagiclient.cli.output import TableFormat, print_table, print_text, remark
from pagiclient.cli.progress_bar import progress

__all__ = [
    "TableFormat",
    "force_option",
    "print_table",
    "print_text",
    "progress",
    "remark",
    "table_format_options",
]
