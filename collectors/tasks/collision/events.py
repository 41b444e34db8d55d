"""The kinds of event, and the order in which a run shows them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from collectors import draws, require


class Event(NamedTuple):
    """What the blocks do in one kind of event."""

    contact: bool
    moved: bool
    late: bool = False
    turned: bool = False


EVENTS: dict[str, Event] = {
    "launch": Event(contact=True, moved=True),
    "miss": Event(contact=False, moved=False),
    "delay": Event(contact=True, moved=True, late=True),
    "gap": Event(contact=False, moved=True),
    "no_reaction": Event(contact=True, moved=False),
    "swerve": Event(contact=False, moved=False, turned=True),
}
ORDINARY = ("launch", "miss")
_MOST_OF_A_KIND = 100


def read_round(events: str | Sequence[str]) -> list[str]:
    """The events of one round, from names such as "launch=4 gap". Raises `InputError`."""
    text = " ".join(map(str, events)) if isinstance(events, list | tuple) else str(events)
    names: list[str] = []
    for word in re.findall(r"[^\s,;+]+", re.sub(r"\s*=\s*", "=", text.lower())):
        name, has_count, count = word.replace("no-", "no_").partition("=")
        require(name in EVENTS, f"There is no event {name!r}. Choose from {', '.join(EVENTS)}.")
        require(
            not has_count or (count.isdecimal() and float(count) <= _MOST_OF_A_KIND),
            f"In {word!r}, the count must be a whole number from 0 to {_MOST_OF_A_KIND}.",
        )
        names += [name] * int(count or 1)
    require(bool(names), f"Name at least one event, from {', '.join(EVENTS)}.")
    return sorted(names, key=[*EVENTS].index)  # the order of typing must not change the run


def event_of(seed: int, trial: int, one_round: Sequence[str], habituation: int) -> str:
    """Which event a trial shows.

    The first `habituation` trials are shuffled pairs of a launch and a miss. Rounds follow.
    The first round shows every kind before it repeats any, so that a short run has them all.
    """
    habituating = trial <= habituation
    kinds, start = (ORDINARY, 1) if habituating else (one_round, habituation + 1)
    number, place = divmod(trial - start, len(kinds))
    rng = draws(seed, -(trial - place))  # negative, to stay apart from any trial's own draws
    order = sorted(kinds, key=lambda _: rng.random())
    if number == 0:
        firsts = sorted(dict.fromkeys(kinds), key=lambda _: rng.random())
        for name in firsts:
            order.remove(name)
        order = firsts + order
    return order[place]
