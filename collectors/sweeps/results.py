"""From a sweep's finished recordings to its table and its report."""

import math

import numpy as np
import pandas as pd

from collectors.formats import write_table
from collectors.reports.page import sections_page
from collectors.reports.provenance import LABELS
from collectors.reports.section import checked_sections
from collectors.reports.words import counted
from collectors.sweeps.findings import SweepFindings
from collectors.sweeps.folder import SweepFolder
from collectors.sweeps.grid import Grid
from collectors.sweeps.measures import measures_of, summary_table
from collectors.sweeps.sections import general_sections
from collectors.tables import make_table
from pagiclient import RecordingError
from pagiclient.cli import progress
from pagiclient.outputs import write_output


def write_results(grid: Grid, folder: SweepFolder, trials_each: int, force: bool) -> SweepFindings:
    """The table is written first, so that a mistake in a task's own section cannot cost it."""
    with progress("Joining the trials") as status:
        recordings = map(folder.recording, grid.runs)
        table = make_table(recordings, "trials", grid.kind, labels=grid.varied, progress=status)
        if len(table.data) != len(grid.runs) * trials_each:
            raise RecordingError(
                f"The recordings in {folder.path} do not have {trials_each:,} trials each. The "
                "task must return its rows, and must not mark any trials itself."
            )
        write_table(table.data, table.about, folder.table, force=force)

    with progress("Writing the report"):
        trials, shape = table.frame(), [*map(len, grid.varied.values())]
        each = len(grid.seeds) * trials_each
        positions = np.unravel_index(np.arange(math.prod(shape)).repeat(each), shape)
        measures = measures_of(trials, table.about["columns"], shape)
        findings = SweepFindings(
            folder.path,
            grid.first_task,
            grid.varied,
            grid.seeds,
            trials,
            pd.DataFrame(dict(zip(grid.varied, positions, strict=True))),
            summary_table(grid.varied, measures, each),
        )
        own = checked_sections("sweep_sections", grid.first_task.sweep_sections(findings))
        findings.sections += [*own, *general_sections(findings, measures)]
        page = sections_page(
            findings.title,
            findings.sections,
            kicker=f"PAGI World · the {grid.kind.name} task",
            tags=[
                LABELS["sim"],
                counted(len(grid.runs), "run"),
                f"{counted(trials_each, 'trial')} in each",
            ],
            note=findings.where_from(),
        )
        write_output(folder.page, page.encode(), force=force)
    return findings
