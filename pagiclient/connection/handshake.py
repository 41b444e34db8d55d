"""Learn what is on the other end, and clear what an earlier client left there."""

import asyncio
import contextlib
from typing import NamedTuple

from pagiclient.connection.batcher import Batcher
from pagiclient.connection.inbox import Inbox, Listener
from pagiclient.connection.link import Link
from pagiclient.connection.ownership import Ownership
from pagiclient.connection.schedule import PATIENCE, SILENCE_ADVICE
from pagiclient.connection.state import ENDLESS_LINES
from pagiclient.errors import PagiError, ProtocolError, ReplayMiss, ReplyLost, WorldTimeout
from pagiclient.protocol.codec import JSON, TEXT, Codec
from pagiclient.protocol.housekeeping import JOURNAL_REQUEST, LOCALE_QUERIES, PROBE, SOURCE_QUERY
from pagiclient.protocol.messages import Event, Failure, Provenance, Reason, Source, Unreadable
from pagiclient.recording import Recorder
from pagiclient.recording.journal import JournalWriter

_JOURNAL_SECONDS = 2.0  # a server of release 0.1.0 never answers
# Both dialects read this as one whole, faulty request. Even a stalled text world answers it.
_MALFORMED = "sensorRequest,,}"


class Peer(NamedTuple):
    """What the handshake has learnt. `World` explains `source` and `origin`."""

    batcher: Batcher
    source: Source
    origin: Source
    early_events: list[Event]


async def do_handshake(link: Link, timeout: float) -> Peer:
    """Find out the world's dialect, and whether it is live, simulated or replayed.

    The lines that arrive meanwhile answer these questions or an earlier client's. So they are
    thrown away, except for events.
    """
    prober = _Prober(link)
    codec = await prober.find_dialect(timeout)
    batcher = Batcher(link, codec, timeout)
    try:
        source, origin = await _ask_source(batcher)
    except BaseException:
        batcher.stop()
        raise

    heard = [*map(codec.decode, prober.lines), *iter(Listener(batcher.inbox).poll, None)]
    events = [message for message in heard if isinstance(message, Event)]
    batcher.inbox, batcher.state.ownership = Inbox(), Ownership()
    return Peer(batcher, source, origin, events)


async def _ask_source(batcher: Batcher) -> tuple[Source, Source]:
    # Decoding the replies to these raises an error if the world writes decimal commas.
    locale = LOCALE_QUERIES if batcher.codec is TEXT else ()
    answer, *_ = await batcher.submit([SOURCE_QUERY, *locale])
    if isinstance(answer, Provenance):
        return answer.source, answer.origin
    if isinstance(answer, Failure) and answer.reason is Reason.NO_ITEM:
        return "live", "live"
    address = batcher.link.address
    raise ReplyLost(f"The world at {address} does not say whether it is live or simulated.")


async def start_recording(peer: Peer, recorder: Recorder) -> None:
    """Begin this connection's part of a recording.

    Our own servers are asked for their journal, which says how the world came to be as it is.
    Playback needs that to show the recording.
    """
    batcher, link = peer.batcher, peer.batcher.link
    recorder.begin(batcher.codec.dialect, peer.source, peer.origin)
    batcher.recorder = recorder
    writer, told = JournalWriter(recorder, batcher.codec), asyncio.Event()
    if peer.source == "live":
        if link.is_local():
            link.on_send = writer.note_files
        return

    def receive(lines: list[str]) -> None:
        others = writer.take_notes(lines)
        if len(others) < len(lines):
            told.set()
        batcher.receive(others)

    link.on_lines = receive
    link.send([batcher.codec.encode(JOURNAL_REQUEST)])
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_JOURNAL_SECONDS):
            await told.wait()


class _Prober:
    """Sends a request that both dialects answer, and tells them apart by the answer."""

    MAX_LINES = 10_000

    def __init__(self, link: Link) -> None:
        self.lines: list[str] = []
        self._link = link
        self._verdict: asyncio.Future[Codec] = asyncio.get_running_loop().create_future()
        self._format_errors = 0
        self._gave_up = False
        link.on_lines, link.on_end = self._receive, self._fail

    async def find_dialect(self, timeout: float) -> Codec:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + timeout
        try:
            while not self._verdict.done() and loop.time() < deadline:
                self._link.send([PROBE])
                await asyncio.wait([self._verdict], timeout=min(PATIENCE, deadline - loop.time()))
            if not self._verdict.done():
                await self._explain_silence(timeout)
            return self._verdict.result()
        finally:
            self._verdict.cancel()

    async def _explain_silence(self, timeout: float) -> None:
        address = self._link.address
        if strange := [line for line in self.lines if isinstance(TEXT.decode(line), Unreadable)]:
            raise ProtocolError(f"{address} is not PAGI World: it said {strange[0][:60]!r}.")
        self._gave_up = True
        self._link.send([_MALFORMED])
        await asyncio.wait([self._verdict], timeout=PATIENCE)
        if not self._verdict.done():
            raise WorldTimeout(
                f"{address} accepts connections but did not answer within {timeout:g} s. "
                + SILENCE_ADVICE
            )

    def _receive(self, lines: list[str]) -> None:
        self.lines += lines
        if len(self.lines) > self.MAX_LINES and not self._verdict.done():
            raise ProtocolError(ENDLESS_LINES)
        for line in lines:
            if not self._verdict.done():
                self._judge(line)

    def _judge(self, line: str) -> None:
        codec = JSON if line.startswith("{") else TEXT
        match codec.decode(line):
            case Event() | Unreadable():
                pass  # some events are bare text in both dialects
            case Failure(Reason.REPLAY_MISS, detail=detail):
                raise ReplayMiss(detail)
            case Failure(Reason.BAD_FORMAT) if self._gave_up:
                stalled = "A bad reflex has stalled it for good: restart it."
                raise WorldTimeout(f"The world at {self._link.address} runs no commands. {stalled}")
            case Failure(Reason.BAD_FORMAT):
                self._format_errors += 1  # half a request from an earlier client explains only one
                if self._format_errors == 3:
                    raise ProtocolError("it seems to be the 2017 fork, which is not supported.")
            case _:
                self._verdict.set_result(codec)

    def _fail(self, error: PagiError) -> None:
        if not self._verdict.done():
            self._verdict.set_exception(error)
