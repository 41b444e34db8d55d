"""The interview's settings, and one trial from the offer to the new explanation."""

import contextlib
import math
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from collectors import Column, Picture, Row, Session, Spoilt, draws, require, setting
from collectors.tasks.floating.specimens import Specimen
from collectors.tasks.floating.tank import PARTS
from collectors.tasks.floating.tank_task import TankTask
from collectors.tasks.interview import words
from collectors.tasks.interview.columns import COLUMNS

if TYPE_CHECKING:
    from collectors import Findings, Section, SweepFindings

MOST_OFFERED = 100
_MIDDLE_LANE = 1
_BUBBLE = (-5.8, 3.4)  # from his centre: beside the tank, where it hides nothing from him
_SECONDS_TO_LOOK = 0.2  # which he needs to see the object before and after its release


@dataclass
class Interview(TankTask):
    """Have a learner predict and explain what floats."""

    name = "interview"
    default_trials = 30
    depends_on_earlier_trials = True
    report_title = "An interview about floating"

    choose: bool = setting(True, "Whether the learner picks each object, or is given one.")
    offered: int = setting(30, f"How many objects it picks from, from 1 to {MOST_OFFERED}.")
    stage_cost: float = setting(1.0, "How strongly it prefers simple explanations, from 0 to 100.")
    prior: str = setting("ns", "Its prior of causal support. ns models a person.")

    def __post_init__(self) -> None:
        from analysis.causal import PRIORS  # the other tasks collect without the models
        from analysis.learning.memory import MAX_STAGE_COST

        super().__post_init__()
        require(
            isinstance(self.offered, Integral) and 1 <= self.offered <= MOST_OFFERED,
            f"The learner is offered a whole number of objects from 1 to {MOST_OFFERED}, not "
            f"{self.offered!r}.",
        )
        require(
            0 <= self.stage_cost <= MAX_STAGE_COST,
            f"The stage cost lies between 0 and {MAX_STAGE_COST}, not {self.stage_cost}.",
        )
        require(
            self.prior in [*PRIORS], f"The prior is one of {', '.join(PRIORS)}, not {self.prior!r}."
        )

    def columns(self) -> Mapping[str, Column]:
        return COLUMNS

    def offer(self, seed: int, trial: int) -> list[Specimen]:
        """The objects on offer in a trial. The first is the one that the floating task releases."""
        rng = draws(seed, trial)
        return [self.draw(rng) for _ in range(self.offered if self.choose else 1)]

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        for trial in range(trials, 0, -1):
            yield from (specimen.picture for specimen in self.offer(seed, trial))
        yield from (part.picture for part in PARTS)

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        from collectors.tasks.interview.interviewee import Interviewee  # loads scikit-learn

        self._learner = Interviewee(self.stage_cost, self.prior)
        for number, row in sorted(session.finished.items()):
            self._learner.remember(self.offer(session.seed, number), row)
        async with super().stage(session):
            yield

    async def trial(self, session: Session, number: int) -> Row:
        specimen = self._learner.pick(self.offer(session.seed, number))
        said = self._learner.predict(specimen)
        await session.world.mark("pagi:prediction", trial=number, **specimen.features(), **said)
        async with self._saying(session, words.prediction(said["predicted"], said["reason"])):
            placed = self.place(session, number, _MIDDLE_LANE, specimen)
            row = (await self.try_out(session, [placed]))[number]
        if isinstance(row, Spoilt):
            raise row
        # Learning comes last, when nothing can spoil the trial any more.
        correct = None if said["predicted"] is None else said["predicted"] == row["outcome"]
        return row | said | {"correct": correct} | self._learner.learn(row)

    @contextlib.asynccontextmanager
    async def _saying(self, session: Session, text: str) -> AsyncIterator[None]:
        """Show a speech bubble during the block, and then wait for it: no command removes one."""
        lifetime = math.ceil(self.seconds + _SECONDS_TO_LOOK)  # the world knows only whole seconds
        spoken = text.replace(", and", " and").replace(",", ";")  # a command cannot hold commas
        await session.world.guy.say(spoken, lifetime, *_BUBBLE)
        gone_at = session.clock.now + lifetime
        yield
        await session.clock.wait(gone_at - session.clock.now)

    def report_sections(self, findings: "Findings") -> Iterable["Section"]:
        from collectors.tasks.interview.sections import sections  # collecting needs no matplotlib

        return sections(findings, self)

    def sweep_sections(self, sweep: "SweepFindings") -> Iterable["Section"]:
        from collectors.tasks.interview.sweep_sections import sweep_sections

        return sweep_sections(sweep)
