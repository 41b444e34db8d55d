"""What every task in the tank shares: the objects' settings, the stage, and trying objects out."""

import contextlib
import math
import random
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass

from collectors import Picture, Row, Session, Spoilt, Task, require, setting
from collectors.tasks.floating import water
from collectors.tasks.floating.release import release
from collectors.tasks.floating.specimens import Placed, Specimen, look, object_name
from collectors.tasks.floating.tank import LANES, LARGEST_SIDE, Tanks, part_names
from pagiclient.actions import DestroyItem
from pagiclient.constants import GRAVITY, PIXELS_PER_UNIT

_SMALLEST_AREA, _LARGEST_AREA = 0.04, (LARGEST_SIDE / PIXELS_PER_UNIT) ** 2
_LIGHTEST = 0.1  # of the water's density; anything lighter is thrown out of the tank


@dataclass
class TankTask(Task):
    """A task that releases squares in water, and records what the world says became of them."""

    report_note = (
        "The water is a model that the task computes, and the task chose each mass and colour."
    )

    min_mass: float = setting(0.32, "The least mass.")
    max_mass: float = setting(2.0, "The greatest mass.")
    min_area: float = setting(0.16, "The least area, in square units.")
    max_area: float = setting(1.0, "The greatest area.")
    water_density: float = setting(2.0, "The water's mass for each square unit.")
    seconds: float = setting(1.5, "How long each object is watched, in the world's time.")
    threshold: float = setting(0.25, "How far it must rise to float, or fall to sink.")

    def __post_init__(self) -> None:
        require(
            0.001 <= self.min_mass <= self.max_mass <= 1e6,
            "Masses must lie between 0.001 and 1,000,000, with the least first, but min_mass is "
            f"{self.min_mass:g} and max_mass is {self.max_mass:g}.",
        )
        require(
            _SMALLEST_AREA <= self.min_area <= self.max_area <= round(_LARGEST_AREA, 2),
            f"Areas must lie between {_SMALLEST_AREA}, which PAGI guy can just see, and "
            f"{_LARGEST_AREA:.2f}, which fills a lane, with the least first. But min_area is "
            f"{self.min_area:g} and max_area is {self.max_area:g}.",
        )
        require(0 < self.water_density < math.inf, "The water's density must be above 0.")
        require(
            self.min_mass / self.max_area >= _LIGHTEST * self.water_density,
            "The lightest object would be thrown out of the water. With these masses and areas, "
            "the water's density must be above 0 and at most "
            f"{self.min_mass / self.max_area / _LIGHTEST:g}. For denser water, raise the least "
            "mass or lower the greatest area.",
        )
        require(0.1 <= self.seconds <= 60, "An object can be watched for 0.1 to 60 seconds.")
        require(0 < self.threshold <= 0.5, "The threshold must be above 0 and at most 0.5.")
        self._require_an_outcome(GRAVITY)

    def _count_tanks(self) -> int:
        return 1

    def _even_rise(self, mass: float, side: float, gravity: float) -> float:
        """How far a square would rise in a world that keeps 70 frames a second."""
        support = water.Support(mass, side, self.water_density, gravity)
        return support.calculate_rise(water.even_trips(self.seconds))

    def _require_an_outcome(self, gravity: float) -> None:
        def rise(mass: float, area: float) -> float:
            return self._even_rise(mass, _side_in_pixels(area) / PIXELS_PER_UNIT, gravity)

        require(
            (fall := -rise(1e12, self.min_area)) > self.threshold,
            f"Nothing could sink: in {self.seconds:g} s and a gravity of {gravity:g}, even the "
            f"heaviest object falls only {fall:.2f}, and the threshold is {self.threshold:g}. "
            "Give it more seconds, or lower the threshold.",
        )
        most, least = rise(self.min_mass, self.max_area), rise(self.max_mass, self.min_area)
        require(
            max(most, -least) > self.threshold,
            f"Nothing could float or sink: in a gravity of {gravity:g}, the height changes would "
            f"lie between {least:.2f} and {most:.2f}, and the threshold is {self.threshold:g}. "
            "Widen the masses or the areas, give it more seconds, or lower the threshold.",
        )

    def draw(self, rng: random.Random) -> Specimen:
        """A random object. Its mass, area and colour do not depend on each other."""
        mass = float(f"{rng.uniform(self.min_mass, self.max_mass):.5g}")
        side = _side_in_pixels(rng.uniform(self.min_area, self.max_area))
        red, green, blue = (1 + int(rng.random() * 255) for _ in range(3))
        return Specimen(mass, Picture(side, side, (red, green, blue)))

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        """Stand PAGI guy up and build the tanks. Afterwards they and the objects are removed."""
        count = self._count_tanks()
        names = (*map(object_name, range(count * LANES)), *part_names(count))
        async with session.using(*names), session.upright() as guy:
            self._require_an_outcome(session.clock.gravity)
            self._tanks = Tanks.above(guy, count)
            await self._tanks.build(session)
            yield

    def place(self, session: Session, trial: int, lane: int, specimen: Specimen) -> Placed:
        """An object that is ready for `try_out`. Lanes count from 0. Nothing is sent yet."""
        gravity, image = session.clock.gravity, session.image(specimen.picture)
        support = water.Support(specimen.mass, specimen.side, self.water_density, gravity)
        x, y = self._tanks.start(lane, specimen.side)
        return Placed(trial, lane, specimen, support, image, x, y)

    async def try_out(self, session: Session, objects: list[Placed]) -> Mapping[int, Row | Spoilt]:
        """Look at the objects, release them, and look again. Returns their rows, by trial."""
        every_name = {*map(object_name, range(self._tanks.number * LANES))}
        if unused := sorted(every_name - {placed.name for placed in objects}):
            await session.world.attempt(*map(DestroyItem, unused))

        before = await look(session, objects, "start")
        # Aligning only helps while each round trip is one frame, which several tanks rule out in
        # a world that follows the wall clock.
        if self._tanks.number == 1 or max(session.clock.recent) <= 1:
            await session.clock.align()
        seconds = await release(session, objects, self.seconds)
        after = await look(session, objects, "end")
        return {
            o.trial: o.spoilt or self._row(o, seconds) | before[o.name] | after[o.name]
            for o in objects
        }

    def _outcome(self, height_change: float) -> str:
        moved = "float" if height_change > 0 else "sink"
        return moved if abs(height_change) > self.threshold else "stationary"

    def _row(self, placed: Placed, seconds: float) -> Row:
        change = round(placed.y - placed.start_y, 4)
        return {
            **placed.specimen.features(),
            "outcome": self._outcome(change),
            "height_change": change,
            "start_y": placed.start_y,
            "end_y": round(placed.y, 4),
            "seconds": round(seconds, 3),
            "lane": placed.lane + 1,
        }


def _side_in_pixels(area: float) -> int:
    return round(math.sqrt(area) * PIXELS_PER_UNIT)
