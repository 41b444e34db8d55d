"""Read a recording's lines without decoding the same requests again and again.

A controller that samples sensors sends the same requests in every batch, and only the last one,
the barrier, changes. In the JSON dialect they are nine tenths of the recording.
"""

import json
import re

from pagiclient.recording.records import Batch, Record, from_line

_OPENING = re.compile(rb'\{"t":[\d.e-]+,"took":[\d.e-]+,"send":\[')
_FEWEST_REQUESTS = 4  # with fewer, remembering them costs more than it saves


class LineDecoder:
    """Gives what `from_line` gives, for the lines of one file in their order."""

    def __init__(self) -> None:
        self._previous: list[str] = []
        self._repeated: list[str] = []
        self._repeated_json = b""  # up to the opening quote of the request that follows them

    def decode(self, line: bytes) -> Record:
        opening = self._repeated and _OPENING.match(line)
        if opening and line.startswith(self._repeated_json, opening.end()):
            record = from_line(opening[0] + line[opening.end() + len(self._repeated_json) - 1 :])
            if isinstance(record, Batch):
                record.send[:0] = self._repeated
                return record
        record = from_line(line)
        if isinstance(record, Batch) and len(record.send) > _FEWEST_REQUESTS:
            self._remember(record.send[:-1])
        return record

    def _remember(self, requests: list[str]) -> None:
        if requests == self._previous and requests != self._repeated:
            self._repeated = requests
            self._repeated_json = f'{json.dumps(requests, separators=(",", ":"))[1:-1]},"'.encode()
        self._previous = requests
