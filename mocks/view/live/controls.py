"""What the operator can do. None of it is a command, so controllers hear no reply to it."""

from mocks.sim.remarks import ScriptError
from mocks.sim.service import Simulation
from mocks.view.live.log import Log
from pagiclient.errors import InputError
from pagiclient.scenes.stock import STOCK, TRIGGER_BOX

MAX_TYPED = 1000  # characters
# What can be dropped, and how far from the place that it is given its centre appears.
ITEMS = {name: item.offset for name, item in STOCK.items()} | {TRIGGER_BOX: (0, 0)}
_FAR = 1e6


async def obey(simulation: Simulation, log: Log, order: object) -> None:
    """Carry out what a page has sent. Raises `InputError` for what our page never sends."""
    game, pause = simulation.game, simulation.pause
    match order:
        case {"do": "pause", "on": bool(on)}:
            pause.set(on)
        case {"do": "step"}:
            simulation.step()
        case {"do": "reset"}:
            game.reset_world()
            pause.set(pause.is_on)  # a step that was still to come is forgotten
            log.operator("Reset the world")
        case {"do": "drop", "name": str(name), "x": int(x) | float(x), "y": int(y) | float(y)} if (
            name in ITEMS and abs(x) < _FAR and abs(y) < _FAR
        ):
            try:
                game.drop(name, x - ITEMS[name][0], y - ITEMS[name][1])
            except ScriptError as error:
                log.remark(f"{name} was not dropped: {error}")
            else:
                log.operator(f"Dropped {name} at ({x:g}, {y:g})")
        case {"do": "type", "text": str(text)} if len(text) <= MAX_TYPED:
            if not simulation.outlet.clients:
                log.remark("nobody heard the message, since no controller is connected")
                return
            game.type_text(text)
            # Not in the next frame: a paused or lockstep world may never have one.
            await simulation.outlet.send(game.take_lines())
        case _:
            raise InputError("The page has no such control.")
