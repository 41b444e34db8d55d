"""Data frames of counts, or of trials, in; the same rows with their results out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.causal.constants import BASELINES, COUNTS, DIRECTIONS
from analysis.causal.contingency import baselines
from analysis.causal.counts import Counts, Floats, as_counts, looks_preventive
from analysis.causal.evidence import weigh
from analysis.causal.priors import Prior, check_odds, named_prior
from analysis.checks import check_choice
from analysis.errors import InputError, cell_name
from analysis.tables import find_column, numeric_column
from analysis.tables.values import GAPS

Codes = NDArray[np.intp]  # for each row, a position in a list of choices

_NO, _YES = ("0", "false", "no", "absent"), ("1", "true", "yes", "present")


def causal_table(
    frame: pd.DataFrame,
    direction: str | None = None,
    prior: str | None = None,
    *,
    alpha: float | None = None,
    beta: float | None = None,
    log_prior_odds: float | None = None,
    interval: bool = False,
) -> pd.DataFrame:
    """Return the rows of `frame` with their support, strength and baselines."""
    tables = counts_of(frame)
    if direction is None and find_column(frame, "direction") is None:
        directions = looks_preventive(*tables).astype(np.intp)
    else:
        directions = choices_of(frame, "direction", DIRECTIONS, direction)
    models, priors = priors_of(frame, prior, alpha, beta)
    odds = odds_of(frame, log_prior_odds)
    interval = interval or {"strength_is", "strength_low"} <= set(frame)

    measures = ["support", "strength", *["strength_low", "strength_high"] * interval]
    results = {name: np.empty(len(frame)) for name in [*measures, *BASELINES]}
    for code, model in enumerate(models):
        for way in np.unique(directions[priors == code]):
            rows = (priors == code) & (directions == way)
            for name, values in _results(tables[:, rows], DIRECTIONS[way], model, interval).items():
                results[name][rows] = values
    results["support"] += odds

    added = {
        "direction": pd.Index(DIRECTIONS)[directions],
        "prior": pd.Index([model.label for model in models])[priors],
        **({"log_prior_odds": odds} if odds.any() or "log_prior_odds" in frame else {}),
        **{name: results[name] for name in measures},
        "strength_is": pd.Index([model.strength_is for model in models])[priors],
        **{name: results[name] for name in BASELINES},
    }
    return with_columns(frame, pd.DataFrame(added, index=frame.index, copy=False))


def priors_of(
    frame: pd.DataFrame, given: str | None, alpha: float | None, beta: float | None
) -> tuple[list[Prior], Codes]:
    """The priors in use, and each row's place among them."""
    column = prior_column(frame) if given is None else None
    if column is None:
        return [named_prior(given, alpha, beta)], np.zeros(len(frame), np.intp)
    codes, spellings = pd.factorize(words_of(frame, column))
    priors = []
    for code, spelling in enumerate(spellings):
        try:
            priors.append(named_prior(spelling, alpha, beta))
        except InputError as error:
            where = cell_name(frame, int((codes == code).argmax()), column)
            raise InputError(f"{where}: {error}") from None
    return priors, codes


def prior_column(frame: pd.DataFrame) -> str | None:
    """A column called `prior` that holds only numbers is something else, such as prior beliefs."""
    column = find_column(frame, "prior")
    if column is None:
        return None
    words = pd.Series(frame[column].dropna().unique(), dtype="string").str.strip().str.lower()
    return column if (words.str.contains("^[a-z]") & ~words.isin(GAPS)).any() else None


def odds_of(frame: pd.DataFrame, given: float | None) -> Floats:
    if given is not None or (column := find_column(frame, "log_prior_odds")) is None:
        check_odds(given or 0.0)
        return np.full(len(frame), given or 0.0)
    odds = numeric_column(frame, column)
    if not (finite := np.isfinite(odds)).all():
        raise InputError(f"{cell_name(frame, int(finite.argmin()), column)} is no finite number")
    return odds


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


def _results(tables: Counts, direction: str, prior: Prior, interval: bool) -> dict[str, Floats]:
    support, strength = weigh(tables, direction, prior, with_strength=True)
    results = {"support": support, "strength": strength, **baselines(tables, direction)}
    if interval:
        from analysis.causal.posterior import strength_interval  # slow to import

        a, b, c, d = tables
        results["strength_low"], results["strength_high"] = strength_interval(
            a, b, c, d, direction, prior.label
        )
    return results


def with_columns(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Append columns, losing nothing that the frame held under the same names."""
    for name in added.columns.intersection(frame.columns):
        if _says_the_same(frame, added[name]):
            frame, added = frame.assign(**{name: added[name]}), added.drop(columns=name)
            continue
        spare = name
        while spare in frame.columns:
            spare = f"input_{spare}"
        frame = frame.rename(columns={name: spare})
    return pd.concat([frame, added], axis="columns")


def _says_the_same(frame: pd.DataFrame, new: "pd.Series[Any]") -> bool:
    """Whether the frame's column of that name differs only in spelling or rounding error."""
    name = str(new.name)
    if not pd.api.types.is_numeric_dtype(new):
        return bool((words_of(frame, name) == new).all())
    try:
        return np.allclose(numeric_column(frame, name), new, rtol=1e-9, atol=1e-12, equal_nan=True)
    except InputError:
        return False
