"""How slow work says how far it has got."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # is told how many pieces of work are done, and of how many
