"""A command's table of examples: whole, or in the groups that `--by` names."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analysis.causal.frequencies import one_row_each
from analysis.cli.common import read_table_argument
from analysis.errors import InputError, listed
from analysis.features.columns import Columns, choose_columns, target_of
from analysis.features.values import MAX_LABELS
from analysis.progress import Progress
from analysis.tables import complete_rows, require_column
from pagiclient.cli import remark

MAX_GROUPS = 1000


class Groups(NamedTuple):
    table: pd.DataFrame
    columns: Columns
    by: str | None

    def apply(self, model: Callable[..., pd.DataFrame], progress: Progress) -> pd.DataFrame:
        """Call `model` as one would `feature_wins`, on each group, and join the results.

        A group that it refuses is left out, with the reason, unless it refuses them all.
        """
        chosen = self.columns.target, self.columns.features
        if self.by is None:
            return model(self.table, *chosen, count=False, progress=progress)
        groups = self.table.groupby(self.by, sort=False)
        if len(groups) > MAX_GROUPS:
            raise InputError(
                f"{self.by!r} has {len(groups):,} values; --by takes at most {MAX_GROUPS:,}"
            )
        if not len(groups):
            raise InputError("the table has no rows")
        results, refusals = {}, {}
        for done, (name, rows) in enumerate(groups):
            progress(done, len(groups))
            try:
                results[name] = model(rows, *chosen, count=False)
            except InputError as error:
                refusals[name] = error
        if not results:
            name, refusal = next(iter(refusals.items()))
            raise InputError(f"{self.by} {name}: {refusal}")
        for name, refusal in refusals.items():
            remark(f"Left out {self.by} {name}: {refusal}")
        joined = pd.concat(results)
        heading = f"by_{self.by}" if self.by in joined else self.by
        return joined.droplevel(1).rename_axis(heading).reset_index()


def read_groups(
    path: Path, target: str | None, named: Sequence[str], by: str | None, count: str | bool | None
) -> Groups:
    """Read the table and say what is used of it, which shows up a misspelt outcome."""
    used = [target or "outcome", *named, *([by] if by else [])]
    used += [count] if isinstance(count, str) else []
    table = read_table_argument(path, used, typed=used if named else None)
    table = one_row_each(table, count, target_of(table, target))
    columns = choose_columns(table, target, [require_column(table, name) for name in named] or None)
    if by is not None:
        by = require_column(table, by)
        if by == columns.target:
            raise InputError(f"{by!r} is the target, so --by would leave one outcome in each group")
        columns = columns._replace(features=[name for name in columns.features if name != by])
    columns.announce()
    table = complete_rows(table, [columns.target, *columns.features, *([by] if by else [])])
    remark(f"Features: {listed(columns.features) or 'none'}.")
    if 0 < len(counts := table[columns.target].value_counts(sort=False)) <= MAX_LABELS:
        classes = listed(f"{label} in {rows:,}" for label, rows in counts.items())
        remark(f"To predict: {columns.target}, which is {classes} of the rows.")
    return Groups(table, columns, by)
