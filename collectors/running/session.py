"""What a task works with during one connection."""

import contextlib
import logging
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

from collectors.running import clock
from collectors.running.clock import Clock
from collectors.running.finished_trials import FinishedTrials
from collectors.running.worlds import raise_unless_lost
from pagiclient import (
    Command,
    CommandFailed,
    Interference,
    InvalidCommand,
    ItemInfo,
    PagiError,
    Style,
    Vector,
    VisionMap,
    World,
    expect,
)
from pagiclient.actions import CreateItem, DestroyItem, QueryItem, Sense
from pagiclient.pictures import Picture
from pagiclient.recording import marks

_TRIPS_TO_LISTEN = 2 * clock.CYCLE  # whole cycles, so that the pattern of steps is not shifted
_log = logging.getLogger(__name__)


class Session:
    """What a task works with during a run. `stage`, `trial` and `trials` are each given it.

    Attributes:
        world: The async client, which is connected to the world.
        seed: The run's seed. Give it to `draws`.
        finished: The row of each finished trial, by its number. That includes the trials from
            before a resume. Only a task that sets `depends_on_earlier_trials` can read it.
        tally: A counter for anything that the user should hear of, such as reruns. It is shown
            beside the progress bar.
    """

    def __init__(
        self, world: World, seed: int, scratch: Path, images: str | None, finished: FinishedTrials
    ) -> None:
        self.world = world
        self.seed = seed
        self.finished = finished
        self.tally: Counter[str] = Counter()
        self._scratch, self._images = scratch, images
        self._clock: Clock | None = None
        self._uncleared: list[DestroyItem] = []

    def __repr__(self) -> str:
        return f"<Session with seed {self.seed}, source {self.world.source}>"

    @property
    def clock(self) -> Clock:
        """The world's own time. Outside a block of `using`, asking for it raises `PagiError`."""
        if self._clock is None:
            raise PagiError("The clock runs only within `async with session.using()`.")
        return self._clock

    def image(self, picture: Picture) -> str:
        """Make a picture available to the world, so that an item can be created from it.

        Args:
            picture: A plain rectangle. 50 pixels make one unit of the world.

        Returns:
            The path at which the world can open it.
        """
        if self._images is None:
            return str(picture.write(self._scratch))
        return self._images.rstrip("/\\") + "/" + picture.file_name  # Windows takes either slash

    async def do(self, *commands: Command) -> None:
        """Send some commands in one round trip, and carry on even if a reply is lost.

        Use it for commands whose effect a later reading will show. If it is cancelled, commands
        that have already been sent still run.

        Args:
            *commands: Commands from `pagiclient.actions`.

        Raises:
            CommandFailed: The world refused one of them.
        """
        raise_unless_lost(await self.world.attempt(*commands))

    @contextlib.asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """Make sure that no other controller changes the world. Every run is within this block.

        Once another controller has changed the world, nothing more is sent. Even the task's
        clean-up is held back, because tasks use the same names for their items and it might
        destroy the other's. If the block is cancelled, the clean-up runs as usual.

        Raises:
            Interference: Another task is already running, or another controller changes the world.
        """

        def check() -> tuple[()]:
            self.world.check_sole_control()
            return ()

        try:
            with self.world.every_trip(check, lambda outcomes: None):
                if await self._hears_another_task():
                    raise Interference(
                        "Another controller is running a task in this world, and would spoil this "
                        "one's trials. Wait until it has finished, or use a world on another port."
                    )
                yield
        except Exception:
            self.world.check_sole_control()  # if another controller caused the error, say that
            raise
        finally:
            with contextlib.suppress(PagiError):
                if self._uncleared and not await self._hears_another_task():
                    await self.world.attempt(*self._uncleared)

    @contextlib.asynccontextmanager
    async def using(self, *item_names: str) -> AsyncIterator[None]:
        """Run the clock during a block, and destroy some items both before and after it.

        Destroying them first clears away what a killed run left behind. They are also destroyed
        if the block fails or is cancelled. Within another such block, the clock just goes on.

        Args:
            *item_names: The names of the items that the task will create.

        Raises:
            PagiError: Things do not fall straight down in this world, so the clock cannot run.
        """
        starts_clock = self._clock is None
        names = (*item_names, clock.NAME) if starts_clock else item_names
        clearing = [DestroyItem(name) for name in names]
        await self.world.attempt(*clearing)
        try:
            async with self._clock_running() if starts_clock else contextlib.nullcontext():
                yield
        finally:
            try:
                await self.world.attempt(*clearing)
            except Interference:
                self._uncleared += clearing
            except PagiError:
                _log.info("The task's items are still in the world. Its next run clears them.")

    @contextlib.asynccontextmanager
    async def _clock_running(self) -> AsyncIterator[None]:
        self._clock = Clock(self.world, self.image(clock.PICTURE))
        try:
            async with self._clock.running():
                yield
        finally:
            self._clock = None

    async def _hears_another_task(self) -> bool:
        """The world sends every reply to every client, so we would hear the other task's clock."""
        await self.world.pending_events()
        await self.world.tick(_TRIPS_TO_LISTEN)
        heard = await self.world.pending_events()
        return any(isinstance(line, ItemInfo) and line.name == clock.NAME for line in heard)

    async def why_unseen(self, picture: Picture) -> str | None:
        """Find out whether the world can open a picture. The runner asks before the first trial.

        If it cannot, the attempt may leave a stray block in the world. Cancelling it is safe.

        Args:
            picture: The picture to try.

        Returns:
            The reason why the world cannot open it, or None if it can.
        """
        if self._images is None and not self.world.is_local and self.world.source != "replay":
            return "The world cannot see this machine's files."
        try:
            trial = CreateItem(clock.NAME, self.image(picture), 150, 0, style=Style.FIXED_GHOST)
            await self.do(trial, QueryItem(clock.NAME), DestroyItem(clock.NAME))
        except (InvalidCommand, CommandFailed) as error:
            return str(error)
        return None

    @contextlib.asynccontextmanager
    async def upright(self) -> AsyncIterator[Vector]:
        """Stand PAGI guy upright and at rest, and check that nothing is in his detailed view.

        When the block ends, fails or is cancelled, he is turned back to his earlier angle.

        Yields:
            The position of his centre.

        Raises:
            PagiError: He sees something above him.
        """
        guy = self.world.guy
        angle = await guy.angle()
        try:
            await guy.turn_to(0)
            place = await guy.settle()
            in_view = await self._names_in_view()
            if leftovers := [DestroyItem(name) for name in in_view if name.startswith("pagi-")]:
                await self.world.attempt(*leftovers)  # a killed run of another task left them
                in_view = await self._names_in_view()
            if in_view:
                raise PagiError(
                    f"The task needs the space above PAGI guy, but he sees {in_view[0]} there. "
                    "Move one of them, or load the default scene."
                )
            yield place
        finally:
            with contextlib.suppress(PagiError):
                await guy.turn_to(angle)

    async def watch(self, trial_of_item: Mapping[str, int]) -> None:
        """Note in the recording which trial each item belongs to from now on.

        The `trajectories` table then gives each reported place of the item with that trial, and
        with the world's time since the last round trip before this call. A report starts playing
        the trial here. Nothing is sent, so there is nothing to cancel.

        Args:
            trial_of_item: The trial's number for each item's name.

        Raises:
            PagiError: The clock is not running. Call this within `using`.
        """
        timing = {"gravity": self.clock.gravity, "speed": self.clock.speed}
        await self.world.mark(marks.WATCH, items={**trial_of_item}, **timing)

    async def _names_in_view(self) -> list[str]:
        (view,) = await self.world.run(Sense("MDN"))
        return sorted({*expect(view, VisionMap).names} - {""})
