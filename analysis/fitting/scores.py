"""Compare models and baselines by how well they predict human ratings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.causal import Floats
from analysis.causal.frames import causal_table
from analysis.causal.names import BASELINES, MODELS
from analysis.checks import check_choice
from analysis.errors import InputError
from analysis.fitting.ratings import rated_conditions
from analysis.fitting.transform import best_fit, bootstrap, transformed

GROUP = ["study", "query", "scale"]  # rows are comparable only if they share all three
MAX_ROWS = 100_000
MAX_RESAMPLES = 100_000

_ROWS_FOR_A_FIT = 4  # a line and γ pass through any three
_ROWS_FOR_INTERVALS = 10
_NUMBERS = [
    *("gamma", "gamma_low", "gamma_high"),
    *("r", "r_low", "r_high"),
    *("r_diff", "r_diff_low", "r_diff_high"),
]


class RatingFit(NamedTuple):
    """`scores` has a row for each group and model; `points`, for each rating and model."""

    scores: pd.DataFrame
    points: pd.DataFrame


def fit_ratings(
    frame: pd.DataFrame,
    models: Sequence[str] = MODELS,
    *,
    rating: str | None = None,
    query: str | None = None,
    direction: str | None = None,
    by: Sequence[str] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float = 0.0,
    resamples: int = 2000,
    seed: int = 0,
) -> RatingFit:
    """Fit each model to the ratings through the power transform, each study apart.

    Support is fitted to structure ratings and strength to strength ratings. All models get the
    same rows: those that have a rating and a prediction from every one. The 95% intervals come
    from resampling those rows, and `r_diff` is a model's r minus that of the first model.

    Args:
        frame: The four counts and a `rating` or `rating_signed`; optionally `study`, `query`,
            `direction`, and `framing`, whose "bidirectional" makes a row's direction unknown.
        models: Priors and baselines, from `MODELS`.
        rating: Another column to take the ratings from.
        query, direction: Override the columns of those names.
        by: The columns that tell studies apart, if not `study`.
        alpha, beta, log_prior_odds: As in `causal_support`, for the priors that have them.
    """
    models = [check_choice("model", model, MODELS) for model in dict.fromkeys(_listed(models))]
    if not models:
        raise InputError("there must be at least one model to fit")
    if not 100 <= resamples <= MAX_RESAMPLES:
        raise InputError(f"resamples must be from 100 to {MAX_RESAMPLES:,}, not {resamples:,}")
    if len(frame) > MAX_ROWS:
        raise InputError(f"a fit is limited to {MAX_ROWS:,} rows; average each condition first")
    rows = rated_conditions(frame, rating, query, direction, None if by is None else _listed(by))
    if rows["rating"].isna().all():
        raise InputError("the table has no ratings to fit")
    rows = rows.assign(**{m: _predictions(rows, m, alpha, beta, log_prior_odds) for m in models})

    scores, points = [], []
    for _, group in rows.groupby(GROUP, sort=False):
        usable = group.dropna(subset=["rating", *models])
        numbers = _scores(usable, models, resamples, seed)
        labels = {**group[GROUP].iloc[0], "n": len(usable), "left_out": len(group) - len(usable)}
        for model, score in numbers.items():
            note = {"against": models[0], "caution": _caution(len(usable), score["r"])}
            scores.append(labels | {"model": model} | score | note)
            fitted = _on_rating_scale(usable[model], usable["rating"], score["gamma"])
            conditions = usable.drop(columns=models)
            points.append(conditions.assign(model=model, prediction=usable[model], fitted=fitted))
    return RatingFit(pd.DataFrame(scores), pd.concat(points, ignore_index=True))


def heading(scores: pd.DataFrame) -> str:
    """Say what was fitted to what in one group's scores."""
    first = scores.iloc[0]
    measure = "support" if first["query"] == "structure" else "strength"
    ratings = f"{first['n']} {first['scale']} {first['query']} ratings"
    return f"{first['study']}: the models' {measure} against {ratings}"


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _predictions(
    rows: pd.DataFrame, model: str, alpha: float | None, beta: float | None, log_prior_odds: float
) -> Floats:
    """What a model says of each row, pointing the way that the row's rating does."""
    is_structure = rows["query"] == "structure"
    if model not in BASELINES:
        alpha, beta = (None if model == "uniform" else alpha), (beta if model == "ss+" else None)
        table = causal_table(
            rows, prior=model, alpha=alpha, beta=beta, log_prior_odds=log_prior_odds
        )
        values = np.where(is_structure, table["support"], table["strength"])
        return values.round(12)  # or a small γ would blow the rounding error of a zero up
    table = causal_table(rows, prior="uniform")
    agreement = np.sign(table["delta_p"]) * np.where(rows["direction"] == "preventive", -1, 1)
    sign = np.where(is_structure & (rows["direction"] == "unknown"), 1, agreement)
    return np.asarray(sign * table[model].abs())


def _scores(
    rows: pd.DataFrame, models: list[str], resamples: int, seed: int
) -> dict[str, dict[str, float]]:
    scores = {model: dict.fromkeys(_NUMBERS, np.nan) for model in models}
    if len(rows) < _ROWS_FOR_A_FIT:
        return scores
    ratings = rows["rating"].to_numpy()
    resampled_r = {}
    for model, score in scores.items():
        values = rows[model].to_numpy()
        score["gamma"], score["r"] = best_fit(values, ratings)
        score["r_diff"] = score["r"] - scores[models[0]]["r"]
        if len(rows) >= _ROWS_FOR_INTERVALS:
            gamma, resampled_r[model] = bootstrap(values, ratings, resamples, seed)
            difference = resampled_r[model] - resampled_r[models[0]]
            for name, draws in ("gamma", gamma), ("r", resampled_r[model]), ("r_diff", difference):
                ends = pd.Series(draws).quantile([0.025, 0.975])
                score[f"{name}_low"], score[f"{name}_high"] = ends
    return scores


def _caution(rows: int, r: float) -> str | None:
    if rows < _ROWS_FOR_A_FIT:
        return f"too few rows to fit: it takes {_ROWS_FOR_A_FIT}"
    if np.isnan(r):
        return "no r where the predictions or the ratings do not vary"
    if rows < _ROWS_FOR_INTERVALS:
        return f"only {rows} rows, too few for intervals: a high r may be luck"
    return None


def _on_rating_scale(
    values: "pd.Series[float]", ratings: "pd.Series[float]", gamma: float
) -> Floats:
    """The transformed values with the ratings' mean and spread, so a negative r stays visible."""
    if np.isnan(gamma):
        return np.full(len(values), np.nan)
    curve = transformed(np.asarray(values), gamma)
    fitted: Floats = (curve - curve.mean()) / curve.std() * ratings.std(ddof=0) + ratings.mean()
    return fitted
