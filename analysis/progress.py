"""How slow work says how far it has got."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""A function that is called with the number of pieces of work done, and the number in all."""
