"""A simulated PAGI World with no sockets and no wall clock: requests and time in, lines out."""

from mocks.sim.game import Game
from mocks.sim.things import Outline

__all__ = ["Game", "Outline"]
