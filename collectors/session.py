"""What a task works with during one connection."""

import contextlib
import logging
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Mapping
from pathlib import Path

from collectors import clock
from collectors.clock import Clock
from collectors.pictures import Picture
from pagiclient import (
    CommandFailed,
    InvalidCommand,
    PagiError,
    ReplyLost,
    Style,
    Vector,
    VisionMap,
    World,
)
from pagiclient.client.channel import expect
from pagiclient.protocol.commands import Command, CreateItem, DestroyItem, QueryItem, Sense

# The marks that tasks leave in a recording.
TRIAL_MARK, SPOILT_MARK, WATCH_MARK = "pagi:trial", "pagi:spoilt", "pagi:watch"

_log = logging.getLogger(__name__)
_HOW_TO_SEND_IMAGES = (
    "For a world on another machine, run this again with --write-images FOLDER, copy that folder "
    "there, and give its path on that machine as --images, with the same seed and settings."
)


class Session:
    """`tally` counts what the user should hear of, such as reruns; it is shown as the run goes."""

    clock: Clock  # within `using`

    def __init__(self, world: World, seed: int, scratch: Path, images: str | None) -> None:
        self.world = world
        self.seed = seed
        self.tally: Counter[str] = Counter()
        self._scratch, self._images = scratch, images

    def image(self, picture: Picture) -> str:
        """The path by which the world can open a picture."""
        if self._images is None:
            return str(picture.write(self._scratch))
        return self._images.rstrip("/\\") + "/" + picture.file_name  # Windows takes either slash

    async def do(self, *commands: Command) -> None:
        """Send commands whose effect a later reading will show, so that a lost reply is no loss."""
        for outcome in await self.world.attempt(*commands):
            if isinstance(outcome, PagiError) and not isinstance(outcome, ReplyLost):
                raise outcome

    @contextlib.asynccontextmanager
    async def using(self, *item_names: str) -> AsyncIterator[None]:
        """Run the clock, and destroy these items both first and last.

        The names are fixed, so this also clears away what a killed run left behind.
        """
        clearing = [DestroyItem(name) for name in (*item_names, clock.NAME)]
        await self.world.attempt(*clearing)
        try:
            self.clock = Clock(self.world, self.image(clock.PICTURE))
            await self.clock.start()
            yield
        finally:
            try:
                await self.world.attempt(*clearing)
            except PagiError:
                _log.info("The task's items are still in the world. Its next run clears them.")

    async def try_an_image(self, pictures: Iterable[Picture]) -> None:
        """Find out at the cost of one stray block, not hundreds, if the world cannot see them."""
        last = None
        for last in pictures:  # noqa: B007 - a folder written for fewer trials lacks the last
            pass
        if last is None:
            return
        if self._images is None and not self.world.is_local and self.world.source != "replay":
            raise PagiError(f"The world cannot see this machine's files. {_HOW_TO_SEND_IMAGES}")
        path = self.image(last)
        try:
            trial = CreateItem(clock.NAME, path, 150, 0, style=Style.FIXED_GHOST)
            await self.do(trial, QueryItem(clock.NAME))
        except InvalidCommand as error:
            advice = "Write the images to a folder with a plainer name, with --write-images."
            raise PagiError(f"{error} {advice} Then give that folder as --images.") from error
        except CommandFailed as error:
            raise PagiError(f"{error} {_HOW_TO_SEND_IMAGES}") from error
        await self.do(DestroyItem(clock.NAME))

    @contextlib.asynccontextmanager
    async def upright(self) -> AsyncIterator[Vector]:
        """Stand PAGI guy up, at rest and with nothing in view. Afterwards he is turned back."""
        guy = self.world.guy
        angle = await guy.angle()
        try:
            await guy.turn_to(0)
            place = await guy.settle()
            in_view = expect((await self.world.run(Sense("MDN")))[0], VisionMap).names
            if obstacle := next(filter(None, in_view), None):
                raise PagiError(
                    f"The task needs the space above PAGI guy, but he sees {obstacle} there. "
                    "Move one of them, or load the default scene."
                )
            yield place
        finally:
            with contextlib.suppress(PagiError):
                await guy.turn_to(angle)

    async def watch(self, trial_of_item: Mapping[str, int]) -> None:
        """Note whose trajectories follow, and that their time starts now. Renew the clock first."""
        await self.world.mark(WATCH_MARK, items=trial_of_item, gravity=self.clock.gravity)
