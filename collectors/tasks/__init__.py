"""The tasks that come with the package."""

from collectors.task import Task
from collectors.tasks.collision import Collision
from collectors.tasks.conditioning import Conditioning
from collectors.tasks.floating import Floating
from collectors.tasks.interview import Interview
from collectors.tasks.sensors import Sensors

TASKS: dict[str, type[Task]] = {
    task.name: task for task in (Floating, Interview, Collision, Conditioning, Sensors)
}
"""The class of each task that comes with the package, by its name."""
DEFAULT_TASK = Floating.name
