"""PAGI guy's sensors as arrays."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from pagiclient import Angle, Touch, Vector, VisionMap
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
    codes: Sequence[str]
    convert: Callable[[list[Any]], ArrayLike]
    low: float
    high: float
    shape: tuple[int, ...]

    def space(self) -> spaces.Box:
        return spaces.Box(self.low, self.high, self.shape)

    def observe(self, readings: list[Any]) -> NDArray[np.float32]:
        values = np.asarray(self.convert(readings), np.float32)
        return values.reshape(self.shape).clip(self.low, self.high)


def _vectors(readings: list[Vector]) -> ArrayLike:
    return [(vector.x, vector.y) for vector in readings]


def _angles(readings: list[Angle]) -> ArrayLike:
    return [(angle.degrees + 180) % 360 - 180 for angle in readings]


def _touches(readings: list[Touch]) -> ArrayLike:
    return [touch.touching for touch in readings]


def _sights(readings: list[VisionMap]) -> ArrayLike:
    (view,) = readings
    channels = np.zeros((len(_CHANNELS), len(view.names)), np.float32)
    for cell, name in enumerate(view.names):
        if name:
            channels[_CHANNEL_OF.get(name, _OTHER), cell] = 1
    return channels


def _eye(code: str) -> Sensor:
    return Sensor([code], _sights, 0, 1, (len(_CHANNELS), MAPS[code].rows, MAPS[code].columns))


SENSORS = {
    "position": Sensor(["BP"], _vectors, -_FAR, _FAR, (2,)),
    "velocity": Sensor(["S"], _vectors, -_FAR, _FAR, (2,)),
    "angle": Sensor(["A"], _angles, -180, 180, (1,)),
    "hands": Sensor(["LP", "RP"], _vectors, -_FAR, _FAR, (2, 2)),
    "touch": Sensor(TOUCH, _touches, 0, 1, (len(TOUCH),)),
    "peripheral": _eye("MPN"),
    "detailed": _eye("MDN"),
}
