"""Choose each trial's event, and keep the trial only if the world shows that event."""

import contextlib
import functools
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from collectors import Column, Picture, Row, Session, Spoilt, Task, draws, require, setting
from collectors.tasks.collision.events import EVENTS, Event, event_of, read_round
from collectors.tasks.collision.measuring import AT_ONCE
from collectors.tasks.collision.staging import Choice, Staging
from collectors.tasks.collision.track import PARTS, Track
from pagiclient.constants import STEP

if TYPE_CHECKING:
    from collectors import Findings, Section

_TOLERANCE = 3 * STEP  # seconds by which a trial may miss the moment that was chosen for it
_MASS_RATIO = 3
_MOST_GRAVITY = 20

_feature = functools.partial(Column, type="number", role="feature")
_bookkeeping = functools.partial(Column, type="number", role="bookkeeping")
_COLUMNS = {
    "event": _bookkeeping("chosen", "", f"One of {', '.join(EVENTS)}.", type="text"),
    "speed": _feature("chosen", "units/s", "The speed of arrival that the task aimed for."),
    "first_mass": _feature("chosen", "mass units", "The mass of the block that slides in."),
    "second_mass": _feature("chosen", "mass units", "The mass of the block that waits."),
    "contact": _feature("sensed", "", "Whether the blocks touched.", type="boolean"),
    "moved": Column("sensed", "", "Whether the second block moved.", "boolean", "outcome"),
    "delay": _bookkeeping(
        "sensed", "s", "From the first block's arrival until the second moved, if it did."
    ),
    "gap": _bookkeeping("sensed", "units", "The space between them when the first arrived."),
    "turned": _bookkeeping(
        "sensed", "", "Whether the first turned back without contact.", type="boolean"
    ),
    "first_speed": _bookkeeping("sensed", "units/s", "How fast the first block arrived."),
    "second_speed": _bookkeeping("sensed", "units/s", "How fast the second left, if it did."),
    "chosen_delay": _bookkeeping(
        "chosen", "s", "The delay that the task aimed for, if the second was to move."
    ),
    "chosen_gap": _bookkeeping("chosen", "units", "The gap that the task aimed for."),
}


@dataclass
class Collision(Task):
    """Watch two blocks collide, in ordinary and impossible ways."""

    name = "collision"
    default_trials = 60
    report_title = "Which collisions are surprising?"
    report_note = (
        "When one block knocks the other away, that is the world's own physics. The task staged "
        "every other event, and chose the mix of events, the speeds and the masses."
    )

    events: str = setting(
        "launch=4,miss=4,delay,gap,no_reaction,swerve",
        "The events of each shuffled round, with a count for any that comes more than once.",
    )
    habituation: int = setting(
        0, "How many trials of only launches and misses come first: 0 or more."
    )
    min_speed: float = setting(
        1.5, "The first block's least speed on arrival: 1.5 to 3 units a second."
    )
    max_speed: float = setting(2.5, "Its greatest speed: up to 3.")
    min_mass: float = setting(1.0, "The least mass of a block: 0.01 to 1,000.")
    max_mass: float = setting(2.0, "The greatest mass: up to 3 times the least.")
    min_delay: float = setting(0.3, "The shortest delay: 0.2 to 5 seconds.")
    max_delay: float = setting(0.7, "The longest delay: up to 5 seconds.")
    min_gap: float = setting(0.3, "The least gap of a miss, a gap or a swerve: 0.25 to 1 units.")
    max_gap: float = setting(0.8, "The greatest gap: up to 1 unit.")

    def __post_init__(self) -> None:
        self._round = read_round(self.events)
        require(
            isinstance(self.habituation, int) and self.habituation >= 0,
            f"The habituation must be a whole number of trials, 0 or more, not {self.habituation}.",
        )
        self._require_range(
            "speed", 1.5, 3, "A slower block might not bounce, and a faster one cannot be stopped."
        )
        self._require_range("mass", 0.01, 1000)
        require(
            round(self.max_mass / self.min_mass, 9) <= _MASS_RATIO,
            f"The greatest mass can be at most {_MASS_RATIO} times the least, so max_mass must lie "
            f"between {self.min_mass:g} and {min(_MASS_RATIO * self.min_mass, 1000):g}, not "
            f"{self.max_mass:g}. Otherwise a launch might hardly move or slow a block.",
        )
        self._require_range("delay", 2 * AT_ONCE, 5, "A shorter delay would look like a launch.")
        self._require_range(
            "gap", 0.25, 1, "A smaller gap looks like contact, and a greater one leaves no run-up."
        )

    def _require_range(self, name: str, lowest: float, highest: float, why: str = "") -> None:
        least, most = getattr(self, f"min_{name}"), getattr(self, f"max_{name}")
        require(
            lowest <= least <= most <= highest,
            f"min_{name} and max_{name} must lie between {lowest:g} and {highest:,g}, with the "
            f"least first, but they are {least:g} and {most:g}. {why}".strip(),
        )

    def columns(self) -> Mapping[str, Column]:
        return _COLUMNS

    def choice(self, seed: int, trial: int) -> Choice:
        """Draw a trial's event and values. The speed and masses do not depend on the event."""
        rng = draws(seed, trial)

        def draw(least: float, most: float) -> float:
            return min(max(float(f"{rng.uniform(least, most):.4g}"), least), most)

        speed = draw(self.min_speed, self.max_speed)
        first, second = draw(self.min_mass, self.max_mass), draw(self.min_mass, self.max_mass)
        delay, gap = draw(self.min_delay, self.max_delay), draw(self.min_gap, self.max_gap)
        kind = EVENTS[event := event_of(seed, trial, self._round, self.habituation)]
        chosen_delay = (delay if kind.late else 0.0) if kind.moved else None
        return Choice(event, speed, first, second, chosen_delay, 0.0 if kind.contact else gap)

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        return (part.picture for part in PARTS)

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        async with session.using(*(part.name for part in PARTS)), session.upright() as guy:
            require(
                session.clock.gravity <= _MOST_GRAVITY,
                f"In a gravity of {session.clock.gravity:g}, friction could not be told from an "
                f"impact. Set the gravity to {_MOST_GRAVITY} or less.",
            )
            self._track = Track.above(session, guy)
            await session.do(*self._track.fixtures())
            yield

    async def trial(self, session: Session, number: int) -> Row:
        choice = self.choice(session.seed, number)
        measurement = await Staging(session, self._track, choice, self.max_delay).run(number)
        measured = measurement.row()
        _spoil_unless_as_chosen(choice, measured)
        return choice._asdict() | measured

    def report_sections(self, findings: "Findings") -> Iterable["Section"]:
        from collectors.tasks.collision.sections import sections  # collecting needs no matplotlib

        return sections(findings)


def _spoil_unless_as_chosen(choice: Choice, measured: Row) -> None:
    delay, gap = measured["delay"] or 0.0, measured["gap"]
    seen = Event(measured["contact"], measured["moved"], delay > AT_ONCE, measured["turned"])
    if seen != choice.kind:
        name = next((name for name, kind in EVENTS.items() if kind == seen), "another event")
        raise Spoilt(f"the world showed {name} in place of {choice.event}")
    if abs(delay - (choice.chosen_delay or 0.0)) > _TOLERANCE:
        raise Spoilt(f"the delay was {delay:g} s in place of {choice.chosen_delay:g}")
    if abs(gap - choice.chosen_gap) > _TOLERANCE * choice.speed:
        raise Spoilt(f"the gap was {gap:g} in place of {choice.chosen_gap:g}")
