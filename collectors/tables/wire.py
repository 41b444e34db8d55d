"""The times and messages in a recording, for the tables that are made from the world's replies."""

from collections.abc import Iterator
from typing import Any

from collectors.tables.rows import NUMBER, WHOLE, Layout
from collectors.tables.world_time import Times, WorldTime
from collectors.task import Column
from pagiclient.protocol.codec import CODECS, TEXT
from pagiclient.protocol.messages import Message
from pagiclient.recording import Batch, Header, Mark, Record

WHEN: Layout = {
    "segment": (
        WHOLE,
        Column("derived", "", "The connection's number. Each resume adds one.", role="bookkeeping"),
    ),
    "time": (
        NUMBER,
        Column(
            "derived",
            "s",
            "Real time from the connection's start to the reply.",
            role="bookkeeping",
        ),
    ),
}
WORLD_TIME: Layout = {
    "world_time": (
        NUMBER,
        Column("derived", "s", "Simulated time since the connection began.", role="bookkeeping"),
    )
}


def each_message(
    records: Iterator[Record], kind: type[Message]
) -> Iterator[tuple[int, float, Any, float | None]]:
    """The segment, the time, the message and the world's time, for each message of this kind."""
    segment, decode, skipped = 0, TEXT.decode, TEXT.never(kind)
    for record, times in with_world_times(records):
        if isinstance(record, Batch):
            for position, line in enumerate(record.recv):
                if not line.startswith(skipped) and isinstance(message := decode(line), kind):
                    now = times[position] if isinstance(times, list) else times
                    time, world_time = time_cells(record, now)
                    yield segment, time, message, world_time
        elif isinstance(record, Header):
            codec = CODECS[record.dialect]
            segment, decode, skipped = segment + 1, codec.decode, codec.never(kind)


def time_cells(batch: Batch, world_time: float | None) -> tuple[float, float | None]:
    """The `time` and the `world_time` of one of a batch's lines."""
    return round(batch.t + batch.took, 6), world_time and round(world_time, 6)


def with_world_times(records: Iterator[Record]) -> Iterator[tuple[Record, Times]]:
    """Each record, and for a batch the world's time."""
    world_time = WorldTime(TEXT)
    for record in records:
        if isinstance(record, Header):
            world_time = WorldTime(CODECS[record.dialect])
        elif isinstance(record, Mark):
            world_time.note(record)
        yield record, world_time.of(record) if isinstance(record, Batch) else None
