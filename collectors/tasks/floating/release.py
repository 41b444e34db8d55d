"""Let objects go, play the water's part while they move, and check that the pace did no harm."""

from collectors import Session, Spoilt
from collectors.tasks.floating import water
from collectors.tasks.floating.specimens import Placed
from pagiclient import ItemInfo, PagiError, Style, expect
from pagiclient.constants import STEP

LONGEST_GAP = 0.15  # seconds that an object may go without the water's support
_NEAR = 0.55  # height changes up to here may decide an outcome
_TOLERANCE = 0.045  # by how much the world's pace may change such a height change


async def release(session: Session, objects: list[Placed], seconds: float) -> float:
    """Watch the objects for about `seconds` of the world's time, and return how long it was.

    Each object ends with the place that the world last reported. One that cannot be trusted is
    marked as spoilt. If none can be trusted, `Spoilt` is raised.
    """
    trips = await _support(session, objects, seconds)
    _spoil_if_pace_mattered(objects, trips, seconds)
    return sum(trip.steps for trip in trips) * STEP


async def _support(session: Session, objects: list[Placed], seconds: float) -> list[water.Trip]:
    """Returns the round trips that it took, starting with the one that released the objects."""
    world, clock = session.world, session.clock
    trips = [water.Trip(0, water.advance(clock.recent))]
    owed = {o.trial: o.push(o.support.first_impulse(trips[0])) for o in objects}
    await session.do(*(o.create(Style.UPRIGHT) for o in objects), *owed.values())
    await session.watch({o.name: o.trial for o in objects})
    start, owed, queries = clock.steps, {}, [o.query for o in objects]
    while not water.is_over(clock.steps - start, seconds):
        steps, readings = clock.steps, clock.readings
        outcomes = await world.attempt(*owed.values(), *queries)
        trips.append(trip := water.Trip(clock.steps - steps, water.advance(clock.recent)))
        if trip.steps * STEP > LONGEST_GAP:
            raise Spoilt(f"a round trip took over {LONGEST_GAP} s of the world's time")
        if clock.readings != readings + 1 and trip.advance > 2 * STEP:
            raise Spoilt("a reply was lost in a slow world, so the water's push could not be timed")
        paid, items, owed = dict(zip(owed, outcomes, strict=False)), outcomes[len(owed) :], {}
        for placed, reading in zip(objects, items, strict=True):
            if isinstance(paid.get(placed.trial), PagiError):
                placed.spoilt = Spoilt("the world did not confirm a force")
            item = expect(reading, ItemInfo)
            placed.x, placed.y = item.x, item.y
            if impulse := placed.support.impulse(item.y - placed.start_y, item.vy, trip):
                owed[placed.trial] = placed.push(impulse)
    return trips


def _spoil_if_pace_mattered(objects: list[Placed], trips: list[water.Trip], seconds: float) -> None:
    """Calculate each object's rise at this pace and at 70 round trips a second, and compare."""
    even = [*water.even_trips(seconds)]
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
