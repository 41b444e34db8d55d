"""Give an action the same effect for each second of a world's time, however long its steps last.

A force acts for one physics step, so each command delivers a fixed impulse. In the embedded
simulator there is one in every frame. A step that lasts three frames must deliver three times as
much, but its length is known only two steps later. So it is paid for by its expected length, and
the difference is settled then.
"""

import statistics
from collections import deque

import numpy as np
from numpy.typing import NDArray

from collectors.gym.stopwatches import Stopwatch
from pagiclient import PagiError
from pagiclient.constants import FRAME

Forces = NDArray[np.float64]

LONGEST_DELAY = 0.12  # seconds by which a step may outlast the mean of those before it
FEWEST_STEPS_A_SECOND = 8
STEPS_TO_MEASURE = 5
_STEPS_IN_MEAN = 10


class Pacer:
    """Each step calls `pay`, sends those forces, and then calls `settle`."""

    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch
        self._lengths: deque[float] = deque(maxlen=_STEPS_IN_MEAN)
        self.restart()

    @property
    def knows_pace(self) -> bool:
        return len(self._lengths) >= STEPS_TO_MEASURE

    def restart(self) -> None:
        """Begin an episode, in which nothing is owed."""
        self._is_first = True
        self._owed: Forces = np.zeros(1)  # in force × seconds
        self._last = self._present = np.zeros(1), 0.0  # an action, and the seconds paid for it

    def pay(self, forces: Forces) -> Forces:
        """The forces to send for a step that holds `forces`."""
        expected = self._expected()
        self._last, self._present = self._present, (forces, expected)
        # All at the start would carry him too far. Half of all beyond a frame waits for the end.
        later = forces * (expected - FRAME) / 2
        due, self._owed = self._owed + forces * expected - later, later
        return due / FRAME

    async def settle(self) -> bool:
        """Learn how long the last action was held, and return whether it had its full effect.

        Raises `PagiError` if steps are too slow on average.
        """
        seconds = await self._stopwatch.lap()
        if self._is_first:
            self._is_first = False
            return True
        longest = self._expected() + LONGEST_DELAY
        self._lengths.append(min(seconds, longest))
        if self.knows_pace and self._expected() > 1 / FEWEST_STEPS_A_SECOND:
            self._lengths.clear()
            raise PagiError(
                f"The world and the agent make fewer than {FEWEST_STEPS_A_SECOND} steps in a "
                "second of the world's time, which is too few for forces to act evenly. Choose "
                "fewer sensors, or make the agent faster. `pagi doctor` shows the world's own pace."
            )
        forces, paid = self._last
        if seconds > longest:  # so late a payment would be a kick
            return not forces.any()
        self._owed = self._owed + forces * (seconds - paid)
        return True

    def _expected(self) -> float:
        return statistics.fmean(self._lengths) if self._lengths else FRAME
