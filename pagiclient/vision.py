"""Show what a visual field sees: in a few words, and as a picture for notebooks."""

import colorsys
import io
import reprlib
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pagiclient.protocol.sensors import MAPS
from pagiclient.text import printable

_MOST_NAMED, _MOST_IN_LEGEND = 4, 12
_COLOURS = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442"
_EMPTY, _INK = "#EEF2F6", "#333333"
_MARGIN, _GRID_WIDTH, _LEGEND_WIDTH, _LINE = 30, 434, 230, 22  # pixels


class SeenNames(np.ndarray[Any, np.dtype[np.str_]]):
    """An ordinary array of names, except that a whole visual field is shown in short."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from it is a plain array, or a plain number."""
        return np.asarray(array)[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return f"<array of {summary(self)}>" if self._is_whole() else repr(np.asarray(self))

    def _repr_png_(self) -> bytes | None:
        return picture(self) if self._is_whole() else None

    def _is_whole(self) -> bool:
        shapes = [(field.rows, field.columns) for field in MAPS.values()]
        return self.dtype.kind == "U" and self.shape in shapes


def summary(names: NDArray[np.str_]) -> str:
    """The field's size, and the things that fill most of it."""
    cells = _cells_by_name(names)
    parts = [f"{reprlib.repr(name)} in {count}" for name, count in cells[:_MOST_NAMED]]
    if len(cells) > _MOST_NAMED:
        parts.append(f"{len(cells) - _MOST_NAMED} more names")
    rows, columns = names.shape
    return f"{rows} rows of {columns} cells, seeing {', '.join(parts) or 'nothing'}"


def picture(names: NDArray[np.str_]) -> bytes:
    """A PNG of the cells, with row 0 at the bottom and a colour for each name."""
    from PIL import Image, ImageDraw, ImageFont

    rows, columns = names.shape
    side, cells = _GRID_WIDTH // columns, _cells_by_name(names)
    colours = {name: _colour(rank) for rank, (name, _) in enumerate(cells)}
    right, bottom = _MARGIN + columns * side, 8 + rows * side
    image = Image.new("RGB", (right + _LEGEND_WIDTH, bottom + _LINE), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(13)

    def square(x: int, y: int, side: int, colour: str) -> None:
        draw.rectangle((x, y, x + side - 2, y + side - 2), colour)

    for (row, column), name in np.ndenumerate(names):
        square(_MARGIN + column * side, bottom - (row + 1) * side, side, colours.get(name, _EMPTY))
    for row in range(0, rows, 5):
        draw.text((_MARGIN - 6, bottom - (row + 0.5) * side), str(row), _INK, font, "rm")
    for column in range(0, columns, 5):
        draw.text((_MARGIN + (column + 0.5) * side, bottom + 4), str(column), _INK, font, "mt")
    legend = [(printable(name)[:28], colours[name]) for name, _ in cells[:_MOST_IN_LEGEND]]
    for line, (label, colour) in enumerate([*legend, ("nothing", _EMPTY)]):
        square(right + 14, 8 + line * _LINE, 16, colour)
        draw.text((right + 36, 15 + line * _LINE), label, _INK, font, "lm")
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _cells_by_name(names: NDArray[np.str_]) -> list[tuple[str, int]]:
    return Counter(filter(None, names.ravel().tolist())).most_common()


def _colour(rank: int) -> str:
    if rank < len(_COLOURS):  # readers with any common colour blindness can tell these apart
        return _COLOURS[rank]
    parts = colorsys.hsv_to_rgb(rank * 0.618 % 1, 0.6, 0.5)
    return "#" + bytes(round(255 * part) for part in parts).hex()
