"""Release objects in the tank, and record what the world says became of them."""

import contextlib
import functools
import math
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from collectors import (
    Column,
    Contingency,
    Picture,
    Row,
    Session,
    Spoilt,
    Task,
    draws,
    require,
    setting,
)
from collectors.tasks.floating import water
from collectors.tasks.floating.counts import DETAILS, median_splits
from collectors.tasks.floating.specimens import NAMES, Placed, Specimen, look
from collectors.tasks.floating.tank import LANES, LARGEST_SIDE, PARTS, Tank
from pagiclient import ItemInfo, PagiError, Style, expect
from pagiclient.actions import CreateItem, DestroyItem
from pagiclient.constants import GRAVITY, PIXELS_PER_UNIT, STEP

if TYPE_CHECKING:
    import pandas as pd

    from collectors import Findings, Section

LONGEST_GAP = 0.15  # seconds that an object may go without the water's support
_NEAR = 0.55  # height changes up to here may decide an outcome
_TOLERANCE = 0.045  # by which the world's pace may be calculated to have changed one of those
_SMALLEST_AREA, _LARGEST_AREA = 0.04, (LARGEST_SIDE / PIXELS_PER_UNIT) ** 2
_LIGHTEST = 0.1  # of the water's density; anything lighter is thrown out of the tank

_feature = functools.partial(Column, type="number", role="feature")
_bookkeeping = functools.partial(Column, type="number", role="bookkeeping")
_COLUMNS = {
    "mass": _feature("chosen", "mass units", "The object's mass; PAGI guy's is 50."),
    "area": _feature("chosen", "units²", "The square's area, from its whole pixels."),
    **{
        c: _feature(
            "chosen", "1 to 255", f"How much {c} the object's colour holds.", type="integer"
        )
        for c in ("red", "green", "blue")
    },
    "outcome": Column(
        "sensed", "", "float, sink or stationary, by the height change.", "text", "outcome"
    ),
    "height_change": _bookkeeping("sensed", "units", "How far the world says that it rose."),
    "start_y": _bookkeeping("chosen", "units", "The height of its lower edge at the start."),
    "end_y": _bookkeeping("sensed", "units", "The height of its lower edge at the end."),
    "seconds": _bookkeeping("sensed", "s", "How long it was watched, in the world's time."),
    "lane": _bookkeeping(
        "chosen", "", "Its third of the tank, from 1 on the left.", type="integer"
    ),
    **{
        f"seen_{when}_{what}": _bookkeeping("sensed", unit, f"{text} at the {when}, by his vision.")
        for when in ("start", "end")
        for what, unit, text in (
            ("area", "units²", "The area that lay in view"),
            ("x", "units", "The x of that area's centre"),
            ("y", "units", "The y of that area's centre"),
        )
    },
}


