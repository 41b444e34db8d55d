"""What the tables that any recording has share: they are decoded from what the world said."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from collectors.tables.rows import NUMBER, WHOLE, Layout
from collectors.task import Column
from pagiclient.protocol.codec import CODECS, TEXT
from pagiclient.protocol.messages import Message
from pagiclient.recording import Batch, Header, Mark, Record

WHEN: Layout = {
    "segment": (WHOLE, Column("derived", "", "The connection, from 1. A resume starts another.")),
    "time": (NUMBER, Column("derived", "s", "Wall time in the segment when the batch was whole.")),
}


class Heard(NamedTuple):
    segment: int
    time: float
    messages: list[Any]


def listen(records: Iterator[Record], *kinds: type[Message]) -> Iterator[Heard | Header | Mark]:
    """The records, with each batch cut down to its messages of these kinds."""
    segment, decode, dull = 0, TEXT.decode, TEXT.never(*kinds)
    for record in records:
        if isinstance(record, Batch):
            messages = []
            for line in record.recv:
                if not line.startswith(dull) and isinstance(message := decode(line), kinds):
                    messages.append(message)
            if messages:
                yield Heard(segment, round(record.t + record.took, 6), messages)
            continue
        if isinstance(record, Header):
            codec = CODECS[record.dialect]
            segment, decode, dull = segment + 1, codec.decode, codec.never(*kinds)
        yield record


def each_message(
    records: Iterator[Record], kind: type[Message]
) -> Iterator[tuple[int, float, Any]]:
    for heard in listen(records, kind):
        if isinstance(heard, Heard):
            yield from ((heard.segment, heard.time, message) for message in heard.messages)
