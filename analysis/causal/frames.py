"""Data frames of counts, or of trials, in; the same rows with their results out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.causal.baselines import baselines
from analysis.causal.counts import Counts, as_counts
from analysis.causal.evidence import weigh
from analysis.causal.names import BASELINES, COUNTS, DIRECTIONS, PRIORS
from analysis.causal.priors import Floats, Prior, check_odds, named_prior
from analysis.checks import check_choice
from analysis.errors import InputError, cell_name
from analysis.tables import find_column, numeric_column

Codes = NDArray[np.intp]  # for each row, a position in a list of choices

_NO, _YES = ("0", "false", "no", "absent"), ("1", "true", "yes", "present")


def causal_table(
    frame: pd.DataFrame,
    direction: str | None = None,
    prior: str | None = None,
    *,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float = 0.0,
    interval: bool = False,
) -> pd.DataFrame:
    """Return the rows of `frame` with their support, strength and baselines.

    `frame` has the four counts as columns, and perhaps a `direction` and a `prior`, which the
    arguments of those names override. The other arguments are those of `causal_support`;
    `interval` adds the ends of strength's 95% interval. `strength_is` tells an estimate from a
    modelled judgement, and prior odds other than even get a column. An input column that a result
    would replace is kept as `input_<name>`.
    """
    check_odds(log_prior_odds)
    tables = counts_of(frame)
    directions = choices_of(frame, "direction", DIRECTIONS, direction)
    priors = choices_of(frame, "prior", PRIORS, prior or (None if _names_priors(frame) else "ns"))

    measures = ["support", "strength", *["strength_low", "strength_high"] * interval]
    results = {name: np.empty(len(frame)) for name in [*measures, *BASELINES]}
    used, priors = np.unique(priors, return_inverse=True)
    models = [named_prior(PRIORS[code], alpha, beta) for code in used]
    for code, model in enumerate(models):
        for way in np.unique(directions[priors == code]):
            rows = (priors == code) & (directions == way)
            for name, values in _results(tables[:, rows], DIRECTIONS[way], model, interval).items():
                results[name][rows] = values
    results["support"] += log_prior_odds

    added = {
        "direction": pd.Index(DIRECTIONS)[directions],
        "prior": pd.Index([model.label for model in models])[priors],
        **({"log_prior_odds": log_prior_odds} if log_prior_odds else {}),
        **{name: results[name] for name in measures},
        "strength_is": pd.Index([model.strength_is for model in models])[priors],
        **{name: results[name] for name in BASELINES},
    }
    return with_columns(frame, pd.DataFrame(added, index=frame.index, copy=False))


def running_counts(cause: ArrayLike, effect: ArrayLike) -> pd.DataFrame:
    """The four counts after each trial, from whether the cause and the effect were present."""
    try:
        trials = pd.DataFrame({"cause": cause, "effect": effect})
    except ValueError:
        raise InputError("cause and effect must each have one value for every trial") from None
    c1, e1 = (choices_of(trials, name, _NO + _YES) >= len(_NO) for name in ("cause", "effect"))
    cells = np.cumsum([e1 & c1, ~e1 & c1, e1 & ~c1, ~e1 & ~c1], axis=1)
    return pd.DataFrame(cells.T, index=trials.index, columns=COUNTS)


def counts_of(frame: pd.DataFrame) -> Counts:
    hint = (
        " The counts are e1_c1 and e0_c1 (effect and no effect with the cause), "
        "and e1_c0 and e0_c0 (the same without it)."
    )
    columns = (numeric_column(frame, column_of(frame, name, hint)) for name in COUNTS)
    return as_counts(*(pd.Series(column, frame.index, copy=False) for column in columns))


def column_of(frame: pd.DataFrame, name: str, hint: str = "") -> str:
    if column := find_column(frame, name):
        return column
    known = ", ".join(map(str, frame.columns[:20]))
    raise InputError(f"the table has no column {name}; its columns are {known}.{hint}")


def choices_of(
    frame: pd.DataFrame, name: str, choices: Sequence[str], given: str | None = None
) -> Codes:
    """Each row's choice: the one given, or else its cell in column `name`, or else the first."""
    if given is not None or (column := find_column(frame, name)) is None:
        return np.full(len(frame), choices.index(check_choice(name, given or choices[0], choices)))
    codes = pd.Index(choices).get_indexer(pd.Index(words_of(frame, column)))
    if (codes < 0).any():
        row = int(codes.argmin())
        cell = frame[column].iloc[row]
        found = "empty" if pd.isna(cell) else repr(str(cell))
        raise InputError(
            f"{cell_name(frame, row, column)} is {found}; it must be one of {', '.join(choices)}"
        )
    return codes


def words_of(frame: pd.DataFrame, column: str) -> "pd.Series[str]":
    """The cells in one spelling: `Yes.` gives `yes`, and `1.00` gives `1`."""
    words = frame[column].astype("string").str.strip().str.lower().fillna("")
    return words.str.replace(r"\.0*$", "", regex=True)


def _names_priors(frame: pd.DataFrame) -> bool:
    """A column called `prior` may as well hold something else, such as prior beliefs."""
    column = find_column(frame, "prior")
    return column is not None and bool(words_of(frame, column).isin(PRIORS).any())


def _results(tables: Counts, direction: str, prior: Prior, interval: bool) -> dict[str, Floats]:
    support, strength = weigh(tables, direction, prior, with_strength=True)
    results = {"support": support, "strength": strength, **baselines(tables, direction)}
    if interval:
        from analysis.causal.posterior import strength_interval  # slow to import

        a, b, c, d = tables
        results["strength_low"], results["strength_high"] = strength_interval(
            a, b, c, d, direction, prior.name, alpha=prior.alpha, beta=prior.beta
        )
    return results


def with_columns(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Append columns, losing nothing that the frame held under the same names."""
    for name in added.columns.intersection(frame.columns):
        if name in ("direction", "prior") and (words_of(frame, name) == added[name]).all():
            frame, added = frame.assign(**{name: added[name]}), added.drop(columns=name)
            continue
        spare = name
        while spare in frame.columns:
            spare = f"input_{spare}"
        frame = frame.rename(columns={name: spare})
    return pd.concat([frame, added], axis="columns")
