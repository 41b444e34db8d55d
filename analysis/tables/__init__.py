"""Read users' tables as they really save them, or say which cell is in doubt.

Reading takes these steps:

- `files` works out the file's format, and `workbooks` turns a workbook's sheets into text.
- `text` splits the text into rows, and `header` finds the row with the columns' names.
- `layout` gathers the columns, and `values` gives each its type.

Once a table is read, `columns` finds its columns by name. `about` and `kinds` tell what a column
holds, and `gaps` finds its missing values.
"""

from analysis.tables.about import column_roles
from analysis.tables.columns import (
    find_column,
    name_key,
    numeric_column,
    require_column,
    use_columns,
)
from analysis.tables.files import read_table
from analysis.tables.gaps import complete_rows, is_missing, is_mostly_empty
from analysis.tables.kinds import (
    column_and_code,
    identifier_reason,
    is_yes_no,
    participant_column,
    yes_no_column,
)

__all__ = [
    "column_and_code",
    "column_roles",
    "complete_rows",
    "find_column",
    "identifier_reason",
    "is_missing",
    "is_mostly_empty",
    "is_yes_no",
    "name_key",
    "numeric_column",
    "participant_column",
    "read_table",
    "require_column",
    "use_columns",
    "yes_no_column",
]
