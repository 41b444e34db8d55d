"""Print what a study or a sweep found."""

from typing import TYPE_CHECKING

import click

from pagiclient.cli import TableFormat, print_table, print_text

if TYPE_CHECKING:
    import pandas as pd

    from collectors import Findings, SweepFindings

MOST_PRINTED_ROWS = 40  # of a table that was not asked for with --json or --csv


def print_words(findings: "Findings | SweepFindings") -> None:
    for paragraph in (*findings.in_words(), findings.where_from()):
        print_text(click.wrap_text(paragraph) + "\n")


def print_frame(frame: "pd.DataFrame", table_format: TableFormat = None) -> None:
    print_table(frame.columns, frame.itertuples(index=False), table_format)
