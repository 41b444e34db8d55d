"""Answer the readings that our client asks for again, after a fault lost a reply."""

from collections import Counter
from collections.abc import Iterator

from mocks.replay.steps import Line
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.commands import Command


class RepeatedReadings:
    """The extra batch is not in the recording, so it gets the replies of the batch before it."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._replies: dict[Command, str] = {}
        self._heard: Counter[str] = Counter()  # the copies of each reply that got through
        self._batch_ended = self.is_repeating = False

    def keep(self, command: Command, lines: Iterator[Line]) -> Iterator[Line]:
        """Pass on the lines that follow a request, and remember any reading among them."""
        for line in lines:
            if command.is_read and self._codec.decode(line.text).key == command.key:
                self._replies[command] = line.text
                self._heard[line.text] += 1
            yield line

    def note_lost(self, lines: list[str]) -> None:
        self._heard.subtract(line for line in lines if line in self._heard)

    def end_batch(self) -> None:
        self._batch_ended = True

    def answer(self, command: Command) -> Line | None:
        """The earlier reply, if this request belongs to a repeated batch."""
        if self._batch_ended:
            self.is_repeating, self._batch_ended = not all(self._heard.values()), False
            self._heard.clear()
            if not self.is_repeating:
                self._replies.clear()
        self.is_repeating = self.is_repeating and command in self._replies
        if not self.is_repeating:
            return None
        self._heard[reply := self._replies[command]] += 1
        return Line(reply)
