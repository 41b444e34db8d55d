"""Trigger boxes: areas that block nothing, and report what happens in them."""

from collections.abc import Iterator, Mapping

import pymunk

from mocks.sim.kinds import Kind, box
from mocks.sim.physics import Physics, clamp
from mocks.sim.text import ascii_line
from mocks.sim.things import QUERY_CATEGORY, Thing
from pagiclient.protocol.messages import Trigger
from pagiclient.scenes import TriggerSettings
from pagiclient.scenes.stock import TRIGGER_SIDE

_COLOUR = (250, 230, 80, 70)


class TriggerBox(Thing):
    """It stays out of the engine, whose reports of parting come in order of memory address."""

    def __init__(self, settings: TriggerSettings, x: float, y: float, degrees: float) -> None:
        width, height = (clamp(abs(TRIGGER_SIDE * scale), 0.01, 1e4) for scale in settings.scale)
        kind = Kind(ascii_line(settings.name), "triggerBox", box(width, height), None, _COLOUR)
        super().__init__(kind, x, y, degrees)
        self.shapes[0].filter = pymunk.ShapeFilter(categories=QUERY_CATEGORY)
        self._codes = settings.codes
        self._inside: list[Thing] = []

    def crossings(self, physics: Physics, letters: Mapping[Thing, str]) -> Iterator[Trigger]:
        """Report who has entered or left since last time. `letters` names PAGI guy's parts."""
        before, now = self._inside, physics.movers_overlapping(self.shapes[0])
        if now == before:
            return
        self._inside = now
        entered = [(thing, "E") for thing in now if thing not in before]
        left = [(thing, "X") for thing in before if thing not in now and thing in physics.things]
        for thing, way in entered + left:
            # A part of PAGI guy whose own option is off counts as any other object.
            for code in (letters.get(thing, "O") + way, "O" + way):
                if code in self._codes:
                    yield Trigger(self.kind.name, code)
                    break

    def handling(self, hand: Thing, code: str) -> Iterator[Trigger]:
        """Report a grip or a release."""
        if code in self._codes and hand in self._inside:
            yield Trigger(self.kind.name, code)
