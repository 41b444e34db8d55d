"""A row for each time that the world said where an item, or PAGI guy, was."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from collectors import clock
from collectors.tables.rows import NUMBER, TEXT, WHOLE, Described, Layout, Row, lay_out
from collectors.tables.wire import WHEN, Heard, listen
from collectors.task import Column
from pagiclient.protocol import messages as m
from pagiclient.recording import Header, Mark, Record, marks

BODY = "mainBody"  # the world's own name for PAGI guy's body
_LAYOUT: Layout = {
    **WHEN,
    "name": (TEXT, Column("chosen", "", f"The item; {BODY} is PAGI guy.")),
    "x": (NUMBER, Column("sensed", "units", "The x of an item's left edge, or of his centre.")),
    "y": (NUMBER, Column("sensed", "units", "The y of an item's lower edge, or of his centre.")),
    "vx": (NUMBER, Column("sensed", "units/s", "The sideways velocity, where it was read.")),
    "vy": (NUMBER, Column("sensed", "units/s", "The upward velocity, where it was read.")),
    "trial": (WHOLE, Column("chosen", "", "The trial that the item belongs to, in a task.")),
    "world_time": (NUMBER, Column("sensed", "s", "The world's time since that trial's release.")),
}


def trajectories(records: Iterator[Record], path: Path) -> Described:
    return lay_out(_rows(records), _LAYOUT)


class _Watch:
    """One attempt at some trials. Its rows are held until it is known which trials were kept."""

    def __init__(self, items: Mapping[str, int], gravity: float) -> None:
        self.trial_of_item = items
        self.kept: set[object] = {None}
        self.rows: list[Row] = []
        self.seconds = 0.0
        self._gravity, self._speed, self._gained = gravity, 0.0, 0.0

    def read_clock(self, speed: float) -> None:
        renewed = speed < self._speed
        self._gained += speed if renewed else speed - self._speed
        self._speed, self.seconds = speed, round(self._gained / self._gravity, 3)

    def take_sound_rows(self) -> list[Row]:
        rows, self.rows = self.rows, []
        return [row for row in rows if row[-2] in self.kept]


def _rows(records: Iterator[Record]) -> Iterator[Row]:
    watch = nobody = _Watch({}, 1.0)
    for entry in listen(records, m.ItemInfo, m.Vector):
        if isinstance(entry, Heard):
            _add_places(entry, watch)
            if watch is nobody:
                yield from watch.take_sound_rows()
        elif isinstance(entry, Header) or entry.mark == marks.WATCH:
            yield from watch.take_sound_rows()
            watch = nobody
            if isinstance(entry, Mark):
                watch = _Watch(entry.data["items"], entry.data["gravity"])
        elif entry.mark == marks.TRIAL and watch is not nobody:
            watch.kept.add(entry.data["trial"])
    yield from watch.take_sound_rows()


def _add_places(heard: Heard, watch: _Watch) -> None:
    segment, time, messages = heard
    velocity: tuple[float | None, float | None] = None, None
    for seen in messages:
        if type(seen) is m.Vector:
            velocity = (seen.x, seen.y) if seen.code == "S" else velocity
        elif seen.name == clock.NAME:
            watch.read_clock(-seen.vy)
    for seen in messages:
        if type(seen) is m.Vector:
            if seen.code == "BP":
                watch.rows.append((segment, time, BODY, seen.x, seen.y, *velocity, None, None))
        elif seen.name != clock.NAME:
            trial = watch.trial_of_item.get(seen.name)
            since = watch.seconds if trial else None
            watch.rows.append(
                (segment, time, seen.name, seen.x, seen.y, seen.vx, seen.vy, trial, since)
            )
