"""The codes of PAGI guy's sensors and effectors, and where his eyes look."""

from typing import NamedTuple


class VisualField(NamedTuple):
    """A grid of sample points, placed in the body's frame. Row 0 is at the bottom."""

    letter: str
    columns: int
    rows: int
    left: float
    bottom: float
    dx: float
    dy: float

    def codes(self) -> list[str]:
        return [f"{self.letter}{i}.{j}" for i in range(self.columns) for j in range(self.rows)]


DETAILED = VisualField("V", 31, 21, -2.25, 1.65, 0.148, 0.1475)
PERIPHERAL = VisualField("P", 16, 11, -14.5, 0.5, 2.0, 2.0)
MAPS = {"MDN": DETAILED, "MPN": PERIPHERAL}

VECTORS = ("BP", "S", "LP", "RP")
POSE = (*VECTORS, "A")
TOUCH = (*(f"B{n}" for n in range(8)), *(f"{hand}{n}" for hand in "LR" for n in range(5)))
CELLS = (*DETAILED.codes(), *PERIPHERAL.codes())
SENSORS = frozenset((*POSE, *TOUCH, *CELLS, *MAPS))

# What a force expression or a reflex's condition can read.
ASPECTS = frozenset(
    (
        "A",
        *(code + axis for code in VECTORS for axis in "xy"),
        *(f"{code}_{part}" for code in TOUCH for part in ("tmp", "e", "tx1", "tx2", "tx3", "tx4")),
        *(f"{code}_vq{n}" for code in CELLS for n in range(1, 5)),
    )
)

VERTICAL = frozenset(("BMV", "LHV", "RHV"))
TWO_AXES = frozenset(("BMvec", "LHvec", "RHvec"))
SWITCHES = frozenset(("J", "LHG", "LHR", "RHG", "RHR"))  # these ignore their amount
EFFECTORS = VERTICAL | TWO_AXES | SWITCHES | {"BMH", "LHH", "RHH", "BR"}


def answering_code(code: str) -> str:
    """The code that a reply carries. Only the first letters pick a sensor: `Speed` is `S`."""
    if code in SENSORS:
        return code
    code = code.strip()
    if code.startswith(("S", "A")):
        return code[0]
    return code[:2] if code.startswith(("B", "L", "R")) else code
