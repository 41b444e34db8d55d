"""Turn a game into a picture. This only reads the game."""

import math
from collections.abc import Collection, Iterator
from functools import cache

from mocks.sim.game import Game
from mocks.sim.senses import TOUCH_POINTS, cell_point
from mocks.view import guy
from mocks.view.looks import look_of
from mocks.view.shapes import Dots, Figure, Look, Picture
from pagiclient.errors import InputError
from pagiclient.protocol.sensors import DETAILED, PERIPHERAL, VisualField

LAYERS = ("peripheral", "detailed", "touch")
"""The senses that a picture can show: his two visual fields, and his touch sensors."""
_FIELDS = {"peripheral": (PERIPHERAL, 0.08, 0.2), "detailed": (DETAILED, 0.025, 0.055)}
_UNLIT, _SEEING, _TOUCHING = (70, 110, 170, 130), (0, 110, 255), (255, 30, 120)
_FAR = 1e7  # things further off are left out, since the painters' numbers would overflow


def picture_of(game: Game, senses: Collection[str] = ()) -> Picture:
    """Describe the world as it is now, as figures that `paint` can draw.

    Args:
        game: The game to look at. It is left as it was.
        senses: Which sensors to show: any of "detailed", "peripheral" and "touch".

    Returns:
        The figures, from back to front.

    Raises:
        InputError: There is no such sense.
    """
    senses = checked_senses(senses)
    parts = set(game.world.guy.parts.values())
    figures: Picture = []
    bubbles: Picture = []
    for thing in game.things():
        if thing not in parts:
            figure = Figure(look_of(thing.kind), *thing.body.position, thing.body.angle)
            (bubbles if thing.kind.speech else figures).append(figure)
    figures += [*guy.figures_of(game.world.guy), *bubbles, *_sensors(game, senses)]
    return [f for f in figures if abs(f.x) + abs(f.y) < _FAR and math.isfinite(f.angle)]


def checked_senses(senses: Collection[str]) -> list[str]:
    """Make sure that a picture can show these senses.

    Args:
        senses: One of `LAYERS`, or several.

    Returns:
        The same names, as a list.

    Raises:
        InputError: A name is not in `LAYERS`.
    """
    senses = [senses] if isinstance(senses, str) else [*senses]
    for layer in senses:
        if layer not in LAYERS:
            raise InputError(f"The senses to show are {', '.join(LAYERS)}, not {layer!r}.")
    return senses


def _sensors(game: Game, senses: Collection[str]) -> Iterator[Figure]:
    parts = game.world.guy.parts
    for layer, (field, _, _) in _FIELDS.items():
        if layer in senses:
            body, lit = parts["B"].body, game.senses.cells_that_see(field)
            yield Figure(_grid(layer, field), *body.position, body.angle, tuple(lit))
    for letter, part in parts.items() if "touch" in senses else ():
        lit = [n for n, code in enumerate(_touch_codes(letter)) if game.senses.is_touching(code)]
        yield Figure(_touch_points(letter), *part.body.position, part.body.angle, tuple(lit))


@cache
def _grid(layer: str, field: VisualField) -> Look:
    _, radius, lit_radius = _FIELDS[layer]
    cells = (cell_point(field, i, j) for j in range(field.rows) for i in range(field.columns))
    return Look((Dots(tuple(cells), radius, _UNLIT, lit_radius, _SEEING),), layer=layer)


def _touch_codes(letter: str) -> list[str]:
    return [code for code in TOUCH_POINTS if code[0] == letter]


@cache
def _touch_points(letter: str) -> Look:
    points = tuple(TOUCH_POINTS[code] for code in _touch_codes(letter))
    return Look((Dots(points, 0.08, (90, 70, 130, 200), 0.17, _TOUCHING),), layer="touch")
