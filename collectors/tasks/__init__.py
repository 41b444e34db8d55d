"""The tasks that come with the package."""

from collectors.task import Task
from collectors.tasks.conditioning import Conditioning
from collectors.tasks.floating import Floating
from collectors.tasks.sensors import Sensors

TASKS: dict[str, type[Task]] = {task.name: task for task in (Floating, Conditioning, Sensors)}
DEFAULT_TASK = Floating.name
