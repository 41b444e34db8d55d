"""What the tables that any recording has share: they are decoded from what the world said."""

from collections.abc import Iterator
from typing import Any

from collectors.tables.rows import NUMBER, WHOLE, Layout
from collectors.task import Column
from pagiclient.protocol.codec import CODECS, TEXT
from pagiclient.protocol.messages import Message
from pagiclient.recording import Batch, Header, Record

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


def each_message(
    records: Iterator[Record], kind: type[Message]
) -> Iterator[tuple[int, float, Any]]:
    """Every message of this kind, after its segment and its time."""
    segment, decode, dull = 0, TEXT.decode, TEXT.never(kind)
    for record in records:
        if isinstance(record, Batch):
            for line in record.recv:
                if not line.startswith(dull) and isinstance(message := decode(line), kind):
                    yield segment, round(record.t + record.took, 6), message
        elif isinstance(record, Header):
            codec = CODECS[record.dialect]
            segment, decode, dull = segment + 1, codec.decode, codec.never(kind)
