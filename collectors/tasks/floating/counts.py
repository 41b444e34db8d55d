"""Each side of each feature's median, set against floating and against sinking."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from collectors import Column, Contingency

if TYPE_CHECKING:
    import pandas as pd

DETAILS: dict[str, Column] = {
    "feature": Column("chosen", "", "The property that is split at its median.", "text"),
    "median": Column(
        "derived", "the feature's", "Values equal to it count as the low side.", "number"
    ),
}
_SIDES = {
    "mass": ("heavy", "light"),
    "area": ("large", "small"),
    **{colour: (f"more {colour}", f"less {colour}") for colour in ("red", "green", "blue")},
}


def median_splits(trials: "pd.DataFrame") -> Iterator[Contingency]:
    for feature, sides in _SIDES.items() if len(trials) else ():
        values = trials[feature]
        details = {"feature": feature, "median": (median := float(values.median()))}
        for side, has_cause in zip(sides, (values > median, values <= median), strict=True):
            for effect in ("float", "sink"):
                has_effect = trials["outcome"] == effect
                yield Contingency(side, effect, has_cause, has_effect, "generative", details)
