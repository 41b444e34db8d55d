"""Compare models and baselines by how well they predict people's ratings."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.arrays import Values
from analysis.causal.priors import MAX_SLOPE, check_odds
from analysis.checks import check_choice, check_count
from analysis.errors import InputError
from analysis.fitting import estimates
from analysis.fitting.constants import FREE_PARAMETERS, MAX_ROWS, MODELS
from analysis.fitting.estimates import Estimate
from analysis.fitting.groups import Group, rated_groups
from analysis.fitting.intervals import Bootstrap
from analysis.fitting.models import Model, named_models
from analysis.fitting.ratings import rated_rows
from analysis.fitting.results import RatingFit
from analysis.fitting.sample import Resamples
from analysis.fitting.transform import standardised, transformed
from analysis.given_tables import as_table
from analysis.progress import Progress

MAX_CONDITIONS = 100_000  # in one group
MAX_CONDITIONS_FOR_ALPHA = 1000
MAX_RESAMPLES = 100_000
MAX_DRAWN_TABLES = 200_000_000  # over all the resamples of one group
TABLES_FOR_A_FIT = 4  # any three can be matched exactly. Fitting α needs one more.
TABLES_FOR_INTERVALS = 10

_NUMBERS = [
    f"{name}{end}" for name in ("gamma", "alpha", "r", "r_diff") for end in ("", "_low", "_high")
]


def fit_ratings(
    frame: pd.DataFrame,
    models: Sequence[str] = MODELS,
    *,
    conditions: pd.DataFrame | None = None,
    rating: str | None = None,
    rating_range: tuple[float, float] | None = None,
    participant: str | bool | None = None,
    query: str | None = None,
    direction: str | None = None,
    by: Sequence[str] | None = None,
    fit: Sequence[str] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float = 0.0,
    resamples: int = 2000,
    seed: int = 0,
    progress: Progress | None = None,
) -> RatingFit:
    """Find out how well each model predicts people's ratings.

    The ratings of each condition are averaged. A condition is one table of counts, asked about in
    one direction, in one experiment. Each model's predictions are then raised to the power γ that
    gives the highest correlation with those means. Each study is fitted separately. If any model
    cannot predict a condition, that condition is left out for all of them.

    Args:
        frame: A row for each condition, or for each participant and condition. A row has the four
            counts, and a `rating` or a `rating_signed`. It may also have a `participant`, `study`,
            `experiment`, `query`, `direction` and `framing`.
        models: The priors and baselines to compare, such as "ns", "ss alpha=10" and "power". The
            others are compared with the first.
        conditions: A table with the counts of each `condition`, such as `design_tables` returns.
            `frame` then needs no counts. It has a column `condition`, or else a column of ratings
            for each condition.
        rating: The column of ratings, if its name does not show it. A name with a star, such as
            "Q*", stands for several columns: one for each of the `conditions` if those are given
            and `frame` has no column `condition`, and otherwise one for each participant.
        rating_range: The lowest and highest possible rating. Any other counts as missing.
        participant: The column that says who answered, if its name does not show it. Give False
            if no column does.
        query: What people were asked, in place of the column `query`. "structure" (is there a
            link?) is fitted by support, and "strength" (how strong is it?) by strength.
        direction: What people were asked about, in place of the column `direction`: "generative",
            "preventive", "unknown" if they could answer either way, or "contingency" if each table
            was rated in the direction in which it points.
        by: The columns that split the ratings into separate fits. The default is `study`.
        fit: Give "alpha" to fit α as well, from 0 to 500. A model whose name includes an α keeps
            that α.
        alpha: How firmly the priors hold their expectation, in place of the published values.
        beta: How much "ss+" favours strong causes, in place of the published value.
        log_prior_odds: The log odds of a link before the data. They are added to support.
        resamples: How often the tables are drawn again for the 95% intervals, from 100 to 100,000.
        seed: The seed of those draws, which is 0 or more.
        progress: Called with the number of fits that are done, and their total.

    Returns:
        The scores of each model, and its prediction for each condition.

    Raises:
        InputError: A cell or an argument cannot be used, a rating looks like a code for a missing
            answer, the direction is unclear, or no study has 4 different tables (5 to fit α).
    """
    fits_alpha = bool([check_choice("fit", name, FREE_PARAMETERS) for name in _listed(fit or ())])
    if fits_alpha and alpha is not None:
        raise InputError(
            "alpha is either given or fitted, not both. To fix it for one model only, name that "
            "model as in 'ss alpha=5'"
        )
    check_odds(log_prior_odds)
    chosen = named_models(
        _listed(models), alpha=alpha, beta=beta, log_prior_odds=log_prior_odds, fit_alpha=fits_alpha
    )
    if not chosen:
        raise InputError(f"there must be at least one model to fit, out of {', '.join(MODELS)}")
    if fits_alpha and not any(model.fits_alpha for model in chosen):
        raise InputError("none of these models has an alpha to fit; add one such as ns")
    check_count("resamples", resamples, least=100, most=MAX_RESAMPLES)
    check_count("seed", seed, least=0)
    if len(frame := as_table(frame)) > MAX_ROWS:
        raise InputError(f"a fit is limited to {MAX_ROWS:,} rows, and the table has {len(frame):,}")

    rows = rated_rows(
        frame,
        conditions=None if conditions is None else as_table(conditions),
        rating=rating,
        rating_range=rating_range,
        participant=participant,
        query=query,
        direction=direction,
        by=None if by is None else _listed(by),
    )
    groups = list(rated_groups(rows, chosen))
    _check_sizes(groups, fits_alpha, resamples)
    scores, points = [], []
    for group in groups:
        for score, dots in _fit_group(group, chosen, resamples, seed):
            scores.append(score)
            points.append(dots)
            if progress:
                progress(len(scores), len(groups) * len(chosen))
    columns = {name: np.concatenate([dots[name] for dots in points]) for name in points[0]}
    return RatingFit(pd.DataFrame(scores), pd.DataFrame(columns))


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _check_sizes(groups: list[Group], fits_alpha: bool, resamples: int) -> None:
    least, tables = TABLES_FOR_A_FIT + fits_alpha, max(group.sizes["tables"] for group in groups)
    if tables < least:
        where = "no group has more than" if len(groups) > 1 else "these ratings are of"
        undefined = any(group.sizes["left_out"] for group in groups)
        raise InputError(
            f"Too few different tables of counts: a fit takes {least}, and {where} {tables}"
            f"{' once rows are left out for lack of a rating or a baseline' * undefined}. "
            "Any model can match so few, however many people rated them."
        )
    most = MAX_CONDITIONS_FOR_ALPHA if fits_alpha else MAX_CONDITIONS
    if (conditions := max(group.sizes["n"] for group in groups)) > most:
        what = "a fit of alpha" if fits_alpha else "a fit"
        raise InputError(f"{what} is limited to {most:,} conditions, and there are {conditions:,}")
    check_count(f"resamples of {tables:,} tables", resamples, most=MAX_DRAWN_TABLES // tables)


def _fit_group(
    group: Group, models: list[Model], resamples: int, seed: int
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """For each model, yield its row of `RatingFit.scores` and its part of `RatingFit.points`."""
    sample, tables = group.sample, group.sizes["tables"]
    first_r, first_bootstrap, draws = np.nan, None, None
    for model in models:
        score = dict.fromkeys([*_NUMBERS, "r_held_out"], np.nan)
        predictions, fitted = group.predictions[model.name], np.full(group.sizes["n"], np.nan)
        estimate = _estimate(model, group)
        if sample and estimate and not np.isnan(estimate.r):
            first_r = estimate.r if model is models[0] else first_r
            score |= {"gamma": estimate.gamma, "r": estimate.r, "r_diff": estimate.r - first_r}
            score["alpha"] = estimate.alpha if model.fits_alpha else model.alpha
            score["r_held_out"] = estimates.held_out_r(estimate.curves, sample)
            predictions, fitted = estimate.predictions, _on_rating_scale(estimate, sample.means)
            if tables >= TABLES_FOR_INTERVALS:
                draws = draws or Resamples(sample, resamples, seed)
                bootstrap = Bootstrap(estimate, draws)
                first_bootstrap = bootstrap if model is models[0] else first_bootstrap
                score["gamma_low"], score["gamma_high"] = bootstrap.gamma()
                score["alpha_low"], score["alpha_high"] = bootstrap.alpha()
                score["r_low"], score["r_high"] = bootstrap.r()
                if first_bootstrap:
                    score["r_diff_low"], score["r_diff_high"] = bootstrap.r_minus(first_bootstrap)
        notes = {"against": models[0].name, "caution": _caution(model, tables, score)}
        dots = {"model": np.full(len(fitted), model.name), "prediction": predictions}
        yield (
            group.labels | group.sizes | {"model": model.name} | score | notes,
            group.conditions | dots | {"fitted": fitted},
        )


def _estimate(model: Model, group: Group) -> Estimate | None:
    if not group.sample or group.sizes["tables"] < TABLES_FOR_A_FIT + model.fits_alpha:
        return None
    if not model.fits_alpha:
        return estimates.fit_gamma(group.predictions[model.name], group.sample)
    return estimates.fit_alpha(
        lambda alpha: model.at_alpha(alpha).predict(group.questions),
        group.sample,
        _highest_alpha(model),
    )


def _highest_alpha(model: Model) -> float:
    return min(estimates.MAX_ALPHA, MAX_SLOPE - (model.prior.beta if model.prior else 0))


def _caution(model: Model, tables: int, score: dict[str, float]) -> str | None:
    if tables < (least := TABLES_FOR_A_FIT + model.fits_alpha):
        return f"too few different tables to fit: it takes {least}"
    if np.isnan(score["r"]):
        return "no r where the predictions or the ratings do not vary"
    if tables < TABLES_FOR_INTERVALS:
        few = f"only {tables} different tables, too few for intervals"
        doubt = "the data do not bound alpha" if model.fits_alpha else "a high r may be luck"
        return f"{few}: {doubt}"
    if model.fits_alpha and not score["alpha_high"] < (most := _highest_alpha(model)):
        side = " from above" if score["alpha_low"] > 0 else ""
        return f"the data do not bound the alpha of {model.name}{side}; the search ends at {most:g}"
    return None


def _on_rating_scale(estimate: Estimate, ratings: Values) -> Values:
    """Give the predictions the ratings' mean and spread. A fitted line would hide a negative r."""
    curve = standardised(transformed(estimate.predictions, estimate.gamma))
    fitted: Values = ratings.mean() + curve * np.linalg.norm(ratings - ratings.mean())
    return fitted
