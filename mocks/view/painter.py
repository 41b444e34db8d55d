"""Paint a picture with Pillow.

Pillow's edges are jagged, so each figure is painted several times too large and then reduced.
The result is kept: most figures look the same in the next frame.
"""

import math
from functools import lru_cache
from numbers import Integral, Real

from PIL import Image, ImageDraw, ImageFont

from mocks.view.camera import Camera
from mocks.view.shapes import SKY, Colour, Dots, Figure, Path, Picture, Point, Points, Text, moved
from pagiclient.errors import InputError

MAX_SIDE = 4096  # pixels
_FINENESS = 4  # samples along a pixel, and the positions that a figure can take within one
_SMALL = 2**16  # pixels; a figure up to this size is kept for reuse
_LARGE = 2**20  # pixels; a larger figure gets fewer samples
_OVERHANG = 0.35  # world units by which lines and dots pass a look's bounds
_LARGEST_FONT = 2000


def paint(
    picture: Picture,
    camera: tuple[float, float, float, float] | None = None,
    size: tuple[int, int] | None = None,
) -> Image.Image:
    """Paint a picture of the world.

    Args:
        picture: The figures, from `picture_of`.
        camera: A `Camera`, or its four numbers. The default is PAGI World's own view.
        size: The width and height, each from 1 to 4,096 pixels. By default the image has the
            camera's shape, and fits within 960 by 600.

    Returns:
        A Pillow image in RGB.

    Raises:
        InputError: The size or the camera is out of range.
    """
    camera = checked_camera(camera or Camera())
    if size is None:
        fit = min(960 / camera.width, 600 / camera.height)
        size = max(1, round(camera.width * fit)), max(1, round(camera.height * fit))
    width, height = size = checked_size(size)
    scale = min(width / camera.width, height / camera.height)
    image = Image.new("RGB", size, SKY)
    for figure in picture:
        x, y = width / 2 + (figure.x - camera.x) * scale, height / 2 - (figure.y - camera.y) * scale
        _paste(image, figure._replace(x=0, y=0, angle=round(figure.angle, 3)), x, y, scale)
    return image


def checked_camera(camera: object) -> Camera:
    match camera:
        case [Real(), Real(), Real(), Real()]:
            checked = Camera(*map(float, camera))
            if math.isfinite(sum(checked)) and min(checked.width, checked.height) >= 0.1:
                return checked
    raise InputError(
        f"A camera is (x, y, width, height), finite and at least 0.1 in size, not {camera!r}."
    )


def checked_size(size: object) -> tuple[int, int]:
    match size:
        case [Integral(), Integral()] if all(1 <= int(side) <= MAX_SIDE for side in size):
            return int(size[0]), int(size[1])
    raise InputError(f"A size is (width, height), of 1 to {MAX_SIDE:,} pixels, not {size!r}.")


def _paste(image: Image.Image, figure: Figure, x: float, y: float, scale: float) -> None:
    """Paint a figure whose origin is at the pixel (x, y)."""
    x, y = round(x * _FINENESS) / _FINENESS, round(y * _FINENESS) / _FINENESS
    least_x, least_y, most_x, most_y = figure.bounds()
    left = max(0, math.floor(x + (least_x - _OVERHANG) * scale))
    top = max(0, math.floor(y - (most_y + _OVERHANG) * scale))
    width = min(image.width, math.ceil(x + (most_x + _OVERHANG) * scale)) - left
    height = min(image.height, math.ceil(y - (least_y - _OVERHANG) * scale)) - top
    if width > 0 and height > 0:
        make = _kept_sprite if width * height <= _SMALL else _sprite
        sprite = make(figure, (x - left, y - top), scale, (width, height))
        image.paste(sprite, (left, top), sprite)


def _sprite(figure: Figure, origin: Point, scale: float, size: tuple[int, int]) -> Image.Image:
    samples = _FINENESS if size[0] * size[1] <= _LARGE else 2
    image = Image.new("RGBA", (size[0] * samples, size[1] * samples))
    pen = _Pen(image, figure, (origin[0] * samples, origin[1] * samples), scale * samples)
    for shape in figure.look.shapes:
        match shape:
            case Path():
                pen.path(shape)
            case Text():
                pen.text(shape)
            case Dots():
                pen.dots(shape)
    return image.reduce(samples)


_kept_sprite = lru_cache(maxsize=600)(_sprite)


class _Pen:
    """Draws one figure's shapes."""

    def __init__(self, image: Image.Image, figure: Figure, origin: Point, scale: float) -> None:
        self._draw = ImageDraw.Draw(image)
        self._figure, self._origin, self._scale = figure, origin, scale

    def path(self, path: Path) -> None:
        points = self._pixels(path.points)
        if path.fill:
            self._draw.polygon(points, path.fill)
            points.append(points[0])
        if path.stroke:
            width = path.width * self._scale
            self._draw.line(points, path.stroke, max(1, round(width)))
            for point in points if width > 6 else ():  # round joints and ends, where they show
                self._disc(point, width / 2, path.stroke)

    def text(self, text: Text) -> None:
        natural_width = _font(100).getlength(text.text) / 100 * text.size
        size = int(text.size * self._scale * text.room / max(text.room, natural_width))
        if 1 <= size <= _LARGEST_FONT:
            (point,) = self._pixels((text.point,))
            self._draw.text(point, text.text, text.colour, _font(size), anchor="mm")

    def dots(self, dots: Dots) -> None:
        points = self._pixels(dots.points)
        for point in points:
            self._disc(point, dots.radius * self._scale, dots.colour)
        for n in self._figure.lit:
            self._disc(points[n], dots.lit_radius * self._scale, dots.lit_colour)

    def _disc(self, centre: Point, radius: float, colour: Colour) -> None:
        (x, y), radius = centre, max(0.5, radius - 0.5)  # Pillow includes both edges
        self._draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)

    def _pixels(self, points: Points) -> list[Point]:
        (left, top), scale = self._origin, self._scale
        turned = moved(points, angle=self._figure.angle)
        return [(left + x * scale, top - y * scale) for x, y in turned]


@lru_cache(maxsize=32)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
