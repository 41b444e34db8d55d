"""What a page needs to paint pictures: their JSON form, and the script and style of the stage."""

import base64
import hashlib
import math
from importlib.resources import files
from typing import Any

from mocks.view.shapes import Colour, Dots, Look, Path, Picture, Points, Shape, Text

MAX_LOOKS = 4000  # that a page has to remember


class Encoder:
    """Packs a series of pictures as JSON, for a web page that paints them.

    The page's `pagi.Decoder` must get all the frames in order, because a look is sent only once,
    and a figure only when it has changed.

    A frame is `[number of figures, changes]`. If there are new looks, `{number: look}` follows. A
    change is `[place in the picture, look, x, y, angle, *lit dots]`. Lengths are in thousandths
    of a unit, and angles are in thousandths of a radian.
    """

    def __init__(self) -> None:
        self._numbers: dict[Look, int] = {}
        self._last: list[list[int]] = []

    def __repr__(self) -> str:
        return f"<Encoder that has sent {len(self._numbers)} looks>"

    def encode(self, picture: Picture) -> list[Any]:
        """Pack the next picture of the series.

        Args:
            picture: The picture, from `picture_of`.

        Returns:
            A frame that is ready for `json.dumps`. It holds names, so escape it inside HTML.
        """
        if len(self._numbers) > MAX_LOOKS:
            self._numbers, self._last = {}, []
        numbers, new, poses = self._numbers, {}, []
        for place, (look, x, y, angle, lit) in enumerate(picture):
            if look not in numbers:
                new[len(numbers)] = _look(look)
                numbers[look] = len(numbers)
            turn = round(angle % math.tau * 1000)
            poses.append([place, numbers[look], round(x * 1000), round(y * 1000), turn, *lit])
        last, self._last = self._last, poses
        changes = [pose for n, pose in enumerate(poses) if n >= len(last) or pose != last[n]]
        return [len(poses), changes, new] if new else [len(poses), changes]


def stage_script() -> str:
    """The JavaScript that defines `pagi.Decoder` and `pagi.Stage`, to be put in a page."""
    return static_text("painter.js") + static_text("stage.js")


def stage_style() -> str:
    """The CSS of `pagi.Stage`. It touches nothing outside a stage."""
    return static_text("stage.css")


def script_hash(script: str) -> str:
    """The name by which a page's Content-Security-Policy allows an inline script or style.

    Args:
        script: The exact text between the tags.

    Returns:
        "sha256-" and the hash, without the quotes that the policy puts around it.
    """
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def static_text(name: str) -> str:
    return (files("mocks.view") / "static" / name).read_text(encoding="utf-8")


def _look(look: Look) -> dict[str, Any]:
    parts = {
        "shapes": [_shape(shape) for shape in look.shapes],
        "name": look.name,
        "body": [_flat(piece) for piece in look.body],
        "layer": look.layer,
        "followed": look.followed,
    }
    return {key: value for key, value in parts.items() if value}


def _shape(shape: Shape) -> list[Any]:
    match shape:
        case Path(points, fill, stroke, width):
            return ["path", _flat(points), _css(fill), _css(stroke), round(width, 3)]
        case Text(text, point, size, room, colour):
            return ["text", _flat((point,)), text, round(size, 3), round(room, 3), _css(colour)]
        case Dots(points, radius, colour, lit_radius, lit_colour):
            return ["dots", _flat(points), radius, _css(colour), lit_radius, _css(lit_colour)]


def _flat(points: Points) -> list[int]:
    return [round(value * 1000) for point in points for value in point]


def _css(colour: Colour | None) -> str:
    return "#" + bytes(colour).hex() if colour else ""
