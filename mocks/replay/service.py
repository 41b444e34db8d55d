"""Serve a recording. Each connection gets a replay of its own, from the start of its segment."""

import asyncio
import contextlib
import itertools
import logging
import os
import time
from collections.abc import Iterator
from pathlib import Path

from mocks import timing
from mocks.client import Client
from mocks.faults import Faults
from mocks.replay.misses import miss_in_segment
from mocks.replay.responder import LINES_AT_ONCE, Responder
from mocks.replay.steps import Line
from mocks.replay.unplayed import UnplayedRequests
from mocks.sender import LineSender
from mocks.server import Server, Service
from pagiclient.address import DEFAULT_HOST
from pagiclient.errors import RecordingError, ReplayMiss
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.framing import to_bytes
from pagiclient.recording import read_header, read_segment

_LISTENER_WAIT = 0.25  # seconds of silence after which a new controller is taken to be listening
_log = logging.getLogger(__name__)


class Replay(Service):
    needs_every_request = True

    def __init__(
        self, path: Path, segment: int | None, loose: bool, paced: bool, faults: Faults | None
    ) -> None:
        self.description = f"a replay of {path.name!r}"
        self.header = read_header(path)
        if segment is not None:
            read_segment(path, segment)  # report a missing one before any client comes
        self.misses: list[ReplayMiss] = []
        self.unplayed = None if loose else UnplayedRequests(path, segment)
        self.outlet = LineSender(faults, paced=False)
        self._path, self._loose, self._paced = path, loose, paced
        self._segments = itertools.repeat(segment) if segment else itertools.count(1)

    async def serve_client(self, client: Client) -> None:
        start = time.perf_counter()
        if (data := await _read(client, _LISTENER_WAIT)) == b"":
            # A client that only checks whether the port is open uses up no segment.
            return
        codec = CODECS[self.header.dialect]
        segment = next(self._segments)
        try:
            responder = Responder(self._path, segment, self._loose, self.outlet.faults.lose > 0)
            codec = responder.codec
            with self.outlet.admit(client), self._checking_the_end(segment, responder, client):
                while data != b"":
                    runs = responder.idle() if data is None else responder.respond(data)
                    await self._send(runs, start, responder, client)
                    data = await _read(client, None if responder.begun else _LISTENER_WAIT)
        except (ReplayMiss, RecordingError) as error:
            self.misses.append(miss := miss_in_segment(segment, str(error)))
            _log.warning("%s", miss)
            client.write(
                to_bytes([codec.render(m.Failure(m.Reason.REPLAY_MISS, detail=str(miss)))])
            )

    def finish(self, error: BaseException | None) -> None:
        if error is not None:
            if self.misses and not isinstance(error, ReplayMiss):
                error.add_note(str(self.misses[0]))
        elif self.misses:
            raise self.misses[0]
        elif self.unplayed:
            self.unplayed.check_connections()
            self.unplayed.check_segments()

    @contextlib.contextmanager
    def _checking_the_end(
        self, segment: int, responder: Responder, client: Client
    ) -> Iterator[None]:
        with contextlib.closing(responder.cursor):
            try:
                yield
            finally:  # also when the server stops first
                if self.unplayed:
                    self.unplayed.note_end(segment, responder.cursor, client.was_dropped)

    async def _send(
        self, runs: Iterator[list[Line]], start: float, responder: Responder, client: Client
    ) -> None:
        if stall := self.outlet.stall():
            await timing.sleep(stall)
        for run in runs:  # read on even if the client has gone: it did send these requests
            await self.outlet.send_without_faults(responder.take_notes(), client)
            if len(run) >= LINES_AT_ONCE:
                await asyncio.sleep(0)  # let other tasks run during a long run of lines
            for t, lines in itertools.groupby(run, key=lambda line: line.t * self._paced):
                if self._paced and not client.is_gone():
                    await timing.sleep_until(start + t)
                lost = await self.outlet.send([line.text for line in lines], client)
                responder.note_lost(lost)
                await client.drain()


async def _read(client: Client, timeout: float | None) -> bytes | None:
    """None if the client stays silent for that long."""
    try:
        async with asyncio.timeout(timeout):
            return await client.read()
    except TimeoutError:
        return None


def replay(
    recording: str | os.PathLike[str],
    *,
    loose: bool = False,
    paced: bool = False,
    segment: int | None = 1,
    faults: Faults | None = None,
    host: str = DEFAULT_HOST,
    port: int = 0,
) -> Server[Replay]:
    """A server that answers from a recording, to be used in a `with` block.

    Args:
        recording: The file to answer from.
        loose: Let requests come in any order, and let some be left out. Otherwise all the
            recorded requests must come, in the recorded order.
        paced: Send each line at its recorded time, and not at once.
        segment: Which recorded connection to serve, counting from 1. With None, the first client
            gets the first, the second client the second, and so on.
        faults: What to do wrong on purpose.
        host: The address to listen on.
        port: The port to listen on; 0 picks a free one.

    Returns:
        The server, which starts when its `with` block does.

    Raises:
        RecordingError: The file is no recording, or has no such segment.
        ReplayMiss: When the block ends, if a request was not in the recording, or if recorded
            requests were left unplayed. An error that is already being raised goes first.
    """
    return Server(Replay(Path(recording), segment, loose, paced, faults), host, port)
