"""What a server can be asked to do wrong."""

import dataclasses

from pagiclient.errors import InputError


@dataclasses.dataclass(frozen=True)
class Faults:
    """What goes wrong, and how often. All is off by default, and a seed repeats the draws."""

    lose: float = 0.0
    """The chance that a line is never sent, although its command ran."""
    split: float = 0.0
    """The chance that a line arrives in two parts."""
    delay: float = 0.0
    """The chance that a line, and so all after it, is `delay_seconds` late."""
    drop: float = 0.0
    """The chance that the connection is cut in place of a line."""
    stall: float = 0.0
    """The chance that a frame lasts `stall_seconds`: of world time in lockstep, else of both."""
    reset_mutes: bool = False
    """Whether a client that resets its connection silences all that connect after it."""
    delay_seconds: float = 0.02
    stall_seconds: float = 0.3
    seed: int = 0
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
