"""The floating task: random objects, three to a tank."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from collectors import Column, Contingency, Picture, Row, Session, Spoilt, draws, require, setting
from collectors.tasks.floating.columns import COLUMNS, LANE_OF_SEVERAL_TANKS
from collectors.tasks.floating.counts import DETAILS, median_splits
from collectors.tasks.floating.specimens import Specimen
from collectors.tasks.floating.tank import LANES, MOST_TANKS, PARTS
from collectors.tasks.floating.tank_task import TankTask

if TYPE_CHECKING:
    import pandas as pd

    from collectors import Findings, Section, SweepFindings


@dataclass
class Floating(TankTask):
    """Watch objects of random mass, area and colour float or sink."""

    name = "floating"
    default_trials = 300
    report_title = "What floats, and why?"
    contingency_details = DETAILS

    tanks: int = setting(
        1, f"How many tanks run at once, from 1 to {MOST_TANKS}. He sees only the first in detail."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            isinstance(self.tanks, Integral) and 1 <= self.tanks <= MOST_TANKS,
            f"The number of tanks is a whole number from 1 to {MOST_TANKS}, not {self.tanks!r}.",
        )

    def _count_tanks(self) -> int:
        return self.tanks

    @functools.cached_property
    def at_once(self) -> int:  # type: ignore[override]
        """One trial for each lane of each tank."""
        return LANES * self.tanks

    def columns(self) -> Mapping[str, Column]:
        return COLUMNS if self.tanks == 1 else COLUMNS | {"lane": LANE_OF_SEVERAL_TANKS}

    def specimen(self, seed: int, trial: int) -> Specimen:
        """The object of a trial. It is the same for any number of tanks."""
        return self.draw(draws(seed, trial))

    def pictures(self, seed: int, trials: int) -> Iterator[Picture]:
        yield from (self.specimen(seed, trial).picture for trial in range(trials, 0, -1))
        yield from (part.picture for part in PARTS)

    async def trials(self, session: Session, numbers: Sequence[int]) -> Mapping[int, Row | Spoilt]:
        lanes = LANES * self.tanks
        objects = [
            self.place(session, trial, (trial - 1) % lanes, self.specimen(session.seed, trial))
            for trial in numbers
        ]
        return await self.try_out(session, objects)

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
            # Version 0.1.0 paid nothing in advance, so a slow world left its objects lower.
            strays += not -0.06 * gravity < excess < 0.15
        return strays <= max(len(rows) / 10, 1)

    def contingencies(self, trials: "pd.DataFrame") -> Iterable[Contingency]:
        return median_splits(trials)

    def report_sections(self, findings: "Findings") -> Iterable["Section"]:
        from collectors.tasks.floating.sections import sections  # collecting needs no matplotlib

        return sections(findings, self)

    def sweep_sections(self, sweep: "SweepFindings") -> Iterable["Section"]:
        from collectors.tasks.floating.sweep_sections import sweep_sections

        return sweep_sections(sweep)
