"""Serve a recording. Each connection gets a replay of its own, from the start of its segment."""

import asyncio
import contextlib
import itertools
import logging
import os
import time
from collections.abc import Iterator
from pathlib import Path

from mocks.faults import Faults
from mocks.replay.responder import LINES_AT_ONCE, Responder
from mocks.replay.steps import Line
from mocks.sender import LineSender
from mocks.server import Client, Server, Service
from pagiclient.address import DEFAULT_HOST
from pagiclient.errors import RecordingError, ReplayMiss
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import CODECS
from pagiclient.protocol.framing import to_bytes
from pagiclient.recording import read_header, read_segment
from pagiclient.text import printable

_LISTENER_WAIT = 0.25  # seconds of silence after which a new controller is taken to be listening
_log = logging.getLogger(__name__)


class Replay(Service):
    def __init__(
        self, path: Path, segment: int | None, loose: bool, paced: bool, faults: Faults | None
    ) -> None:
        self.header = read_header(path)
        read_segment(path, segment or 1)  # a missing one is an error now, not when a client comes
        self.misses: list[ReplayMiss] = []
        self.outlet = LineSender(faults, paced=False)
        self._path, self._loose, self._paced = path, loose, paced
        self._segments = itertools.repeat(segment) if segment else itertools.count(1)

    async def serve_client(self, client: Client) -> None:
        codec = CODECS[self.header.dialect]
        segment = next(self._segments)
        try:
            responder = Responder(self._path, segment, self._loose)
            codec = responder.codec
            with self.outlet.admit(client), contextlib.closing(responder.cursor):
                await self._answer(responder, client)
        except (ReplayMiss, RecordingError) as error:
            told = printable(f"Replay miss in segment {segment}, {error}")
            miss = ReplayMiss(told.encode("ascii", "backslashreplace").decode())
            self.misses.append(miss)
            _log.warning("%s", miss)
            client.write(
                to_bytes([codec.render(m.Failure(m.Reason.REPLAY_MISS, detail=str(miss)))])
            )

    def finish(self, error: BaseException | None) -> None:
        if self.misses and error is None:
            raise self.misses[0]
        if self.misses and error is not None and not isinstance(error, ReplayMiss):
            error.add_note(str(self.misses[0]))

    async def _answer(self, responder: Responder, client: Client) -> None:
        start = time.monotonic()
        while (runs := await _next_runs(responder, client)) is not None:
            if stall := self.outlet.stall():
                await asyncio.sleep(stall)
            for run in runs:
                for t, lines in itertools.groupby(run, key=lambda line: line.t * self._paced):
                    if self._paced or len(run) >= LINES_AT_ONCE:  # a long run must not hog the loop
                        await asyncio.sleep(start + t - time.monotonic())
                    lost = await self.outlet.send([line.text for line in lines], client)
                    responder.note_lost(lost)
                    await client.drain()
                if client.is_gone():
                    return


async def _next_runs(responder: Responder, client: Client) -> Iterator[list[Line]] | None:
    try:
        async with asyncio.timeout(None if responder.begun else _LISTENER_WAIT):
            data = await client.read()
    except TimeoutError:
        return responder.idle()
    return responder.respond(data) if data else None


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

    Requests must come in the recorded order, unless `loose`. Lines go out at once, unless
    `paced`. With `segment=None`, each connection gets the next segment. A miss is sent to the
    controller, and raised as `ReplayMiss` when the block ends.
    """
    return Server(Replay(Path(recording), segment, loose, paced, faults), host, port)
