"""The codes of PAGI guy's sensors and effectors, and where his eyes look."""

from typing import NamedTuple


class VisualField(NamedTuple):
    """A grid of points at which PAGI guy sees. It moves and turns with his body.

    Attributes:
        letter: The letter that starts the codes of its cells.
        columns: How many cells it has from left to right.
        rows: How many cells it has from bottom to top.
        left: The x of column 0, in world units from his centre.
        bottom: The y of row 0, in world units from his centre.
        dx: The distance between two columns, in world units.
        dy: The distance between two rows, in world units.
    """

    letter: str
    columns: int
    rows: int
    left: float
    bottom: float
    dx: float
    dy: float

    def codes(self) -> list[str]:
        """The codes of all its cells, one column after another."""
        return [f"{self.letter}{i}.{j}" for i in range(self.columns) for j in range(self.rows)]


DETAILED = VisualField("V", 31, 21, -2.25, 1.65, 0.148, 0.1475)
"""The small, fine visual field just above his body. It has 31 columns and 21 rows."""
PERIPHERAL = VisualField("P", 16, 11, -14.5, 0.5, 2.0, 2.0)
"""The wide, coarse visual field. It has 16 columns and 11 rows."""
MAPS = {"MDN": DETAILED, "MPN": PERIPHERAL}
"""The visual field that each of the codes "MDN" and "MPN" reads whole."""

VECTORS = ("BP", "S", "LP", "RP")
"""The codes for his position, his velocity, and the positions of his left and right hands."""
POSE = (*VECTORS, "A")
"""The codes in `VECTORS`, and "A" for his angle."""
TOUCH = (*(f"B{n}" for n in range(8)), *(f"{hand}{n}" for hand in "LR" for n in range(5)))
"""The codes of the touch sensors: 8 around his body, and 5 on each hand."""
CELLS = (*DETAILED.codes(), *PERIPHERAL.codes())
"""The codes of all vision cells. "V15.10" is column 15 and row 10 of the detailed field."""
SENSORS = frozenset((*POSE, *TOUCH, *CELLS, *MAPS))
"""Every code that `World.sense` takes."""

# What a force expression or a reflex's condition can read.
ASPECTS = frozenset(
    (
        "A",
        *(code + axis for code in VECTORS for axis in "xy"),
        *(f"{code}_{part}" for code in TOUCH for part in ("tmp", "e", "tx1", "tx2", "tx3", "tx4")),
        *(f"{code}_vq{n}" for code in CELLS for n in range(1, 5)),
    )
)
"""Every name that `pagiclient.aspect` takes."""

VERTICAL = frozenset(("BMV", "LHV", "RHV"))
"""The effectors that push his body, his left hand or his right hand upward."""
TWO_AXES = frozenset(("BMvec", "LHvec", "RHvec"))
"""The effectors that take both the x and the y of a force."""
SWITCHES = frozenset(("J", "LHG", "LHR", "RHG", "RHR"))
"""The effectors that jump, grip and release. They ignore their amount."""
EFFECTORS = VERTICAL | TWO_AXES | SWITCHES | {"BMH", "LHH", "RHH", "BR"}
"""Every effector's code. Those that end in H push sideways, and "BR" turns him."""


def answering_code(code: str) -> str:
    """The code that the world's reply will carry. The world reads only a code's first letters.

    Args:
        code: What a request asks for, such as "Speed".

    Returns:
        The sensor that answers, such as "S".
    """
    if code in SENSORS:
        return code
    code = code.strip()
    if code.startswith(("S", "A")):
        return code[0]
    return code[:2] if code.startswith(("B", "L", "R")) else code
