"""Do the floating-task paper's claims hold on a table of trials?"""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Values
from analysis.checks import check_count, check_progress
from analysis.errors import InputError
from analysis.features.algorithm import Algorithm
from analysis.features.candidates import make_candidates
from analysis.features.columns import choose_columns
from analysis.features.examples import Examples, from_table, varying
from analysis.features.workers import in_parallel, settle_seed
from analysis.given_tables import as_table
from analysis.papers.licato.claims import CLAIMS, PAPER_EPOCHS, PAPER_EXAMPLES, READINGS
from analysis.papers.licato.resampling import (
    FEWEST_RESAMPLES,
    ROUNDS,
    interval,
    is_settled,
    run_resample,
)
from analysis.papers.licato.table import OUTCOMES, PROPERTIES
from analysis.progress import Progress
from analysis.tables import numeric_column, require_column

_VERDICT_COLUMNS = ["reading", "claim", "needs", "found", "low", "high", "resamples", "verdict"]


class Replication(NamedTuple):
    """What `replicate_floating` found. In both tables, `low` and `high` are a 95% interval.

    Attributes:
        verdicts: A row for each `reading` and `claim`. It gives what the claim `needs`, what was
            `found`, its `low` and `high`, the number of `resamples` and the `verdict`.
        wins: A row for each `reading`, `n_examples`, `epochs` and `feature`, with its `wins`,
            `low` and `high`. `plot_wins` draws it.
    """

    verdicts: pd.DataFrame
    wins: pd.DataFrame

    def __repr__(self) -> str:
        return self.verdicts.to_string(index=False)

    def _repr_html_(self) -> str:
        return self.verdicts.to_html(index=False)


def replicate_floating(
    trials: pd.DataFrame,
    *,
    iterations: int = 1000,
    resamples: int | None = None,
    seed: int | None = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Replication:
    """Check the three claims of Licato and others on a table of floating trials.

    The paper can be read in several ways, so each claim gets a verdict under each of `READINGS`.
    A verdict rests on a 95% interval, which comes from resamples. A resample draws as many objects
    from the table as it has, with replacement, and runs new iterations on them.

    Args:
        trials: A table with the columns `mass`, `area`, `red`, `green`, `blue` and `outcome`, and
            at least 20 rows without a gap.
        iterations: How many iterations to run at each number of examples and of epochs.
        resamples: How many resamples to draw, from 20 to 100,000. A 95% interval needs 39, so
            that many are always drawn. By default a reading gets 100, but from the 40th on it
            stops once its verdicts are clear.
        seed: The same seed gives the same result. None draws a new seed.
        n_jobs: How many processes share the work; -1 is one for each core. The result is the same.
        progress: A function that is called with the number of runs done, and the most that
            there may be.

    Returns:
        The verdicts, and the wins behind them.

    Raises:
        InputError: If a cell or an argument cannot be used, or a property never varies.
    """
    if resamples is not None:
        check_count("resamples", resamples, least=20, most=100_000)
    check_count("iterations", iterations, most=1_000_000)
    check_progress(progress)
    algorithms = _algorithms(_examples(as_table(trials)), settle_seed(seed))
    rounds = ROUNDS if resamples is None else [max(resamples, FEWEST_RESAMPLES)]
    runs = _run(algorithms, iterations, rounds, n_jobs, progress)

    verdicts, wins = [], []
    for reading, (observed, *resampled) in runs.items():
        for name, claim in CLAIMS.items():
            found, *others = _measures(name, runs[reading], iterations)
            low, high = interval(others)
            needs = f"{'>' if claim.above else '<'} {claim.threshold}"
            verdict = claim.verdict(low, high)
            verdicts.append((reading, name, needs, found, low, high, len(others), verdict))
        cells = pd.MultiIndex.from_product(
            [[reading], PAPER_EXAMPLES, PAPER_EPOCHS, PROPERTIES],
            names=["reading", "n_examples", "epochs", "feature"],
        ).to_frame(index=False)
        low, high = interval(resampled)
        wins.append(cells.assign(wins=observed.ravel(), low=low.ravel(), high=high.ravel()))
    table = pd.DataFrame(verdicts, columns=_VERDICT_COLUMNS).round(1)
    return Replication(table, pd.concat(wins, ignore_index=True))


def _examples(trials: pd.DataFrame) -> Examples:
    """The trials' examples, with the properties under the paper's names."""
    columns = choose_columns(trials, "outcome", [require_column(trials, p) for p in PROPERTIES])
    for name in columns.features:
        numeric_column(trials, name)  # refuses text
    examples = from_table(trials, columns)
    if (rows := len(examples.classes)) < max(PAPER_EXAMPLES):
        raise InputError(f"the paper's grid needs {max(PAPER_EXAMPLES)} full trials, not {rows}")
    if len(constant := examples.features.columns.difference(varying(examples.features).columns)):
        raise InputError(f"the claims need every feature to vary, but {constant[0]!r} does not")
    if not 1 < len(examples.labels) <= len(OUTCOMES):
        raise InputError(f"the task has three outcomes, but the table has {examples.labels}")
    return examples._replace(features=examples.features.set_axis(PROPERTIES, axis="columns"))


def _algorithms(examples: Examples, seed: int) -> dict[tuple[str, ...], Algorithm]:
    """Algorithm 1 for each group of readings that differ only in how they judge the networks."""
    algorithms = {}
    for options in READINGS.values():
        errors = {
            name: theirs.error
            for name, theirs in READINGS.items()
            if dataclasses.replace(theirs, error=options.error) == options
        }
        _, scaled, inputs = make_candidates(examples, "single", options)
        algorithms[tuple(errors)] = Algorithm(
            scaled, inputs, examples.classes, options, PAPER_EPOCHS, seed, list(errors.values())
        )
    return algorithms


def _run(
    algorithms: dict[tuple[str, ...], Algorithm],
    iterations: int,
    rounds: Sequence[int],
    n_jobs: int | None,
    progress: Progress | None,
) -> dict[str, list[Integers]]:
    """Each reading's wins by (examples, epochs, property): on the table, then on its resamples."""
    runs: dict[str, list[Integers]] = {reading: [] for reading in READINGS}
    unsettled, first = list(algorithms), 0

    def report(done: int, _: int) -> None:
        """Count the runs that a settled reading skips as done."""
        if progress:
            most = len(algorithms) * (rounds[-1] + 1)
            progress(most - len(unsettled) * (rounds[-1] + 1 - first) + done, most)

    for last in rounds:
        jobs = list(itertools.product(unsettled, range(first, last + 1)))
        arguments = [
            (algorithms[readings], number, PAPER_EXAMPLES, iterations) for readings, number in jobs
        ]
        results = in_parallel(run_resample, arguments, n_jobs, progress and report)
        for (readings, _), result in zip(jobs, results, strict=True):
            for reading, wins in zip(readings, result, strict=True):
                runs[reading].append(wins)
        unsettled = [
            readings
            for readings in unsettled
            if not all(
                is_settled(_measures(name, runs[reading][1:], iterations), claim.threshold)
                for reading in readings
                for name, claim in CLAIMS.items()
            )
        ]
        first = last + 1
    report(0, 0)
    return runs


def _measures(claim: str, runs: list[Integers], iterations: int) -> Values:
    return CLAIMS[claim].measure(np.array(runs) * 1000 / iterations)
