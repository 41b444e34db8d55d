"""Say causes and effects as a child might, where the columns are those of the floating task."""

from collections.abc import Hashable, Sequence

from analysis.explanations.causes import Condition
from analysis.features.candidates import Construct
from analysis.tables.columns import name_key

_ADJECTIVES = {"mass": ("light", "heavy"), "area": ("small", "large")}
_NOUNS = {"mass": "weight", "area": "size"}
_VERBS = {"float": "float", "sink": "sink", "stationary": "stay where they are"}


def things(cause: Sequence[Condition]) -> str:
    """Name the things that have a cause: "heavy, small things", "things with high red"."""
    adjectives, traits = [], []
    for quantity, above, _ in cause:
        level = "high" if above else "low"
        if isinstance(quantity, Construct):
            return _related_things(quantity, above, level)
        if name_key(quantity) in _ADJECTIVES:
            adjectives.append(_ADJECTIVES[name_key(quantity)][above])
        else:
            traits.append(f"{level} {quantity}")
    named = f"{', '.join(adjectives)} things".strip()
    return f"{named} with {' and '.join(traits)}" if traits else named


def verb(target: str, label: Hashable) -> str:
    return _VERBS.get(name_key(label), f"have {target} {label}")


def sentence(cause: Sequence[Condition], effect: str, *, usually: bool) -> str:
    """A cause can raise the chance of an effect that still seldom follows."""
    return f"{things(cause)} {'' if usually else 'are more likely to '}{effect}"


def _related_things(made: Construct, above: bool, level: str) -> str:
    if made.operator == "*":
        return f"things whose {made.left} times {made.right} is {level}"
    measure = _NOUNS.get(name_key(made.right), made.right)
    if name_key(made.left) in _ADJECTIVES:
        return f"things that are {_ADJECTIVES[name_key(made.left)][above]} for their {measure}"
    return f"things with {level} {made.left} for their {measure}"
