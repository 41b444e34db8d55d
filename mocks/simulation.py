"""The simulator as users start it: the game behind its socket, and ways to see it."""

import socket
from collections.abc import Collection
from typing import TYPE_CHECKING

from mocks import view
from mocks.faults import Faults
from mocks.server import Server
from mocks.sim.service import Lockstep, Paced, Simulation
from pagiclient.address import DEFAULT_HOST
from pagiclient.protocol.codec import Dialect
from pagiclient.scenes import TaskSource

if TYPE_CHECKING:
    from PIL.Image import Image


class Simulator(Server[Simulation]):
    """A server that simulates PAGI World, and can show it. `simulator` makes one.

    It has all the calls of `Server`, such as `connect` and `connect_sync`.
    """

    def __init__(self, service: Simulation, host: str, port: int, view_port: int | None) -> None:
        super().__init__(service, host, port)
        self._view = None if view_port is None else view.LiveView(service, view_port)

    @property
    def view_url(self) -> str | None:
        """The address of the live page, or None if it was not asked for."""
        self._require_running()
        return self._view.url if self._view else None

    def snapshot(
        self,
        *,
        senses: Collection[str] = (),
        camera: tuple[float, float, float, float] | None = None,
        size: tuple[int, int] | None = None,
    ) -> "Image":
        """Take a picture of the world as it is now. A notebook shows it inline.

        Args:
            senses: Which sensors to show: any of "detailed", "peripheral" and "touch".
            camera: The x and y of the centre, then the width and height, in world units.
                By default it holds everything.
            size: The width and height, each from 1 to 4,096 pixels. By default the image has
                the camera's shape.

        Returns:
            The image. Its `save` writes it to a file.

        Raises:
            InputError: There is no such sense, or the camera or the size is impossible.
            ConnectionFailed: The server is not running.
        """
        picture = self.call(lambda simulation: view.picture_of(simulation.game, senses))
        return view.paint(picture, camera or view.Camera.around(picture), size)

    async def _serve(self, listener: socket.socket) -> None:
        if self._view is None:
            await super()._serve(listener)
        else:
            async with self._view.serving():
                await super()._serve(listener)


def simulator(
    dialect: Dialect = "text",
    *,
    lockstep: bool = True,
    task: TaskSource | None = None,
    faults: Faults | None = None,
    host: str = DEFAULT_HOST,
    port: int = 0,
    view: bool = False,
    view_port: int | None = None,
) -> Simulator:
    """A simulated PAGI World, to be used in a `with` block.

    Args:
        dialect: Which build of PAGI World to play: "text" for 0.2.5, or "json" for that of 2018.
        lockstep: Let time pass only when the controller makes a round trip. That is fast, and
            repeats exactly. Otherwise the world runs by the clock, at PAGI World's pace.
        task: What to start in: a `Scene`, a `.toml` or `.tsk` file, or a shipped scene's name.
        faults: What to do wrong on purpose.
        host: The address to listen on.
        port: The port to listen on; 0 picks a free one.
        view: Also serve a page that shows the world, at `view_url`. Only this machine can open
            it, whatever `host` is.
        view_port: The page's port, in place of a free one. Giving it turns `view` on.

    Returns:
        The simulator, which starts when its `with` block does.

    Raises:
        InputError: There is no such dialect. When the block starts, a port cannot be used.
        TaskFileError: The task cannot be loaded.
    """
    service = (Lockstep if lockstep else Paced)(dialect, task, faults, paced=not lockstep)
    return Simulator(service, host, port, (view_port or 0) if view else view_port)
