"""Do the floating-task paper's claims hold on a table of trials?"""

import dataclasses
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.checks import check_count
from analysis.errors import InputError
from analysis.features.algorithm import Algorithm, Integers
from analysis.features.candidates import make_candidates
from analysis.features.columns import choose_columns
from analysis.features.examples import Examples, from_table, varying
from analysis.features.workers import generator, in_parallel, settle_seed
from analysis.papers.licato.claims import CLAIMS, PAPER_EPOCHS, PAPER_EXAMPLES, READINGS
from analysis.papers.licato.table import OUTCOMES, PROPERTIES
from analysis.progress import Progress
from analysis.tables import numeric_column, require_column

_SETTINGS = pd.MultiIndex.from_product(
    [PAPER_EXAMPLES, PAPER_EPOCHS], names=["n_examples", "epochs"]
)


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
    progress: Progress | None = None,
) -> Replication:
    """Run the paper's grid under each of `READINGS`, and judge each of `CLAIMS`.

    Each resample draws the objects again, with replacement, and runs new iterations on them:
    which objects were made moves the wins far more than the iterations' luck does.

    Args:
        trials: The columns `mass, area, red, green, blue, outcome`, with 20 full rows or more.
        iterations: At each setting of the grid.
        resamples: How many sets of objects the intervals rest on; at least 20.
        seed: None draws one.
        n_jobs: As in joblib. It does not change the result.
        progress: Is told how many resamples are done, and of how many.

    Raises:
        InputError: If a cell or an argument cannot be used, or a property never varies.
    """
    check_count("resamples", resamples, least=20, most=100_000)
    check_count("iterations", iterations, most=1_000_000)
    examples, seed = _examples(trials), settle_seed(seed)
    observed = _run_readings(examples, iterations, seed)
    pieces = [(examples, iterations, seed, number) for number in range(resamples)]
    resampled = in_parallel(_resample, pieces, n_jobs, progress)

    verdicts = []
    for at, reading in enumerate(READINGS):
        runs = [
            pd.DataFrame(run[at] * 1000 / iterations, _SETTINGS, PROPERTIES)
            for run in (observed, *resampled)
        ]
        for name, claim in CLAIMS.items():
            found, *others = map(claim.measure, runs)
            low, high = _interval(others)
            needs = f"{'>' if claim.above else '<'} {claim.threshold}"
            verdicts.append((reading, name, needs, found, low, high, claim.verdict(low, high)))
    columns = ["reading", "claim", "needs", "found", "low", "high", "verdict"]
    low, high = _interval(resampled)
    cells = pd.MultiIndex.from_product(
        [list(READINGS), PAPER_EXAMPLES, PAPER_EPOCHS, PROPERTIES],
        names=["reading", *_SETTINGS.names, "feature"],
    ).to_frame(index=False)
    wins = cells.assign(wins=observed.ravel(), low=low.ravel(), high=high.ravel())
    return Replication(pd.DataFrame(verdicts, columns=columns).round(1), wins)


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


def _interval(resampled: list[float] | list[Integers]) -> np.ndarray:
    return np.quantile(np.array(resampled), [0.025, 0.975], axis=0, method="weibull")


def _resample(examples: Examples, iterations: int, seed: int, number: int) -> Integers:
    rng = generator(seed, number)
    rows = rng.integers(len(examples.classes), size=len(examples.classes))
    drawn = Examples(examples.features.take(rows), examples.classes[rows], examples.labels)
    return _run_readings(drawn, iterations, int(rng.integers(2**63)))


def _run_readings(examples: Examples, iterations: int, seed: int) -> Integers:
    """The wins by (reading, setting, property). Readings that train alike share their networks."""
    wins: dict[str, Integers] = {}
    for name, options in READINGS.items():
        if name in wins:
            continue
        errors = {
            other: theirs.error
            for other, theirs in READINGS.items()
            if dataclasses.replace(theirs, error=options.error) == options
        }
        candidates = make_candidates(examples, "single", options)
        algorithm = Algorithm(
            candidates, examples.classes, options, PAPER_EPOCHS, seed, list(errors.values())
        )
        # A property may be constant in a resample, and then it wins nothing.
        counted = np.zeros((len(errors), len(_SETTINGS), len(PROPERTIES)), dtype=np.intp)
        varied = examples.features.columns.isin(candidates.names)
        run = algorithm.run(PAPER_EXAMPLES, iterations)
        counted[..., varied] = run.reshape(len(errors), len(_SETTINGS), -1)
        wins |= zip(errors, counted, strict=True)
    return np.array([wins[name] for name in READINGS])
