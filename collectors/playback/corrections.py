"""Put each body where the recorded world said that it was."""

import math
from collections.abc import Iterable

from mocks.sim.game import Game
from mocks.sim.things import Thing
from pagiclient.protocol import messages as m

Point = tuple[float, float]

_CLOSE = 1e-4  # a body that is this near is left alone, since moving it would wake it
_FAR = 1e6
_WITHIN_A_BITE = 5.0  # how far from PAGI guy the food that he reported may have strayed


def correct(game: Game, messages: Iterable[m.Message]) -> None:
    world, guy = game.world, game.world.guy
    for message in messages:
        match message:
            case m.ItemInfo(name, x, y, vx, vy) if item := game.items.named(name):
                _put(game, item, (x, y))
                _set_velocity(item, (vx, vy))
            case m.Failure(m.Reason.ITEM_DELETED, _, str(name)) if item := game.items.named(name):
                world.destroy(item)
            case m.Vector("BP", x, y):
                shift = (x, y) - guy.torso.body.position
                for part in guy.parts.values():
                    _put(game, part, part.body.position + shift)
            case m.Vector("LP" | "RP" as code, x, y):
                _put(game, guy.parts[code[0]], guy.torso.body.local_to_world((x, y)))
            case m.Vector("S", x, y):
                _set_velocity(guy.torso, (x, y))
            case m.Angle(_, degrees) if _CLOSE < abs(degrees - guy.degrees) < _FAR:
                guy.turn_to(degrees)


def remove_eaten(game: Game, amount: float) -> None:
    """Remove the nearest food worth this reward, which he ate in the recording but not here."""
    here = game.world.guy.torso.body.position
    food = [thing for thing in game.things() if amount and thing.kind.endorphins == amount]
    nearest = min(food, key=lambda thing: math.dist(thing.body.position, here), default=None)
    if nearest and math.dist(nearest.body.position, here) < _WITHIN_A_BITE:
        game.world.destroy(nearest)


def _put(game: Game, thing: Thing, place: Point) -> None:
    if _CLOSE < math.dist(thing.body.position, place) < _FAR:
        thing.body.position = place
        game.world.physics.space.reindex_shapes_for_body(thing.body)


def _set_velocity(thing: Thing, velocity: Point) -> None:
    if thing.kind.mass is not None and _CLOSE < math.dist(thing.velocity, velocity) < _FAR:
        thing.body.velocity = velocity
