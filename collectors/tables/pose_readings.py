"""Read many readings of PAGI guy's position, speed, hands and angle at once.

These change at every step, so nearly every such line is new. Arrow reads the lines that look
exactly as the codec would write them. Every other line is left for the codec to decide on.
"""

import functools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pagiclient.protocol import sensors
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.messages import Angle, Vector

# The numbers that JSON, Python and Arrow all read alike. They disagree on "-0", "+1" and "1.".
_WHOLE, _EXPONENT = r"[1-9]\d{0,14}", r"[eE][+-]?\d{1,2}"
_NUMBER = rf"(?:0|-?{_WHOLE}|-?(?:0|{_WHOLE})(?:\.\d+|{_EXPONENT}|\.\d+{_EXPONENT}))"
_STAND_IN = 0.25  # a number to write into a line, to see where the codec puts it


class _Shape(NamedTuple):
    """One sensor's line: the text around its numbers, and the factor for each number's field."""

    code: str
    texts: list[str]
    factors: dict[str, float]


def read_poses(lines: pa.StringArray, dialect: str) -> Iterator[tuple[NDArray[np.intp], pa.Table]]:
    """For each sensor, the positions of its lines and a table of their code and their fields."""
    for code, texts, factors in _shapes(dialect):
        fits = pc.match_substring_regex(lines, f"^{_NUMBER.join(map(re.escape, texts))}$")
        first, *between, last = texts
        numbers = pc.utf8_replace_slice(lines.filter(fits), 0, len(first), "")
        if last:
            numbers = pc.utf8_slice_codeunits(numbers, 0, -len(last))
        if between:
            numbers = pc.split_pattern(numbers, between[0]).flatten()
        values = numbers.cast(pa.float64()).to_numpy().reshape(-1, len(factors))
        fields = {name: values[:, i] * factor for i, (name, factor) in enumerate(factors.items())}
        yield np.flatnonzero(fits), pa.table({"code": pa.repeat(code, len(values)), **fields})


@functools.cache
def _shapes(dialect: str) -> list[_Shape]:
    def texts(reading: Vector | Angle) -> list[str]:
        return CODECS[dialect].render(reading).split(str(_STAND_IN))

    return [
        *(
            _Shape(code, texts(Vector(code, _STAND_IN, _STAND_IN)), {"x": 1.0, "y": 1.0})
            for code in sensors.VECTORS
        ),
        _Shape("A", texts(Angle("A", math.degrees(_STAND_IN))), {"degrees": math.degrees(1)}),
    ]
