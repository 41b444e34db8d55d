"""Decide when to acknowledge replies on a system that has no `TCP_QUICKACK`. No I/O.

The world sends its first line, and holds back the others until TCP has acknowledged that one.
(This is Nagle's algorithm.) Left to itself, our system waits 40 to 200 ms before it does so.
Any write carries an acknowledgement, so we write an empty line, which the world ignores. But a
write while the world is still sending can lose a line, so we wait until it must have finished.
"""

_QUICKEST, _SLOWEST = 0.0012, 0.004  # seconds for a line: the world waits 1 ms for each client
_MARGIN = 0.001
_SLOW_DOWN, _SPEED_UP = 1.25, 0.9995
_EARLY_IN_A_ROW = 4  # fewer may be chance, and a longer wait would cost whole frames


class SendingTime:
    """How long the world takes to send lines. It grows if our writes keep coming too early."""

    def __init__(self) -> None:
        self._per_line = _QUICKEST
        self._early_in_a_row = 0

    def of(self, lines: int) -> float:
        """The seconds after which this many lines must have been sent."""
        return lines * self._per_line + _MARGIN

    def learn(self, *, was_early: bool) -> None:
        """Take note of whether the world was still sending when we wrote, in one round trip."""
        self._early_in_a_row = self._early_in_a_row + 1 if was_early else 0
        if not was_early:
            self._per_line = max(self._per_line * _SPEED_UP, _QUICKEST)
        elif self._early_in_a_row >= _EARLY_IN_A_ROW:
            self._per_line = min(self._per_line * _SLOW_DOWN, _SLOWEST)
