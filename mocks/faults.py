"""What a server can be asked to do wrong."""

import dataclasses

from pagiclient.errors import InputError


@dataclasses.dataclass(frozen=True)
class Faults:
    """What a server should do wrong on purpose, so that you can test how a controller copes.

    Everything is off by default. Each chance is a number from 0 to 1.

    Raises:
        InputError: A chance or a time is out of its range.
    """

    lose: float = 0.0
    """The chance that a line is never sent, although its command ran."""
    split: float = 0.0
    """The chance that a line arrives in two parts."""
    delay: float = 0.0
    """The chance that a line, and so all after it, is `delay_seconds` late."""
    drop: float = 0.0
    """The chance that the connection is cut in place of a line."""
    stall: float = 0.0
    """The chance that a frame lasts `stall_seconds`. In lockstep, only the world's time passes."""
    reset_mutes: bool = False
    """Whether a client that resets its connection silences all that connect after it."""
    delay_seconds: float = 0.02
    """How late a delayed line is, from 0 to 3,600 seconds."""
    stall_seconds: float = 0.3
    """How long a stalled frame lasts, from 0 to 3,600 seconds."""
    seed: int = 0
    """The seed of the random draws. The same seed gives the same faults."""
    lose_on_write: float = 0.0
    """The chance that a write loses a line, if it comes while a paced simulator is sending.

    It adds to the small chance that PAGI World has, which the paced simulator always imitates.
    """
    flush_first: bool = False
    """Whether a paced simulator sends its lines before it runs a frame's commands, and not after.

    Each reply is then a frame late. A real player might do this.
    """

    def __post_init__(self) -> None:
        for name in ("lose", "split", "delay", "drop", "stall", "lose_on_write"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"The fault {name} is a chance from 0 to 1.")
        if not (0 <= self.delay_seconds <= 3600 and 0 <= self.stall_seconds <= 3600):
            raise InputError("A delay or a stall lasts from 0 to 3,600 seconds.")
