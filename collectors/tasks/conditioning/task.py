"""The conditioning task: its settings, columns and trials."""

import contextlib
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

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
from collectors.tasks.conditioning.designs import DESIGNS, A, B, Cues
from pagiclient import Reward, Style
from pagiclient.actions import CreateItem, DestroyItem, DropItem

if TYPE_CHECKING:
    import pandas as pd

    from collectors import Findings, Section


class _Sign(NamedTuple):
    item: str
    picture: Picture
    offset: tuple[float, float]  # from his centre: in view, and clear of the food


_SIGNS = {
    A: _Sign("pagi-cue", Picture(40, 40, (230, 159, 0)), (1.3, 3.6)),
    B: _Sign("pagi-second-cue", Picture(40, 40, (204, 121, 167)), (-1.3, 3.6)),
}
_FOOD_HEIGHT = 2.56  # an apple's centre above his, when it just clears his head
_SECONDS_TO_EAT = 0.6


@dataclass
class Conditioning(Task):
    """Show PAGI guy cues, which food may follow."""

    name = "conditioning"
    report_title = "Does the cue predict food?"

    direction: str = setting(
        "generative", "generative if a cue brings food, or preventive if it stops it."
    )
    strength: float = setting(0.7, "The chance that cue A brings food, or stops it.")
    background: float = setting(0.4, "The chance of food without a cue.")
    design: str = setting("single", f"How cue B comes with cue A: {', '.join(DESIGNS)}.")
    second_strength: float = setting(0.0, "The chance that cue B brings food, or stops it.")
    first_phase: int = setting(50, "How many trials the first of a design's two phases has.")

    def __post_init__(self) -> None:
        known = self.direction in ("generative", "preventive")
        require(known, f"The direction is generative or preventive, not {self.direction!r}.")
        for name in "strength", "second_strength", "background":
            chance = getattr(self, name)
            require(0 <= chance <= 1, f"The {name} must be a chance from 0 to 1, not {chance:g}.")
        require(
            self.design in [*DESIGNS],
            f"The design is one of {', '.join(DESIGNS)}, not {self.design!r}.",
        )
        require(
            B in self._cues or not self.second_strength,
            "A second strength needs a design with two cues. Leave it at 0, or choose one of "
            f"{', '.join(name for name, design in DESIGNS.items() if B in design.cues)}.",
        )
        require(
            self.first_phase >= 1 and self.first_phase % 1 == 0,
            f"first_phase must be a whole number of trials, at least one, not {self.first_phase}.",
        )
        require(
            self._has_phases or self.first_phase == type(self).first_phase,
            f"The {self.design} design has only one phase, so leave first_phase out. It is for "
            f"{' and '.join(name for name, design in DESIGNS.items() if design.phases[1:])}.",
        )

    @property
    def _cues(self) -> Cues:
        return DESIGNS[self.design].cues

    @property
    def _has_phases(self) -> bool:
        return len(DESIGNS[self.design].phases) > 1

    def columns(self) -> Mapping[str, Column]:
        names = {A: "cue A", B: "cue B"} if B in self._cues else {A: "the cue"}
        phase = Column("chosen", "", "The design's phase, 1 or 2.", "integer", "bookkeeping")
        return {
            **({"phase": phase} if self._has_phases else {}),
            **{
                cue: Column(
                    "sensed", "", f"Whether his detailed vision saw {name}.", "boolean", "feature"
                )
                for cue, name in names.items()
            },
            "reward": Column(
                "sensed", "", "Whether the world reported a reward.", "boolean", "outcome"
            ),
            "endorphins": Column(
                "sensed", "endorphins", "The size of that reward.", "number", "bookkeeping"
            ),
        }

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        return (_SIGNS[cue].picture for cue in self._cues)

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        async with session.using(*(_SIGNS[cue].item for cue in self._cues)), session.upright():
            yield

    def plan(self, seed: int, trial: int) -> tuple[Cues, bool]:
        """Draw which cues a trial shows, and whether it gives food.

        Each cue that is shown works by its own chance. Generative cues bring food if any of them
        works, or if the background does. Preventive ones stop the background's food if any works.
        """
        rng = draws(seed, trial)
        kinds = DESIGNS[self.design].phases[self._phase(trial) - 1]
        shown, by_background = kinds[int(rng.random() * len(kinds))], rng.random() < self.background
        works = {A: rng.random() < self.strength, B: rng.random() < self.second_strength}
        a_cue_acts = any(works[cue] for cue in shown)
        if self.direction == "generative":
            return shown, by_background or a_cue_acts
        return shown, by_background and not a_cue_acts

    def _phase(self, trial: int) -> int:
        return 2 if self._has_phases and trial > self.first_phase else 1

    def could_have_made(self, seed: int, rows: Sequence[Row], gravity: float) -> bool:
        return all(
            (tuple(cue for cue in self._cues if row[cue]), row["reward"])
            == self.plan(seed, row["trial"])
            for row in rows
        )

    async def trial(self, session: Session, number: int) -> Row:
        world = session.world
        shown, feed = self.plan(session.seed, number)
        guy = await world.guy.position()
        for item, picture, (right, up) in (_SIGNS[cue] for cue in shown):
            image = session.image(picture)
            await session.do(CreateItem(item, image, guy.x + right, guy.y + up, style=Style.SIGN))
        seen = {cue: bool(await world.guy.find(_SIGNS[cue].item, "D")) for cue in self._cues}

        await world.pending_events()  # older rewards are not this trial's
        food = [DropItem("apple", guy.x, guy.y + _FOOD_HEIGHT)] if feed else []
        await world.attempt(*food)
        await session.clock.wait(_SECONDS_TO_EAT)
        rewards = [e.amount for e in await world.pending_events() if isinstance(e, Reward)]
        await world.attempt(*(DestroyItem(_SIGNS[cue].item) for cue in self._cues))

        if any(seen[cue] != (cue in shown) for cue in seen):
            raise Spoilt("PAGI guy did not see the cue")
        if len(rewards) != feed:
            raise Spoilt("the rewards that he reported did not match the food that he was given")
        phase = {"phase": self._phase(number)} if self._has_phases else {}
        return {**phase, **seen, "reward": bool(rewards), "endorphins": float(sum(rewards))}

    def contingencies(self, trials: "pd.DataFrame") -> Iterable[Contingency]:
        if B not in self._cues:
            return super().contingencies(trials)
        from collectors.tasks.conditioning.counts import contingencies  # slow to import

        return contingencies(trials, DESIGNS[self.design], self.direction)

    def report_sections(self, findings: "Findings") -> Iterable["Section"]:
        from collectors.tasks.conditioning.sections import sections  # slow to import

        return sections(findings, self)
