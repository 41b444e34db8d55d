"""Say causes and effects as a child might, with everyday words where the table has them."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pandas as pd

from analysis.explanations.conditions import Condition, Cut, Match, OneOf
from analysis.features.candidates import Construct
from analysis.features.values import is_answers
from analysis.known_tables import Vocabulary
from analysis.tables import is_yes_no, name_key, yes_no_column

_LEVELS = ("low", "high", "middling")
_BETWEEN = 2  # the place of "middling", for a quantity that lies between two cuts
# The labels of such a column describe a thing by themselves: "iron things", "red things".
_DESCRIBING = {"material", "colour", "color", "shape", "texture", "size", "weight", "substance"}
# A yes in the column "rash" reads as "have rash". These names would make no sense that way.
_PLACEHOLDERS = {"outcome", "result", "class", "label", "target", "y"}
# These names take "are" in place of "have": "are correct", "are flying".
_STATE = re.compile(r"correct|incorrect|accurate|ill|sick|alive|dead|[a-z]{3,}ing", re.IGNORECASE)
_PARTICIPLE = re.compile(r"[a-z]+[^e]ed", re.IGNORECASE)  # "moved", but not "red" or "speed"


class Verb(NamedTuple):
    """An outcome in words, such as "sink". If `denied`, the outcome is "do not sink"."""

    infinitive: str
    denied: bool = False

    def said(self, *, denied: bool = False) -> str:
        negative = denied != self.denied
        if self.infinitive.startswith("be "):
            return f"are {'not ' * negative}{self.infinitive.removeprefix('be ')}"
        if negative and _PARTICIPLE.fullmatch(done := self.infinitive.removeprefix("have ")):
            return f"have not {done}"
        return f"{'do not ' * negative}{self.infinitive}"


def verbs(target: str, labels: Sequence[Hashable], words: Vocabulary) -> list[Verb]:
    """A verb for each of the target's labels."""
    answers = pd.DataFrame({"answer": labels})
    is_state = bool(_STATE.fullmatch(str(target)))
    # A lone 1 may be a group's number, but under the name "correct" or "passed" it means yes.
    says_yes_or_no = is_yes_no if is_state or _PARTICIPLE.fullmatch(str(target)) else is_answers
    if name_key(target) not in _PLACEHOLDERS and says_yes_or_no(answers["answer"]):
        infinitive = f"{'be' if is_state else 'have'} {target}"
        return [Verb(infinitive, not yes) for yes in yes_no_column(answers, "answer").tolist()]
    return [Verb(words.verbs.get(name_key(label), f"have {target} {label}")) for label in labels]


def sentence(subject: str, verb: Verb, hits: int, misses: int, *, prevents: bool) -> str:
    """Join a subject and a verb, as firmly as the counts allow.

    Of the things that have the cause, `hits` have the outcome and `misses` do not.
    """
    if prevents:
        claim = f"are less likely to {verb.infinitive}" if hits else verb.said(denied=True)
    else:  # a cause can raise the chance of an effect that still seldom follows
        claim = verb.said() if hits > misses else f"are more likely to {verb.infinitive}"
    return f"{subject} {claim}"


def things(cause: Sequence[Condition], words: Vocabulary) -> str:
    """Name the things that have a cause: "heavy, small things", "things with high red"."""
    first = cause[0]
    if isinstance(first, Match):
        left, right = first.quantity
        return f"things whose {left} {'matches' if first.same else 'differs from'} their {right}"
    is_band = len(cause) == 2 and first.quantity == cause[1].quantity
    if isinstance(first, Cut) and isinstance(first.quantity, Construct):
        return _related_things(first.quantity, _BETWEEN if is_band else int(first.above), words)
    if is_band and name_key(first.quantity) in words.adjectives:
        return f"things that are {_adjective(first.quantity, _BETWEEN, words)}"
    if is_band:
        return f"things with {_LEVELS[_BETWEEN]} {first.quantity}"

    adjectives, traits = [], []
    for part in cause:
        key = name_key(part.quantity)
        if isinstance(part, Cut) and key in words.adjectives:
            adjectives.append(_adjective(part.quantity, int(part.above), words))
        elif isinstance(part, Cut):
            traits.append(f"{_LEVELS[part.above]} {part.quantity}")
        elif isinstance(part, OneOf) and key in _DESCRIBING and part.answer is None:
            adjectives.append(_either(part.labels))
        elif isinstance(part, OneOf):
            traits.append(_labelled(part))
    named = f"{', '.join(adjectives)} things".strip()
    return f"{named} with {' and '.join(traits)}" if traits else named


def _labelled(part: OneOf) -> str:
    if part.answer is not None:
        return f"{'' if part.answer else 'no '}{part.quantity}"
    if len(part.labels) > len(part.others) == 1:
        return f"any {part.quantity} but {part.others[0]}"
    return f"{part.quantity} {_either(part.labels)}"


def _either(labels: Sequence[Hashable]) -> str:
    *most, last = map(str, labels)
    return f"{', '.join(most)} or {last}" if most else last


def _adjective(column: Hashable, side: int, words: Vocabulary) -> str:
    low, high = words.adjectives[name_key(column)]
    return (low, high, f"neither {low} nor {high}")[side]


def _related_things(made: Construct, side: int, words: Vocabulary) -> str:
    if made.operator == "*":
        return f"things whose {made.left} times {made.right} is {_LEVELS[side]}"
    measure = words.nouns.get(name_key(made.right), made.right)
    if name_key(made.left) in words.adjectives:
        return f"things that are {_adjective(made.left, side, words)} for their {measure}"
    return f"things with {_LEVELS[side]} {made.left} for their {measure}"
