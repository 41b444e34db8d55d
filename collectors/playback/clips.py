"""The pictures of one stretch of a recording."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from collectors.playback.spans import Span
from collectors.running import clock
from mocks import view
from mocks.sim.game import Game
from pagiclient.constants import STEP

MOST_FIGURES = 600_000  # in all the pictures of a clip
_ROUNDING = 1e-6  # seconds


@dataclass(eq=False)
class Clip:
    """One picture every `interval` seconds. The interval doubles if there would be too many.

    Times are the world's seconds since the span began. Only those from `start` to `end` are kept.
    """

    span: Span
    interval: float = STEP
    most_pictures: int = 20_000
    start: float = 0.0
    end: float = math.inf
    senses: Collection[str] = ()
    times: list[float] = field(default_factory=list)
    pictures: list[view.Picture] = field(default_factory=list)
    doubt: str | None = None  # why it is a reconstruction
    began: float = 0.0  # when its span began, in the world's seconds since the recording did
    seconds: float = 0.0  # how much of the span has been played
    _figures: int = 0

    @property
    def is_over(self) -> bool:
        return bool(self.times) and self.seconds > self.end - _ROUNDING

    def offer(self, now: float, game: Game, is_last: bool = False) -> None:
        """Take a picture of the game, if one is due."""
        if self.is_over:
            return
        self.seconds = seconds = now - self.began
        if seconds < self.start - _ROUNDING:
            return
        if self.times and self._slot(seconds) == self._slot(self.times[-1]):
            if not (is_last or self.is_over):
                return
            if len(self.times) > 1:
                del self.times[-1], self.pictures[-1]
        picture = [f for f in view.picture_of(game, self.senses) if f.look.name != clock.NAME]
        if self.pictures and picture == self.pictures[-1]:
            picture = self.pictures[-1]
        else:
            self._figures += len(picture)
        self.times.append(seconds)
        self.pictures.append(picture)
        if len(self.times) > self.most_pictures or self._figures > MOST_FIGURES:
            self.thin_to(2 * self.interval)

    def fullest(self) -> view.Picture:
        """The last picture with the most things in it, since a trial often ends by clearing up."""
        return max(reversed(self.pictures), key=len)

    def end_with(self, items: Collection[str]) -> None:
        """Leave out the pictures after the last of these items has gone."""
        for number in reversed(range(len(self.pictures)) if items else ()):
            if any(figure.look.name in items for figure in self.pictures[number]):
                del self.pictures[number + 1 :], self.times[number + 1 :]
                return

    def _slot(self, seconds: float) -> int:
        return math.floor((seconds + _ROUNDING) / self.interval)

    def thin_to(self, interval: float) -> None:
        """Keep only one picture every `interval` seconds, and the last."""
        self.interval = max(self.interval, interval)
        slots = [*map(self._slot, self.times)]
        kept = [
            n for n, slot in enumerate(slots) if n in (0, len(slots) - 1) or slot > slots[n - 1]
        ]
        self.times = [self.times[n] for n in kept]
        self.pictures = [self.pictures[n] for n in kept]
        self._figures = sum({id(picture): len(picture) for picture in self.pictures}.values())
