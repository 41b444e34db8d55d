"""Which part of the world a picture shows."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from mocks.view.shapes import Figure, bounds_of

_NEAR = 60.0  # to the origin or to PAGI guy
_LOWEST, _HIGHEST = -40.0, 120.0  # what is further off has fallen, or was thrown
_MARGIN = 2.0
_LEAST_WIDTH, _LEAST_HEIGHT = 16.0, 12.0


class Camera(NamedTuple):
    """The part of the world that a picture shows. The default is PAGI World's own view.

    All of this part is shown, whatever the shape of the picture.

    Attributes:
        x: The x of its centre, in world units.
        y: The y of its centre.
        width: Its width, in world units.
        height: Its height, in world units.
    """

    x: float = -0.8
    y: float = 2.0
    width: float = 160 / 3
    height: float = 40.0

    @classmethod
    def around(cls, figures: Iterable[Figure]) -> "Camera":
        """A camera that holds some figures. Those that have fallen or flown far away are left out.

        Args:
            figures: The figures of one picture, or of several.
        """
        figures = list(figures)
        centres = [(0.0, 0.0), *[(f.x, f.y) for f in figures if f.look.followed][:1]]

        def matters(figure: Figure) -> bool:
            # Tasks keep ghosts far away to hide them, so a ghost counts only if it is near.
            if _LOWEST < figure.y < _HIGHEST and not figure.look.ghost:
                return True
            return any(math.dist(centre, (figure.x, figure.y)) < _NEAR for centre in centres)

        near = filter(matters, set(figures))
        corners = [corner for b in map(Figure.bounds, near) for corner in (b[:2], b[2:])]
        if not corners:
            return cls()
        left, bottom, right, top = bounds_of(tuple(corners))
        width = max(right - left + 2 * _MARGIN, _LEAST_WIDTH)
        height = max(top - bottom + 2 * _MARGIN, _LEAST_HEIGHT)
        return cls((left + right) / 2, bottom - _MARGIN + height / 2, width, height)

    def following(self, figures: Iterable[Figure]) -> "Camera":
        """A camera of the same size, centred on PAGI guy.

        Args:
            figures: The picture to find him in. If he is not there, the camera stays as it is.
        """
        return next((self._replace(x=f.x, y=f.y) for f in figures if f.look.followed), self)
