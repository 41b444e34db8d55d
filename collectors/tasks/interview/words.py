"""How the interview speaks of the three outcomes."""

from typing import NamedTuple


class _Verb(NamedTuple):
    present: str
    past: str


_VERBS = {
    "float": _Verb("float", "floated"),
    "sink": _Verb("sink", "sank"),
    "stationary": _Verb("stay about where it is", "stayed about where it was"),
}


def prediction(outcome: object, reason: str) -> str:
    """What the learner says before the release. Without an outcome, it has no idea yet."""
    verb = _VERBS.get(str(outcome))
    return f"I think it will {verb.present}. {reason}" if verb else f"I do not know. {reason}"


def happened(outcome: str) -> str:
    """Such as "It sank"."""
    return f"It {_VERBS[outcome].past}" if outcome in _VERBS else f"The outcome was {outcome}"
