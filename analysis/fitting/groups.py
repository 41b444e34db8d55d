"""Split the ratings into groups that are fitted separately, and average each condition."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.causal import COUNTS
from analysis.fitting.models import Model, Questions
from analysis.fitting.sample import Codes, Sample

GROUP = ["study", "query", "scale"]  # ratings are comparable only if they share all three

_TABLE = ["direction", *COUNTS]


class Group(NamedTuple):
    """The conditions of one group that every model can predict.

    A condition is one table of counts, asked about in one direction, in one experiment.
    """

    labels: dict[str, Any]  # the columns of `GROUP`
    sizes: dict[str, Any]  # the columns of the scores that count things
    conditions: dict[str, NDArray[Any]]  # the columns of the points that all models share
    questions: Questions
    predictions: dict[str, Values]  # by model
    sample: Sample | None  # None if there are no conditions


def rated_groups(rows: pd.DataFrame, models: list[Model]) -> Iterator[Group]:
    """Split the result of `rated_rows` into groups, in the order in which they first appear."""
    columns = {str(name): rows[name].to_numpy() for name in rows}
    columns["table"] = rows.groupby(_TABLE, sort=False).ngroup().to_numpy()
    columns["condition"] = columns["table"] * len(rows) + columns["experiment"]
    groups = rows.groupby(GROUP, sort=False).indices.values()
    for places in sorted(groups, key=lambda places: places[0]):
        yield _group({name: cells[places] for name, cells in columns.items()}, models)


def _group(rows: dict[str, NDArray[Any]], models: list[Model]) -> Group:
    labels = {name: rows[name][0] for name in GROUP}
    _, firsts, condition = np.unique(rows["condition"], return_index=True, return_inverse=True)
    tables = np.array([rows[name][firsts] for name in COUNTS])
    questions = Questions(tables, rows["direction"][firsts].astype(str), labels["query"])
    predictions = {model.name: model.predict(questions) for model in models}
    usable = ~np.isnan(np.sum(list(predictions.values()), axis=0))
    kept, firsts = usable[condition], firsts[usable]

    sample = None
    if usable.any():
        condition, ratings = _renumbered(condition[kept]), rows["rating"][kept]
        if labels["scale"] == "signed" and labels["query"] == "structure":
            # The question is only whether there is a link, so the size of the mean is what counts.
            ratings = ratings * np.where(np.bincount(condition, ratings) < 0, -1, 1)[condition]
        participants = _renumbered(rows.get("participant", np.arange(len(kept)))[kept])
        sample = Sample(ratings, condition, participants, _renumbered(rows["table"][firsts]))
    sizes = {
        "n": len(firsts),
        "tables": sample.table_count if sample else 0,
        "participants": sample.participant_count if sample and "participant" in rows else None,
        "ratings": int(kept.sum()),
        "left_out": int((~kept).sum() + rows["unrated"].sum()),
    }
    conditions = {name: rows[name][firsts] for name in (*GROUP, *_TABLE)}
    conditions["rating"] = sample.means if sample else np.empty(0)
    predictions = {name: values[usable] for name, values in predictions.items()}
    return Group(labels, sizes, conditions, questions.only(usable), predictions, sample)


def _renumbered(labels: Codes) -> Codes:
    return np.unique(labels, return_inverse=True)[1]
