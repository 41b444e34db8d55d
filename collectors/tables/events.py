"""A row for each event."""

from collections.abc import Iterator
from pathlib import Path

from collectors.tables.rows import NUMBER, TEXT, WHOLE, Described, Layout, Row, lay_out
from collectors.tables.wire import WHEN, WORLD_TIME, each_message
from collectors.task import Column
from pagiclient.protocol import messages as m
from pagiclient.recording import Record

_LAYOUT: Layout = {
    **WHEN,
    "event": (TEXT, Column("sensed", "", "reward, trigger, operator or reflex.")),
    "amount": (NUMBER, Column("sensed", "endorphins", "A reward's size; negative for poison.")),
    "sensor": (WHOLE, Column("sensed", "", "The body touch sensor nearest to the reward.")),
    "name": (TEXT, Column("sensed", "", "The trigger box or the reflex.")),
    "code": (TEXT, Column("sensed", "", "What the trigger box noticed, such as BE: body enters.")),
    "text": (TEXT, Column("sensed", "", "What the operator typed.")),
    **WORLD_TIME,
}


def events(records: Iterator[Record], path: Path) -> Described:
    return lay_out(_rows(records), _LAYOUT)


def _rows(records: Iterator[Record]) -> Iterator[Row]:
    for segment, time, event, world_time in each_message(records, m.Event):
        match event:
            case m.Reward(amount, sensor):
                yield segment, time, "reward", amount, sensor, None, None, None, world_time
            case m.Trigger(box, code):
                yield segment, time, "trigger", None, None, box, code, None, world_time
            case m.OperatorText(text):
                yield segment, time, "operator", None, None, None, None, text, world_time
            case m.ReflexFired(name):
                yield segment, time, "reflex", None, None, name, None, None, world_time
