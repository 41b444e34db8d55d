"""Count each feature's wins, at one setting or over a grid of them."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from analysis.causal.frequencies import one_row_each
from analysis.checks import check_count
from analysis.errors import InputError
from analysis.features.algorithm import Algorithm
from analysis.features.candidates import Kind, make_candidates
from analysis.features.columns import choose_columns, target_of
from analysis.features.examples import Examples, from_arrays, from_table
from analysis.features.options import Options
from analysis.features.workers import settle_seed
from analysis.given_tables import as_table
from analysis.progress import Progress

DEFAULT_EXAMPLES = (5, 10, 20)
DEFAULT_EPOCHS = (2, 20)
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
    **options: Any,
) -> pd.Series:
    """Run Algorithm 1 and return the wins of each column of `X`, which sum to `iterations`.

    In each iteration, every candidate gets a fresh network, which trains for `epochs` on the
    same `n_examples` rows. The one with the least error on those rows wins.

    Args:
        X: A table of numbers or labels, without gaps. A constant column wins nothing.
        y: The class of each row.
        n_examples: How many rows each network learns from.
        epochs: How often it goes through them.
        iterations: How many wins there are to share out.
        seed: None draws one.
        candidates: The "single" columns, all "pairs" of them, or the columns together with
            their "constructed" ratios and products.
        n_jobs: As in joblib. It does not change the result.
        **options: Any field of `Options`.

    Raises:
        InputError: If a cell or an argument cannot be used, or there is nothing to predict.

    >>> X = pd.DataFrame({"size": range(40), "noise": [3, 1, 4, 1, 5] * 8})
    >>> select_features(X, X["size"] > 19, n_examples=20).idxmax()
    'size'
    """
    examples, choices = from_arrays(X, y), Options(**options)
    wins = _count_wins(
        examples, [n_examples], [epochs], iterations, seed, candidates, choices, n_jobs
    )
    return wins.set_index("feature")["wins"]


def feature_wins(
    table: pd.DataFrame,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    count: str | bool | None = None,
    n_examples: int | Iterable[int] | None = None,
    epochs: int | Iterable[int] = DEFAULT_EPOCHS,
    iterations: int = 1000,
    seed: int | None = 0,
    candidates: Kind = "single",
    n_jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Run `select_features` on a table, at each number of examples and of epochs.

    Args:
        table: A row for each example. Rows that lack the target or a feature are left out.
        target, features: As for `choose_columns`.
        count: The column that says how many examples a row stands for. False says that none does.
            By default a table that looks like frequencies raises an error that asks.
        n_examples: By default 5, 10 and 20, as far as the table has rows for them.
        progress: Is told how many blocks of iterations are done, and of how many.
        epochs, iterations, seed, candidates, n_jobs, **options: As for `select_features`.

    Returns:
        The columns `n_examples, epochs, feature, wins`. In its `attrs`, `left_out` has the reason
        for each column that was not used, and `rows_left_out` counts the rows.

    Raises:
        InputError: If a cell or an argument cannot be used, or there is nothing to predict.
    """
    table = as_table(table)
    table = one_row_each(table, count, target_of(table, target))
    columns, chosen = choose_columns(table, target, features), Options(**options)
    examples = from_table(table, columns)
    rows = len(examples.classes)
    if n_examples is None:
        n_examples = [size for size in DEFAULT_EXAMPLES if size <= rows] or DEFAULT_EXAMPLES[0]
    wins = _count_wins(
        examples, n_examples, epochs, iterations, seed, candidates, chosen, n_jobs, progress
    )
    wins.attrs = {"left_out": columns.left_out, "rows_left_out": len(table) - rows}
    return wins


def _count_wins(
    examples: Examples,
    n_examples: int | Iterable[int],
    epochs: int | Iterable[int],
    iterations: int,
    seed: int | None,
    kind: Kind,
    options: Options,
    n_jobs: int | None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    if len(examples.labels) == 1:
        only = examples.labels[0]
        raise InputError(f"there is only one class, {only!r}, so there is nothing to predict")
    if examples.features.empty:
        raise InputError("the table has no feature to predict the outcome from")
    sizes, epochs = _grid_axis("n_examples", n_examples), _grid_axis("epochs", epochs)
    check_count("iterations", iterations)
    if sizes[-1] > len(examples.classes):
        raise InputError(
            f"the table has only {len(examples.classes):,} rows, too few to draw {sizes[-1]:,} "
            "examples from. Add rows, or ask for fewer examples."
        )
    if unknown := [name for name in options.ranges or () if name not in examples.features]:
        raise InputError(f"ranges names {unknown[0]!r}, which is not a feature")
    candidates = make_candidates(examples, kind, options)
    steps = sum(sizes) * epochs[-1] * int(iterations) * len(candidates.names)
    if steps > MAX_STEPS:
        raise InputError(f"that is {steps:,} training steps; the limit is {MAX_STEPS:,}")

    seed = settle_seed(seed)
    algorithm = Algorithm(
        candidates.scaled,
        candidates.inputs,
        examples.classes,
        options,
        epochs,
        seed,
        [options.error],
    )
    [wins] = algorithm.run(sizes, iterations, n_jobs, progress)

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
