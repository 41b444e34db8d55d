"""Habituate the causal model on launches and misses, and ask how surprising each event is.

The cause is contact. The effect is that a block sets off at once: the second moves, or the first
turns back. So a late movement is no effect, and a gap or a swerve is the effect without the cause.
"""

import numpy as np
import pandas as pd

import analysis
from collectors.tasks.collision.events import EVENTS, ORDINARY
from collectors.tasks.collision.measuring import AT_ONCE

PRIORS = ("ns", "uniform")
_CELLS = ((True, True), (True, False), (False, True), (False, False))  # in the counts' order
_MOST_POINTS = 100


def as_cause_and_effect(trials: pd.DataFrame) -> pd.DataFrame:
    """Each trial's `event`, and its `cause` and `effect` by the measured columns."""
    at_once = trials["delay"].astype(float) <= AT_ONCE
    effect = (trials["moved"].astype(bool) & at_once) | trials["turned"].astype(bool)
    cause = trials["contact"].astype(bool)
    return pd.DataFrame({"event": trials["event"], "cause": cause, "effect": effect})


def surprises(trials: pd.DataFrame) -> pd.DataFrame:
    """The `surprise` at each `event` under each `prior`, when so many trials have been `seen`.

    The model sees the launches and misses in their order, and never learns from an anomaly.
    Every kind of event in the trials has rows, with its `cause` and `effect`.
    """
    coded = as_cause_and_effect(trials)
    ordinary = coded[coded["event"].isin(ORDINARY)]
    in_cell = [(ordinary["cause"] == c) & (ordinary["effect"] == e) for c, e in _CELLS]
    counts = np.pad(np.cumsum(in_cell, axis=1, dtype=np.int64), ((0, 0), (1, 0)))
    seen = _amounts_to_show(len(ordinary))
    e1_c1, e0_c1, e1_c0, e0_c0 = counts[:, seen]
    kinds = coded.drop_duplicates().sort_values("event", key=lambda e: e.map([*EVENTS].index))
    curves = []
    for prior in PRIORS:
        for event, cause, effect in kinds.itertuples(index=False):
            chance = analysis.effect_chance(
                e1_c1, e0_c1, e1_c0, e0_c0, "generative", prior, cause=cause, effect=effect
            )
            about = {"prior": prior, "event": event, "cause": cause, "effect": effect}
            curves.append(pd.DataFrame(about | {"seen": seen, "surprise": -np.log(chance)}))
    return pd.concat(curves, ignore_index=True)


def _amounts_to_show(total: int) -> list[int]:
    """After how many trials to compute the surprise. Late points are few, as curves flatten."""
    if total <= _MOST_POINTS:
        return [*range(total + 1)]
    return sorted({0, *np.geomspace(1, total, _MOST_POINTS).round().astype(int).tolist()})
