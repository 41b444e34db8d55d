"""Turn a task's outcomes into numbers that can be averaged and compared between settings."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Values
from collectors.sweeps.grid import label

_MOST_LABELS = 6  # of an outcome that is text


class Measure(NamedTuple):
    """An outcome that is a number, or 100 for the trials with some outcome and 0 for the rest.

    Attributes:
        column: The description of the outcome's column.
        answer: The text or the True that is counted. It is None for a number.
        values: An axis for each varied setting, and a last one for the trials of all seeds.
            Trials at the same place on the last axis have the same seed and number.
        of_runs: Whether the last axis holds each run's mean, in place of its trials.
    """

    column: Mapping[str, Any]
    answer: str | bool | None
    values: Values
    of_runs: bool = False

    def by_run(self, seeds: int) -> "Measure":
        """The same measure, with one value for each run."""
        runs = self.values.reshape(*self.values.shape[:-1], seeds, -1)
        return self._replace(values=mean(runs, -1), of_runs=True)

    @property
    def heading(self) -> str:
        name = self.column["name"]
        if self.answer is None:
            return f"mean {name}"
        return f"{name} (%)" if self.answer is True else f"{name}: {self.answer} (%)"

    @property
    def phrase(self) -> str:
        name = self.column["name"]
        if self.answer is None:
            return f"the mean {name}"
        if self.answer is True:
            return f"the share of trials with “{name}”"
        return f"the share of trials whose {name} was “{self.answer}”"

    def say(self, first: float, second: float) -> tuple[str, str]:
        """Two amounts in words, with enough digits to tell them apart."""
        for extra in range(12):
            if (said := self._say(first, extra)) != (other := self._say(second, extra)):
                break
        return said, other

    def _say(self, amount: float, extra_digits: int) -> str:
        if self.answer is not None:
            return f"{amount:.{extra_digits}f}%"
        rounded = float(f"{amount:.{3 + extra_digits}g}")
        return f"{rounded:,.15g} {self.column['unit']}".strip()


def measures_of(
    trials: pd.DataFrame, columns: Sequence[Mapping[str, Any]], shape: Sequence[int]
) -> list[Measure]:
    """`trials` are in the order of the runs, and `shape` has each setting's number of values."""
    outcomes = [column for column in columns if column["role"] == "outcome"]
    sensed = [c for c in columns if c["kind"] == "sensed" and c["role"] != "bookkeeping"]
    return [
        Measure(column, answer, np.where(np.isfinite(values), values, np.nan).reshape(*shape, -1))
        for column in outcomes or sensed
        for answer, values in _as_numbers(trials[column["name"]], column["type"])
    ]


def summary_table(
    varied: Mapping[str, Sequence[Any]], measures: Sequence[Measure], trials_each: int
) -> pd.DataFrame:
    """A row for each combination, in the order of the runs."""
    cells = [[v if _is_plain(v) else label(v) for v in values] for values in varied.values()]
    table = pd.DataFrame(itertools.product(*cells), columns=[*varied])
    table["trials"] = trials_each
    for measure in measures:
        table[measure.heading] = mean(measure.values, -1).ravel()
    return table


def mean(values: Values, axis: int) -> Values:
    """The mean of the values that are not missing. It is NaN, without a warning, if all are."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(np.nansum(values, axis) / np.isfinite(values).sum(axis))


def _as_numbers(cells: pd.Series, kind: str) -> Iterator[tuple[str | bool | None, Values]]:
    if kind in ("number", "integer"):
        yield None, cells.to_numpy(float, na_value=np.nan)
        return
    answers = [True] if kind == "boolean" else sorted(cells.value_counts().index[:_MOST_LABELS])
    for answer in answers:
        yield answer, np.where(cells.isna(), np.nan, 100.0 * cells.isin([answer]))


def _is_plain(value: object) -> bool:
    return isinstance(value, int | float | str)
