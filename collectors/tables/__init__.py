"""Recordings in, one table out, with its provenance."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from collectors.tables import events, sensors, tasks, trajectories
from collectors.tables.rows import Described, column_type
from collectors.task import Column, require
from pagiclient.recording import Header, Record, read_records

Recordings = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_Maker = Callable[[Iterator[Record], Path], Described]
_MAKERS: dict[str, _Maker] = {
    "trials": tasks.trials,
    "counts": tasks.counts,
    "trajectories": trajectories.trajectories,
    "sensors": sensors.sensors,
    "events": events.events,
}
_RECORDING = Column(
    "derived", "", "Which of the joined recordings the row is from, from 1.", role="bookkeeping"
)
_log = logging.getLogger(__name__)


class Table(NamedTuple):
    """`about` holds the provenance of the `data`, and what each column means."""

    data: pa.Table
    about: dict[str, Any]


def make_table(recordings: Recordings, name: str) -> Table:
    require(name in _MAKERS, f"There is no table {name!r}, only {', '.join(_MAKERS)}.")
    one = isinstance(recordings, str | os.PathLike)
    paths = [Path(path) for path in ([recordings] if one else recordings)]  # type: ignore[arg-type,union-attr]
    require(bool(paths), "Name at least one recording.")
    require(len({p.resolve() for p in paths}) == len(paths), "A recording is named twice.")

    parts, provenance = [], []
    columns: dict[str, Column] = {}
    for number, path in enumerate(paths, start=1):
        headers: list[Header] = []
        part, part_columns = _MAKERS[name](_noting_headers(path, headers), path)
        columns.update(part_columns)
        if len(paths) > 1:
            part = part.append_column("recording", pa.repeat(number, len(part)))
        parts.append(part)
        provenance.append(_provenance(path, headers))
    if name in ("trials", "counts"):
        _check_joinable(provenance)

    data = pa.concat_tables(parts, promote_options="permissive")
    columns["recording"] = _RECORDING
    described = [
        {"name": field.name, **columns[field.name]._asdict(), "type": column_type(field.type)}
        for field in data.schema
    ]
    return Table(data, {"table": name, "recordings": provenance, "columns": described})


def _noting_headers(path: Path, headers: list[Header]) -> Iterator[Record]:
    for record in read_records(path):
        if type(record) is Header:
            headers.append(record)
        yield record


def _provenance(path: Path, headers: list[Header]) -> dict[str, Any]:
    facts = {"file": path.name, **headers[0]._asdict(), "trials": headers[-1].trials}
    del facts["columns"]
    for fact in ("source", "dialect"):  # a resumed run may have met another world
        facts[fact] = "+".join(dict.fromkeys(getattr(header, fact) for header in headers))
    return facts | {"segments": len(headers)}


def _check_joinable(provenance: list[dict[str, Any]]) -> None:
    names = sorted({facts["task"] for facts in provenance})
    require(len(names) == 1, f"Trials of different tasks cannot be joined: {', '.join(names)}.")
    if len({facts["seed"] for facts in provenance}) < len(provenance):
        _log.warning("Some of these recordings share a seed, so their trials repeat each other.")
