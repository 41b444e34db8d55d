"""Scale the forces, so that an action has the same effect however long a round trip lasts.

Each force command acts for one step of the physics, so it gives a fixed impulse (force × time).
The embedded simulator gets one command in every frame. On a running world, a round trip that lasts
three frames must give three times that impulse. But we learn its length only afterwards. So we send
the impulse for the length that we expect, and make up the difference in a later round trip.
"""

import statistics
from collections import deque

import numpy as np
from numpy.typing import NDArray

from collectors.gym.stopwatches import Stopwatch
from pagiclient import PagiError
from pagiclient.constants import FRAME

Forces = NDArray[np.float64]

LONGEST_DELAY = 0.12  # seconds by which a round trip may be longer than the recent mean
FEWEST_STEPS_A_SECOND = 8
STEPS_TO_MEASURE = 5
_STEPS_IN_MEAN = 10


class Pacer:
    """For each round trip, call `scale`, send the forces that it returns, and call `measure`."""

    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch
        self._lengths: deque[float] = deque(maxlen=_STEPS_IN_MEAN)
        self.restart()

    @property
    def knows_pace(self) -> bool:
        """Whether enough round trips have been timed to predict the next."""
        return len(self._lengths) >= STEPS_TO_MEASURE

    def restart(self) -> None:
        """Begin an episode, with no impulse left over from the last one."""
        self._is_first = True
        self._missing: Forces = np.zeros(1)  # the impulse still to be sent, in force × seconds
        # The forces of a round trip, and for how many seconds they have been sent.
        self._last = self._present = np.zeros(1), 0.0

    def scale(self, forces: Forces) -> Forces:
        """What to send in the next round trip, so that `forces` seem to act in every frame."""
        expected = self._expected()
        self._last, self._present = self._present, (forces, expected)
        # The whole impulse at the start would move him further than a steady force does. So half
        # of the impulse for the extra frames is kept for the next round trip.
        later = forces * (expected - FRAME) / 2
        due, self._missing = self._missing + forces * expected - later, later
        return due / FRAME

    async def measure(self) -> bool:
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
                "second of the world's time. That is too slow for a force to act steadily. Choose "
                "fewer sensors, or make the agent faster. `pagi doctor` shows how fast the world "
                "answers."
            )
        forces, sent_for = self._last
        if seconds > longest:  # making up for so long a time at once would be a violent kick
            return not forces.any()
        self._missing = self._missing + forces * (seconds - sent_for)
        return True

    def _expected(self) -> float:
        return statistics.fmean(self._lengths) if self._lengths else FRAME
