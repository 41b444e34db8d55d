"""What both models make of a floating recording, as tables and in words."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import analysis
from collectors.exports import load
from pagiclient import RecordingError
from pagiclient.recording import read_header

FEATURES = ("mass", "area", "red", "green", "blue")
OUTCOMES = ("float", "sink", "stationary")
PRIORS = ("ns", "uniform")
PAPER_EXAMPLES = (5, 10, 20)
CLEAR_SUPPORT = 3.0  # odds of 20 to 1, which 20 tables of noise will seldom reach

_ORIGINS = {
    "sim": "pagiclient's simulator, which only approximates PAGI World's physics",
    "live": "a live PAGI World",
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

    def where_from(self) -> str:
        facts = self.provenance
        replayed = "a replay of data from " if "replay" in facts["source"] else ""
        return (
            f"Source: {facts['source']}. The data came from {replayed}{_ORIGINS[facts['origin']]}, "
            f"in the {facts['dialect']} dialect, with seed {facts['seed']}. The water is the "
            "controller's model, and mass and colour are values that it chose."
        )

    def in_words(self) -> list[str]:
        floated, sank, stayed = (int((self.trials["outcome"] == o).sum()) for o in OUTCOMES)
        return [
            f"Of {len(self.trials):,} objects, {floated:,} floated, {sank:,} sank and "
            f"{stayed:,} stayed where they were.",
            self._about_wins(),
            *map(self._about_support, PRIORS),
            *self._about_explanations(),
        ]

    def summary_tables(self) -> dict[str, pd.DataFrame]:
        """The wins and the support, each as a small table under its title."""
        support = self.support.pivot_table("support", "cause", ["effect", "prior"], sort=False)
        support.columns = pd.Index([" ".join(names) for names in support.columns])
        tables = {"Causal support (log odds that the link exists)": support.round(2).reset_index()}
        if self.wins.empty:
            return tables
        wins = self.wins.pivot_table("wins", ["epochs", "n_examples"], "feature", "sum", sort=False)
        return {"Wins of each feature": wins.sort_index().reset_index(), **tables}

    def _about_wins(self) -> str:
        if self.wins.empty:
            return "Algorithm 1 was not run: it needs five objects or more, and two outcomes."
        cells = list(self.wins.groupby(["n_examples", "epochs"]))
        told = []
        for (examples, epochs), cell in (cells[0], cells[-1]):
            wins = cell.set_index("feature")["wins"].reindex(FEATURES, fill_value=0)
            told.append(
                f"with {examples} examples and {epochs} epochs, mass won {wins['mass']:,} times in "
                f"{wins.sum():,}, area {wins['area']:,} and a colour {wins.iloc[2:].sum():,}"
            )
        return (
            f"Algorithm 1 picks the one feature that best predicts the outcome: {'; '.join(told)}."
        )

    def _about_support(self, prior: str) -> str:
        rows = self.support.query("prior == @prior and support > @CLEAR_SUPPORT")
        links = [
            f"{row.cause} → {row.effect} ({row.support:.1f})"
            for row in rows.sort_values("support", ascending=False).itertuples()
        ]
        view = {
            "ns": "which models a person who expects causes to be few and strong",
            "uniform": "which weighs the evidence alone",
        }[prior]
        found = ", ".join(links) or "no side of any feature's median"
        return f"Under the {prior} prior, {view}, support exceeds {CLEAR_SUPPORT:g} for {found}."

    def _about_explanations(self) -> list[str]:
        best = self.explanations.sort_values("support").tail(1)
        return [f"The best explanation that a search finds: {said}." for said in best["sentence"]]


def examine(recording: str | os.PathLike[str]) -> Findings:
    """Run both models on a floating recording, seeded by its own seed."""
    if (task := read_header(recording).task) != "floating":
        raise RecordingError(f"{recording} holds {task or 'no task'}, not the floating task.")
    trials = load(recording)
    if trials.empty:
        raise RecordingError(f"{recording} holds no finished trial.")
    provenance = trials.attrs["about"]["recordings"][0]
    seed = provenance["seed"]

    wins = pd.DataFrame(columns=["n_examples", "epochs", "feature", "wins"])
    explanations = pd.DataFrame(columns=["stage", "sentence", "support"])
    sizes = [n for n in PAPER_EXAMPLES if n <= len(trials)]
    if sizes and trials["outcome"].nunique() > 1:
        wins = analysis.feature_wins(trials, features=FEATURES, n_examples=sizes, seed=seed)
        explanations = analysis.explain(trials, features=FEATURES, seed=seed).pairs
    counts = load(recording, "counts")
    counts.attrs.clear()
    support = pd.concat([analysis.causal_table(counts, prior=p) for p in PRIORS], ignore_index=True)
    return Findings(Path(recording), provenance, trials, wins, support, explanations)
