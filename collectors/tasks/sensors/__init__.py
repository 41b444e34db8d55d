"""Sample sensors at a steady rate, in any scene, without creating anything."""

from collectors.tasks.sensors.task import Sensors

__all__ = ["Sensors"]
