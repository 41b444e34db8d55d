"""Read a recording's lines without decoding the same requests again and again.

A controller that samples sensors sends the same run of requests in every batch, just before the
batch's barrier. In the JSON dialect, that run is most of the recording.
"""

import contextlib
import json
import re

from pagiclient.recording.records import Batch, Record, from_line

_OPENING = re.compile(rb'\{"t":[\d.e-]+,"took":[\d.e-]+,"send":\[')
_SHORTEST_RUN = 1000  # bytes. A shorter run is quicker to decode than to look for.


class LineDecoder:
    """Gives what `from_line` gives, for the lines of one file in their order."""

    def __init__(self) -> None:
        self._previous: list[str] = []
        self._run: list[str] = []
        self._first_json = b""
        self._run_json = b""  # up to the opening quote of the request that follows the run

    def decode(self, line: bytes) -> Record:
        if len(line) < _SHORTEST_RUN:
            return from_line(line)
        if self._run and (batch := self._around_the_run(line)):
            return batch
        record = from_line(line)
        if isinstance(record, Batch):
            self._look_for_a_run(record.send[:-1])
        return record

    def _around_the_run(self, line: bytes) -> Batch | None:
        """Decode what comes before the run and what comes after it, if the line has the run."""
        if not (opening := _OPENING.match(line)):
            return None
        start = opening.end()
        at = line.find(self._first_json, start)  # much quicker than looking for the whole run
        if at < 0 or not line.startswith(self._run_json, at):
            return None
        with contextlib.suppress(ValueError, RecursionError):  # the whole line then shows why
            # This is valid JSON only if the run begins between two requests.
            before = json.loads(f'[{line[start:at].decode()}""]')[:-1] if at > start else []
            batch = from_line(opening[0] + line[at + len(self._run_json) - 1 :])
            if isinstance(batch, Batch) and all(type(request) is str for request in before):
                batch.send[:0] = before + self._run
                return batch
        return None

    def _look_for_a_run(self, requests: list[str]) -> None:
        """The run is the requests at the end that this batch shares with the one before it."""
        shared = 0
        for request, earlier in zip(reversed(requests), reversed(self._previous), strict=False):
            if request != earlier:
                break
            shared += 1
        self._previous, run = requests, requests[len(requests) - shared :]
        if sum(map(len, run)) >= _SHORTEST_RUN:
            self._run, self._first_json = run, json.dumps(run[0]).encode()
            self._run_json = f'{json.dumps(run, separators=(",", ":"))[1:-1]},"'.encode()
