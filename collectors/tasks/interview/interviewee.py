"""The learner, as the interview meets it: it takes objects, and answers with a row's values."""

from collections.abc import Sequence

import pandas as pd

import analysis
from collectors import Row
from collectors.tasks.floating.specimens import Specimen
from collectors.tasks.interview.columns import BELIEF_COLUMNS, FEATURES


class Interviewee:
    """What it says depends only on the offers that it has seen and the rows that it has learnt."""

    def __init__(self, stage_cost: float, prior: str) -> None:
        self._learner = analysis.Learner(stage_cost=stage_cost, prior=prior)

    def remember(self, offer: Sequence[Specimen], row: Row) -> None:
        """Take up a trial from before a resume."""
        self._learner.look(_table([specimen.features() for specimen in offer]))
        self._learner.partial_fit(_table([row]), [row["outcome"]])

    def pick(self, offer: Sequence[Specimen]) -> Specimen:
        """The object that it is least sure of. Asking again gives the same one."""
        return offer[self._learner.choose(_table([specimen.features() for specimen in offer]))]

    def predict(self, specimen: Specimen) -> Row:
        """The columns `predicted`, `confidence` and `reason`."""
        ((outcome, confidence, why),) = self._learner.reason(_table([specimen.features()]))
        chance = None if outcome is None else round(confidence, 4)
        return {"predicted": outcome, "confidence": chance, "reason": why}

    def learn(self, row: Row) -> Row:
        """Learn from a sound trial. Returns the columns that say what it then believes."""
        learner = self._learner.partial_fit(_table([row]), [row["outcome"]])
        shares = {BELIEF_COLUMNS[stage]: round(p, 4) for stage, p in learner.belief_.items()}
        return {"stage": learner.stage_, "sentence": learner.sentence_, **shares}


def _table(rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame([[row[name] for name in FEATURES] for row in rows], columns=FEATURES)
