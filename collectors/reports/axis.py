"""A chart's axis. Places are percentages, so a chart fits any width and its text keeps its size."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

_MOST_TICKS = 6
_MARGIN = 0.05


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[float]

    @classmethod
    def around(cls, values: Iterable[float], ticks: Sequence[float] | None = None) -> Self:
        """Leave a margin about the values. Without `ticks`, round numbers are chosen."""
        low, *_, high = sorted([*values] * 2)
        margin = _MARGIN * ((high - low) or abs(high) or 1)
        low, high = low - margin, high + margin
        return cls(low, high, ticks or _round_numbers(low, high))

    def across(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def down(self, value: float) -> float:
        return round(100 - self.across(value), 2)


def _round_numbers(low: float, high: float) -> list[float]:
    least_step = (high - low) / _MOST_TICKS
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(n * power for n in (1, 2, 5, 10, 20) if n * power > least_step)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
