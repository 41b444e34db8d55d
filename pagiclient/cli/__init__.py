"""What the `pagi` commands of all packages share. Importing it loads nothing but click.

Commands raise and do not catch: the root command turns a user's mistake into one message and a
non-zero exit. A bug, ours or a task's, keeps its traceback. `mistakes.py` tells them apart.
"""

from pagiclient.cli.mistakes import USER_MODULE
from pagiclient.cli.options import force_option, table_format_options
from pagiclient.cli.output import TableFormat, print_table, print_text, remark
from pagiclient.cli.progress_bar import hide_progress, progress

__all__ = [
    "USER_MODULE",
    "TableFormat",
    "force_option",
    "hide_progress",
    "print_table",
    "print_text",
    "progress",
    "remark",
    "table_format_options",
]
