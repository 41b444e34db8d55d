"""A simulated PAGI World.

`Game` has no sockets and no wall clock: requests and time go in, and lines come out. `service`
puts it behind a socket.
"""

from mocks.sim.game import Game

__all__ = ["Game"]
