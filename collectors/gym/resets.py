"""Put a running world back to the start of an episode. PAGI World has no command for that."""

import logging

from pagiclient import PagiError, World
from pagiclient.scenes import Scene, TaskSource, is_scene
from pagiclient.scenes.sources import default_scene

_log = logging.getLogger(__name__)


def can_load_scenes(world: World) -> bool:
    """A scene is sent as files, so the world must see this machine's disk, or need no files."""
    return world.is_local or world.source == "replay"


async def restore(world: World, task: TaskSource | None, episodes_so_far: int) -> None:
    """Load the task. With no task, leave the world as it is for the first episode."""
    if task is None:
        if not episodes_so_far:
            return
        if not can_load_scenes(world):
            raise PagiError(
                "A world on another machine can only be reset by loading a task. Save one there, "
                'and give its path on that machine, as in task="C:/scene.tsk".'
            )
        if episodes_so_far == 1:
            _log.warning("With no task=, episodes after the first start in the default scene.")
        task = default_scene()
    # Loading a task moves him but does not stop him. So he brakes first, on an empty floor if we
    # can load one, and then the task is loaded.
    await world.load_task(Scene() if is_scene(task) else task)
    await world.guy.settle()
    await world.load_task(task)
