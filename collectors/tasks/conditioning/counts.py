"""Count two cues so that neither is credited with the other's work."""

from collections.abc import Iterator

import pandas as pd

from collectors import Contingency
from collectors.tasks.conditioning.designs import A, B, Cues, Design

# Two kinds of trial that differ in just one cue: with it, and without it.
_COMPARISONS: dict[str, tuple[Cues, Cues]] = {
    f"{A} (without {B})": ((A,), ()),
    f"{A} (with {B})": ((A, B), (B,)),
    f"{B} (without {A})": ((B,), ()),
    f"{B} (with {A})": ((A, B), (A,)),
}
_INSEPARABLE: dict[str, tuple[Cues, Cues]] = {"both cues together": ((A, B), ())}


def contingencies(trials: pd.DataFrame, design: Design, direction: str) -> Iterator[Contingency]:
    """A row for each comparison that the design has both kinds of trial for."""
    offered = {name: kinds for name, kinds in _COMPARISONS.items() if design.kinds >= {*kinds}}
    for name, (present, absent) in (offered or _INSEPARABLE).items():
        rows = trials[are_of_kind(trials, present) | are_of_kind(trials, absent)]
        yield Contingency(name, "reward", are_of_kind(rows, present), rows["reward"], direction)


def are_of_kind(trials: pd.DataFrame, cues: Cues) -> "pd.Series[bool]":
    """Whether each trial had these cues and no other."""
    return (trials[A] == (A in cues)) & (trials[B] == (B in cues))
