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
from collectors.reports.section import Section
from collectors.tables.counts import count_rows
from collectors.task import Task

PRIORS = (DATA_PRIOR, PERSON_PRIOR)


@dataclass
class Findings:
    """What `study` and `report` return, and what a task makes its sections from.

    A model's table has no rows if the columns' roles, or the trials, do not allow that model.

    Attributes:
        recording: The file.
        provenance: Its source, seed, settings and versions.
        trials: The `trials` table.
        task: The task with the recording's settings, or as much of it as the recording tells.
        sections: The report's sections: the task's own, and then the models'.
        refusals: Why a model could not be run, under the name of its table.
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
        """The description of each column of the trials that has this role."""
        return [about for about in self.trials.attrs["about"]["columns"] if about["role"] == role]

    @functools.cached_property
    def counts(self) -> pd.DataFrame:
        """A row for each of the task's contingencies."""
        rows = count_rows(self.task, self.trials)
        return pd.DataFrame(rows, columns=None if rows else ["cause", "effect", *COUNTS])

    @functools.cached_property
    def support(self) -> pd.DataFrame:
        """`causal_table` of the counts under `uniform`, and then under `ns`."""
        if self.counts.empty:
            return self.counts.reindex(columns=[*self.counts, "prior", "support", "strength"])
        tables = [analysis.causal_table(self.counts, prior=prior) for prior in PRIORS]
        return pd.concat(tables, ignore_index=True)

    @functools.cached_property
    def wins(self) -> pd.DataFrame:
        """`feature_wins` of the trials."""
        with self._noting_refusal("wins"):
            if arguments := self._model_arguments:
                return analysis.feature_wins(self.trials, **arguments)
        return pd.DataFrame(columns=["n_examples", "epochs", "feature", "wins"])

    @functools.cached_property
    def explanations(self) -> pd.DataFrame:
        """The pairs that `explain` finds in the trials."""
        with self._noting_refusal("explanations"):
            if arguments := self._model_arguments:
                return analysis.explain(self.trials, **arguments).pairs
        return pd.DataFrame(columns=["stage", "sentence", "cause", "effect", *COUNTS, "support"])

    @functools.cached_property
    def target(self) -> str | None:
        """The first outcome that holds classes and not measurements, if anything may explain it."""
        classes = (c["name"] for c in self.columns("outcome") if c["type"] in ("text", "boolean"))
        return next(classes, None) if self.columns("feature") else None

    def in_words(self) -> list[str]:
        """The finding of each section."""
        return [section.finding for section in self.sections if section.finding]

    def label(self) -> str:
        """What kind of data this is, in a few words."""
        return provenance.label(self.provenance)

    def where_from(self) -> str:
        """The data's source, and what else a reader must know to trust it."""
        said = provenance.sentences(self.provenance, len(self.trials))
        return " ".join(filter(None, [*said, self.task.report_note]))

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
