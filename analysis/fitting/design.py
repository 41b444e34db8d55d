"""Choose the tables of counts on which ratings would best tell two models apart.

A fit stretches and bends a model's predictions, so a mere difference in size tells nothing. We
pretend that one model's predictions are the ratings, and fit the other model to them. The best
tables leave the largest sum of squared errors. This is the T-optimal design of Atkinson and
Fedorov (1975). Nobody knows which model is right, or what γ people have. So we average the
logarithm of that sum over both models and over several values of γ.
"""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Values
from analysis.causal import BASELINES, COUNTS, Counts, baselines
from analysis.checks import check_choice, check_count
from analysis.errors import InputError
from analysis.fitting.constants import DESIGN_DIRECTIONS, QUERIES
from analysis.fitting.models import Model, Questions, named_models
from analysis.fitting.scores import TABLES_FOR_A_FIT
from analysis.fitting.transform import GAMMAS, best_fit, transformed
from analysis.progress import Progress

MAX_CASES = 10_000  # in one group of a table
MAX_SIZES = 8
MAX_TABLES = 100

_MOST_STEPS = 32  # a larger group's number of effects goes from none to all in this many steps
_RIVAL_GAMMAS = GAMMAS[::2]
_PEOPLES_GAMMAS = GAMMAS[[26, 38, 50, 62]]  # about 1/3, 0.6, 1 and 1.7
_EXCHANGE_ROUNDS = 3
_SAME = 1 - 1e-9  # an r above this is 1, apart from rounding error


