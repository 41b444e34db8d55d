"""The columns of a table of floating trials, and a child's words for them."""

import pandas as pd

from analysis.tables import find_column, name_key

COLOURS = ("red", "green", "blue")
PROPERTIES = ("mass", "area", *COLOURS)
OUTCOMES = ("float", "sink", "stationary")

_SEEN = tuple(f"seen_{when}_{what}" for when in ("start", "end") for what in ("area", "x", "y"))
_MOTION = ("height_change", "start_y", "end_y", "seconds")
_BELIEFS = ("belief_one_property", "belief_two_properties", "belief_relation")
_INTERVIEW = ("predicted", "confidence", "reason", "correct", "stage", "sentence", *_BELIEFS)
ROLES = {
    **dict.fromkeys(PROPERTIES, "feature"),
    "outcome": "outcome",
    # These give the outcome away, or say when and where a trial ran.
    **dict.fromkeys((*_MOTION, *_SEEN, "lane", "tank", "trial", "recording"), "bookkeeping"),
    **dict.fromkeys(_INTERVIEW, "bookkeeping"),
}

# Mass comes first, since people say "heavy for its size" and not "small for its weight".
ADJECTIVES = {"mass": ("light", "heavy"), "area": ("small", "large")}
NOUNS = {"mass": "weight", "area": "size"}
VERBS = {"float": "float", "sink": "sink", "stationary": "stay where they are"}


def is_floating_table(table: pd.DataFrame) -> bool:
    """Whether the floating task wrote this table, even if columns were dropped since.

    Only it has the `seen_` columns. Any one of the other signs could be somebody else's.
    """
    names = set(map(name_key, table.columns))
    if not names.isdisjoint(map(name_key, _SEEN)):
        return True
    signs = names.issuperset(PROPERTIES) + (name_key("height_change") in names)
    if signs == 1 and (outcome := find_column(table, "outcome")) is not None:
        signs += tells_of_floating(table[outcome])  # the slow sign, so only if it decides
    return signs >= 2


def tells_of_floating(outcomes: pd.Series) -> bool:
    """Whether most of the outcomes are `OUTCOMES`, so that one slip changes nothing."""
    shares = outcomes.value_counts(normalize=True).head(len(OUTCOMES))
    return bool(sum(share for label, share in shares.items() if name_key(label) in OUTCOMES) > 0.5)
