"""The `addForce` command: push, turn, jump, grip and release."""

from mocks.sim import expressions
from mocks.sim.remarks import Remark, ScriptError
from mocks.sim.senses import Senses
from mocks.sim.world_state import WorldState
from pagiclient.protocol.commands import AddForce
from pagiclient.protocol.messages import Effect
from pagiclient.protocol.numbers import LARGEST, single
from pagiclient.protocol.sensors import EFFECTORS, SWITCHES, TWO_AXES, VERTICAL

_JUMP_FORCE = 30_000


def are_usable(remark: Remark, *forces: float) -> bool:
    """Unity's physics ignores a force that is not a finite 32-bit number."""
    if sum(map(abs, forces)) <= LARGEST:
        return True
    remark("a force that is NaN, infinite or too large for 32 bits has no effect")
    return False


class Effectors:
    def __init__(self, world: WorldState, senses: Senses, remark: Remark) -> None:
        self._world = world
        self._senses = senses
        self._remark = remark

    def run(self, command: AddForce) -> Effect | None:
        effector = command.effector
        if effector == "J":
            return Effect(effector, self._jump())
        if effector in SWITCHES:
            self._world.use_hand(effector[0], grips=effector.endswith("G"))
        elif effector in EFFECTORS:
            self._move(effector, self._values(command))
        else:
            if effector == "TEST":  # only writes the value to PAGI World's own log
                self._values(command)
            self._remark(f"there is no effector {effector!r}; PAGI World sends no reply to it")
            return None
        return Effect(effector, True)

    def _jump(self) -> bool:
        guy = self._world.guy
        if ground := guy.ground():
            guy.push("B", 0, _JUMP_FORCE, against=ground)
        return ground is not None

    def _values(self, command: AddForce) -> list[float]:
        needed = 2 if command.effector in TWO_AXES else 1
        if len(command.amounts) < needed:
            raise ScriptError(f"a value for {command.effector} is missing or unreadable")
        if str not in map(type, command.amounts):  # no expression, as in nearly every request
            return [*map(single, command.amounts[:needed])]  # type: ignore[arg-type]
        parsed = [expressions.parse(amount, self._remark) for amount in command.amounts]
        return [expressions.evaluate(each, self._senses.aspect) for each in parsed[:needed]]

    def _move(self, effector: str, values: list[float]) -> None:
        guy = self._world.guy
        if effector == "BR":
            if are_usable(self._remark, degrees := guy.degrees + values[0]):
                guy.turn_to(degrees)
        elif are_usable(self._remark, *values):
            x, y, *_ = (0.0, *values) if effector in VERTICAL else (*values, 0.0)
            guy.push(effector[0], x, y, against=None if effector[0] == "B" else guy.torso)
