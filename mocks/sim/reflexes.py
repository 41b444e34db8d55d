"""States, and the reflexes that test them and the sensors once a frame."""

import math
import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mocks.sim.remarks import FormatError, ScriptError
from mocks.sim.text import check_name
from pagiclient.protocol import commands as c
from pagiclient.protocol.messages import Done, Failure, Listing, Message, Reason
from pagiclient.protocol.numbers import read_number, single

MAX_STATES = 1000
MAX_REFLEXES = 200
MAX_PARTS = 1000  # a reflex's conditions and actions together
_TOLERANCE = single(0.01)
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "{": operator.le,
    "}": operator.ge,
    "=": lambda value, threshold: abs(single(value - threshold)) <= _TOLERANCE,
    "!": lambda value, threshold: abs(single(value - threshold)) > _TOLERANCE,
}


class Comparison(NamedTuple):
    aspect: str
    symbol: str
    threshold: float


Condition = Comparison | str
"""A string is a state's name, with a minus before it if the state must be off."""


def parse_condition(text: str) -> Condition:
    """Raises `FormatError` for a wrong shape. A wrong aspect or operator shows when tested."""
    match text.split("|"):
        case [state]:
            return state
        case [aspect, symbols, threshold] if symbols:
            try:
                return Comparison(aspect, symbols[0], single(read_number(threshold)))
            except ValueError:
                raise FormatError(f"the condition {text!r} does not end in a number") from None
    raise FormatError(f"the condition {text!r} is neither a state nor aspect|operator|number")


class States:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._ends: list[tuple[str, float]] = []  # a name with outer spaces can be there twice

    def active(self) -> Iterator[str]:
        now = self._clock()
        return (name for name, end in self._ends if end > now)

    def set(self, command: c.SetState, since: float) -> Done:
        """The name is stored as sent but looked up trimmed, as on PAGI World."""
        check_name(command.name)
        self.clear(command.name)
        if command.milliseconds:
            if len(self._ends) >= MAX_STATES:
                raise ScriptError(f"the simulator holds at most {MAX_STATES:,} states")
            lasts = command.milliseconds / 1000 if command.milliseconds > 0 else math.inf
            self._ends.append((command.name, since + lasts))
        return Done(command.verb, command.name.strip())

    def clear(self, name: str) -> None:
        """Also forgets the states that have ended."""
        name, now = name.strip(), self._clock()
        self._ends = [state for state in self._ends if state[0] != name and state[1] > now]

    def list(self, command: c.ListStates) -> Listing:
        return Listing(command.verb, tuple(self.active()))


class Reflex(NamedTuple):
    name: str
    conditions: tuple[Condition, ...]
    actions: tuple[c.Command, ...]
    defined_at: float
    flaw: str  # if there is one, testing the reflex always fails


class Reflexes:
    def __init__(self, states: States, aspect: Callable[[str], float]) -> None:
        self._states = states
        self._aspect = aspect
        self._reflexes: dict[str, Reflex] = {}

    def set(self, command: c.SetReflex, now: float, flaw: str = "") -> Done:
        """Accept even a reflex that cannot be tested, as PAGI World does."""
        name = command.name.strip()
        if len(command.conditions) + len(command.actions) > MAX_PARTS:
            raise ScriptError(
                f"a simulated reflex has at most {MAX_PARTS:,} conditions and actions"
            )
        self._take(name)
        if len(self._reflexes) >= MAX_REFLEXES:
            raise ScriptError(f"the simulator holds at most {MAX_REFLEXES} reflexes")
        try:
            conditions = tuple(map(parse_condition, command.conditions))
        except FormatError as error:
            conditions, flaw = (), str(error)
        if not command.conditions:
            flaw = "it has no conditions"
        self._reflexes[name] = Reflex(command.name, conditions, command.actions, now, flaw)
        return Done(command.verb, name)

    def remove(self, command: c.RemoveReflex) -> Message:
        name = command.name.strip()
        if self._take(name):
            return Done(command.verb, name)
        return Failure(Reason.NO_REFLEX, command.verb, name)

    def list(self, command: c.ListReflexes) -> Listing:
        return Listing(command.verb, tuple(reflex.name for reflex in self._in_order()))

    def defined(self) -> tuple[Reflex, ...]:
        """All of them, even those that cannot be tested."""
        return tuple(self._reflexes.values())

    def _take(self, name: str) -> Reflex | None:
        found = any(reflex.name.strip() == name for reflex in self._in_order())
        return self._reflexes.pop(name) if found else None

    def _in_order(self) -> Iterator[Reflex]:
        """No command gets past a reflex that the JSON build could not read."""
        for reflex in self._reflexes.values():
            if reflex.flaw:
                raise ScriptError(f"the reflex {reflex.name!r} is in the way: {reflex.flaw}")
            yield reflex

    def firing(self) -> Iterator[Reflex]:
        """Yield those that hold, and raise `ScriptError` at the first that cannot be tested."""
        active = frozenset(self._states.active() if self._reflexes else ())
        for reflex in self._reflexes.values():
            try:
                if reflex.flaw:
                    raise ScriptError(reflex.flaw)
                if all(self._holds(condition, active) for condition in reflex.conditions):
                    yield reflex
            except ScriptError as error:
                raise ScriptError(f"the reflex {reflex.name!r} cannot be tested: {error}") from None

    def _holds(self, condition: Condition, active: frozenset[str]) -> bool:
        if isinstance(condition, str):
            return (condition.removeprefix("-") in active) != condition.startswith("-")
        aspect, symbol, threshold = condition
        if symbol not in _COMPARISONS:
            raise ScriptError(f"{symbol!r} is not one of the operators {' '.join(_COMPARISONS)}")
        return _COMPARISONS[symbol](single(self._aspect(aspect)), threshold)
