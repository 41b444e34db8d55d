"""Count each feature's wins, at one setting or over a grid of them."""

from __future__ import annotations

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
MAX_STEPS = 10**12  # this is hours of work, so more is probably a typing mistake
_MOST_ON_AN_AXIS = 10_000  # examples, or epochs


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
    """Find which column best predicts the outcome, by Licato and others' Algorithm 1.

    In each iteration, every column gets a new neural network that sees only that column. The
    networks all learn from the same few rows. The one with the least error on those rows wins.

    Args:
        X: A table of numbers or labels, without gaps. A constant column wins nothing.
        y: The outcome of each row.
        n_examples: How many rows each network learns from, from 1 to 10,000.
        epochs: How many times it goes through those rows, from 1 to 10,000.
        iterations: How many times the candidates compete. Each time, one of them wins.
        seed: The same seed gives the same result. None draws a new seed.
        candidates: What competes. It is each "single" column, all "pairs" of columns, or the
            columns together with their "constructed" ratios and products.
        n_jobs: How many processes share the work; -1 is one for each core. The result is the same.
        **options: Any attribute of `analysis.features.Options`, such as `learning_rate=0.1`.

    Returns:
        The number of wins of each candidate. They add up to `iterations`.

    Raises:
        InputError: If a cell or an argument cannot be used, or there is nothing to predict.

    Examples:
        >>> X = pd.DataFrame({"size": range(40), "noise": [3, 1, 4, 1, 5] * 8})
        >>> select_features(X, X["size"] > 19, n_examples=20).idxmax()
        'size'
    """
    check_count("n_examples", n_examples, most=_MOST_ON_AN_AXIS)
    check_count("epochs", epochs, most=_MOST_ON_AN_AXIS)
    examples, choices = from_arrays(X, y), Options.from_keywords(options)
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
    """Run Algorithm 1 on a table, at several numbers of examples and of epochs.

    `select_features` describes the algorithm, and `choose_columns` shows which columns are used.

    Args:
        table: A row for each example. Rows that lack the target or a feature are left out.
        target: The column of outcomes. By default it is the column `outcome`, or else the one that
            an export marks as its outcome.
        features: The columns that may predict the outcome. By default these are all that suit.
        count: The column that says how many examples each row stands for. False says that each
            row is one example. By default, a table that seems to have such a column is refused
            with a question.
        n_examples: How many rows each network learns from: a number, or a list of them. The
            default is 5, 10 and 20, as far as the table has enough rows.
        epochs: How many times a network goes through its rows: a number, or a list of them.
        iterations: How many times the candidates compete. Each time, one of them wins.
        seed: The same seed gives the same result. None draws a new seed.
        candidates: What competes. It is each "single" column, all "pairs" of columns, or the
            columns together with their "constructed" ratios and products.
        n_jobs: How many processes share the work; -1 is one for each core. The result is the same.
        progress: A function that is called with the number of pieces of work done, and of all.
        **options: Any attribute of `analysis.features.Options`, such as `learning_rate=0.1`.

    Returns:
        A table with the columns `n_examples`, `epochs`, `feature` and `wins`, which `plot_wins`
        draws. Its `attrs["left_out"]` gives the reason for each column that was not used, and
        `attrs["rows_left_out"]` counts the rows that had gaps.

    Raises:
        InputError: If a cell or an argument cannot be used, or there is nothing to predict.
    """
    table = as_table(table)
    table = one_row_each(table, count, target_of(table, target))
    columns, chosen = choose_columns(table, target, features), Options.from_keywords(options)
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
    values = (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
    if not values:
        raise InputError(f"{name} is empty")
    for value in values:
        check_count(name, value, most=_MOST_ON_AN_AXIS)
    return sorted(set(map(int, values)))
