"""What both models make of a floating recording, as tables and in words."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import analysis
from analysis.papers.licato import OUTCOMES, PAPER_EXAMPLES, PROPERTIES
from collectors.exports import as_frame
from collectors.tables import make_table
from collectors.tables.tasks import median_splits
from pagiclient import RecordingError
from pagiclient.recording import read_header
from pagiclient.text import printable

PRIORS = ("ns", "uniform")
CLEAR_SUPPORT = 3.0  # odds of 20 to 1, which 20 tables of noise will seldom reach

_NUMBERS = ("trial", *PROPERTIES, "start_y", "seconds")
_WORLDS = {
    "sim": "pagiclient's simulator, which only approximates PAGI World's physics",
    "live": "a live PAGI World",
    "replay": "a world that is not named",
}
_LABELS = {"sim": "Simulated data", "live": "Live data", "replay": "Data of unknown origin"}
_VIEWS = {
    "ns": "which models a person's judgement, biased towards few and strong causes",
    "uniform": "which estimates from the evidence alone",
}


@dataclass(frozen=True)
class Findings:
    """`wins` and `explanations` have no rows if the trials are too few or too alike for them."""

    recording: Path
    provenance: dict[str, Any]
    trials: pd.DataFrame
    wins: pd.DataFrame
    support: pd.DataFrame
    explanations: pd.DataFrame

    def label(self) -> str:
        """What kind of data this is, in a few words."""
        kind = _LABELS[self.provenance["origin"]]
        return f"{kind}, replayed" if "replay" in self.provenance["source"] else kind

    def where_from(self) -> str:
        facts = self.provenance
        replayed = "a replay of data from " if "replay" in facts["source"] else ""
        world = _WORLDS[facts["origin"]]
        sentences = [
            f"Source: {facts['source']}. The data came from {replayed}{world}, "
            f"in the {facts['dialect']} dialect, with seed {facts['seed']}.",
            "The water is the controller's model, and mass and colour are values that it chose.",
        ]
        if facts["segments"] > 1:
            sentences.append(f"The run was resumed, and has {facts['segments']:,} parts.")
        if len(self.trials) < facts["trials"]:
            sentences.append(
                f"It is unfinished, with {len(self.trials):,} of its {facts['trials']:,} trials."
            )
        return " ".join(sentences)

    def in_words(self) -> list[str]:
        return [
            self._about_outcomes(),
            self._about_wins(),
            *map(self._about_support, PRIORS),
            *self._about_explanations(),
        ]

    def summary_tables(self) -> dict[str, pd.DataFrame]:
        """The wins and the support, each as a small table under its title."""
        support = self.support.pivot_table("support", "cause", ["effect", "prior"], sort=False)
        support.columns = pd.Index([" ".join(names) for names in support.columns])
        tables = {"Causal support (log odds that the link exists)": support.round(2).reset_index()}
        return tables if self.wins.empty else {"Wins of each feature": self.wins_table(), **tables}

    def wins_table(self) -> pd.DataFrame:
        """A row for each number of epochs and of examples, and a column for each feature."""
        wins = self.wins.pivot_table("wins", ["epochs", "n_examples"], "feature", "sum")
        return wins.reindex(columns=PROPERTIES, fill_value=0).reset_index()

    def _about_outcomes(self) -> str:
        total = len(self.trials)
        floated, sank, stayed = (int((self.trials["outcome"] == o).sum()) for o in OUTCOMES)
        others = total - floated - sank - stayed
        return (
            f"Of {total:,} object{'' if total == 1 else 's'}, {floated:,} floated, {sank:,} sank "
            f"and {stayed:,} stayed where {'it was' if stayed == 1 else 'they were'}."
        ) + (f" The other {others:,} had an outcome that the task does not know." if others else "")

    def _about_wins(self) -> str:
        if self.wins.empty:
            return "Algorithm 1 was not run: it needs five objects or more, and two outcomes."
        table = self.wins_table()
        told = []
        for _, cell in table.iloc[[0, -1]].iterrows():
            colours = cell["red"] + cell["green"] + cell["blue"]
            told.append(
                f"With {cell['n_examples']} examples and {cell['epochs']} epochs, mass won "
                f"{cell['mass']:,} times in {cell[[*PROPERTIES]].sum():,}, area {cell['area']:,} "
                f"and a colour {colours:,}."
            )
        return " ".join(
            ["Algorithm 1 picks the one feature that best predicts the outcome.", *told]
        )

    def _about_support(self, prior: str) -> str:
        rows = self.support.query("prior == @prior and support > @CLEAR_SUPPORT")
        links = [
            f"{row.cause} → {row.effect} ({row.support:.1f})"
            for row in rows.sort_values("support", ascending=False).itertuples()
        ]
        found = ", ".join(links) or "no side of any feature's median"
        return (
            f"Under the {prior} prior, {_VIEWS[prior]}, causal support exceeds "
            f"{CLEAR_SUPPORT:g} for {found}."
        )

    def _about_explanations(self) -> list[str]:
        best = map(printable, self.explanations.sort_values("support").tail(1)["sentence"])
        return [f"The best explanation that a search finds: {said}." for said in best]


def examine(recording: str | os.PathLike[str]) -> Findings:
    """Run both models on a floating recording, seeded by its own seed."""
    if (task := read_header(recording).task) != "floating":
        raise RecordingError(f"{recording} holds {task or 'no task'}, not the floating task.")
    table = make_table(recording, "trials")
    trials, provenance = as_frame(table), table.about["recordings"][0]
    _check(recording, trials)
    seed = provenance["seed"]

    wins = pd.DataFrame(columns=["n_examples", "epochs", "feature", "wins"])
    explanations = pd.DataFrame(columns=["stage", "sentence", "support"])
    sizes = [n for n in PAPER_EXAMPLES if n <= len(trials)]
    if sizes and trials["outcome"].nunique() > 1:
        wins = analysis.feature_wins(trials, features=PROPERTIES, n_examples=sizes, seed=seed)
        explanations = analysis.explain(trials, features=PROPERTIES, seed=seed).pairs
    counts = median_splits(table.data).to_pandas()
    support = pd.concat([analysis.causal_table(counts, prior=p) for p in PRIORS], ignore_index=True)
    return Findings(Path(recording), provenance, trials, wins, support, explanations)


def _check(recording: object, trials: pd.DataFrame) -> None:
    """A recording is plain text, which anyone may have edited."""
    if trials.empty:
        raise RecordingError(f"{recording} holds no finished trial.")
    numbers = trials.select_dtypes("number")
    for name in _NUMBERS:
        if name not in numbers or not np.isfinite(numbers[name]).all():
            raise RecordingError(f"{recording} is damaged: a trial's {name} is not a number.")
    if "outcome" not in trials or not all(type(said) is str for said in trials["outcome"]):
        raise RecordingError(f"{recording} is damaged: a trial's outcome is not a word.")
