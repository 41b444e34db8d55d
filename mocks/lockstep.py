"""Which requests end a frame in lockstep: the rule for serving a client, and for playing back."""

from enum import Enum, auto

from pagiclient.protocol.commands import Command, Ignored, QueryItem
from pagiclient.protocol.housekeeping import Purpose, PurposeReader, is_barrier

MAX_FRAME_SECONDS = 0.333


def frame_length(seconds: float) -> float:
    """The world's time that passes in a frame that took this long. NaN counts as none."""
    return min(seconds, MAX_FRAME_SECONDS) if seconds > 0 else 0.0


class Turn(Enum):
    ANSWER = auto()  # the queue runs, but no time passes
    FRAME = auto()


class FrameRule:
    """A barrier ends a frame, and until a client sends one, any request of its own does.

    Probes and repeated barriers pass no time: how many are sent depends on the wall clock.
    """

    def __init__(self, dialect: str, has_barriers: bool = False) -> None:
        self.has_barriers = has_barriers
        self._purposes = PurposeReader(dialect)

    def turn(self, request: str, command: Command) -> Turn | None:
        """What follows a request that is no repeated barrier. None leaves it in the queue."""
        if isinstance(command, QueryItem) and is_barrier(command):
            self.has_barriers = True
            return Turn.FRAME
        if self.has_barriers:
            return None
        purpose = self._purposes.read(request, command)
        if isinstance(command, Ignored):
            return None
        return Turn.FRAME if purpose is Purpose.OWN else Turn.ANSWER
