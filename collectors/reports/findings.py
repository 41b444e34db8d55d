"""A recording's trials, and what the models make of them."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import analysis
from analysis.causal import COUNTS, DATA_PRIOR, PERSON_PRIOR
from collectors.reports import provenance
from collectors.reports.section import Section, findings_in_words
from collectors.reports.summaries import summary_html, summary_text
from collectors.reports.words import counted
from collectors.tables.counts import count_rows
from collectors.task import Task

PRIORS = (DATA_PRIOR, PERSON_PRIOR)


@dataclass(repr=False)
class Findings:
    """What a study found. `study` and `report` return it, and tasks build their sections from it.

    Printing it gives the answers in words, and a notebook adds the first plot. Each model is run
    when its table is first asked for. That table has no rows if the trials do not suit the model.

    Attributes:
        recording: The path of the recording.
        provenance: Where the data came from: the source, seed, settings and versions.
        trials: The `trials` table, with a row for each finished trial.
        task: The task with the recording's settings. If its file was not named, this is a stand-in
            that knows only what the recording tells.
        sections: The report's sections. The task's own come first.
        refusals: Why a model could not be run, under the name of its table, such as "wins".
    """

    recording: Path
    provenance: dict[str, Any]
    trials: pd.DataFrame
    task: Task
    sections: list[Section] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """The report's heading."""
        return self.task.report_title or f"The {self.provenance['task']} task"

    def columns(self, role: str) -> list[dict[str, Any]]:
        """Describe the columns of the trials that have one role.

        Args:
            role: "feature", "outcome" or "bookkeeping".

        Returns:
            A dictionary for each column, with its name, type, unit and description.
        """
        return [about for about in self.trials.attrs["about"]["columns"] if about["role"] == role]

    @functools.cached_property
    def counts(self) -> pd.DataFrame:
        """For each possible cause, how often the effect came with it and without it."""
        rows = count_rows(self.task, self.trials)
        return pd.DataFrame(rows, columns=None if rows else ["cause", "effect", *COUNTS])

    @functools.cached_property
    def support(self) -> pd.DataFrame:
        """`analysis.causal_table` of the counts, under the prior `uniform` and then under `ns`."""
        if self.counts.empty:
            return self.counts.reindex(columns=[*self.counts, "prior", "support", "strength"])
        tables = [analysis.causal_table(self.counts, prior=prior) for prior in PRIORS]
        return pd.concat(tables, ignore_index=True)

    @functools.cached_property
    def wins(self) -> pd.DataFrame:
        """How often each feature predicted the outcome best, from `analysis.feature_wins`."""
        with self._noting_refusal("wins"):
            if arguments := self._model_arguments:
                return analysis.feature_wins(self.trials, **arguments)
        return pd.DataFrame(columns=["n_examples", "epochs", "feature", "wins"])

    @functools.cached_property
    def explanations(self) -> pd.DataFrame:
        """The causes and effects that `analysis.explain` finds in the trials."""
        with self._noting_refusal("explanations"):
            if arguments := self._model_arguments:
                return analysis.explain(self.trials, **arguments).pairs
        return pd.DataFrame(columns=["stage", "sentence", "cause", "effect", *COUNTS, "support"])

    @functools.cached_property
    def target(self) -> str | None:
        """The outcome that the models explain: the first that is text or yes/no, or else None."""
        classes = (c["name"] for c in self.columns("outcome") if c["type"] in ("text", "boolean"))
        return next(classes, None) if self.columns("feature") else None

    def in_words(self) -> list[str]:
        """Say what was found.

        Returns:
            The report's headline, and then each section's question followed by its answer.
        """
        return findings_in_words(self.sections)

    def label(self) -> str:
        """Name the kind of data.

        Returns:
            A few words, such as "Simulated data".
        """
        return provenance.label(self.provenance)

    def where_from(self) -> str:
        """Say where the data came from.

        Returns:
            A paragraph on the source, and on anything else that a reader needs to judge the data.
        """
        said = provenance.sentences(self.provenance, len(self.trials))
        return " ".join(filter(None, [*said, self.task.report_note]))

    def __repr__(self) -> str:
        heading = f"{self.title} ({self.label().lower()}, {counted(len(self.trials), 'trial')})"
        return summary_text(heading, *self.in_words())

    def _repr_html_(self) -> str:
        note = f"{self.label()}, {counted(len(self.trials), 'trial')}, from {self.recording.name}."
        return summary_html(self.title, self.sections, note)

    @functools.cached_property
    def _model_arguments(self) -> dict[str, Any]:
        if self.target is None:
            return {}
        features = analysis.choose_columns(self.trials, self.target).features
        return {"target": self.target, "features": features, "seed": self.provenance["seed"]}

    @contextlib.contextmanager
    def _noting_refusal(self, model: str) -> Iterator[None]:
        """Trials that are too few or too alike for one model still get their report."""
        try:
            yield
        except analysis.InputError as error:
            self.refusals[model] = str(error)
