"""Launching events and their anomalies, after Leslie (1984) and Leslie and Keeble (1987).

A launch is the world's own physics, and the controller stages every other event (see `staging`).
What happened is read back from the world (see `measuring`).
"""

from collectors.tasks.collision.task import Collision

__all__ = ["Collision"]
