"""PAGI guy's sensors as arrays."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from pagiclient import Angle, Reading, Touch, Vector, VisionMap
from pagiclient.protocol.sensors import MAPS, TOUCH
from pagiclient.scenes import STOCK

_FAR = 1e6
_FOOD, _POISON, _OTHER = _CHANNELS = range(3)
_CHANNEL_OF = {
    kind.name: _FOOD if kind.endorphins > 0 else _POISON
    for kind in STOCK.values()
    if kind.endorphins
}


class Sensor(NamedTuple):
    """One key of an observation: which readings it needs, and how they become an array."""

    codes: Sequence[str]
    convert: Callable[[list[Any]], ArrayLike]  # gives this shape, from `low` to `high`
    low: float
    high: float
    shape: tuple[int, ...]

    def space(self) -> spaces.Box:
        return spaces.Box(self.low, self.high, self.shape)

    def observe(self, readings: Mapping[str, Reading]) -> NDArray[np.float32]:
        return np.asarray(self.convert([*map(readings.__getitem__, self.codes)]), np.float32)


def _xy(vector: Vector) -> tuple[float, float]:
    x, y = vector.x, vector.y
    if abs(x) > _FAR or abs(y) > _FAR:
        x, y = np.clip((x, y), -_FAR, _FAR)
    return x, y


def _vector(readings: list[Vector]) -> ArrayLike:
    return _xy(readings[0])


def _vectors(readings: list[Vector]) -> ArrayLike:
    return [*map(_xy, readings)]


def _angles(readings: list[Angle]) -> ArrayLike:
    return [(angle.degrees + 180) % 360 - 180 for angle in readings]


def _touches(readings: list[Touch]) -> ArrayLike:
    return [1.0 if touch.touching else 0.0 for touch in readings]


def _sights(readings: list[VisionMap]) -> ArrayLike:
    names, field = readings[0].names, MAPS[readings[0].code]
    channels = np.zeros((len(_CHANNELS), len(names)), np.float32)
    # Most cells see nothing, so we stop after the last one that sees something.
    seeing = itertools.compress(itertools.count(), names)
    for cell in itertools.islice(seeing, len(names) - names.count("")):
        channels[_CHANNEL_OF.get(names[cell], _OTHER), cell] = 1
    return channels.reshape(-1, field.rows, field.columns)


def _eye(code: str) -> Sensor:
    return Sensor([code], _sights, 0, 1, (len(_CHANNELS), MAPS[code].rows, MAPS[code].columns))


SENSORS = {
    "position": Sensor(["BP"], _vector, -_FAR, _FAR, (2,)),
    "velocity": Sensor(["S"], _vector, -_FAR, _FAR, (2,)),
    "angle": Sensor(["A"], _angles, -180, 180, (1,)),
    "hands": Sensor(["LP", "RP"], _vectors, -_FAR, _FAR, (2, 2)),
    "touch": Sensor(TOUCH, _touches, 0, 1, (len(TOUCH),)),
    "peripheral": _eye("MPN"),
    "detailed": _eye("MDN"),
}
