"""A cue, or none, and then food, or none: the experiment that causal support is about."""

import contextlib
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass

from collectors import Column, Picture, Row, Session, Spoilt, Task, draws, require, setting
from pagiclient import Reward, Style
from pagiclient.actions import CreateItem, DestroyItem, DropItem

_CUE = "pagi-cue"
_PICTURE = Picture(40, 40, (230, 159, 0))
_CUE_OFFSET = (1.3, 3.6)  # in view, and clear of the food
_FOOD_HEIGHT = 2.56  # an apple's centre above his, when it just clears his head
_SECONDS_TO_EAT = 0.6


@dataclass
class Conditioning(Task):
    """Show PAGI guy a cue or not, and feed him by chance."""

    name = "conditioning"
    report_title = "Does the cue predict food?"

    direction: str = setting("generative", "Whether the cue is generative or preventive of food.")
    strength: float = setting(0.7, "The chance that the cue brings food, or stops it.")
    background: float = setting(0.4, "The chance of food without the cue.")

    def __post_init__(self) -> None:
        known = self.direction in ("generative", "preventive")
        require(known, f"The direction is generative or preventive, not {self.direction!r}.")
        chances = 0 <= self.strength <= 1 and 0 <= self.background <= 1
        require(chances, "The strength and the background are chances from 0 to 1.")

    def columns(self) -> Mapping[str, Column]:
        return {
            "cue": Column(
                "sensed", "", "Whether his detailed vision saw the cue.", "boolean", "feature"
            ),
            "reward": Column(
                "sensed", "", "Whether the world reported a reward.", "boolean", "outcome"
            ),
            "endorphins": Column(
                "sensed", "endorphins", "The size of that reward.", "number", "bookkeeping"
            ),
        }

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        return iter([_PICTURE])

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        async with session.using(_CUE), session.upright():
            yield

    def plan(self, seed: int, trial: int) -> tuple[bool, bool]:
        """Whether to show the cue, and whether to give food: noisy-OR, or noisy-AND-NOT."""
        rng = draws(seed, trial)
        cue, by_background = rng.random() < 0.5, rng.random() < self.background
        cue_acts = cue and rng.random() < self.strength
        if self.direction == "generative":
            return cue, by_background or cue_acts
        return cue, by_background and not cue_acts

    def could_have_made(self, seed: int, rows: Sequence[Row], gravity: float) -> bool:
        return all((row["cue"], row["reward"]) == self.plan(seed, row["trial"]) for row in rows)

    async def trial(self, session: Session, number: int) -> Row:
        world = session.world
        show, feed = self.plan(session.seed, number)
        guy = await world.guy.position()
        if show:
            x, y = guy.x + _CUE_OFFSET[0], guy.y + _CUE_OFFSET[1]
            await session.do(CreateItem(_CUE, session.image(_PICTURE), x, y, style=Style.SIGN))
        seen = bool(await world.guy.find(_CUE, "D"))

        await world.pending_events()  # older rewards are not this trial's
        food = [DropItem("apple", guy.x, guy.y + _FOOD_HEIGHT)] if feed else []
        await world.attempt(*food)
        await session.clock.wait(_SECONDS_TO_EAT)
        rewards = [e.amount for e in await world.pending_events() if isinstance(e, Reward)]
        await world.attempt(DestroyItem(_CUE))

        if seen != show:
            raise Spoilt("PAGI guy did not see the cue")
        if len(rewards) != feed:
            raise Spoilt("the rewards that he reported did not match the food that he was given")
        return {"cue": seen, "reward": bool(rewards), "endorphins": float(sum(rewards))}
