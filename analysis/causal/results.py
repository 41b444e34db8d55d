"""Weigh each row of a table of counts under its own model."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Values
from analysis.causal import columns
from analysis.causal.columns import Codes
from analysis.causal.constants import BASELINES, COUNTS, DIRECTIONS
from analysis.causal.contingency import baselines
from analysis.causal.counts import Counts, check_interval_count, distinct, looks_preventive
from analysis.causal.evidence import weigh
from analysis.causal.priors import PERSON_PRIOR, Prior, named_prior
from analysis.checks import as_names, check_flag, check_progress
from analysis.errors import InputError
from analysis.progress import Progress
from analysis.tables import find_column, name_key, require_column

PERSON_COLUMNS = f"{PERSON_PRIOR}_support", f"{PERSON_PRIOR}_strength"
INTERVAL_COLUMNS = "strength_low", "strength_high"

# How many different tables are weighed between two reports of progress.
_TABLES_AT_ONCE, _INTERVALS_AT_ONCE, _PAIRS_AT_ONCE = 20_000, 20, 1

logger = logging.getLogger(__name__)


class Model(NamedTuple):
    """The model as the caller gave it. A table's own columns fill in what is None."""

    direction: str | Sequence[str] | None = None
    prior: str | None = None
    alpha: float | None = None
    beta: float | None = None
    log_prior_odds: float | None = None

    def overrides(self) -> set[str]:
        """The columns of a table that are not read, because an argument takes their place."""
        given = {name for name, value in self._asdict().items() if value is not None}
        return given | {"other_direction"} if "direction" in given else given