def design_tables(
    models: Sequence[str] = ("ns", "uniform"),
    sizes: int | Sequence[int] = (8, 16),
    *,
    tables: int = 12,
    query: str = "structure",
    direction: str = "generative",
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Choose the tables of counts on which people's ratings would best tell two models apart.

    Args:
        models: Two priors or baselines, named as for `fit_ratings`.
        sizes: Up to 8 sample sizes to choose from, each from 1 to 10,000. A table has that many
            cases with the cause, and as many without it.
        tables: How many different tables to choose, from 4 to 100.
        query: What people will be asked: "structure" (is there a link?) or "strength".
        direction: What they will be asked about: "generative", "preventive", or "unknown" if they
            can answer either way. "both" mixes generative and preventive tables.
        progress: Called with the number of steps that are done, and their total.

    Returns:
        A row for each condition, with its `direction`, `query`, counts and both models'
        predictions. Add a column `rating`, and you can give it to `fit_ratings`.

    Raises:
        InputError: An argument is out of range, or the two models agree on all tables of those
            sizes.

    Examples:
        >>> list(design_tables(["ns", "power"], 8, tables=10).columns[-3:])
        ['e0_c0', 'ns', 'power']
    """
    rivals = named_models([models] if isinstance(models, str) else models)
    if len(rivals) != 2:
        raise InputError(
            f"a design sets two different models against each other, not {len(rivals)}"
        )
    check_count("tables", tables, least=TABLES_FOR_A_FIT, most=MAX_TABLES)
    candidates = _candidates(sizes, check_choice("query", query, QUERIES), direction)
    if len(candidates.directions) < tables:
        raise InputError(
            f"those sizes give only {len(candidates.directions)} usable tables, not {tables}; "
            "ask for fewer, or add a larger size"
        )
    predictions = np.array([model.predict(candidates) for model in rivals])
    _check_differ(rivals, predictions)

    chosen = _search(predictions, tables, progress)
    rows = {
        "condition": np.arange(1, tables + 1),
        "direction": candidates.directions[chosen],
        "query": query,
        **dict(zip(COUNTS, candidates.tables[:, chosen], strict=True)),
        **{model.name: values[chosen] for model, values in zip(rivals, predictions, strict=True)},
    }
    return pd.DataFrame(rows)


def _candidates(sizes: int | Sequence[int], query: str, direction: str) -> Questions:
    """Every table that agrees with its direction, and on which all baselines are defined."""
    sizes = list(dict.fromkeys(np.array(sizes, object).ravel()))
    check_count("the number of sizes", len(sizes), most=MAX_SIZES)
    for size in sizes:
        check_count("a size", size, most=MAX_CASES)
    every = np.hstack([_tables_of(size) for size in sorted(sizes)])
    check_choice("direction", direction, DESIGN_DIRECTIONS)
    tables, directions = [], []
    for way in ("generative", "preventive") if direction == "both" else [direction]:
        measures = baselines(every, way)
        usable = ~np.isnan([measures[name] for name in BASELINES]).any(axis=0)
        usable &= (way == "unknown") | (measures["power"] >= 0)
        tables.append(every[:, usable])
        directions += [way] * usable.sum()
    return Questions(np.hstack(tables), np.array(directions), query)


def _tables_of(size: int) -> Counts:
    effects = np.unique(np.linspace(0, size, _MOST_STEPS + 1).round().astype(np.int64))
    c, a = np.array(list(itertools.product(effects, effects))).T
    return np.array([a, size - a, c, size - c])


def _check_differ(models: list[Model], predictions: Values) -> None:
    if not best_fit(predictions[0], predictions[1])[1] < _SAME:
        raise InputError(
            f"{models[0].name} and {models[1].name} predict the same of all these tables, once "
            "their predictions are fitted to a rating scale. No ratings can tell the two apart"
        )


def _search(predictions: Values, count: int, progress: Progress | None) -> list[int]:
    """Add the best table until there are enough, then try to swap each for a better one."""
    separation = _Separation(predictions)
    # Any three tables can be fitted exactly, so the search needs four to start from. It takes those
    # that both models rank lowest and highest, and the two on which they disagree most.
    ranks = predictions.argsort(axis=1).argsort(axis=1)
    lead, level = ranks[0] - ranks[1], ranks.sum(axis=0)
    starts = level.argmin(), level.argmax(), lead.argmin(), lead.argmax()
    chosen = list(dict.fromkeys(map(int, starts)))
    while len(chosen) < count:
        chosen.append(separation.best_addition(chosen))
        if progress:
            progress(len(chosen), count * (1 + _EXCHANGE_ROUNDS))
    for done in range(1, 1 + _EXCHANGE_ROUNDS):
        before = set(chosen)
        for step in range(count):
            chosen = [*chosen[1:], separation.best_addition(chosen[1:])]
            if progress:
                progress(count * done + step + 1, count * (1 + _EXCHANGE_ROUNDS))
        if set(chosen) == before:
            break
    return sorted(chosen)


class _Separation:
    """Scores sets of tables by how badly each model fits the ratings that the other predicts."""

    def __init__(self, predictions: Values) -> None:
        self._ratings = transformed(predictions[:, None], _PEOPLES_GAMMAS[:, None])
        self._curves = transformed(predictions[::-1, None], _RIVAL_GAMMAS[:, None])

    def best_addition(self, chosen: list[int]) -> int:
        score = np.zeros(self._ratings.shape[-1])
        for all_ratings, curves in zip(self._ratings, self._curves, strict=True):
            x, x_new = _about_the_mean(curves, chosen)
            x_squares = np.vecdot(x, x)[:, None] + x_new**2 + 1e-30
            for y, y_new in zip(*_about_the_mean(all_ratings, chosen), strict=True):
                # The fitted line may not slope down, so a negative product counts as 0.
                products = np.maximum((x @ y)[:, None] + x_new * y_new, 0)
                errors = y @ y + y_new**2 - (products**2 / x_squares).max(axis=0)
                score += np.log(np.maximum(errors, 1e-14))
        score[chosen] = -np.inf
        return int(score.argmax())


def _about_the_mean(values: Values, chosen: list[int]) -> tuple[Values, Values]:
    """Subtract the chosen tables' mean, from their own values and from every candidate's.

    A candidate's value is also scaled, to allow for how it would move the mean. Its square is then
    exactly what it would add to the sum of squares.
    """
    mean = values[:, chosen].mean(axis=1, keepdims=True)
    return values[:, chosen] - mean, (values - mean) * np.sqrt(len(chosen) / (len(chosen) + 1))
