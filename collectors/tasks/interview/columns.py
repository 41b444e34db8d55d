"""The columns of an interview: the object, what the learner said, and what the world did."""

import functools

from collectors import Column
from collectors.tasks.floating.columns import COLUMNS as TANK_COLUMNS

# The column that holds each stage's share of the learner's belief.
BELIEF_COLUMNS = {
    "one property": "belief_one_property",
    "two properties": "belief_two_properties",
    "relation": "belief_relation",
}
FEATURES = [name for name, column in TANK_COLUMNS.items() if column.role == "feature"]

_learners = functools.partial(Column, "derived", role="bookkeeping")
_LEARNERS_COLUMNS = {
    "predicted": _learners(
        "", "The outcome that the learner expected, if it had any idea.", "text"
    ),
    "confidence": _learners("0 to 1", "The chance that it gave that outcome.", "number"),
    "reason": _learners("", "Why it expected that outcome.", "text"),
    "correct": _learners("", "Whether its prediction came true.", "boolean"),
    "stage": _learners("", "The kind of explanation that it believed in afterwards.", "text"),
    "sentence": _learners("", "Its explanation afterwards.", "text"),
    **{
        name: _learners("0 to 1", f'The share of its belief at the stage "{stage}".', "number")
        for stage, name in BELIEF_COLUMNS.items()
    },
}
# A name keeps the place where it first appears, so the learner's columns follow the outcome.
COLUMNS: dict[str, Column] = {name: TANK_COLUMNS[name] for name in (*FEATURES, "outcome")}
COLUMNS |= _LEARNERS_COLUMNS | TANK_COLUMNS
