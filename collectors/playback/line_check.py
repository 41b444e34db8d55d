"""Whether a re-run says what the recorded world said."""

from pagiclient.protocol.codec import Codec
from pagiclient.protocol.housekeeping import BARRIER_PREFIX, SOURCE_QUERY
from pagiclient.protocol.messages import OperatorText
from pagiclient.recording import Batch

_MOST_WAITING = 20_000  # lines on either side


class LineCheck:
    """Every recorded reply must come again, in order. Extra ones may have been lost before."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._made: list[str] = []
        self._heard: list[str] = []

    def add(self, lines: list[str]) -> None:
        self._made += lines
        if len(self._made) > 2 * _MOST_WAITING:
            del self._made[:-_MOST_WAITING]

    def agrees(self, batch: Batch) -> bool:
        """Whether the batch's replies came again. Call it once its requests have run."""
        self._heard += batch.recv
        if self._heard == self._made:
            self._made, self._heard = [], []
            return True
        if not batch.send:  # another client's replies come before the journal tells of it
            del self._heard[:-_MOST_WAITING]
            return True
        made = iter(self._made)
        agrees = all(line in made for line in filter(self._is_about_the_world, self._heard))
        self._made, self._heard = [*filter(self._is_about_the_world, made)], []
        return agrees

    def _is_about_the_world(self, line: str) -> bool:
        if BARRIER_PREFIX in line or SOURCE_QUERY.name in line:
            return False
        return not isinstance(self._codec.decode(line), OperatorText)