@dataclass
class Floating(Task):
    """Watch objects of random mass, area and colour float or sink."""

    name = "floating"
    default_trials = 300
    at_once = LANES
    report_title = "What floats, and why?"
    report_note = (
        "The water is the controller's model, and mass and colour are values that it chose."
    )
    contingency_details = DETAILS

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
            "Masses must lie between 0.001 and 1,000,000, with the least first.",
        )
        require(
            _SMALLEST_AREA <= self.min_area <= self.max_area <= round(_LARGEST_AREA, 2),
            f"Areas must lie between {_SMALLEST_AREA}, which PAGI guy can just see, and "
            f"{_LARGEST_AREA:.2f}, which fills a lane, with the least first.",
        )
        require(0 < self.water_density < math.inf, "The water's density must be above 0.")
        require(
            self.min_mass / self.max_area >= _LIGHTEST * self.water_density,
            f"The lightest object would be thrown out of the water. It needs {_LIGHTEST} of the "
            "water's density: raise the least mass, or lower the greatest area or that density.",
        )
        require(0.1 <= self.seconds <= 60, "An object can be watched for 0.1 to 60 seconds.")
        require(0 < self.threshold <= 0.5, "The threshold must be above 0 and at most 0.5.")
        self._require_an_outcome(GRAVITY)

    def _even_rise(self, mass: float, side: float, gravity: float) -> float:
        support = water.Support(mass, side, self.water_density, gravity)
        return support.calculate_rise(water.even_trips(self.seconds))

    def _require_an_outcome(self, gravity: float) -> None:
        def rise(mass: float, area: float) -> float:
            return self._even_rise(mass, _side(area) / PIXELS_PER_UNIT, gravity)

        require(
            (fall := -rise(1e12, self.min_area)) > self.threshold,
            f"Nothing could sink: in {self.seconds:g} s and a gravity of {gravity:g}, the densest "
            f"of things falls {fall:.2f}, and the threshold is {self.threshold:g}. Give it more "
            "seconds, or lower the threshold.",
        )
        most, least = rise(self.min_mass, self.max_area), rise(self.max_mass, self.min_area)
        require(
            max(most, -least) > self.threshold,
            f"Nothing could float or sink: in a gravity of {gravity:g}, the height changes would "
            f"lie between {least:.2f} and {most:.2f}, and the threshold is {self.threshold:g}. "
            "Widen the masses or the areas, give it more seconds, or lower the threshold.",
        )

    def columns(self) -> Mapping[str, Column]:
        return _COLUMNS

    def specimen(self, seed: int, trial: int) -> Specimen:
        """Mass and area are drawn apart, so that either says something about the outcome."""
        rng = draws(seed, trial)
        mass = float(f"{rng.uniform(self.min_mass, self.max_mass):.5g}")
        side = _side(rng.uniform(self.min_area, self.max_area))
        red, green, blue = (1 + int(rng.random() * 255) for _ in range(3))
        return Specimen(mass, Picture(side, side, (red, green, blue)))

    def could_have_made(self, seed: int, rows: Sequence[Row], gravity: float) -> bool:
        """The objects must be ours, and nine in ten must have moved about as in our water."""
        strays = 0
        for row in rows:
            specimen, change = self.specimen(seed, row["trial"]), row["height_change"]
            if not isinstance(change, float) or row["outcome"] != self._outcome(change):
                return False
            if not specimen.features().items() <= row.items():
                return False
            excess = change - self._even_rise(specimen.mass, specimen.side, gravity)
            # Such a recording had no advance, so a slow world left its objects lower.
            strays += not -0.06 * gravity < excess < 0.15
        return strays <= max(len(rows) / 10, 1)

    def contingencies(self, trials: "pd.DataFrame") -> Iterable[Contingency]:
        return median_splits(trials)

    def report_sections(self, findings: "Findings") -> Iterable["Section"]:
        from collectors.tasks.floating.sections import sections  # collecting needs no matplotlib

        return sections(findings, self.water_density)

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        yield from (self.specimen(seed, trial).picture for trial in range(trials, 0, -1))
        yield from (part.picture for part in PARTS)

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        async with session.using(*NAMES, *(part.name for part in PARTS)), session.upright() as guy:
            self._require_an_outcome(session.clock.gravity)
            self._tank = tank = Tank.above(guy)
            await session.do(
                *(
                    CreateItem(name, session.image(picture), tank.x + x, tank.y + y, style=style)
                    for name, picture, x, y, style in PARTS
                )
            )
            await session.world.mark("pagi:tank", **self._tank._asdict())
            yield

    async def trials(self, session: Session, numbers: Sequence[int]) -> Mapping[int, Row | Spoilt]:
        objects = [self._place(session, trial) for trial in numbers]
        if unused := sorted({*NAMES} - {placed.name for placed in objects}):
            await session.world.attempt(*map(DestroyItem, unused))

        before = await look(session, objects, "start")
        trips = await self._release(session, objects)
        self._spoil_if_pace_mattered(objects, trips)
        seconds = sum(trip.steps for trip in trips) * STEP
        after = await look(session, objects, "end")
        return {
            o.trial: o.spoilt or self._row(o, seconds) | before[o.name] | after[o.name]
            for o in objects
        }

    def _place(self, session: Session, trial: int) -> Placed:
        lane, specimen = (trial - 1) % LANES, self.specimen(session.seed, trial)
        gravity, image = session.clock.gravity, session.image(specimen.picture)
        support = water.Support(specimen.mass, specimen.side, self.water_density, gravity)
        return Placed(trial, lane, specimen, support, image, *self._tank.start(lane, specimen.side))

    async def _release(self, session: Session, objects: list[Placed]) -> list[water.Trip]:
        """Returns the round trips that it took, from the one that released them."""
        world, clock = session.world, session.clock
        await clock.align()
        trips = [water.Trip(0, water.advance(clock.recent))]
        owed = {o.trial: o.push(o.support.first_impulse(trips[0])) for o in objects}
        await session.do(*(o.create(Style.UPRIGHT) for o in objects), *owed.values())
        await session.watch({o.name: o.trial for o in objects})
        start, owed, queries = clock.steps, {}, [o.query for o in objects]
        while not water.is_over(clock.steps - start, self.seconds):
            steps, readings = clock.steps, clock.readings
            outcomes = await world.attempt(*owed.values(), *queries)
            trips.append(trip := water.Trip(clock.steps - steps, water.advance(clock.recent)))
            if trip.steps * STEP > LONGEST_GAP:
                raise Spoilt(f"a round trip took over {LONGEST_GAP} s of the world's time")
            if clock.readings != readings + 1 and trip.advance > 2 * STEP:
                raise Spoilt("a reply was lost in a slow world, so a payment could not be timed")
            paid, items, owed = dict(zip(owed, outcomes, strict=False)), outcomes[len(owed) :], {}
            for placed, reading in zip(objects, items, strict=True):
                if isinstance(paid.get(placed.trial), PagiError):
                    placed.spoilt = Spoilt("the world did not confirm a force")
                item = expect(reading, ItemInfo)
                placed.x, placed.y = item.x, item.y
                if impulse := placed.support.impulse(item.y - placed.start_y, item.vy, trip):
                    owed[placed.trial] = placed.push(impulse)
        return trips

    def _spoil_if_pace_mattered(self, objects: list[Placed], trips: list[water.Trip]) -> None:
        even = [*water.even_trips(self.seconds)]
        for placed in objects if trips != even else ():
            support, here = placed.support, placed.y - placed.start_y
            if not support.touched_floor:  # a landing cannot be calculated, since engines differ
                here = support.calculate_rise(trips)
            there = support.calculate_rise(even)
            near = min(abs(here), abs(there)) < _NEAR or here * there < 0
            if near and abs(here - there) > _TOLERANCE:
                placed.spoilt = Spoilt(
                    "the world was so slow or uneven that its pace moved the object by "
                    f"{abs(here - there):.2f}"
                )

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


def _side(area: float) -> int:
    """In pixels."""
    return round(math.sqrt(area) * PIXELS_PER_UNIT)
