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

_TRIPS_TO_LISTEN = 2 * clock.CYCLE  # which leaves frames and steps in line as they were
_log = logging.getLogger(__name__)


class Session:
    """Each of a task's methods is given the session of its run.

    Attributes:
        world: The async client.
        seed: The run's seed, for `draws`.
        finished: The rows of the trials finished so far, by number.
        tally: Counts what the user should hear of, such as reruns. It is shown as the run goes.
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

    @property
    def clock(self) -> Clock:
        if self._clock is None:
            raise PagiError("The clock runs only within `async with session.using()`.")
        return self._clock

    def image(self, picture: Picture) -> str:
        """The path by which the world can open a picture."""
        if self._images is None:
            return str(picture.write(self._scratch))
        return self._images.rstrip("/\\") + "/" + picture.file_name  # Windows takes either slash

    async def do(self, *commands: Command) -> None:
        """Send commands whose effect a later reading will show, so that a lost reply is no loss."""
        raise_unless_lost(await self.world.attempt(*commands))

    @contextlib.asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """Send nothing more, and raise `Interference`, once another controller changes the world.

        That holds back a task's own clean-up too, which might undo the other's work. Tasks share
        their items' names, so the later of two leaves before it has touched one.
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
            self.world.check_sole_control()  # which would explain the error
            raise
        finally:
            with contextlib.suppress(PagiError):
                if self._uncleared and not await self._hears_another_task():
                    await self.world.attempt(*self._uncleared)

    @contextlib.asynccontextmanager
    async def using(self, *item_names: str) -> AsyncIterator[None]:
        """Run the clock, and destroy these items both first and last.

        The names are fixed, so this also clears away what a killed run left behind. Within
        another such block, the clock just goes on.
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
        """Every client hears every line, and a task reads its clock in each round trip."""
        await self.world.pending_events()
        await self.world.tick(_TRIPS_TO_LISTEN)
        heard = await self.world.pending_events()
        return any(isinstance(line, ItemInfo) and line.name == clock.NAME for line in heard)

    async def why_unseen(self, picture: Picture) -> str | None:
        """Why the world cannot open this picture, if so. Finding out may leave a stray block."""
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
        """Stand PAGI guy up, at rest and with nothing in view. Afterwards he is turned back."""
        guy = self.world.guy
        angle = await guy.angle()
        try:
            await guy.turn_to(0)
            place = await guy.settle()
            in_view = await self._names_in_view()
            if leftovers := [DestroyItem(name) for name in in_view if name.startswith("pagi-")]:
                await self.world.attempt(*leftovers)  # of another task's killed run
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
        """Note whose trajectories follow, and that their time starts at the last round trip."""
        timing = {"gravity": self.clock.gravity, "speed": self.clock.speed}
        await self.world.mark(marks.WATCH, items={**trial_of_item}, **timing)

    async def _names_in_view(self) -> list[str]:
        (view,) = await self.world.run(Sense("MDN"))
        return sorted({*expect(view, VisionMap).names} - {""})
