"""Read the examples of a user's table, in the same way for `explain` and for the learner."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from analysis.causal.frequencies import one_row_each
from analysis.errors import numbered_rows
from analysis.features.columns import Columns, choose_columns, target_of
from analysis.features.examples import Examples, from_table
from analysis.given_tables import as_table
from analysis.tables import complete_rows


class TableExamples(NamedTuple):
    table: pd.DataFrame  # with one row for each case, gaps and all
    columns: Columns
    examples: Examples
    rows: pd.Index  # where each example stands in the user's table, counting from 0


def read_examples(
    table: pd.DataFrame,
    target: str | None,
    features: Sequence[str] | None,
    count: str | bool | None,
) -> TableExamples:
    table = as_table(table)
    table = one_row_each(table, count, target_of(table, target))
    columns = choose_columns(table, target, features)
    complete = complete_rows(table, [columns.target, *columns.features])
    return TableExamples(
        table, columns, from_table(complete, columns), numbered_rows(complete).index
    )
