"""Do the floating-task paper's claims hold on a table of trials?"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.checks import check_count
from analysis.errors import InputError
from analysis.features.examples import COLOURS, OUTCOMES, PROPERTIES, Examples, from_table
from analysis.features.reading import Reading
from analysis.features.selection import PAPER_EPOCHS, PAPER_EXAMPLES, count_wins
from analysis.features.workers import generator, in_parallel, settle_seed

READINGS = {
    "same scale": Reading(),
    # Mass and area in the paper's range, but colours as Unity stores them.
    "mixed scales": Reading(
        ranges={"mass": (1, 255), "area": (1, 255)}, learning_rate=0.1, weight_range=0.01
    ),
    "misclassified": Reading(error="misclassified"),
}


class Claim(NamedTuple):
    """`measure` is given wins per 1,000, with a row for each setting and a column per feature."""

    text: str
    measure: Callable[[pd.DataFrame], float]
    threshold: float
    above: bool

    def verdict(self, low: float, high: float) -> str:
        if low <= self.threshold <= high:
            return "undecided"
        return "holds" if (low > self.threshold) == self.above else "fails"


def _least_physical_wins(wins: pd.DataFrame) -> float:
    return float((wins["mass"] + wins["area"]).min())


def _mean_colour_wins(wins: pd.DataFrame) -> float:
    return float(wins[list(COLOURS)].sum(axis="columns").mean())


def _lesser_growth_of_gap(wins: pd.DataFrame) -> float:
    gap = (wins["mass"] - wins["area"]).abs()
    trends = (gap.groupby(level=axis).mean() for axis in ("n_examples", "epochs"))
    return float(min(trend.iloc[-1] - trend.iloc[0] for trend in trends))


CLAIMS = {
    "a": Claim(
        "Mass and area win nearly always: together over 900 in 1,000 at their worst setting.",
        _least_physical_wins,
        threshold=900,
        above=True,
    ),
    "b": Claim(
        "A colour wins less than once in 1,000: all three together, averaged over the settings.",
        _mean_colour_wins,
        threshold=1,
        above=False,
    ),
    "c": Claim(
        "The gap between mass and area grows with examples and with epochs: "
        "the lesser of the two changes is over 0.",
        _lesser_growth_of_gap,
        threshold=0,
        above=True,
    ),
}


class Replication(NamedTuple):
    """`low` and `high` bound the middle 95% of the resamples."""

    verdicts: pd.DataFrame  # reading, claim, needs, found, low, high, verdict
    wins: pd.DataFrame  # reading, n_examples, epochs, feature, wins, low, high: for `plot_wins`


def replicate_floating(
    trials: pd.DataFrame,
    *,
    iterations: int = 1000,
    resamples: int = 100,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> Replication:
    """Run the paper's grid under each of `READINGS`, and judge each of `CLAIMS`.

    Each resample draws the objects again, with replacement, and runs new iterations on them:
    which objects were made moves the wins far more than the iterations' luck does.
    """
    examples, seed = check_trials(trials, resamples), settle_seed(seed)
    observed = _run_readings(examples, iterations, seed)
    pieces = ((examples, iterations, seed, number) for number in range(resamples))
    resampled = in_parallel(_resample, pieces, n_jobs)

    verdicts = []
    for reading in READINGS:
        runs = [run[reading].unstack() * 1000 / iterations for run in (observed, *resampled)]
        for name, claim in CLAIMS.items():
            found, *others = map(claim.measure, runs)
            low, high = _interval(others)
            needs = f"{'>' if claim.above else '<'} {claim.threshold}"
            verdicts.append((reading, name, needs, found, low, high, claim.verdict(low, high)))
    columns = ["reading", "claim", "needs", "found", "low", "high", "verdict"]
    low, high = _interval(resampled)
    wins = observed.reset_index().assign(low=low, high=high)
    return Replication(pd.DataFrame(verdicts, columns=columns).round(1), wins)


def check_trials(trials: pd.DataFrame, resamples: int) -> Examples:
    """Refuse now what would stop the run."""
    check_count("resamples", resamples, least=20, most=100_000)
    examples = from_table(trials, "outcome", PROPERTIES)
    if len(constant := examples.features.columns.difference(examples.varying().columns)):
        raise InputError(f"the claims need every feature to vary, but {constant[0]!r} does not")
    if len(examples.labels) > len(OUTCOMES):
        raise InputError(f"the task has three outcomes, but the table has {examples.labels}")
    if len(trials) < max(PAPER_EXAMPLES):
        raise InputError(f"the grid needs {max(PAPER_EXAMPLES)} trials, not {len(trials)}")
    return examples


def _interval(resampled: list[float] | list[pd.Series]) -> np.ndarray:
    return np.quantile(np.array(resampled), [0.025, 0.975], axis=0, method="weibull")


def _resample(examples: Examples, iterations: int, seed: int, number: int) -> pd.Series:
    rng = generator(seed, number)
    rows = rng.integers(len(examples.classes), size=len(examples.classes))
    drawn = Examples(examples.features.take(rows), examples.classes[rows], examples.labels)
    return _run_readings(drawn, iterations, int(rng.integers(2**63)))


def _run_readings(examples: Examples, iterations: int, seed: int) -> pd.Series:
    grids = {
        name: count_wins(
            examples, PAPER_EXAMPLES, PAPER_EPOCHS, iterations, seed, "single", reading, n_jobs=1
        ).set_index(["n_examples", "epochs", "feature"])["wins"]
        for name, reading in READINGS.items()
    }
    return pd.Series(pd.concat(grids, names=["reading"]))
