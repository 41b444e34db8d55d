"""Say causes and effects as a child might, with everyday words where the table has them."""

from collections.abc import Hashable, Sequence

from analysis.explanations.causes import Condition
from analysis.features.candidates import Construct
from analysis.known_tables import Vocabulary
from analysis.tables import name_key

_LEVELS = ("low", "high", "middling")
_BETWEEN = 2  # the place of the words for a quantity that is cut on both sides


def things(cause: Sequence[Condition], words: Vocabulary) -> str:
    """Name the things that have a cause: "heavy, small things", "things with high red"."""
    sides: dict[Hashable, int] = {}
    for quantity, above, _ in cause:
        sides[quantity] = _BETWEEN if quantity in sides else int(above)
    adjectives, traits = [], []
    for quantity, side in sides.items():
        if isinstance(quantity, Construct):
            return _related_things(quantity, side, words)
        if name_key(quantity) not in words.adjectives:
            traits.append(f"{_LEVELS[side]} {quantity}")
        elif side == _BETWEEN:
            return f"things that are {_adjective(quantity, side, words)}"
        else:
            adjectives.append(_adjective(quantity, side, words))
    named = f"{', '.join(adjectives)} things".strip()
    return f"{named} with {' and '.join(traits)}" if traits else named


def verb(target: str, label: Hashable, words: Vocabulary) -> str:
    return words.verbs.get(name_key(label), f"have {target} {label}")


def sentence(cause: Sequence[Condition], effect: str, words: Vocabulary, *, usually: bool) -> str:
    """A cause can raise the chance of an effect that still seldom follows."""
    return f"{things(cause, words)} {'' if usually else 'are more likely to '}{effect}"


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
