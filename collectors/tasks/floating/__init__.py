"""Piaget's floating task.

PAGI World has no water that an experiment could rely on, so the controller plays its part (see
`water`), and the world's own physics does the rest. What happened is read back from the world.
"""

from collectors.tasks.floating.task import Floating

__all__ = ["Floating"]
