"""Say in words what a setting did, if it did more than chance would.

All combinations share their seeds, so their trials come in matched pairs: the same seed and the
same trial number. Two values of a setting are compared by the differences within those pairs.
Where trials depend on earlier ones, the pairs are whole runs.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from analysis.arrays import Values
from collectors.reports.words import listed, sentence
from collectors.sweeps.grid import describe, label
from collectors.sweeps.measures import Measure, mean

_RISK = 0.05  # that chance alone makes the report name any effect at all


class Effect(NamedTuple):
    """`evidence` is a z score. It is 0 unless the effect is clear."""

    evidence: float
    sentence: str


class Setting(NamedTuple):
    """One varied setting, seen against the combinations of the others.

    Attributes:
        name: The setting's name.
        values: Its values, with numbers in rising order.
        others: Each combination of the other settings that have several values.
        axis: Its axis in a measure's values.
        order: Where each of `values` is on that axis.
    """

    name: str
    values: list[Any]
    others: list[dict[str, Any]]
    axis: int
    order: list[int]

    @classmethod
    def among(cls, varied: Mapping[str, Sequence[Any]], name: str) -> "Setting":
        values, order = varied[name], [*range(len(varied[name]))]
        if _are_numbers(values):
            order.sort(key=values.__getitem__)
        rest = {other: its for other, its in varied.items() if other != name and len(its) > 1}
        others = [dict(zip(rest, each, strict=True)) for each in itertools.product(*rest.values())]
        return cls(name, [values[i] for i in order], others, [*varied].index(name), order)

    @property
    def is_number(self) -> bool:
        return _are_numbers(self.values)

    def arrange(self, measure: Measure) -> Values:
        """The measure's values by (this setting's value, combination of the others, trial)."""
        values = np.moveaxis(measure.values, self.axis, 0)[self.order]
        return values.reshape(len(self.values), len(self.others), -1)


def evidence_needed(settings: Sequence[Setting], measures: Sequence[Measure]) -> float:
    """The z score of a clear effect. The more comparisons could be made, the higher it is."""
    ways = (len(s.others) + (len(s.others) > 1) for s in settings)  # each alone, and their mean
    pairs = sum(math.comb(len(s.values), 2) * n for s, n in zip(settings, ways, strict=True))
    return NormalDist().inv_cdf(1 - _RISK / (2 * max(1, pairs * len(measures))))


def fewest_pairs(needed: float) -> int:
    """How many pairs it takes to reach this z score, if all differ in the same way."""
    return next(pairs for pairs in itertools.count(1) if _z_score(np.ones(pairs)) > needed)


def effect_of(setting: Setting, measure: Measure, needed: float) -> Effect:
    """The setting's effect on average, unless the other settings turn it round or hide it."""
    values = setting.arrange(measure)
    parts = [values[:, other] for other in range(len(setting.others))]
    best = max(range(len(parts)), key=lambda other: _evidence(parts[other]))
    evidence = _evidence(parts[best])

    def within(other: int) -> str:
        return f"With {describe(setting.others[other])}, {_change(setting, measure, parts[other])}."

    if evidence > needed:
        high, low = _extremes(parts[best])
        scores = [_z_score(part[high] - part[low]) for part in parts]
        if min(scores) < -needed:
            opening = f"The effect of {setting.name} depends on {listed(setting.others[0])}."
            return Effect(evidence, f"{opening} {within(best)} {within(int(np.argmin(scores)))}")
    average = mean(values, 1)
    if (overall := _evidence(average)) > needed:
        change = _change(setting, measure, average)
        return Effect(overall, sentence(change))
    return Effect(evidence, within(best)) if evidence > needed else Effect(0, "")


def _change(setting: Setting, measure: Measure, values: Values) -> str:
    means, name = mean(values, -1), setting.name
    steps = np.diff(means)
    if setting.is_number and ((steps >= 0).all() or (steps <= 0).all()):
        first, last = measure.say(means[0], means[-1])
        return (
            f"{measure.phrase} {'rose' if means[-1] > means[0] else 'fell'} from {first} to {last} "
            f"as {name} went from {label(setting.values[0])} to {label(setting.values[-1])}"
        )
    high, low = _extremes(values)
    most, least = measure.say(means[high], means[low])
    return (
        f"{measure.phrase} was highest ({most}) with {name} = {label(setting.values[high])}, and "
        f"lowest ({least}) with {name} = {label(setting.values[low])}"
    )


def _extremes(values: Values) -> tuple[int, int]:
    """The rows with the highest and the lowest mean."""
    means = mean(values, -1)
    if np.isnan(means).all():
        return 0, 0
    return int(np.nanargmax(means)), int(np.nanargmin(means))


def _evidence(values: Values) -> float:
    high, low = _extremes(values)
    return _z_score(values[high] - values[low])


def _z_score(differences: Values) -> float:
    """How far their sum is from 0, if each were as likely to have had the other sign.

    For yes/no outcomes this is McNemar's test. Unlike a t test, it is not fooled by a few
    differences that happen to be equal. One average difference is taken off the sum, which is the
    correction for continuity. Without it, four pairs would look clear in one sweep out of eight.
    """
    known = differences[np.isfinite(differences) & (differences != 0)]
    if not len(known):
        return 0.0
    known = known / np.abs(known).max()  # so that the squares cannot overflow
    corrected = max(abs(known.sum()) - np.abs(known).mean(), 0)
    return math.copysign(corrected / np.sqrt(known @ known), known.sum())


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) and math.isfinite(value) for value in values)
