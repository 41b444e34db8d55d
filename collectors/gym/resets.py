"""Start an episode on a running world, which has no command for that."""

import logging

from pagiclient import PagiError, World
from pagiclient.scenes import Scene, TaskSource, is_scene
from pagiclient.scenes.sources import default_scene

_log = logging.getLogger(__name__)


def can_load_scenes(world: World) -> bool:
    return world.is_local or world.source == "replay"


async def restore(world: World, task: TaskSource | None, episodes_so_far: int) -> None:
    """With no task, the first episode takes the world as its operator has set it up."""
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
    # A task stores no velocities, so he first loses his own: if possible, on a bare floor.
    await world.load_task(Scene() if is_scene(task) else task)
    await world.guy.settle()
    await world.load_task(task)
