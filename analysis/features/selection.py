"""Count each feature's wins, at one setting or over a grid of them."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.checks import check_count
from analysis.errors import InputError
from analysis.features.candidates import Kind, make_candidates
from analysis.features.contest import Contest
from analysis.features.examples import Examples, from_arrays, from_table
from analysis.features.reading import Reading
from analysis.features.workers import in_parallel, settle_seed

PAPER_EXAMPLES = (5, 10, 20)
PAPER_EPOCHS = (2, 20)
MAX_STEPS = 10**12  # hours of work: more is taken for a slip


def select_features(
    X: pd.DataFrame | ArrayLike,
    y: ArrayLike,
    n_examples: int = 10,
    epochs: int = 20,
    iterations: int = 1000,
    seed: int | None = 0,
    *,
    candidates: Kind = "single",
    n_jobs: int | None = None,
    **reading: Any,
) -> pd.Series:
    """Run Algorithm 1 and return the wins of each column of `X`, which sum to `iterations`.

    In each iteration, every candidate gets a fresh network, which trains for `epochs` on the
    same `n_examples` rows. The one with the least error on those rows wins.

    Args:
        X: A table of numbers. A constant column wins nothing.
        y: The class of each row.
        seed: None draws one.
        candidates: The "single" columns, all "pairs" of them, or the columns together with
            their "constructed" ratios and products.
        n_jobs: As in joblib. It does not change the result.
        **reading: The choices that the paper leaves open: any field of `Reading`.

    >>> X = pd.DataFrame({"size": range(40), "noise": [3, 1, 4, 1, 5] * 8})
    >>> select_features(X, X["size"] > 19, n_examples=20).idxmax()
    'size'
    """
    examples, choices = from_arrays(X, y), Reading(**reading)
    wins = count_wins(
        examples, [n_examples], [epochs], iterations, seed, candidates, choices, n_jobs
    )
    return wins.set_index("feature")["wins"]


def feature_wins(
    table: pd.DataFrame,
    target: str = "outcome",
    features: Sequence[str] | None = None,
    *,
    n_examples: int | Iterable[int] = PAPER_EXAMPLES,
    epochs: int | Iterable[int] = PAPER_EPOCHS,
    iterations: int = 1000,
    seed: int | None = 0,
    candidates: Kind = "single",
    n_jobs: int | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Run `select_features` over a grid, by default the paper's.

    `features` defaults to `default_features(table, target)`. The result's columns are
    `n_examples, epochs, feature, wins`.
    """
    examples, choices = from_table(table, target, features), Reading(**reading)
    return count_wins(examples, n_examples, epochs, iterations, seed, candidates, choices, n_jobs)


def count_wins(
    examples: Examples,
    n_examples: int | Iterable[int],
    epochs: int | Iterable[int],
    iterations: int,
    seed: int | None,
    kind: Kind,
    reading: Reading,
    n_jobs: int | None,
) -> pd.DataFrame:
    sizes, epochs = _grid_axis("n_examples", n_examples), _grid_axis("epochs", epochs)
    check_count("iterations", iterations)
    if sizes[-1] > len(examples.classes):
        raise InputError(
            f"the table has only {len(examples.classes):,} rows, too few to draw {sizes[-1]:,} "
            "examples from. Add rows, or ask for fewer examples."
        )
    if unknown := [name for name in reading.ranges or () if name not in examples.features]:
        raise InputError(f"ranges names {unknown[0]!r}, which is not a feature")
    candidates = make_candidates(examples, kind, reading)
    steps = sum(sizes) * epochs[-1] * int(iterations) * len(candidates.names)
    if steps > MAX_STEPS:
        raise InputError(f"that is {steps:,} training steps; the limit is {MAX_STEPS:,}")

    contest = Contest(candidates, examples.classes, reading, epochs, settle_seed(seed))
    blocks = [block for size in sizes for block in contest.blocks(size, iterations)]
    wins = np.zeros((len(sizes), len(epochs), len(candidates.names)), dtype=int)
    for (size, *_), more in zip(blocks, in_parallel(contest.wins, blocks, n_jobs), strict=True):
        wins[sizes.index(size)] += more

    by_candidate = pd.DataFrame(wins.reshape(-1, wins.shape[-1]), columns=candidates.names)
    if kind != "pairs":  # put the constant columns back
        names = examples.features.columns.union(by_candidate.columns, sort=False)
        by_candidate = by_candidate.reindex(columns=names, fill_value=0)
    cells = itertools.product(sizes, epochs, by_candidate.columns)
    frame = pd.DataFrame(cells, columns=["n_examples", "epochs", "feature"])
    return frame.assign(wins=by_candidate.to_numpy().ravel())


def _grid_axis(name: str, values: int | Iterable[int]) -> list[int]:
    values = list(values) if isinstance(values, Iterable) else [values]
    if not values:
        raise InputError(f"{name} is empty")
    for value in values:
        check_count(name, value, most=10_000)
    return sorted(set(map(int, values)))
