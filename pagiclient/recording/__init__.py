"""Recordings: JSON Lines, plain or gzipped, written as a session happens.

Each connection is a segment: a `Header`, then `Batch` and `Mark` records in the order of events.
"""

from pagiclient.recording.reader import is_recording, read_header, read_records, read_segment
from pagiclient.recording.records import Batch, Header, Mark, Record
from pagiclient.recording.writer import Recorder, holds_nothing

__all__ = [
    "Batch",
    "Header",
    "Mark",
    "Record",
    "Recorder",
    "holds_nothing",
    "is_recording",
    "read_header",
    "read_records",
    "read_segment",
]