def with_results(
    frame: pd.DataFrame,
    model: Model,
    *,
    interval: bool = False,
    with_person: bool = True,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Add the columns that `causal_table` describes."""
    check_flag("interval", interval)
    check_progress(progress)
    counts = columns.count_names(frame)
    tables = columns.counts_of(frame, counts)
    directions = _directions(frame, tables, model.direction)
    priors, codes = columns.priors_of(frame, model.prior, model.alpha, model.beta)
    odds = columns.odds_of(frame, model.log_prior_odds)

    # If the table holds earlier results, work them all out again, so that none is left stale.
    earlier = set(frame.columns) if "strength_is" in frame else set()
    interval |= earlier.issuperset(INTERVAL_COLUMNS)
    with_person &= model.prior is None and columns.prior_column(frame) is None
    with_person |= earlier.issuperset(PERSON_COLUMNS)

    measures = ["support", "strength", *INTERVAL_COLUMNS * interval]
    classic = BASELINES if len(tables) == len(COUNTS) else ()
    names = [*measures, *classic, *PERSON_COLUMNS * with_person]
    results = {name: np.full(len(frame), np.nan) for name in names}
    step = _PAIRS_AT_ONCE if not classic else _INTERVALS_AT_ONCE if interval else _TABLES_AT_ONCE
    kinds, kind_of_row = distinct(np.array([codes, *directions.values()]))
    done = 0
    for kind, (code, *ways) in enumerate(kinds.T):
        rows = np.flatnonzero(kind_of_row == kind)
        different, places = distinct(tables[:, rows])
        if interval:
            check_interval_count(different.shape[1])
        blocks = []
        for start in range(0, different.shape[1], step):
            if progress:
                progress(done + len(rows) * start // different.shape[1], len(frame))
            measure = _one_cause if classic else _two_causes
            block, named = different[:, start : start + step], [DIRECTIONS[way] for way in ways]
            blocks.append(measure(block, named, priors[code], interval, with_person))
        for name in blocks[0]:
            results[name][rows] = np.concatenate([found[name] for found in blocks])[places]
        done += len(rows)
    if progress:
        progress(done, len(frame))
    for name in results.keys() & {"support", PERSON_COLUMNS[0]}:
        results[name] += odds
    if with_person and np.isnan(results[PERSON_COLUMNS[0]]).any():
        logger.warning(
            "The %s prior is not defined for two causes if one of them is preventive, so its cells "
            "are empty. To fill them, add --direction generative.",
            PERSON_PRIOR,
        )

    has_odds = odds.any() or find_column(frame, "log_prior_odds")
    added = {
        **{name: cells for name, cells in zip(counts, tables, strict=True) if _lacks(frame, name)},
        **{name: pd.Index(DIRECTIONS)[ways] for name, ways in directions.items()},
        "prior": pd.Index([prior.label for prior in priors])[codes],
        **({"log_prior_odds": odds} if has_odds else {}),
        **{name: results.pop(name) for name in measures},
        "strength_is": pd.Index([prior.strength_is for prior in priors])[codes],
        **results,
    }
    result = columns.with_columns(frame, pd.DataFrame(added, index=frame.index, copy=False))
    result.attrs = {}  # or a column that stood for one of ours would hide it when fed back
    return result


def _lacks(frame: pd.DataFrame, name: str) -> bool:
    """Whether the table has this column only under another name, which `--column` gave."""
    return name_key(find_column(frame, name)) != name_key(name)


def _directions(
    frame: pd.DataFrame, tables: Counts, given: str | Sequence[str] | None
) -> dict[str, Codes]:
    """Each row's direction, and with two candidates the other's too."""
    names = ["direction"] if len(tables) == len(COUNTS) else ["direction", "other_direction"]
    if given is not None and not isinstance(given, str):
        return _direction_of_each_cause(frame, names, as_names("direction", given))
    if given is not None or find_column(frame, "direction"):
        ours = columns.choices_of(frame, "direction", DIRECTIONS, given)
        found = dict.fromkeys(names, ours)
        if given is None and len(names) > 1 and find_column(frame, names[1]):
            found[names[1]] = columns.choices_of(frame, names[1], DIRECTIONS)
        return found
    if len(names) == 1:
        return {"direction": looks_preventive(*tables) * DIRECTIONS.index("preventive")}
    from analysis.causal.two_causes import own_directions  # slow to import

    own = [[DIRECTIONS.index(way) for way in own_directions(table)] for table in tables.T]
    return dict(zip(names, np.array(own, np.intp).reshape(-1, 2).T, strict=True))


def _direction_of_each_cause(
    frame: pd.DataFrame, names: list[str], given: Sequence[str]
) -> dict[str, Codes]:
    if len(given) != 2 or len(names) != 2:
        raise InputError("Give one direction, or with two causes one for each.")
    first, second = (columns.choices_of(frame, "direction", DIRECTIONS, way) for way in given)
    is_first = pd.factorize(frame[require_column(frame, "cause")])[0] == 0
    return {
        names[0]: np.where(is_first, first, second),
        names[1]: np.where(is_first, second, first),
    }


def _one_cause(
    tables: Counts, directions: list[str], prior: Prior, interval: bool, with_person: bool
) -> dict[str, Values]:
    (direction,) = directions
    support, strength = weigh(tables, direction, prior, with_strength=True)
    results = {"support": support, "strength": strength, **baselines(tables, direction)}
    if interval:
        from analysis.causal.posterior import strength_interval  # slow to import

        a, b, c, d = tables
        ends = strength_interval(a, b, c, d, direction, prior.label)
        results.update(zip(INTERVAL_COLUMNS, ends, strict=True))
    if with_person:
        judged = weigh(tables, direction, named_prior(PERSON_PRIOR), with_strength=True)
        results.update(zip(PERSON_COLUMNS, judged, strict=True))
    return results


def _two_causes(
    tables: Counts, directions: list[str], prior: Prior, interval: bool, with_person: bool
) -> dict[str, Values]:
    from analysis.causal.two_causes import weigh_pair, why_undefined  # slow to import

    (table,), person = tables.T, named_prior(PERSON_PRIOR)
    support, strength = weigh_pair(table, directions, prior, with_shape=interval)
    results = {"support": support, "strength": strength.mean()}
    if interval:
        results.update(zip(INTERVAL_COLUMNS, map(strength.quantile, (0.025, 0.975)), strict=True))
    if with_person and not why_undefined(directions, person):
        support, strength = weigh_pair(table, directions, person)
        results.update(zip(PERSON_COLUMNS, (support, strength.mean()), strict=True))
    return {name: np.array([value]) for name, value in results.items()}
