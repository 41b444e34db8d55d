"""The operator's pause. It holds requests back too, so that it does not change a run."""

import asyncio

from mocks.sim.game import Game


class Pause:
    def __init__(self, game: Game) -> None:
        self.is_on = False
        self._game = game
        self._step_from: float | None = None  # a step lasts until the world's time moves on
        self._changed = asyncio.Event()

    @property
    def holds(self) -> bool:
        return self.is_on and self._game.world.now != self._step_from

    def set(self, on: bool) -> None:
        self.is_on, self._step_from = on, None
        self._changed.set()

    def step(self) -> None:
        """Pause after one more frame."""
        self.is_on, self._step_from = True, self._game.world.now
        self._changed.set()

    async def wait(self) -> None:
        while self.holds:
            self._changed.clear()
            await self._changed.wait()
