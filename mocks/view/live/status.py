"""What the page shows beside the picture."""

from typing import Any

from mocks.sim.reflexes import Condition, Reflex
from mocks.sim.service import Simulation
from pagiclient.protocol.commands import AddForce, Command
from pagiclient.text import printable

MAX_LISTED = 50
MAX_TEXT = 200
_SYMBOLS = {"{": "≤", "}": "≥", "!": "≠"}


def status_of(simulation: Simulation) -> dict[str, Any]:
    states, reflexes = [*simulation.game.states.active()], simulation.game.reflexes.defined()
    return {
        "paused": simulation.pause.is_on,
        "controllers": simulation.outlet.clients,
        "states": {"count": len(states), "rows": [[_short(s)] for s in states[:MAX_LISTED]]},
        "reflexes": {"count": len(reflexes), "rows": [*map(_reflex, reflexes[:MAX_LISTED])]},
    }


def _reflex(reflex: Reflex) -> list[str]:
    conditions = " and ".join(map(_condition, reflex.conditions[:MAX_LISTED]))
    actions = ", ".join(map(_action, reflex.actions[:MAX_LISTED])) or "nothing"
    rule = f"cannot be tested: {reflex.flaw}" if reflex.flaw else f"if {conditions}: {actions}"
    return [_short(reflex.name), _short(rule)]


def _condition(condition: Condition) -> str:
    if isinstance(condition, str):
        return f"not {condition[1:]}" if condition.startswith("-") else condition
    aspect, symbol, threshold = condition
    return f"{aspect} {_SYMBOLS.get(symbol, symbol)} {threshold:g}"


def _action(action: Command) -> str:
    return f"{action.verb} {action.effector}" if isinstance(action, AddForce) else action.verb


def _short(text: str) -> str:
    return printable(text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…")
