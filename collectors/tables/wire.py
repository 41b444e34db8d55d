"""What the tables that any recording has share: they are decoded from what the world said."""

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
        Column(
            "derived", "", "The connection, from 1. A resume starts another.", role="bookkeeping"
        ),
    ),
    "time": (
        NUMBER,
        Column(
            "derived", "s", "Wall time in the segment when the batch was whole.", role="bookkeeping"
        ),
    ),
}
WORLD_TIME: Layout = {
    "world_time": (
        NUMBER,
        Column("derived", "s", "The world's time in the segment, in lockstep.", role="bookkeeping"),
    )
}


def each_message(
    records: Iterator[Record], kind: type[Message]
) -> Iterator[tuple[int, float, Any, float | None]]:
    """Every message of this kind, after its segment and its time, and before the world's time."""
    segment, decode, dull = 0, TEXT.decode, TEXT.never(kind)
    for record, times in with_world_times(records):
        if isinstance(record, Batch):
            for position, line in enumerate(record.recv):
                if not line.startswith(dull) and isinstance(message := decode(line), kind):
                    now = times[position] if isinstance(times, list) else times
                    time, world_time = time_cells(record, now)
                    yield segment, time, message, world_time
        elif isinstance(record, Header):
            codec = CODECS[record.dialect]
            segment, decode, dull = segment + 1, codec.decode, codec.never(kind)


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
