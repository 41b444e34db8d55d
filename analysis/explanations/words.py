"""Say causes and effects as a child might, where the columns are those of the floating task."""

from collections.abc import Hashable, Sequence

from analysis.explanations.causes import Condition
from analysis.features.candidates import Construct
from analysis.tables.columns import name_key

_LEVELS = ("low", "high", "middling")
_ADJECTIVES = {
    "mass": ("light", "heavy", "neither light nor heavy"),
    "area": ("small", "large", "neither small nor large"),
}
_BETWEEN = 2  # the place of the words for a quantity that is cut on both sides
_NOUNS = {"mass": "weight", "area": "size"}
_VERBS = {"float": "float", "sink": "sink", "stationary": "stay where they are"}


def things(cause: Sequence[Condition]) -> str:
    """Name the things that have a cause: "heavy, small things", "things with high red"."""
    sides: dict[Hashable, int] = {}
    for quantity, above, _ in cause:
        sides[quantity] = _BETWEEN if quantity in sides else int(above)
    adjectives, traits = [], []
    for quantity, side in sides.items():
        if isinstance(quantity, Construct):
            return _related_things(quantity, side)
        if name_key(quantity) not in _ADJECTIVES:
            traits.append(f"{_LEVELS[side]} {quantity}")
        elif side == _BETWEEN:
            return f"things that are {_ADJECTIVES[name_key(quantity)][side]}"
        else:
            adjectives.append(_ADJECTIVES[name_key(quantity)][side])
    named = f"{', '.join(adjectives)} things".strip()
    return f"{named} with {' and '.join(traits)}" if traits else named


def verb(target: str, label: Hashable) -> str:
    return _VERBS.get(name_key(label), f"have {target} {label}")


def sentence(cause: Sequence[Condition], effect: str, *, usually: bool) -> str:
    """A cause can raise the chance of an effect that still seldom follows."""
    return f"{things(cause)} {'' if usually else 'are more likely to '}{effect}"


def _related_things(made: Construct, side: int) -> str:
    if made.operator == "*":
        return f"things whose {made.left} times {made.right} is {_LEVELS[side]}"
    measure = _NOUNS.get(name_key(made.right), made.right)
    if name_key(made.left) in _ADJECTIVES:
        return f"things that are {_ADJECTIVES[name_key(made.left)][side]} for their {measure}"
    return f"things with {_LEVELS[side]} {made.left} for their {measure}"
