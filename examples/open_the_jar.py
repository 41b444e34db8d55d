"""PAGI guy opens a jar and eats the apple in it, which he cannot do without gripping.

It runs in the simulator. Give it a file name, such as jar.jsonl, to record the session, and then
watch it with `pagi render jar.jsonl jar.html`.
"""

import sys

import mocks
import pagiclient
from pagiclient import actions

JAR_X, LID_Y, APPLE_Y = 2.0, -0.6, -2.7  # the centres of the things in the scene "jar"
OVERHEAD = 0.0, 3.5  # within reach of both hands


def solve(world):
    """Return the endorphins that he gets."""
    guy = world.guy
    here = guy.walk_to(JAR_X - 3.8)
    jar = JAR_X - here.x  # hands are steered as seen from his own centre

    guy.move_hand("left", *OVERHEAD)
    guy.move_hand("right", jar, LID_Y - here.y)
    guy.grip("right")
    guy.move_hand("right", jar, 3.7, tolerance=0.3)
    guy.move_hand("right", *OVERHEAD)
    world.run(actions.grip("left"), actions.release("right"))  # hand the lid over
    guy.move_hand("left", -4.8, 1.5, tolerance=0.5)
    guy.release("left")

    guy.move_hand("right", jar, APPLE_Y - here.y, tolerance=0.2)  # hands pass through boxes
    guy.grip("right")
    guy.move_hand("right", jar - 0.3, 3.9, tolerance=0.3)
    guy.move_hand("right", *OVERHEAD, tolerance=0.3)
    guy.release("right")
    return world.wait_for(pagiclient.Reward, max_trips=140).amount


if __name__ == "__main__":
    recording = sys.argv[1] if len(sys.argv) > 1 else None
    with mocks.simulator() as server, server.connect_sync(record=recording) as world:
        world.load_task("jar")
        print(f"He ate the apple, for {solve(world):g} endorphins.")
        world.tick(35)
