"""What a sweep found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from collectors.reports.provenance import WORLDS
from collectors.reports.section import Section, findings_in_words
from collectors.reports.summaries import summary_html, summary_text
from collectors.reports.words import listed
from collectors.task import Task, require


@dataclass(repr=False, eq=False)
class SweepFindings:
    """What `sweep` returns, and what a task's `sweep_sections` is given.

    Attributes:
        folder: Where the recordings, `trials.csv` and `report.html` are.
        task: The task, with the settings of the first run.
        varied: The values of each setting that was varied.
        seeds: The seeds with which each combination was run.
        trials: The trials of all runs, as in `trials.csv`.
        positions: A row for each trial, and a column for each varied setting. It says which of
            the setting's values the trial had, counting from 0.
        summary: A row for each combination. It has the settings, the number of trials, the mean
            of each outcome that is a number, and the percentage of trials with each other outcome.
        sections: The report's sections: the task's own, and then the general ones.
    """

    folder: Path
    task: Task
    varied: Mapping[str, Sequence[Any]]
    seeds: range
    trials: pd.DataFrame
    positions: pd.DataFrame
    summary: pd.DataFrame
    sections: list[Section] = field(default_factory=list)

    def __repr__(self) -> str:
        return summary_text(*self.in_words(), self.where_from())

    def _repr_html_(self) -> str:
        return summary_html(self.title, self.sections, self.where_from())

    @property
    def title(self) -> str:
        """The heading of the report."""
        return f"A sweep of {listed(self.varied)}"

    def in_words(self) -> list[str]:
        """The report's headline, and then each other section's question with its answer."""
        return findings_in_words(self.sections)

    def where_from(self) -> str:
        """Where the data came from, and what else a reader must know to trust it."""
        first, last = self.seeds[0], self.seeds[-1]
        seeds = f"the seed {first}" if first == last else f"the seeds {first} to {last}"
        return (
            f"The data came from {WORLDS['sim']}. Each combination of settings was run with "
            f"{seeds}. {self.task.report_note}"
        ).strip()

    def by(self, setting: str) -> Iterator[tuple[Any, pd.DataFrame]]:
        """Split the trials by one of the varied settings.

        Args:
            setting: Its name.

        Yields:
            Each of its values, with the trials of all runs that had this value.

        Raises:
            InputError: The sweep did not vary this setting.
        """
        require(setting in self.varied, f"This sweep varies only {', '.join(self.varied)}.")
        for position, value in enumerate(self.varied[setting]):
            yield value, self.trials[self.positions[setting] == position]
