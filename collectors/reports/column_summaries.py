"""A few words and a small plot for each column of the trials."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from collectors.reports.words import counted, value_in_words

_BINS = 20
_MOST_LABELS = 6
_POINTS_IN_TRACE = 120


class Summary(NamedTuple):
    """What the report shows of one column. Heights and lengths are percentages.

    Attributes:
        about: The column's name, unit, role and description.
        words: Its range and mean, and how many values are missing.
        labels: For classes, each one's name, count and bar.
        histogram: For numbers, the height of each bin.
        trace: For numbers, the height at each stretch of the run, which shows any drift.
    """

    about: Mapping[str, Any]
    words: str
    labels: list[tuple[str, int, float]]
    histogram: list[float]
    trace: list[float]


def summarise(trials: pd.DataFrame) -> list[Summary]:
    columns = trials.attrs["about"]["columns"]
    return [_summary(about, trials[about["name"]]) for about in columns if about["name"] != "trial"]


def _summary(about: Mapping[str, Any], cells: pd.Series) -> Summary:
    if about["type"] in ("text", "boolean"):
        tally = cells.value_counts()
        labels = [
            (k if isinstance(k, str) else value_in_words(k), n, 100 * n / len(cells))
            for k, n in tally.head(_MOST_LABELS).items()
        ]
        more = f"{len(tally):,} different values." if len(tally) > _MOST_LABELS else ""
        return Summary(about, more + _missing(len(cells) - tally.sum()), labels, [], [])

    numbers = cells.to_numpy(float, na_value=np.nan)
    numbers = numbers[np.isfinite(numbers)]
    missing = _missing(len(cells) - len(numbers))
    if not len(numbers):
        return Summary(about, missing, [], [], [])
    low, high = numbers.min(), numbers.max()
    if not high / 2 > low / 2:
        return Summary(about, f"Always {low:.6g}.{missing}", [], [], [])
    shares = (numbers / 2 - low / 2) / (high / 2 - low / 2)  # halves cannot overflow
    counts, _ = np.histogram(shares, _BINS)
    stretches = np.array_split(shares, min(len(shares), _POINTS_IN_TRACE))
    mean = low * (1 - shares.mean()) + high * shares.mean()
    return Summary(
        about,
        f"From {low:.6g} to {high:.6g}, with a mean of {mean:.4g}.{missing}",
        [],
        (100 * counts / counts.max()).round(1).tolist(),
        [round(100 * stretch.mean(), 1) for stretch in stretches],
    )


def _missing(count: int) -> str:
    return f" Missing in {counted(count, 'trial')}." if count else ""
