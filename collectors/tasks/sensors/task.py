"""The sensors task: its settings, columns and trials."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from collectors import Column, Row, Session, Task, draws, reading_columns, require, setting
from pagiclient import Angle, Command, Reading, Vector, actions, check, expect, sensors
from pagiclient.actions import Sense

if TYPE_CHECKING:
    from collectors import Findings, Section

_BODY = (Sense("BP"), Sense("S"), Sense("A"))
_ROAMING_RANGE = 5.0  # units either side of where he began, so that he stays on the floor
_SECONDS_PER_GOAL = 3.0
_SECONDS_PER_JUMP = 10.0
_log = logging.getLogger(__name__)
_CANONICAL = {code.lower(): code for code in sensors.SENSORS}


@dataclass
class Sensors(Task):
    """Sample PAGI guy's sensors. Each trial is one sample."""

    name = "sensors"
    report_title = "What did PAGI guy sense?"
    keeps_wall_time = True

    sensors: str = setting("BP,S,A,LP,RP", "Sensor codes, such as BP,B4,MDN.")
    rate: float = setting(10.0, "Samples for each second of wall time.")
    explore: bool = setting(False, "Have him roam and wave at random, instead of standing still.")

    def __post_init__(self) -> None:
        require(0.001 <= self.rate <= 1000, "The rate must lie between 0.001 and 1,000 a second.")
        codes = (_CANONICAL.get(c.lower(), c) for c in self.sensors.replace(",", " ").split())
        self._senses = [Sense(code) for code in dict.fromkeys(codes)]
        require(bool(self._senses), "Name at least one sensor.")
        for sense in self._senses:
            check(sense, "text")

    def columns(self) -> Mapping[str, Column]:
        return {
            "time": Column(
                "derived",
                "s",
                "Wall time of the request, since the connection's first.",
                "number",
                "bookkeeping",
            ),
            "timestamp": Column(
                "derived",
                "s",
                "The same since 1970, which spans a resume.",
                "number",
                "bookkeeping",
            ),
            "missed": Column(
                "derived",
                "samples",
                "How many were missed just before this one.",
                "integer",
                "bookkeeping",
            ),
            **{
                f"{sense.code}_{field}": column._replace(role="feature")
                for sense in self._senses
                for field, column in reading_columns(sense.code).items()
            },
        }

    @contextlib.asynccontextmanager
    async def stage(self, session: Session) -> AsyncIterator[None]:
        self._home = (await session.world.guy.position()).x if self.explore else 0.0
        self._moves: list[Command] = []
        self._start, self._slot = time.monotonic(), 0
        self._asked_at = 0.0, 0.0
        session.tally["missed"] += 0
        if any(sense.code in sensors.MAPS for sense in self._senses):
            _log.warning("Vision maps are not in the trials table: export with --table sensors.")
        with session.world.every_trip(self._note_time, lambda outcomes: None):
            yield

    async def trial(self, session: Session, number: int) -> Row:
        await asyncio.sleep(self._start + self._slot / self.rate - time.monotonic())
        steering = [s for s in _BODY if self.explore and s not in self._senses]
        commands = *self._moves, *self._senses, *steering
        # The moves are random and their replies are never read, so losing one does no harm.
        outcomes = await session.world.attempt(*commands, may_lose=self._moves)
        readings = {r.code: r for r in (expect(o, Reading) for o in outcomes[len(self._moves) :])}
        elapsed, timestamp = self._asked_at
        missed = max(0, int(elapsed * self.rate) - self._slot)
        self._slot += missed + 1
        session.tally["missed"] += missed
        if self.explore:
            self._moves = self._next_moves(session.seed, number, readings)
        values = {
            f"{sense.code}_{field}": getattr(readings[sense.code], field)
            for sense in self._senses
            for field in reading_columns(sense.code)
        }
        return {"time": round(elapsed, 4), "timestamp": timestamp, "missed": missed, **values}

    def _note_time(self) -> tuple[()]:
        """Readings are asked for again if one is lost, and a sample has the last request's time."""
        self._asked_at = time.monotonic() - self._start, round(time.time(), 4)
        return ()

    def report_sections(self, findings: "Findings") -> Iterable["Section"]:
        from collectors.tasks.sensors.sections import sections  # collecting needs no matplotlib

        return sections(findings)

    def _next_moves(self, seed: int, sample: int, body: Mapping[str, Reading]) -> list[Command]:
        # By the sample's number and not by the time, so that the run replays.
        leg = int(sample / self.rate / _SECONDS_PER_GOAL)
        goal = self._home + draws(seed, -leg).uniform(-_ROAMING_RANGE, _ROAMING_RANGE)
        wanted = max(-3.0, min(3.0, goal - expect(body["BP"], Vector).x))
        rng = draws(seed, sample)
        moves = [
            actions.speed_up(
                wanted - expect(body["S"], Vector).x, expect(body["A"], Angle).degrees
            ),
            actions.push_hand("left", rng.uniform(-60, 60), rng.uniform(-60, 60)),
            actions.push_hand("right", rng.uniform(-60, 60), rng.uniform(-60, 60)),
        ]
        return (
            [*moves, actions.jump()] if rng.random() * self.rate * _SECONDS_PER_JUMP < 1 else moves
        )
