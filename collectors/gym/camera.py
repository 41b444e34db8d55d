"""Draw the simulator's scene, as far as PAGI World's own camera would show it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from mocks.sim.things import Outline

WIDTH, HEIGHT = 640, 480
_CENTRE_X, _CENTRE_Y = -0.8, 2.0
_PIXELS_PER_UNIT = HEIGHT / 40
_SKY, _EDGE = (226, 238, 248), (40, 40, 50)


def photograph(outlines: Iterable[Outline]) -> NDArray[np.uint8]:
    picture = Image.new("RGB", (WIDTH, HEIGHT), _SKY)
    pen = ImageDraw.Draw(picture, "RGBA")  # so that a translucent colour is blended
    for outline in outlines:
        pen.polygon([_pixel(*point) for point in outline.points], outline.colour, _EDGE)
    return np.array(picture)


def _pixel(x: float, y: float) -> tuple[float, float]:
    return (
        WIDTH / 2 + (x - _CENTRE_X) * _PIXELS_PER_UNIT,
        HEIGHT / 2 - (y - _CENTRE_Y) * _PIXELS_PER_UNIT,
    )
