"""The picture that a notebook shows for a `Scene`. `pagiclient` finds it by an entry point."""

import io
import math

from mocks.sim.game import Game
from mocks.view.camera import Camera
from mocks.view.painter import paint
from mocks.view.pen import line, stroke
from mocks.view.picture import picture_of
from mocks.view.shapes import Figure, Look, Shape, Text
from pagiclient.protocol.codec import TEXT
from pagiclient.scenes import Scene

_LINES, _NUMBERS = (210, 225, 239), (84, 110, 137)


def scene_png(scene: Scene) -> bytes:
    """How the scene starts, over a grid from which places can be read."""
    picture = picture_of(Game(TEXT, scene))
    camera = Camera.around(picture)
    file = io.BytesIO()
    paint([_grid(camera), *picture], camera).save(file, "PNG")
    return file.getvalue()


def _grid(camera: Camera) -> Figure:
    left, right = camera.x - camera.width / 2, camera.x + camera.width / 2
    bottom, top = camera.y - camera.height / 2, camera.y + camera.height / 2
    size = max(camera.width / 75, camera.height / 47)  # of the numbers
    step = next((step for step in (2, 5, 10, 20) if step > 4 * size), 100)

    def multiples(least: float, most: float) -> range:
        return range(math.ceil((least + 2.5 * size) / step) * step, math.ceil(most - size), step)

    shapes: list[Shape] = []
    for x in multiples(left, right):
        shapes.append(stroke(line(x, bottom + 1.6 * size, x, top), _LINES, size / 12))
        shapes.append(Text(str(x), (x, bottom + 0.8 * size), size, step, _NUMBERS))
    for y in multiples(bottom, top):
        shapes.append(stroke(line(left + 2.2 * size, y, right, y), _LINES, size / 12))
        shapes.append(Text(str(y), (left + 1.1 * size, y), size, 2 * size, _NUMBERS))
    return Figure(Look(tuple(shapes)), 0, 0)
