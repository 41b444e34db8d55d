"""Recognise a task's table by its columns, even if it has lost the notes that the export added."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from analysis.papers.licato import table as floating
from analysis.tables import column_roles, name_key

_EVERY_TASK = {"trial": "bookkeeping", "reruns": "bookkeeping", "recording": "bookkeeping"}
_CONDITIONING = {"cue": "feature", "reward": "outcome", "endorphins": "bookkeeping"}
_WITH_TWO_CUES = {"second_cue": "feature", "phase": "bookkeeping"}


class Vocabulary(NamedTuple):
    """Everyday words, by the `name_key` of the column or the outcome that they stand for."""

    adjectives: Mapping[str, tuple[str, str]] = {}  # for a low value and a high one
    nouns: Mapping[str, str] = {}
    verbs: Mapping[str, str] = {}


def roles_of(table: pd.DataFrame) -> dict[str, str]:
    """The role of each column that has one: as declared, or else as the columns' names show."""
    names = {name_key(name): name for name in table.columns}
    known: dict[str, str] = {}
    if names.keys() >= {"trial", "reruns"}:
        known |= _EVERY_TASK
    if names.keys() >= _CONDITIONING.keys():
        known |= _CONDITIONING | _WITH_TWO_CUES
    if floating.is_floating_table(table):
        known |= _EVERY_TASK | floating.ROLES
    roles = {names[key]: role for name, role in known.items() if (key := name_key(name)) in names}
    return roles | {name: role for name, role in column_roles(table).items() if role}


def vocabulary_of(table: pd.DataFrame, target: str) -> Vocabulary:
    """The words in which to explain `target`. Most tables have none but their own."""
    if floating.is_floating_table(table) or floating.tells_of_floating(table[target]):
        return Vocabulary(floating.ADJECTIVES, floating.NOUNS, floating.VERBS)
    return Vocabulary()
